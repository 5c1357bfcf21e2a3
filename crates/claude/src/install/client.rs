//! Claude Code's own plugin commands. andon never edits the client's settings itself.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use andon_text as text;
use serde::Deserialize;

const MARKETPLACE: &str = "andon";
pub const PLUGIN: &str = "andon@andon";
/// The oldest Claude Code that andon has been run with.
const OLDEST: &str = "2.1.358";
pub const UPDATE: &str = "Run `claude update`.";
const QUESTION_DEADLINE: Duration = Duration::from_secs(15);
const STEP_DEADLINE: Duration = Duration::from_secs(120);

/// What the client says when asked to remove what is not there.
const ABSENCES: [&str; 3] = ["not found", "not installed", "not declared"];

/// The arguments of one `claude` command.
pub type Step = Vec<String>;

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("`claude` is not on PATH")]
    Missing,
    #[error("`{command}` failed: {output}")]
    Failed { command: String, output: String },
}

/// For whom the plugin is enabled.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    User,
    /// Everyone who works in this folder, by way of its `.claude/settings.json`.
    Project(&'a Path),
}

impl Scope<'_> {
    fn step(self, words: &[&str]) -> Step {
        let flag = matches!(self, Self::Project(_)).then_some(["--scope", "project"]);
        [step(words), step(flag.as_slice().as_flattened())].concat()
    }

    /// A user's commands run in a folder of their own, so that they change no project's settings.
    fn run(self, step: &Step) -> Result<String, ClientError> {
        let elsewhere = tempfile::tempdir().ok();
        let folder = match self {
            Self::Project(root) => Some(root),
            Self::User => elsewhere.as_ref().map(|folder| folder.path()),
        };
        run_within(Path::new("claude"), step, folder, STEP_DEADLINE)
    }
}

/// Where Claude Code gets the plugin from.
#[derive(PartialEq)]
pub enum Source {
    /// A folder on this machine.
    Folder(PathBuf),
    /// A git URL, or GitHub's `owner/repo`, with any `#branch`.
    Address(String),
}

/// The source of andon's marketplace, if Claude Code has one.
pub fn known_source() -> Option<Source> {
    #[derive(Deserialize)]
    struct Marketplace {
        name: String,
        path: Option<PathBuf>,
        #[serde(alias = "repo")]
        url: Option<String>,
        r#ref: Option<String>,
    }
    let printed = ask(Path::new("claude"), &step(&["plugin", "marketplace", "list", "--json"]));
    let all: Vec<Marketplace> = serde_json::from_str(&printed.ok()?).ok()?;
    let ours = all.into_iter().find(|marketplace| marketplace.name == MARKETPLACE)?;
    let branch = ours.r#ref.map(|name| format!("#{name}")).unwrap_or_default();
    ours.url.map(|url| Source::Address(url + &branch)).or(ours.path.map(Source::Folder))
}

/// Each of these is safe to repeat. A folder is never named in a project's settings, as nobody else
/// has it.
pub fn registration(source: &Source, scope: Scope) -> Vec<Step> {
    let add = |scope: Scope, source: &str| scope.step(&["plugin", "marketplace", "add", source]);
    let install = scope.step(&["plugin", "install", PLUGIN]);
    match source {
        Source::Folder(folder) => vec![add(Scope::User, &folder.to_string_lossy()), install],
        Source::Address(address) => {
            // A project may not name another source than its user does.
            let mut steps = vec![add(Scope::User, address), add(scope, address)];
            steps.dedup();
            let refresh = step(&["plugin", "marketplace", "update", MARKETPLACE]);
            steps.extend([refresh, install, scope.step(&["plugin", "update", PLUGIN])]);
            steps
        }
    }
}

pub fn removal(scope: Scope) -> Vec<Step> {
    vec![
        scope.step(&["plugin", "uninstall", PLUGIN]),
        scope.step(&["plugin", "marketplace", "remove", MARKETPLACE]),
    ]
}

fn step(words: &[&str]) -> Step {
    words.iter().map(|&word| word.to_owned()).collect()
}

pub fn register(source: &Source, scope: Scope) -> Result<(), ClientError> {
    // The client gives no marketplace a new source, and removing one uninstalls its plugin.
    if known_source().is_some_and(|known| known != *source) {
        let was_for_user = listed()?.iter().any(|plugin| plugin.scope == "user");
        let remove = step(&["plugin", "marketplace", "remove", MARKETPLACE]);
        let again = if was_for_user { registration(source, Scope::User) } else { Vec::new() };
        [remove].iter().chain(&again).try_for_each(|step| Scope::User.run(step).map(drop))?;
    }
    registration(source, scope).iter().try_for_each(|step| scope.run(step).map(drop))
}

