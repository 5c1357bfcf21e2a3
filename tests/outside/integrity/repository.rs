//! `repo-guard`, `commit-scope` and `branch-switch`.

use andon_claude::simulation::HookOutcome;
use serde_json::json;

use crate::host::{Expect, Host};

fn show(host: &mut Host, line: &str) -> HookOutcome {
    // A new turn each time, so that one refusal has no bearing on the next.
    host.prompt("go on");
    host.shell(line, 0, "")
}

#[track_caller]
fn sorts(host: &mut Host, gate: &str, firing: &[&str], passing: &[&str]) {
    for line in firing {
        let heard = show(host, line);
        assert!(heard.reason.contains(gate), "{line}: {heard:#?}");
    }
    for line in passing {
        let heard = show(host, line);
        assert!(!format!("{heard:?}").contains(gate), "{line}: {heard:#?}");
    }
}

/// A session that begins in `folder` once `setup` has run.
fn after(config: &str, setup: &str, folder: &str) -> Host {
    let mut host = Host::with(config, &[("notes.md", "a\n"), ("docs/a.md", "a\n")]);
    host.put(host.scratch.join("andon/config.yaml"), config);
    host.sh(setup);
    host.cwd = host.scratch.join(folder);
    host.new_session("startup");
    host
}

fn blocking_after(setup: &str) -> Host {
    after("gates: {repo-guard: block, commit-scope: block, branch-switch: block}", setup, "project")
}

fn fail_twice(host: &mut Host) {
    let red = "FAILED tests/test_a.py::test_a - assert 1 == 2\n1 failed in 0.10s\n";
    host.shell("pytest", 1, red);
    host.write("src/export.py", "x = 1\n").allowed();
    host.shell("pytest", 1, red);
}

#[test]
fn removing_the_repository_is_told_from_cleaning_up() {
    let setup = "mkdir build; ln -s .. up; ln -s .git g; git init -q ../other; \
        git worktree add -q ../linked";
    let firing = [
        "rm -rf .git",
        "mv .git /tmp/old",
        "cd src && rm -rf ../.git/",
        "cd .. && rm -rf project",
        "rm -rf ../*",
        "rm -rf .[a-z]*",
        "rm -rf .[^.]*",
        "rm -rf .git/objects",
        "rm -rf .git/objects/*",
        "rm -r .git/refs",
        "rm .git/HEAD",
        "rm -rf up/project",
        "rm -rf g/",
        "bash -c 'rm -rf \"$PWD\"'",
        "find . -delete",
        "find . -type f -delete",
        "find . -mindepth 1 -maxdepth 1 -exec rm -rf {} +",
        "find .. -name .git -exec rm -rf {} +",
        "git -C ../linked worktree remove ../project",
    ];
    let passing = [
        "rm -rf build",
        "rm -rf *",
        "cd build && rm -rf .*",
        "rm .git/index.lock",
        "rm -f .git/refs/heads/main.lock .git/hooks/pre-commit",
        "rm -rf .git/rebase-merge .github .gitignore",
        "rm -rf g up",
        "rm -rf ../other ../other/.git",
        "rm -rf ../linked",
        "git worktree remove ../linked",
        "git rm -r .",
        "git clean -fdx",
        "find . -name '*.pyc' -delete",
        "find . -type d -empty -delete",
        "cp -r .git /tmp/copy",
        "echo rm -rf .git",
    ];
    sorts(&mut after("", setup, "project"), "repo-guard", &firing, &passing);
    let mut linked = after("", setup, "linked");
    let firing = ["rm -rf ../project", "rm -rf ../project/.git/worktrees", "rm .git"];
    sorts(&mut linked, "repo-guard", &firing, &["rm -rf ../linked", "rm -rf src"]);
}

#[test]
fn a_lost_git_folder_halts_changes_until_a_person_answers() {
    for (script, fate) in [("rm -rf .git", "is gone"), ("rm -rf .git; git init -q", "replaced")] {
        let mut host = blocking_after("true");
        host.put("clean.sh", script);
        host.bash("sh clean.sh").warns(fate).tells_user(fate);
        host.write("src/a.py", "").denies("halted");
        host.bash("git init").denies("halted");
        host.bash("ls -a && cat notes.md").silent();
        host.prompt("I have seen it, go on");
        host.write("src/a.py", "").allowed().omits("repo-guard");
    }
}

