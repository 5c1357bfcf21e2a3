//! The repository that these tests share. Wine has no git, so it skips this module by name.

mod grounding;
mod limits;
mod plans;
mod real_programs;

use std::fs;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use andon_plan::evidence::{self, Evidence, Status};
use andon_plan::history::History;
use andon_store::search::WorkTree;
use tempfile::TempDir;

const EXPORT: &str = "import csv\n\nclass Exporter:\n    def flush(self):\n        \
                      self.out.write(self.rows, mode='w')\n";
const TRACKED: [(&str, &str); 11] = [
    ("src/export.py", EXPORT),
    ("src/deep/er/util.rs", "fn add(a: i32) -> i32 { a + 1 }\n// TODO: a|b a+b aab x{2} [q]\n"),
    ("src/dos.txt", "carriage\r\nreturn\r\n"),
    ("src/empty.py", ""),
    ("web/src/app.ts", "export const cursor_id = 1;\nconst Café = '$5 ^up *star';"),
    ("tests/test_export.py", "def test_flush():\n    assert only_in_tests\n"),
    ("README.md", "Exports rows.\n"),
    (".hidden/note.txt", "concealed\n"),
    (".gitignore", "build/\n"),
    (".ignore", "vendor/\n"),
    ("vendor/lib.py", "vendored\n"),
];
const UNTRACKED: [(&str, &str); 3] = [
    ("build/out.py", "generated\n"),
    ("src/scratch.py", "untracked\n"),
    ("blob.bin", "\0packed\n"),
];

struct Repository(TempDir);

impl Repository {
    fn new() -> Self {
        let repository = Self(TempDir::new().expect("a temporary folder"));
        TRACKED.iter().for_each(|(path, text)| repository.write(path, text));
        repository.git("init -q --template= .");
        repository.git("add .");
        UNTRACKED.iter().for_each(|(path, text)| repository.write(path, text));
        repository
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().expect("a parent")).expect("a folder");
        fs::write(path, text).expect("a file");
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdin(Stdio::null()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("HOME", self.0.path()).env("LC_ALL", "C.UTF-8");
        command
    }

    fn git(&self, arguments: &str) {
        let output = self.command("git").args(arguments.split(' ')).output().expect("git");
        assert!(output.status.success(), "git {arguments}: {output:?}");
    }

    /// Only for ignored tests: `cargo test` may count on no program but git.
    fn run(&self, line: &str) -> Output {
        self.command("bash").args(["-c", line]).output().expect("bash")
    }

    fn tree(&self) -> WorkTree {
        WorkTree::new(self.0.path(), self.0.path(), Duration::from_secs(600))
    }

    fn check(&self, plan: &str) -> Vec<Evidence> {
        evidence::check(plan, &self.tree(), &History::default(), |_| None)
    }

    /// What becomes of the claim that `command` finds nothing.
    fn finds_nothing(&self, command: &str) -> Evidence {
        let mut found = self.check(&format!("```\n$ {command}\n(no matches)\n```\n"));
        assert_eq!(found.len(), 1, "{command}: {found:?}");
        found.remove(0)
    }
}

fn statuses(evidence: &[Evidence]) -> Vec<Status> {
    evidence.iter().map(|entry| entry.status).collect()
}