pub fn unregister(scope: Scope) -> Result<(), ClientError> {
    let is_absent = |output: &str| ABSENCES.iter().any(|words| output.contains(words));
    removal(scope).iter().try_for_each(|step| match scope.run(step) {
        Err(ClientError::Failed { output, .. }) if is_absent(&output) => Ok(()),
        result => result.map(drop),
    })
}

/// One of andon's entries in `claude plugin list`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedPlugin {
    pub id: String,
    #[serde(default)]
    pub enabled: bool,
    #[serde(default)]
    scope: String,
    install_path: Option<PathBuf>,
    read_from_folder: Option<PathBuf>,
}

/// The folder that the plugin runs from. One from a folder runs in place, and any other from the
/// client's cache.
pub fn running_from(listed: &[ListedPlugin]) -> Option<PathBuf> {
    let plugin = listed.iter().min_by_key(|plugin| !plugin.enabled)?;
    plugin.read_from_folder.clone().or_else(|| plugin.install_path.clone())
}

pub fn listed() -> Result<Vec<ListedPlugin>, ClientError> {
    let step = step(&["plugin", "list", "--json"]);
    let printed = ask(Path::new("claude"), &step)?;
    let failed = |why| ClientError::Failed {
        command: as_typed(&step),
        output: format!("it printed no list of plugins ({why})"),
    };
    let all: Vec<ListedPlugin> = serde_json::from_str(&printed).map_err(failed)?;
    Ok(all.into_iter().filter(|plugin| plugin.id.starts_with("andon@")).collect())
}

pub fn version() -> Result<String, ClientError> {
    version_of(Path::new("claude"))
}

/// The first word of `--version` that starts with a digit.
pub fn version_of(program: &Path) -> Result<String, ClientError> {
    let printed = ask(program, &step(&["--version"]))?;
    let is_version = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit());
    let version = printed.split_whitespace().find(is_version);
    version.map(|word| text::excerpt(word, 40)).ok_or_else(|| ClientError::Failed {
        command: format!("{} --version", program.display()),
        output: "it printed no version".to_owned(),
    })
}

/// What is wrong with this version of Claude Code, if anything.
pub fn too_old(version: &str) -> Option<String> {
    let numbers = |version: &str| -> Vec<u64> {
        version.split(['.', '-', '+']).map_while(|part| part.parse().ok()).collect()
    };
    let why = "the oldest that andon has been run with, and may skip its hooks";
    let is_older = numbers(version) < numbers(OLDEST);
    is_older.then(|| format!("Claude Code {version} is older than {OLDEST}, {why}"))
}

fn ask(program: &Path, step: &[String]) -> Result<String, ClientError> {
    run_within(program, step, None, QUESTION_DEADLINE)
}

/// Runs a program, and gives what it printed.
fn run_within(
    program: &Path,
    step: &[String],
    folder: Option<&Path>,
    deadline: Duration,
) -> Result<String, ClientError> {
    // On Windows the standard library finds no `claude.cmd`, which is what npm installs.
    let mut command = Command::new(which::which_global(program).as_deref().unwrap_or(program));
    if let Some(folder) = folder {
        command.current_dir(folder);
    }
    let output = match output_within(command.args(step), deadline) {
        Ok((true, printed, _)) => return Ok(printed),
        Ok((false, printed, complaints)) => printed + &complaints,
        Err(error) if error.kind() == ErrorKind::NotFound => return Err(ClientError::Missing),
        Err(error) => error.to_string(),
    };
    let command = as_typed(step).replacen("claude", &program.to_string_lossy(), 1);
    Err(ClientError::Failed { command, output: text::excerpt(&output, 400) })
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

/// The command as a person would paste it into a shell.
pub fn as_typed(step: &[String]) -> String {
    let words: Vec<String> = step.iter().map(|word| text::shell_word(word)).collect();
    format!("claude {}", words.join(" "))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_hangs_is_given_up_on() {
        let result =
            run_within(Path::new("sleep"), &step(&["600"]), None, Duration::from_millis(20));
        assert!(result.unwrap_err().to_string().contains("`sleep 600` failed: it gave no answer"));
    }

    #[test]
    fn the_manifest_asks_for_the_oldest_client_that_andon_has_been_run_with() {
        let manifest = include_str!("../../../../.claude-plugin/plugin.json");
        let manifest: serde_json::Value = serde_json::from_str(manifest).unwrap();
        assert_eq!(manifest["engines"]["claude-code"], format!(">={OLDEST}"));
    }

    #[test]
    fn versions_are_compared_as_numbers() {
        let old = ["2.1.99", "1.9.999", OLDEST, "2.1.1000", "2.10.0-beta"]
            .map(|version| too_old(version).is_some());
        assert_eq!(old, [true, true, false, false, false]);
    }
}
