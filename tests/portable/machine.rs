//! A scratch project with one session in it, and the ways in which this system spells its paths.

use std::path::{Path, PathBuf};

use andon_claude::simulation::{HookOutcome, Ran, SimulatedHost, save};
use andon_text::paths::{self, System};
use serde_json::json;
use tempfile::TempDir;

use crate::heard::Run;

pub(crate) const ANDON: &str = env!("CARGO_BIN_EXE_andon");
pub(crate) const IS_WINDOWS: bool = matches!(System::HERE, System::Windows);

pub(crate) struct Machine {
    pub host: SimulatedHost,
    pub home: PathBuf,
    _scratch: TempDir,
}

impl Machine {
    /// andon's own folders are the system's usual ones, in a scratch home.
    pub(crate) fn new(config: &str) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let top = native(&andon_store::file::real(scratch.path()).unwrap());
        let (project, home) = (Path::new(&top).join("my app"), Path::new(&top).join("home"));
        for (name, text) in [
            (".andon/config.yaml", config),
            (".git/HEAD", "ref: refs/heads/main\n"),
            (".git/objects/info/packs", ""),
            ("src/export.py", include_str!("../fixtures/export.py.txt")),
            ("tests/test_price.py", "def test_price():\r\n    assert price() == 2\r\n"),
        ] {
            save(&project.join(name), text).unwrap();
        }
        let mut host = SimulatedHost::new(Path::new(ANDON), &project, Path::new(&top));
        host.env.retain(|(name, _)| name != "ANDON_HOME");
        host.env.push(("APPDATA".into(), home.join("AppData/Roaming").into()));
        host.env.push(("LOCALAPPDATA".into(), home.join("AppData/Local").into()));
        host.start("startup").unwrap();
        Self { host, home, _scratch: scratch }
    }

    /// Each way in which a command may name the project's folder.
    pub(crate) fn spellings(&self) -> Vec<String> {
        let plain = paths::normalise(&self.host.cwd).to_string_lossy().into_owned();
        let mut all = vec![plain.clone()];
        all.extend(System::HERE.ignores_case().then(|| plain.to_uppercase()));
        if IS_WINDOWS {
            let native = native(&self.host.cwd);
            let of_git_bash = format!("/{}{}", plain[..1].to_lowercase(), &plain[2..]);
            all.extend([of_git_bash, format!(r"\\?\{native}"), native.to_lowercase(), native]);
        }
        all
    }

    /// What the hook says before a command, which is then not run.
    pub(crate) fn asked(&mut self, shell: &str, command: &str) -> HookOutcome {
        self.host.session.push('-');
        self.host.start("startup").unwrap();
        let call = self.host.new_call(shell, json!({ "command": command }));
        self.host.event("PreToolUse", call).unwrap()
    }

    pub(crate) fn powershell(&mut self, command: &str, code: i32, output: &str) -> HookOutcome {
        let input = json!({ "command": command });
        self.host.call("PowerShell", input, |_| Ok(Ran::shell(code, output))).unwrap()
    }

    pub(crate) fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Run {
        let mut command = self.host.in_terminal(program);
        command.args(arguments);
        Run::of(command, b"")
    }
}

fn native(path: &Path) -> String {
    paths::normalise(path).to_string_lossy().replace('/', std::path::MAIN_SEPARATOR_STR)
}
