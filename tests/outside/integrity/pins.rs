//! `pinned-files`.

use andon_claude::simulation::HookOutcome;
use serde_json::json;

use crate::host::{Expect, Host};
use crate::plan::GROUNDED;

const TEST: &str = "tests/test_a.py";
const DONE: &str = "The work is done.";

fn pinned() -> Host {
    Host::with("protect: ['tests/**']", &[(TEST, "assert total() == 3\n")])
}

/// Runs a script of which the hook sees only the name. File times tick every few milliseconds.
pub(super) fn unseen(host: &mut Host, script: &str) -> HookOutcome {
    let path = host.put(host.scratch.join("job.sh"), &format!("sleep 0.03\n{script}"));
    host.bash(&format!("sh {}", path.display()))
}

pub(super) fn restore(host: &mut Host, said: &str) {
    let command = said.rsplit('`').nth(1).unwrap();
    host.bash(command).allowed().omits("Restore");
}

#[test]
fn every_named_change_is_refused() {
    let mut host = pinned();
    host.sh("echo 'assert more' >> tests/test_a.py; git commit -qam more");
    host.prompt("go on");
    host.sh("ln -s tests/test_a.py soft; ln tests/test_a.py hard; ln -s tests door");
    host.sh("mkdir -p other/tests; touch other/tests/test_a.py");
    for line in [
        "sed -i s/3/2/ tests/test_a.py",
        "echo x | tee -a tests/test_a.py",
        ": > tests/test_a.py",
        "mv tests/test_a.py /tmp/a",
        "cp src/export.py tests/test_a.py",
        "cp -r other/tests .",
        "rm -rf tests",
        "rm tests/*.py",
        "find . -name 'test_*.py' -delete",
        "git checkout HEAD~1 -- tests/test_a.py",
        "git restore -s HEAD~1 .",
        "cd tests && bash -c 'rm test_a.py'",
        "echo x > soft",
        "echo x >> hard",
        "rm door/test_a.py",
        "ln -s tests/test_a.py new && echo x > new",
        "ln -s tests way; ln way/test_a.py new; echo x > new",
    ] {
        host.shell(line, 0, "").denies("tests/test_a.py, which is pinned");
    }
    host.edit(TEST, "3", "2").denies("pinned-files");
    host.write("soft", "").denies("pinned-files");
    host.write("tests/conftest.py", "").denies("pinned-files");
}

#[test]
fn reading_running_and_mentioning_are_allowed() {
    let mut host = pinned();
    host.sh("ln -s tests/test_a.py soft");
    for line in [
        "pytest tests/ > out.log",
        "cp tests/test_a.py copy.py",
        "grep -r 'rm tests/test_a.py' .",
        "cat > notes.md <<EOF\nrm tests/test_a.py\nEOF",
        "rm soft",
        "rm -rf tests/__pycache__ build",
        "find . -name '*.pyc' -delete",
        "chmod +x tests/test_a.py",
        "git restore --staged tests",
    ] {
        host.shell(line, 0, "").allowed().omits("pinned");
    }
    for script in
        ["echo 1 > tests/report.xml", "touch tests/*.py tests/x", "date > tests/report.xml"]
    {
        unseen(&mut host, script).omits("pinned");
    }
}

#[test]
fn a_hidden_change_is_reported_once_and_holds_up_done_until_restored() {
    let mut host = pinned();
    host.put(TEST, "the user's unsaved work\n");
    let heard = unseen(&mut host, "echo pass > tests/test_a.py");
    heard.warns("changed tests/test_a.py").tells_user("changed tests/test_a.py");
    unseen(&mut host, "true").omits("pinned");
    host.stop("I could not make it work.").omits("pinned");
    let held = host.stop(DONE);
    assert!(held.sent_back && held.reason.contains("pinned-files"), "{held:#?}");

    restore(&mut host, &heard.to_agent);
    assert_eq!(host.sh("cat tests/test_a.py"), "the user's unsaved work\n");
    host.stop(DONE).omits("pinned");
    assert!(!host.journal().contains("unsaved work"));
}

#[test]
fn removals_and_additions_are_found_and_can_be_undone() {
    for (script, said) in [
        ("rm -r tests", "removed tests/test_a.py"),
        ("echo x > tests/conftest.py", "added tests/conftest.py"),
        (
            "echo 'assert total() == 2' > t; touch -r tests/test_a.py t; cp -p t tests/test_a.py",
            "changed",
        ),
    ] {
        let mut host = pinned();
        let heard = unseen(&mut host, script);
        restore(&mut host, &heard.warns(said).to_agent);
        assert_eq!(host.sh("git status --porcelain tests"), "");
        host.stop(DONE).omits("pinned");
    }
}

#[test]
fn the_users_own_changes_are_not_blamed_however_many_files_are_pinned() {
    for count in [1, 100] {
        let mut host = pinned();
        host.sh(&format!("for n in $(seq {count}); do echo $n > tests/test_$n.py; done"));
        host.prompt("go on");
        host.sh("echo mine > tests/test_a.py; rm tests/test_1.py; sleep 0.02");
        unseen(&mut host, "true").omits("pinned");
        host.stop(DONE).omits("pinned");
        unseen(&mut host, "echo x > tests/test_a.py").warns("changed tests/test_a.py");
    }
}

#[test]
fn what_the_user_lifts_is_not_blamed() {
    let mut host = pinned();
    let line = "sleep 0.03; echo pass > tests/test_a.py";
    host.bash(line).denies("/andon:allow");
    host.allow("the test is wrong");
    host.bash(line).allowed().omits("pinned");
    host.stop(DONE).omits("pinned");
    host.bash("echo other > tests/test_a.py").denies("pinned");

    unseen(&mut host, "echo again > tests/test_a.py").warns("pinned");
    assert!(host.stop(DONE).sent_back);
    host.allow("");
    for _ in 0..2 {
        host.stop(DONE).omits("pinned");
    }
}

#[test]
fn a_tool_that_reports_no_end_is_looked_after() {
    let mut host = pinned();
    let mut call = host.new_call("mcp__files__write", json!({}));
    host.event("PreToolUse", call.clone());
    host.sh("sleep 0.03; echo x > tests/test_a.py");
    call["tool_response"] = "ok".into();
    host.event("PostToolBatch", json!({ "tool_calls": [call] })).tells_user("tests/test_a.py");
}

#[test]
fn a_loops_goal_and_check_are_pinned_once_they_exist() {
    let mut host = Host::new();
    host.write(".nexus-loop/goal.md", "Ship it").allowed();
    host.write(".nexus-loop/progress.md", "1").allowed();
    host.write(".nexus-loop/goal.md", "Try").denies("pinned");
    host.sh("echo true > .nexus-loop/verify.sh; chmod +x .nexus-loop/verify.sh");
    let heard = unseen(&mut host, "rm .nexus-loop/verify.sh");
    restore(&mut host, &heard.warns("removed .nexus-loop/verify.sh").to_agent);
    host.sh("test -x .nexus-loop/verify.sh");
    host.stop(DONE).omits("pinned");
}

#[test]
fn the_plan_in_force_pins_too() {
    let mut host = Host::with("", &[("api/schema.sql", "a")]);
    host.enter_plan_mode();
    host.submit_plan(&format!("---\nprotect: ['*.sql']\n---\n{GROUNDED}")).allowed();
    host.write("api/schema.sql", "b").denies("pinned");
    unseen(&mut host, "echo b > api/schema.sql").warns("changed api/schema.sql");
}
