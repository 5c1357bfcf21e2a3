//! Runs a host's client, or an installed andon, and reads what it prints.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use andon_text as text;
use serde::de::DeserializeOwned;

pub const QUESTION_DEADLINE: Duration = Duration::from_secs(15);
const STEP_DEADLINE: Duration = Duration::from_secs(120);

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("`{0}` is not on PATH")]
    Missing(String),
    #[error("`{command}` failed: {output}")]
    Failed { command: String, output: String },
    #[error("{} has andon from another source: run `andon uninstall --scope project` there first", project.display())]
    InUse { project: PathBuf },
}

/// A program and its arguments.
#[derive(Debug, Clone, PartialEq)]
pub struct Step(Vec<String>);

impl Step {
    pub fn new<'a>(program: &'a str, arguments: impl IntoIterator<Item = &'a str>) -> Self {
        Self([program].into_iter().chain(arguments).map(str::to_owned).collect())
    }

    /// As a person would paste it into a shell.
    pub fn as_typed(&self) -> String {
        Vec::from_iter(self.0.iter().map(|word| text::shell_word(word))).join(" ")
    }

    pub fn command(&self) -> Command {
        // On Windows the standard library finds no `.cmd`, which is what npm installs.
        let mut command =
            Command::new(which::which_global(&self.0[0]).unwrap_or(self.0[0].clone().into()));
        command.args(&self.0[1..]);
        command
    }

    pub fn failure(&self, output: impl ToString) -> ClientError {
        ClientError::Failed {
            command: self.as_typed(),
            output: text::excerpt(&output.to_string(), 400),
        }
    }

    pub(super) fn run_in(&self, folder: &Path) -> Result<String, ClientError> {
        self.printed(self.command().current_dir(folder), STEP_DEADLINE)
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T, ClientError> {
        let printed = self.printed(&mut self.command(), QUESTION_DEADLINE)?;
        let failed = |why| self.failure(format!("it did not print the JSON expected ({why})"));
        serde_json::from_str(&printed).map_err(failed)
    }

    fn printed(&self, command: &mut Command, deadline: Duration) -> Result<String, ClientError> {
        match output_within(command, deadline) {
            Ok((true, printed, _)) => Ok(printed),
            Ok((false, printed, complaints)) => Err(self.failure(printed + &complaints)),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(ClientError::Missing(self.0[0].clone()))
            }
            Err(error) => Err(self.failure(error)),
        }
    }
}

/// The first word of `--version` that starts with a digit.
pub fn version_of(program: &str) -> Result<String, ClientError> {
    let step = Step::new(program, ["--version"]);
    let printed = step.printed(&mut step.command(), QUESTION_DEADLINE)?;
    let is_version = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit());
    let version = printed.split_whitespace().find(is_version);
    version.map(|word| text::excerpt(word, 40)).ok_or_else(|| step.failure("it printed no version"))
}

/// Whether it succeeded, and its two outputs. They go to files, since a process that it leaves
/// behind could hold a pipe open.
fn output_within(command: &mut Command, deadline: Duration) -> io::Result<(bool, String, String)> {
    let scratch = || tempfile::tempfile().map_err(io::Error::other);
    let (out, err, began) = (scratch()?, scratch()?, Instant::now());
    command.stdin(Stdio::null()).stdout(out.try_clone()?).stderr(err.try_clone()?);
    let mut child = command.spawn()?;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if began.elapsed() > deadline {
            _ = child.kill().and_then(|()| child.wait());
            return Err(io::Error::other(format!("it gave no answer in {deadline:?}")));
        }
        std::thread::sleep(Duration::from_millis(5));
    };
    let read = |mut file: File| -> io::Result<String> {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
        Ok(text::decode(&bytes))
    };
    Ok((status.success(), read(out)?, read(err)?))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_hangs_is_given_up_on() {
        let step = Step::new("sleep", ["600"]);
        let result = step.printed(&mut step.command(), Duration::from_millis(20));
        assert!(result.unwrap_err().to_string().contains("`sleep 600` failed: it gave no answer"));
    }
}
