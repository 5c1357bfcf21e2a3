//! A scratch repository with a session under way.

use std::cell::Cell;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::clock::Job;

pub(crate) struct Project {
    scratch: TempDir,
    payloads: Cell<usize>,
}

impl Project {
    pub(crate) const EVENTS_A_ROUND: usize = 10;

    pub(crate) fn new(config: &str) -> Self {
        Self::with_files(config, 0, |_| String::new())
    }

    pub(crate) fn with_files(config: &str, count: usize, text: fn(usize) -> String) -> Self {
        let project = Self { scratch: tempfile::tempdir().unwrap(), payloads: Cell::new(0) };
        project.put("src/export.py", &"rows = 1\n".repeat(200));
        project.put("tests/acceptance/test_export.py", "def test_export():\n    assert export()\n");
        if !config.is_empty() {
            project.put(".andon/config.yaml", config);
        }
        (0..count).for_each(|n| project.put(&format!("src/d{}/f{n}.py", n / 100), &text(n)));
        for arguments in
            ["init -q", "add -A", "-c user.name=b -c user.email=b@example.com commit -qm b"]
        {
            let mut git = Command::new("git");
            git.args(["-c", "gc.auto=0"]).args(arguments.split(' ')).current_dir(project.path(""));
            assert!(git.status().unwrap().success());
        }
        project.hook("SessionStart", json!({ "source": "startup" })).output();
        project
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.scratch.path().join("project").join(path)
    }

    pub(crate) fn put(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub(crate) fn journal(&self) -> PathBuf {
        self.scratch.path().join(".local/state/andon/sessions/bench.jsonl")
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Job {
        let andon = binary();
        let length = fs::metadata(self.journal()).map(|file| file.len()).ok();
        Job {
            commands: vec![[&*andon].iter().chain(arguments).map(|&word| word.into()).collect()],
            input: self.path("src/export.py"),
            folder: self.path(""),
            home: self.scratch.path().to_owned(),
            rewinds: length.map(|length| (self.journal(), length)),
        }
    }

    pub(crate) fn hook(&self, event: &str, mut fields: Value) -> Job {
        fields["hook_event_name"] = event.into();
        fields["session_id"] = "bench".into();
        fields["cwd"] = json!(self.path("src").parent());
        fields["transcript_path"] = json!(self.scratch.path().join("transcript.jsonl"));
        let input =
            self.scratch.path().join(self.payloads.replace(self.payloads.get() + 1).to_string());
        fs::write(&input, fields.to_string()).unwrap();
        Job { input, ..self.command(&["hook"]) }
    }

    /// Test-first work: a prompt, a red run, an edit to a new file, a green run.
    pub(crate) fn work(&self, rounds: usize) {
        let call = |id: String, tool: &str, input: Value, output: &str| {
            let mut call = json!({ "tool_name": tool, "tool_input": input, "tool_use_id": id });
            self.hook("PreToolUse", call.clone()).output();
            if let Some(path) = input["file_path"].as_str() {
                self.put(path, input["content"].as_str().unwrap());
            }
            call["tool_response"] = json!({ "stdout": output });
            self.hook("PostToolUse", call.clone()).output();
            call["tool_response"] = output.into();
            self.hook("PostToolBatch", json!({ "tool_calls": [call] })).output();
        };
        for n in 0..rounds {
            self.hook("UserPromptSubmit", json!({ "prompt": format!("Now part {n}") })).output();
            let test = json!({ "command": "pytest -q | tail" });
            let red = format!(
                "FAILED tests/test_a.py::test_{n} - assert 0\n1 failed, {n} passed in 0.1s"
            );
            call(format!("red{n}"), "Bash", test.clone(), &red);
            let file = json!({ "file_path": self.path(&format!("src/part{n}.py")), "content": format!("x = {n}\n") });
            call(format!("edit{n}"), "Write", file, "Written.");
            call(format!("green{n}"), "Bash", test, &format!("{} passed in 0.1s", n + 1));
        }
    }
}

/// Made-up text in which a few words are common and most are rare, as in real writing.
pub(crate) fn prose(seed: usize, words: usize) -> String {
    let common =
        ["the", "worker", "file", "cursor", "when", "test", "exporter", "restarts", "from"];
    let mut state = seed as u64 + 1;
    let mut word = |index: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let rank = ((state >> 40) as f64 / f64::from(1 << 24) * 10.0).exp() as usize - 1;
        let word = common.get(rank).map_or(format!("term{rank}"), |&word| word.to_owned());
        word + if index % 8 == 7 { "\n" } else { " " }
    };
    format!("# {}", (0..words).map(&mut word).collect::<String>())
}

/// The binary to time.
pub(crate) fn binary() -> String {
    std::env::var("ANDON_BIN").unwrap_or(env!("CARGO_BIN_EXE_andon").into())
}
