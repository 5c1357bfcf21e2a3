//! `work-guard`.

use andon_claude::simulation::HookOutcome;
use serde_json::json;

use crate::host::{Expect, Host};

const FILES: [(&str, &str); 4] = [
    ("shop/cart.py", "a = 1\n\n\n\n\nb = 1\n"),
    ("shop/price.py", "rate = 0\n"),
    ("notes.md", "one\n"),
    (".gitignore", ".env\nnode_modules/\n*.log\n"),
];
pub(super) const DIRTY: &str =
    "sed -i 's/a = 1/a = 2/' shop/cart.py; mkdir sketch; echo x > sketch/coupon.py";

/// The user does this in their own terminal. File times tick every few milliseconds.
pub(super) fn by_user(host: &Host, line: &str) {
    host.sh(&format!("sleep 0.03; {line}\nsleep 0.03"));
}

/// A session that begins once the user has done this, and in which the agent has edited a file.
pub(super) fn working_after(setup: &str) -> Host {
    let mut host = Host::with("", &FILES);
    by_user(&host, setup);
    host.new_session("startup");
    host.prompt("change the rate");
    host.edit("shop/price.py", "0", "1");
    host
}

/// What is said before a command, which does not run.
pub(super) fn before(host: &mut Host, line: &str) -> HookOutcome {
    let call = host.new_call("Bash", json!({ "command": line }));
    host.event("PreToolUse", call)
}

#[track_caller]
pub(super) fn asks_about(host: &mut Host, file: &str, lines: &[&str]) {
    for line in lines {
        let heard = before(host, line);
        let first = heard.reason.lines().next().unwrap_or_default();
        assert!(
            heard.asked && first.contains("work-guard") && first.contains(file),
            "{line}: {heard:#?}"
        );
    }
}

#[track_caller]
pub(super) fn passes(host: &mut Host, lines: &[&str]) {
    for line in lines {
        let heard = before(host, line);
        assert!(heard.is_silent(), "{line}: {heard:#?}");
    }
}

#[test]
fn discarding_the_users_edit_is_told_from_undoing_the_agents() {
    let mut host = working_after(&format!("git branch other; {DIRTY}"));
    let losing = [
        "git reset --hard",
        "git fetch && git reset -q --hard origin/main",
        "git checkout -- .",
        "git checkout .",
        "git checkout shop",
        "git checkout HEAD shop/cart.py",
        "git checkout other -- '*.py'",
        "git checkout -f other",
        "git switch --discard-changes other",
        "git restore :/",
        "git restore -SW shop",
        "cd shop && git restore cart.py price.py",
        "git -C shop checkout -- *.py",
        "git rm -rf shop",
        "git checkout-index -af",
        "git stash && git stash drop",
        "git stash && git stash pop && git checkout .",
        "bash -c 'git reset --hard'",
    ];
    asks_about(&mut host, "shop/cart.py", &losing);
    let harmless = [
        "git checkout -- shop/price.py",
        "git restore . ':!shop/cart.py'",
        "git restore --staged .",
        "git checkout other",
        "git checkout -b new",
        "git checkout -p",
        "git reset",
        "git reset --soft HEAD",
        "git rm --cached -rf shop",
        "git stash && git reset --hard && git stash pop",
        "git stash && git stash apply && git stash drop",
        "git clean -nd",
        "git clean -fd --dry-run",
        "git clean -f",
        "git clean -fd shop",
        "git clean -fd -e sketch",
        "git stash -u && git clean -fd",
        "echo git reset --hard",
    ];
    passes(&mut host, &harmless);
    asks_about(
        &mut host,
        "sketch/coupon.py",
        &["git clean -fd", "git clean -f sketch", "git stash; git clean -xdf"],
    );
    before(&mut host, "git reset --hard").omits("coupon").tells_user("shop/cart.py");
}

#[test]
fn the_remedy_undoes_the_agents_work_and_keeps_the_users() {
    let mut host = working_after(DIRTY);
    host.write("shop/new [1].py", "x = 1\n");
    let asked = host.bash("git reset --hard && git clean -fd");
    host.bash(asked.reason.rsplit('`').nth(1).unwrap()).silent();
    assert_eq!(host.sh("git status --porcelain"), " M shop/cart.py\n?? sketch/\n");
    passes(&mut host, &["git stash drop"]);
}

#[test]
fn what_is_staged_survives_a_restore_from_the_index() {
    let mut host = working_after(&format!("{DIRTY}; git add -A"));
    passes(&mut host, &["git restore .", "git checkout -- .", "git clean -fd"]);
    asks_about(&mut host, "sketch/coupon.py", &["git reset --hard", "git checkout HEAD -- ."]);
}

#[test]
fn ignored_files_count_unless_a_tool_made_them() {
    let mut host = working_after("mkdir node_modules; touch node_modules/a.js run.log");
    passes(&mut host, &["git clean -fdx"]);
    by_user(&host, "echo KEY=1 > .env");
    asks_about(&mut host, ".env", &["git clean -fdx", "git clean -fX"]);
    passes(&mut host, &["git clean -fd"]);
}