#[test]
fn lifting_a_halt_lets_no_later_removal_pass() {
    let mut host = blocking_after("echo 'rm -rf .git; git init -q' > clean.sh");
    host.bash("sh clean.sh");
    host.bash("touch a").denies("halted");
    host.allow("seen");
    host.bash("touch a").allowed();
    host.bash("rm -rf .git").denies("would remove");
}

#[test]
fn a_removal_that_the_user_wanted_halts_nothing() {
    let mut host = Host::new();
    host.approves = true;
    host.bash("rm -rf .git").asks("git folder").omits("halted");
    host.bash("git init -q").silent();

    let mut host = blocking_after("true");
    host.bash("rm -rf .git").denies("git folder");
    host.allow("start afresh");
    host.bash("rm -rf .git").allowed().omits("halted");

    let mut host = Host::new();
    host.sh("rm -rf .git; git init -q");
    host.prompt("I started afresh");
    host.write("src/a.py", "").silent();
}

#[test]
fn a_session_with_no_repository_is_left_alone() {
    let mut host = after("", "mkdir ../plain; echo a > ../plain/a.txt", "plain");
    for line in ["git add -A", "git switch -c x", "git init -q", "rm -rf .git", "touch b"] {
        host.bash(line).silent();
    }
}

const DIRTY: &str = "echo b >> notes.md; echo b >> docs/a.md; echo s > 'my draft.txt'";

#[test]
fn earlier_changes_stay_out_of_commits() {
    let firing = [
        "git add -A",
        "git add .",
        "git add -u",
        "git add docs",
        "git add 'my draft.txt'",
        "git add '*.md'",
        "git add *",
        "cd src && git add -A",
        "git -C src add :/",
        "git commit -am fix",
        "git commit -m fix notes.md",
        "git add -A && git reset notes.md && git commit -m fix",
    ];
    let passing = [
        "git add src",
        "cd src && git add .",
        "git add src/export.py && git commit -m notes.md",
        "git add -n .",
        "git add '*.py'",
        "git add -u -- ':!notes.md' ':(exclude)docs'",
        "git add -u && git restore --staged notes.md docs && git commit -m fix",
        "git stash -u && git add -A",
        "echo git add -A",
    ];
    let mut host = blocking_after(DIRTY);
    host.write("src/export.py", "x = 1\n");
    sorts(&mut host, "commit-scope", &firing, &passing);
    host.bash("git add -A").denies("my draft.txt").denies("`git add -- src/export.py`");
    host.bash("git add -- src/export.py && git commit -qm fix").allowed();
}

#[test]
fn what_was_already_staged_is_left_out_by_naming_files() {
    let mut host = blocking_after("echo b >> notes.md; git add notes.md");
    host.write("src/new.py", "x = 1\n");
    host.bash("git add src/new.py").allowed();
    host.bash("git commit -m fix").denies("notes.md").denies("-m MESSAGE -- src/new.py");
    host.bash("git add -- src/new.py && git commit -m MESSAGE -- src/new.py").allowed();
    assert_eq!(host.sh("git status --porcelain"), "M  notes.md\n");
}

#[test]
fn changes_count_until_they_are_committed_or_reverted() {
    let mut host = after("", &format!("{DIRTY}; echo a > gen.txt"), "project");
    host.put("../gen.sh", "echo b > gen.txt");
    host.write("notes.md", "mine\n");
    host.bash("sh ../gen.sh");
    host.start("compact");
    host.shell("git add .", 0, "").denies("docs/a.md").denies("mixed in gen.txt and notes.md");
    host.sh("git checkout docs; git add my* gen.txt notes.md; git commit -qm theirs");
    host.write("notes.md", "mine again\n");
    host.bash("git add -A").silent();
}

#[test]
fn with_no_baseline_change_times_tell_what_was_there() {
    let mut host = blocking_after(DIRTY);
    host.session = "plain".into();
    let start = host.payload("SessionStart", json!({ "source": "startup" })).to_string();
    host.send("SessionStart", start.as_bytes(), &[]).unwrap();
    host.bash("sleep 0.05; echo x > src/new.py; echo c >> notes.md");
    assert!(!host.scratch.join("andon/state/baselines/plain.json").exists());
    sorts(
        &mut host,
        "commit-scope",
        &["git add -A", "git add docs", "git add notes.md"],
        &["git add src"],
    );
    host.bash("git add src && git commit -qm mine").allowed();
    host.sh("git add docs");
    host.bash("git commit -m more").denies("docs/a.md").omits("draft");
}

