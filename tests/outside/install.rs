//! `andon install` and `andon uninstall`, with a stand-in for `claude`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::host::{ANDON, Host, Run};

/// A machine whose home has a space in it, and whose PATH holds no Python, no Node and no `claude`.
struct Machine {
    host: Host,
    home: PathBuf,
}

impl Machine {
    fn new() -> Self {
        let host = Host::new();
        Self { home: host.scratch.join("my home"), host }
    }

    fn with_client(script: &str) -> Self {
        let machine = Self::new();
        let script = format!("#!/bin/sh\necho \"$*\" >> \"$0.calls\"\n{script}\n");
        machine.host.put("../bin/claude", &script);
        machine.host.sh("chmod +x ../bin/claude");
        machine
    }

    fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Run {
        let mut andon = self.host.in_terminal(program);
        andon.env_remove("ANDON_HOME").env("HOME", &self.home);
        andon.env("PATH", self.host.scratch.join("bin")).args(arguments);
        Run::of(andon, b"")
    }

    fn plugin(&self, path: &str) -> PathBuf {
        self.home.join(".local/share/andon/plugin").join(path)
    }

    fn calls(&self) -> String {
        fs::read_to_string(self.host.scratch.join("bin/claude.calls")).unwrap()
    }
}

#[test]
fn without_the_client_it_does_the_rest_and_says_what_to_run() {
    let machine = Machine::new();
    let run = machine.run(ANDON, &["install"]);
    assert_eq!(run.code, 0, "{run:?}");
    assert_eq!(run.out.matches("ok     Self-test").count(), 3, "{run:?}");
    let folder = machine.home.join(".local/share/andon/plugin");
    assert!(run.out.contains(&format!("claude plugin marketplace add '{}'", folder.display())));
    for file in [
        ".claude-plugin/plugin.json",
        "agents/plan-reviewer.md",
        "hooks/hooks.json",
        "skills/plan/SKILL.md",
    ] {
        assert!(machine.plugin(file).is_file(), "{file}");
    }
}

#[test]
fn it_upgrades_in_place_even_from_the_installed_copy() {
    let machine = Machine::with_client("");
    assert_eq!(machine.run(ANDON, &["install", "--json"]).json()["registered"], true);
    assert!(machine.calls().ends_with("plugin install andon@andon\n"));
    machine.host.put(machine.plugin("skills/retired/SKILL.md"), "old");
    machine.host.put(machine.plugin("hooks/hooks.json"), "{}");

    let again = machine.run(machine.plugin("bin/andon"), &["install"]);
    assert_eq!(again.code, 0, "{again:?}");
    assert!(!machine.plugin("skills/retired").exists());
}

#[test]
fn a_client_that_refuses_fails_the_install_and_stops_the_uninstall() {
    let machine = Machine::with_client("echo 'plugins are disabled by policy' >&2; exit 1");
    let run = machine.run(ANDON, &["install"]);
    assert!(run.code == 1 && run.out.contains("disabled by policy"), "{run:?}");
    assert_eq!(machine.run(ANDON, &["uninstall"]).code, 1);
    assert!(machine.plugin("bin/andon").exists());
}

#[test]
fn uninstalling_keeps_the_users_data_and_can_be_repeated() {
    let machine = Machine::with_client("");
    machine.run(ANDON, &["install"]);
    let lesson = machine.host.put(machine.plugin("").with_file_name("lessons/mine.md"), "Keep me.");
    for _ in 0..2 {
        assert_eq!(machine.run(ANDON, &["uninstall"]).code, 0);
    }
    assert!(machine.calls().ends_with("plugin marketplace remove andon\n"));
    assert!(lesson.exists() && !machine.plugin("").exists());
}