#[test]
fn a_file_with_both_peoples_changes_is_still_the_users() {
    for edit in ["sed -i 's/b = 1/b = 2/' shop/cart.py", "sh ../job.sh"] {
        let mut host = working_after(DIRTY);
        host.put("../job.sh", "echo c = 1 >> shop/cart.py");
        host.bash(edit);
        before(&mut host, "git checkout shop/cart.py")
            .asks("take your own changes back by editing");
    }
}

#[test]
fn what_the_user_changes_during_the_session_is_theirs() {
    let mut host = working_after("true");
    by_user(&host, "echo two >> notes.md; echo x > idea.py");
    asks_about(&mut host, "notes.md", &["git checkout ."]);
    asks_about(&mut host, "idea.py", &["git clean -f"]);

    // Saving the agent's text again adds nothing.
    by_user(&host, "touch shop/price.py");
    passes(&mut host, &["git restore shop"]);
    by_user(&host, "echo tax = 1 >> shop/price.py");
    host.edit("shop/price.py", "rate = 1", "rate = 2");
    asks_about(&mut host, "shop/price.py", &["git restore shop"]);
}

#[test]
fn what_the_agents_scripts_and_formatters_change_is_its_own() {
    let mut host = working_after("true");
    host.put("../job.sh", "sleep 0.02; echo two >> notes.md; echo x > made.py");
    host.bash("git add -n . && sh ../job.sh");
    passes(&mut host, &["git reset --hard && git clean -fd", "git add -A"]);
}

#[test]
fn work_that_was_committed_undone_or_given_up_no_longer_counts() {
    for settling in ["git commit -qam mine", "git checkout shop/cart.py"] {
        let mut host = working_after(DIRTY);
        by_user(&host, settling);
        host.edit("shop/cart.py", "b = 1", "b = 2");
        passes(&mut host, &["git checkout shop/cart.py"]);
    }
    let mut host = working_after(DIRTY);
    host.approves = true;
    host.put("../job.sh", "echo c = 1 >> shop/cart.py");
    host.bash("git reset --hard").asks("shop/cart.py");
    host.bash("sh ../job.sh");
    passes(&mut host, &["git reset --hard"]);
}

#[test]
fn a_stash_of_the_users_work_is_kept_until_it_is_back() {
    let mut host = working_after(&format!("{DIRTY}; git stash -qu"));
    asks_about(&mut host, "sketch/coupon.py", &["git stash drop", "git stash clear"]);
    host.bash("git stash -q").silent();
    passes(&mut host, &["git stash drop"]);
    asks_about(
        &mut host,
        "shop/cart.py",
        &["git stash drop 'stash@{1}'", "git stash pop && git stash drop"],
    );
    host.bash("git stash apply -q 1").silent();
    host.edit("shop/cart.py", "b = 1", "b = 2");
    host.bash("git stash drop 1").silent();
    asks_about(&mut host, "shop/cart.py", &["git checkout ."]);
}

#[test]
fn the_users_work_stays_theirs_through_the_agents_stash() {
    let mut host = working_after("true");
    by_user(&host, "echo two >> notes.md");
    host.bash("git stash -q").silent();
    asks_about(&mut host, "notes.md", &["git stash drop"]);
    host.bash("git stash pop -q").silent();
    asks_about(&mut host, "notes.md", &["git reset --hard"]);
    passes(&mut host, &["git restore shop"]);
}

#[test]
fn a_stash_that_did_not_apply_is_kept_until_the_conflict_is_mended() {
    let mut host = working_after("true");
    host.bash("git stash -q && echo rate = 5 > shop/price.py && git commit -qam five");
    host.bash("git stash pop");
    before(&mut host, "git stash drop").asks("did not apply");
    host.write("shop/price.py", "rate = 6\n");
    passes(&mut host, &["git stash drop"]);
}

#[test]
fn removing_a_worktree_by_force_counts_too() {
    let mut host = working_after("git worktree add -q ../theirs; echo two >> ../theirs/notes.md");
    asks_about(&mut host, "notes.md", &["git worktree remove --force ../theirs"]);
    host.bash("git worktree add -q ../own && echo two >> ../own/notes.md");
    passes(&mut host, &["git worktree remove --force ../own"]);
}

#[test]
fn with_no_baseline_file_times_decide_and_the_user_is_told_once() {
    let mut host = working_after(DIRTY);
    std::fs::remove_dir_all(host.scratch.join("andon/state/baselines")).unwrap();
    passes(&mut host, &["git restore shop/price.py"]);
    before(&mut host, "git reset --hard").asks("shop/cart.py").tells_user("file times");
    before(&mut host, "git checkout .").asks("shop/cart.py").omits("file times");
}