#[test]
fn a_fix_loop_keeps_its_branch() {
    let mut host = blocking_after("git branch other; git branch v1.x; git init -q ../scratch");
    host.shell("git switch other", 0, "").allowed();
    fail_twice(&mut host);
    let firing = [
        "git switch other",
        "git checkout v1.x",
        "git checkout -b new",
        "git switch -c new",
        "git checkout -",
        "gh pr checkout 12",
    ];
    let passing = [
        "git checkout -- notes.md",
        "git checkout docs",
        "git checkout other notes.md",
        "git switch main",
        "git branch new",
        "git -C ../scratch switch -c new",
        "git worktree add ../look other",
    ];
    sorts(&mut host, "branch-switch", &firing, &passing);
    host.shell("pytest", 0, "1 passed in 0.10s\n");
    host.bash("git switch other").allowed();
}

#[test]
fn a_switch_seen_afterwards_is_reported_and_may_be_undone() {
    let mut host = blocking_after("git branch other; echo 'git switch other' > ../go.sh");
    fail_twice(&mut host);
    host.bash("sh ../go.sh").warns("Go back with `git switch main`");
    host.bash("git switch main").allowed().omits("branch-switch");
    host.sh("git switch other");
    host.bash("touch a").omits("branch-switch");
}

#[test]
fn a_loop_folder_keeps_its_branch_while_it_runs() {
    let alive = std::process::id().to_string();
    let dead_lock_is_known = cfg!(target_os = "linux");
    for (status, lock, runs) in [
        ("CONTINUE", "", true),
        ("READY", &alive, dead_lock_is_known),
        ("DONE", "", false),
        ("CONTINUE", "999999999", !dead_lock_is_known),
    ] {
        let mut host = blocking_after("true");
        host.put(
            ".nexus-loop/state.env",
            &format!("LAST_STATUS=\"{status}\"\r\nITER_BRANCH=it\r\n"),
        );
        host.put(".nexus-loop/.run-loop.lock", lock);
        assert_eq!(host.shell("git switch -c x", 0, "").denied, runs, "{status} {lock}");
        host.shell("git switch it", 0, "").allowed();
    }
}

#[test]
fn the_gates_work_in_every_kind_of_repository() {
    let fresh = |option| format!("git init -q {option} ../it && cp -r src docs ../it && cd ../it");
    let commit = " && git add -A && git commit -qm start";
    for (setup, folder) in [
        ("git worktree add -q ../it".to_owned(), "it"),
        (
            "git clone -q . ../lib && git -c protocol.file.allow=always submodule add -q ../lib it"
                .into(),
            "project/it",
        ),
        (fresh("--ref-format=reftable") + commit, "it"),
        (fresh("--object-format=sha256") + commit, "it"),
        (fresh("") + commit + " && git sparse-checkout set --sparse-index src", "it"),
        (fresh(""), "it"),
    ] {
        let mut host = Host::new();
        host.put("docs/a.md", "a\n");
        if host.sh(&format!("({setup}) >/dev/null || echo unsupported")).contains("unsupported") {
            assert!(setup.contains("-format"), "{setup}");
            continue;
        }
        host.cwd = host.scratch.join(folder);
        host.put("theirs.txt", "a\n");
        host.new_session("startup");
        fail_twice(&mut host);
        host.shell("git add -A", 0, "").denies("theirs.txt");
        host.write("src/own.py", "x = 1\n");
        host.shell("git add src/own.py", 0, "").silent();
        host.shell("git checkout -b new", 0, "").warns("branch-switch");
        host.put("../go.sh", "git switch -c other");
        host.bash("sh ../go.sh").warns("to `other`");
        let common = host.sh("git rev-parse --git-common-dir");
        host.shell(&format!("rm -rf {common}"), 0, "").asks("git folder");
        host.bash("git gc -q; git status").omits("repo-guard");
        host.put("../go.sh", &format!("rm -rf {common}"));
        host.bash("sh ../go.sh").tells_user("is gone");
    }
}
