//! Claude Code's own plugin commands. andon never edits the client's settings itself.

use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use andon_core::text;

const MARKETPLACE: &str = "andon";
const PLUGIN: &str = "andon@andon";

/// The arguments of one `claude` command.
pub type Step = Vec<String>;

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("`claude` is not on PATH")]
    Missing,
    #[error("`{command}` failed: {output}")]
    Failed { command: String, output: String },
}

/// Each of these is safe to repeat.
pub fn registration(folder: &Path) -> Vec<Step> {
    vec![
        step(&["plugin", "marketplace", "add", &folder.to_string_lossy()]),
        step(&["plugin", "install", PLUGIN]),
    ]
}

pub fn removal() -> Vec<Step> {
    vec![
        step(&["plugin", "uninstall", PLUGIN]),
        step(&["plugin", "marketplace", "remove", MARKETPLACE]),
    ]
}

fn step(words: &[&str]) -> Step {
    words.iter().map(|&word| word.to_owned()).collect()
}

pub fn register(folder: &Path) -> Result<(), ClientError> {
    registration(folder).iter().try_for_each(|step| run(step).map(drop))
}

pub fn unregister() -> Result<(), ClientError> {
    removal().iter().try_for_each(|step| match run(step) {
        Err(ClientError::Failed { output, .. }) if output.contains("not found") => Ok(()),
        result => result.map(drop),
    })
}

/// Runs `claude`, and gives what it printed.
pub fn run(step: &[String]) -> Result<String, ClientError> {
    let failed = |output: &str| ClientError::Failed {
        command: as_typed(step),
        output: text::excerpt(output, 400),
    };
    let output = Command::new("claude").args(step).stdin(Stdio::null()).output();
    let output = output.map_err(|error| match error.kind() {
        ErrorKind::NotFound => ClientError::Missing,
        _ => failed(&error.to_string()),
    })?;
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    match output.status.success() {
        true => Ok(printed),
        false => Err(failed(&(printed + &String::from_utf8_lossy(&output.stderr)))),
    }
}

/// The command as a person would paste it into a shell.
pub fn as_typed(step: &[String]) -> String {
    let words: Vec<String> = step.iter().map(|word| text::shell_word(word)).collect();
    format!("claude {}", words.join(" "))
}
