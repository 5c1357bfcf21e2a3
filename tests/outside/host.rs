//! A scratch repository with one conversation in it, driven through the real hook.

use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use andon_claude::simulation::{self, HookOutcome, Ran, SimulatedHost};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) use crate::heard::{Expect, Run};

pub(crate) const ANDON: &str = env!("CARGO_BIN_EXE_andon");

/// A [`SimulatedHost`] whose calls panic instead of failing, as a reply that breaks the protocol should.
pub(crate) struct Host {
    simulated: SimulatedHost,
    pub scratch: PathBuf,
    /// What the session's first SessionStart said.
    pub greeting: HookOutcome,
    sessions: u32,
    _folder: TempDir,
}

impl Host {
    /// The default config, and a small project.
    pub(crate) fn new() -> Self {
        Self::with_config("")
    }

    pub(crate) fn strict() -> Self {
        Self::with_config("profile: strict")
    }

    pub(crate) fn with_config(config: &str) -> Self {
        Self::with(config, &[])
    }

    /// `files` are committed beside the small project, and the session is started.
    pub(crate) fn with(config: &str, files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let scratch = fs::canonicalize(folder.path()).unwrap();
        let mut simulated =
            SimulatedHost::new(Path::new(ANDON), &scratch.join("project"), &scratch);
        let path = format!("{}:{}", Path::new(ANDON).parent().unwrap().display(), env!("PATH"));
        simulated.env.push(("PATH".into(), path.into()));
        for who in ["AUTHOR", "COMMITTER"] {
            simulated.env.push((format!("GIT_{who}_NAME").into(), "dev".into()));
            simulated.env.push((format!("GIT_{who}_EMAIL").into(), "dev@example.com".into()));
        }
        let mut host = Self {
            simulated,
            scratch,
            greeting: HookOutcome::default(),
            sessions: 0,
            _folder: folder,
        };
        host.put("src/export.py", include_str!("../fixtures/export.py.txt"));
        if !config.is_empty() {
            host.put(".andon/config.yaml", config);
        }
        files.iter().for_each(|(path, text)| _ = host.put(path, text));
        host.sh("git init -q -b main && git add -A && git commit -qm start");
        host.greeting = host.new_session("startup");
        host
    }

    /// Writes a file behind the agent's back, as its user would.
    pub(crate) fn put(&self, path: impl AsRef<Path>, text: &str) -> PathBuf {
        let path = self.cwd.join(path);
        simulation::save(&path, text).unwrap();
        path
    }

    /// Runs a command in the user's own terminal. It has to succeed.
    #[track_caller]
    pub(crate) fn sh(&self, line: &str) -> String {
        let mut shell = self.in_terminal("bash");
        shell.args(["-c", line]);
        let run = Run::of(shell, b"");
        assert_eq!(run.code, 0, "{line}: {run:?}");
        run.out
    }

    /// Runs andon in the user's own terminal.
    pub(crate) fn cli(&self, arguments: &[&str]) -> Run {
        self.cli_with_input(arguments, "")
    }

    pub(crate) fn cli_with_input(&self, arguments: &[&str], stdin: impl AsRef<[u8]>) -> Run {
        let mut andon = self.in_terminal(ANDON);
        andon.args(arguments);
        Run::of(andon, stdin.as_ref())
    }

    /// Runs andon inside the session with no hooks around it, like a user's `!command`.
    pub(crate) fn cli_in_session(&self, arguments: &[&str]) -> Run {
        let mut andon = self.in_session(ANDON);
        andon.args(arguments);
        Run::of(andon, b"")
    }

    /// Starts a session with a new id. `source` is `startup` or `clear`.
    pub(crate) fn new_session(&mut self, source: &str) -> HookOutcome {
        self.sessions += 1;
        self.session = format!("session-{}", self.sessions);
        self.planning = false;
        self.start(source)
    }

    pub(crate) fn start(&self, source: &str) -> HookOutcome {
        self.simulated.start(source).unwrap()
    }

    pub(crate) fn event(&self, event: &str, fields: Value) -> HookOutcome {
        self.simulated.event(event, fields).unwrap()
    }

    pub(crate) fn prompt(&self, text: &str) -> HookOutcome {
        self.simulated.prompt(text).unwrap()
    }

    pub(crate) fn allow(&self, words: &str) -> HookOutcome {
        self.simulated.allow(words).unwrap()
    }

    pub(crate) fn stop(&self, message: &str) -> HookOutcome {
        self.simulated.stop(message).unwrap()
    }

    /// The agent really runs a command.
    pub(crate) fn bash(&mut self, line: &str) -> HookOutcome {
        self.bash_output(line).0
    }

    /// The agent really runs a command, and this is what it printed.
    pub(crate) fn bash_output(&mut self, line: &str) -> (HookOutcome, String) {
        let mut printed = String::new();
        let heard = self.simulated.call("Bash", json!({ "command": line }), |host| {
            let mut shell = host.in_session("bash");
            shell.args(["-c", &format!("exec 2>&1\n{line}")]);
            let run = Run::of(shell, b"");
            printed = run.out;
            Ok(Ran::shell(run.code, &printed))
        });
        (heard.unwrap(), printed)
    }

    /// The agent's command has this result, and is not run.
    pub(crate) fn shell(&mut self, line: &str, code: i32, output: &str) -> HookOutcome {
        self.simulated.shell(line, code, output).unwrap()
    }

    /// A call of any other tool, which shows the model `shown`.
    pub(crate) fn tool(&mut self, name: &str, input: Value, shown: &str) -> HookOutcome {
        let blocks = json!([{ "type": "text", "text": shown }]);
        let response = if name.starts_with("mcp__") { blocks } else { json!({}) };
        self.simulated.call(name, input, |_| Ok(Ran::Ok(response, shown.into()))).unwrap()
    }

    /// A call during which this line is run, by the tool or by someone else.
    pub(crate) fn tool_doing(&mut self, name: &str, input: Value, line: &str) -> HookOutcome {
        let mut shell = self.in_terminal("bash");
        let run = |_: &_| {
            assert!(shell.args(["-c", line]).status()?.success(), "{line}");
            Ok(Ran::Ok(json!({}), String::new()))
        };
        self.simulated.call(name, input, run).unwrap()
    }

    pub(crate) fn read(&mut self, path: &str) -> HookOutcome {
        let path = self.cwd.join(path);
        self.tool("Read", json!({ "file_path": path }), &fs::read_to_string(&path).unwrap())
    }

    pub(crate) fn write(&mut self, path: impl AsRef<Path>, text: &str) -> HookOutcome {
        self.simulated.write(path, text).unwrap()
    }

    pub(crate) fn edit(&mut self, path: &str, old: &str, new: &str) -> HookOutcome {
        self.simulated.edit(path, old, new).unwrap()
    }

    pub(crate) fn enter_plan_mode(&mut self) -> HookOutcome {
        self.simulated.enter_plan_mode().unwrap()
    }

    pub(crate) fn submit_plan(&mut self, plan: &str) -> HookOutcome {
        self.simulated.submit_plan(plan).unwrap()
    }

    pub(crate) fn journal_path(&self) -> PathBuf {
        self.scratch.join(format!("andon/state/sessions/{}.jsonl", self.session))
    }

    pub(crate) fn journal(&self) -> String {
        fs::read_to_string(self.journal_path()).unwrap()
    }
}

impl Deref for Host {
    type Target = SimulatedHost;

    fn deref(&self) -> &SimulatedHost {
        &self.simulated
    }
}

impl DerefMut for Host {
    fn deref_mut(&mut self) -> &mut SimulatedHost {
        &mut self.simulated
    }
}
