//! Every gate has the same idea of what a call did.

use serde_json::json;

use super::{PLAN, RED, status};
use crate::host::{Expect, Host};

const TEST: &str = "def test_total():\n    assert total([3, 4]) == 7\n";

/// Whether writing this file is taken for an edit of code.
fn is_an_edit(tracked: &[&str], path: &str) -> bool {
    let files: Vec<_> = tracked.iter().map(|path| (*path, "before\n")).collect();
    let mut host = Host::with("", &files);
    host.write(path, "after\n");
    host.shell("make test", 1, RED);
    host.stop("Fixed.").sent_back
}

#[test]
fn source_in_a_folder_named_like_output_is_source() {
    for path in
        ["coverage/data.py", "build/gen.go", "Out/Main.java", "lib/venv/a.py", "logs/b/c.rs"]
    {
        assert!(is_an_edit(&[path], path), "{path}");
    }
    assert!(is_an_edit(&["dist/old.js"], "dist/sub/new.js"));
    assert!(is_an_edit(&[], ".claude/hooks/check.py"));
}

#[test]
fn output_and_the_hosts_notes_are_still_no_source() {
    for (tracked, path) in [
        ("src/a.js", "dist/a.js"),
        ("tmp/.keep", "tmp/try.py"),
        ("coverage/data.py", "coverage/index.html"),
        ("logs/a.log", "logs/a.log"),
        ("src/a.js", "node_modules/a/index.js"),
        (".claude/launch.json", ".claude/launch.json"),
        ("src/a.js", ".claude/skills/a/SKILL.md"),
    ] {
        assert!(!is_an_edit(&[tracked], path), "{path}");
    }
}

#[test]
fn a_stub_in_such_a_folder_is_found() {
    let mut host = Host::with("", &[("build/gen.py", "x = 1\n")]);
    host.bash("echo '# TODO: paging' >> build/gen.py");
    host.stop("Done.").tells_user("build/gen.py:2");
}

fn with_a_red_test() -> Host {
    let mut host = Host::with("", &[("tests/test_cart.py", TEST)]);
    host.shell("pytest", 1, RED);
    host
}

#[test]
fn a_git_step_does_not_hide_an_edit_on_its_line() {
    let sed = "sed -i.bak 's/== 7/== 1/' tests/test_cart.py";
    let script = "perl -pi -e 's/== 7/== 1/' $(ls tests/*.py)";
    for line in [
        format!("git checkout -q -b fix && {sed}"),
        format!("{sed} && git switch -qc fix"),
        format!("git stash -q; {sed}"),
        format!("git reset -q && {sed}"),
        format!("git checkout -q -- src && {sed}"),
        format!("git merge -q main && {sed}"),
        format!("git checkout -q -b fix && {script}"),
        "git restore . && rm -r tests".to_owned(),
        "git restore . && find tests -name '*.py' -exec sed -i.bak s/7/1/ {} +".to_owned(),
        "git checkout -q -b fix && rm -r tests".to_owned(),
        "git checkout -q -b fix && rm tests/test_*.py".to_owned(),
    ] {
        let told = with_a_red_test().bash(&line).to_agent;
        assert!(told.contains("test-tamper"), "{line}: {told}");
    }
}

#[test]
fn what_git_itself_writes_is_not_the_agents_edit() {
    for line in [
        "git switch -q other && echo x > src/b.py",
        "git checkout -q other -- tests/test_cart.py",
        "git merge -q other && rm -rf build *.log",
        "git merge -q other && find . -name '*.pyc' -delete",
        "git switch -q other && perl -pi -e s/x/y/ $(ls src/*.py)",
        "git checkout -q other -- tests && perl -pi -e s/x/y/ $(ls src/*.py)",
    ] {
        let mut host = with_a_red_test();
        host.sh("git switch -qc other");
        host.put("tests/test_cart.py", &TEST.replace('7', "1"));
        host.sh("git commit -qam other && git switch -q main");
        host.bash(line).omits("test-tamper");
    }
}

#[test]
fn a_plan_is_stored_only_by_a_command_that_ran() {
    let sandboxed = "Accepted. andon's hook will put it in force.";
    for (line, code, output, is_stored) in [
        ("pytest && andon plan store p.md", 1, RED, false),
        ("pytest && andon plan store p.md; echo done", 0, RED, false),
        ("true || andon plan store p.md", 0, "", false),
        ("if false; then andon plan store p.md; fi", 0, "", false),
        ("set -e; pytest; andon plan store p.md", 1, RED, false),
        ("andon plan store --help p.md", 0, "", false),
        ("andon plan store p.md", 127, "bash: andon: command not found", false),
        ("andon plan store p.md --force", 2, "error: unexpected argument", false),
        ("andon plan store p.md", 0, "", true),
        ("andon plan store p.md >/dev/null && make test", 2, RED, true),
        ("make && andon plan store p.md", 0, "", true),
        ("andon plan store p.md && pytest", 1, RED, true),
        ("make && andon plan store p.md && false", 1, sandboxed, true),
    ] {
        let mut host = Host::with("", &[("p.md", PLAN)]);
        host.shell(line, code, output);
        assert_eq!(status(&host)["plan"].is_string(), is_stored, "{line}");
    }
}

#[test]
fn loops_are_cleared_only_by_a_reset_that_ran() {
    for (line, code, loops_left) in [("false && andon reset", 1, 1), ("true && andon reset", 0, 0)]
    {
        let mut host = with_a_red_test();
        host.approves = true;
        host.shell(line, code, "").asks("andon reset");
        assert_eq!(status(&host)["loops"].as_array().unwrap().len(), loops_left, "{line}");
    }
}

#[test]
fn the_agent_cannot_play_the_host_to_a_bare_andon() {
    let mut host = Host::new();
    for line in ["echo '{}' | andon", "andon < event.json", "andon <<< '{}'"] {
        host.shell(line, 0, "").denies("speaks for the user or the host");
    }
    host.tool("Bash", json!({ "command": "andon" }), "").silent();
}
