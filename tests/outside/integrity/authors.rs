//! Changes to pinned files and settings that are git's, or may be the user's.

use andon_claude::simulation::HookOutcome;
use serde_json::json;

use super::discards::{before, by_user};
use super::pins::unseen;
use crate::host::{Expect, Host};

const TEST: &str = "tests/test_a.py";
const SETTINGS: &str = ".claude/settings.json";
const DONE: &str = "The work is done.";

/// A teammate's branch changes, adds and removes pinned files, and loosens the settings.
fn with_teammate() -> Host {
    let files = [
        (TEST, "one\n"),
        ("tests/test_old.py", "old\n"),
        ("deps.lock", "1\n"),
        (SETTINGS, r#"{"permissions": {"deny": ["WebFetch"]}}"#),
    ];
    let mut host = Host::with("protect: [tests, '*.lock']", &files);
    by_user(
        &host,
        "git switch -qc other; echo two > tests/test_a.py; echo new > tests/test_new.py; \
         git rm -q tests/test_old.py; echo {} > .claude/settings.json; git add -A; \
         git commit -qm theirs; git switch -q main",
    );
    host.new_session("startup");
    host.prompt("go on");
    host
}

/// The user does something while the agent's command runs.
pub(super) fn during(host: &mut Host, command: &str, users: &str) -> HookOutcome {
    let call = host.new_call("Bash", json!({ "command": command }));
    host.event("PreToolUse", call.clone()).allowed();
    by_user(host, users);
    host.event("PostToolUse", call)
}

#[test]
fn what_git_brings_from_someone_elses_commit_is_no_change() {
    for line in [
        "git pull -q . other",
        "git checkout -q other",
        "git rebase -q other",
        "git cherry-pick other",
        "git reset -q --hard other",
        "git merge -q --squash other && touch made",
        "touch a; git add a; git commit -qm own; git merge -q --no-edit other",
        "sh ../sync.sh",
    ] {
        let mut host = with_teammate();
        host.put("../sync.sh", "git pull -q . other # tests, .claude");
        host.bash(line).allowed().omits("pinned").omits("settings-guard");
        assert_eq!(host.sh("cat tests/test_a.py"), "two\n", "{line}");
        host.event("ConfigChange", json!({ "file_path": host.cwd.join(SETTINGS) })).silent();
        host.stop(DONE).omits("pinned");
        unseen(&mut host, "echo x > tests/test_new.py").warns("changed tests/test_new.py");
    }
}

#[test]
fn nor_is_a_conflict_or_a_stash() {
    let mut host = with_teammate();
    by_user(&host, "echo three > tests/test_a.py; git commit -qam ours; echo 2 > deps.lock");
    for line in [
        "git stash -q",
        "git merge other; touch made",
        "git merge --abort",
        "git stash pop; touch made",
    ] {
        host.bash(line).allowed().omits("pinned");
    }
}

#[test]
fn settings_that_load_while_a_pull_still_runs_are_not_held_back() {
    let mut host = with_teammate();
    before(&mut host, "git pull . other && make");
    by_user(&host, "git pull -q . other");
    host.event("ConfigChange", json!({ "file_path": host.cwd.join(SETTINGS) })).silent();
}

#[test]
fn the_agents_own_change_stays_its_own_through_git() {
    for script in [
        "echo x > tests/test_a.py; git commit -qam x",
        "git pull -q . other; echo x > tests/test_a.py",
    ] {
        unseen(&mut with_teammate(), script).warns("Restore it");
    }
    let mut host = with_teammate();
    host.bash("git switch -qc own");
    unseen(&mut host, "echo x > tests/test_a.py; git commit -qam x").warns("Restore it");
    host.bash("git switch -q main").omits("pinned");
    host.bash("git switch -q own").warns("Restore it");
}

#[test]
fn what_may_be_the_users_is_reported_with_no_order_and_holds_nothing_up() {
    for command in ["pytest tests", "cargo build", "npm install", "sh ../slow.sh"] {
        for saving in
            ["echo mine > tests/test_mine.py", "echo mine > tests/test_a.py", "rm tests/test_a.py"]
        {
            let mut host = with_teammate();
            host.put("../slow.sh", "sleep 5");
            during(&mut host, command, saving).tells_user("or by the user").omits("`");
            host.bash("touch made").omits("pinned");
            host.stop(DONE).omits("pinned");
        }
    }
    let heard = during(&mut with_teammate(), "pytest", "echo {} > .claude/settings.json");
    heard.tells_user("or by the user").omits("Restore");
}

#[test]
fn a_call_that_points_at_the_file_answers_for_it() {
    for (command, change) in [
        ("npm install", "echo 2 > deps.lock"),
        ("pytest --snapshot-update", "echo x > tests/test_a.py"),
        ("codemod --in tests", "echo x > tests/test_a.py"),
        ("make fixtures", "echo x > tests/test_a.py"),
    ] {
        let mut host = with_teammate();
        host.put("Makefile", "fixtures:\n\tgenerate > tests/test_a.py\n");
        during(&mut host, command, change).warns("Restore it");
    }
}

#[test]
fn only_what_would_really_change_a_pinned_file_is_refused() {
    let mut host = with_teammate();
    host.edit("src/export.py", "add", "put");
    for line in [
        "git restore .",
        "git checkout -- .",
        "git checkout HEAD -- tests/test_a.py",
        "git checkout other -- deps.lock",
        "git restore '*.lock' .claude/settings.json",
        "git clean -f tests/test_a.py",
        "rm -f .git/index.lock",
        "rm -f gone.lock",
        "echo one > tests/test_a.py",
    ] {
        let heard = before(&mut host, line);
        assert!(heard.is_silent(), "{line}: {heard:#?}");
    }
    before(&mut host, "git checkout other -- .").denies("tests/test_a.py");
    by_user(&host, "echo mine > tests/test_a.py");
    before(&mut host, "git restore .").denies("tests/test_a.py, which is pinned");
}

#[test]
fn a_pinned_link_out_of_the_work_tree_is_not_copied() {
    let mut host = with_teammate();
    host.put("../private/key.py", "PRIVATE");
    by_user(&host, "ln -s ../../private/key.py tests/test_link.py");
    host.bash("touch made").tells_user("tests/test_link.py is pinned but leads out");
    assert_eq!(host.sh("grep -rl PRIVATE ../andon || true"), "");
}

#[test]
fn a_sessions_start_does_not_wait_for_the_survey() {
    let mut host = with_teammate();
    host.sh("rm -r ../andon/state/vault");
    host.session = "plain".into();
    let start = host.payload("SessionStart", json!({ "source": "startup" })).to_string();
    host.send("SessionStart", start.as_bytes(), &[]).unwrap();
    host.prompt("go on");
    assert!(!host.scratch.join("andon/state/vault").exists());
    unseen(&mut host, "echo x > tests/test_a.py").warns("Restore it");
}

#[test]
fn an_approved_settings_change_covers_its_like_for_the_turn() {
    let rules = r#"{"permissions": {"deny": ["A", "B", "C", "D", "E"]}}"#;
    let mut host = Host::with("", &[(SETTINGS, rules), (".claude/settings.local.json", rules)]);
    host.edit(SETTINGS, r#""A", "#, "").asks("deny rule `A`");
    host.edit(SETTINGS, r#""A", "#, "").asks("deny rule `A`");
    host.approves = true;
    host.edit(SETTINGS, r#""A", "#, "").asks("deny rule `A`");
    host.approves = false;
    host.edit(SETTINGS, r#""B", "#, "").silent();
    host.event("ConfigChange", json!({ "file_path": host.cwd.join(SETTINGS) })).silent();
    host.edit(SETTINGS, "{", r#"{"disableAllHooks": true, "#).asks("hooks off");
    host.edit(".claude/settings.local.json", r#""A", "#, "").asks("deny rule `A`");
    host.prompt("go on");
    host.edit(SETTINGS, r#""C", "#, "").asks("deny rule `C`");

    host.approves = true;
    host.bash(r#"sed -i 's/"C", //' .claude/settings.json"#).asks("cannot be read");
    host.bash(r#"sed -i 's/"D", //' .claude/settings.json"#).silent();
    let unlike = r#"sed -i 's/{/{"disableAllHooks": true, /' .claude/settings.json"#;
    host.bash(unlike).warns("hooks off");
}

#[test]
fn no_remedy_reverts_what_the_same_call_has_brought() {
    for line in [
        "git merge -q --squash other && git commit -qm s",
        "git cherry-pick other && git commit -q --amend -m r",
    ] {
        with_teammate().bash(line).omits("pinned");
    }
    let mut host = with_teammate();
    let effect = "git pull -q . other; echo more >> tests/test_a.py";
    during(&mut host, "git pull . other && ./generate", effect).omits("Restore it");
}

#[test]
fn a_new_test_beside_a_formatter_or_a_build_may_be_the_users() {
    for line in ["cargo fmt && cargo test", "ruff check --fix src", "python3 tests/test_a.py"] {
        let heard = during(&mut with_teammate(), line, "echo mine > tests/test_mine.py");
        heard.tells_user("or by the user").omits("Set it aside");
    }
}
