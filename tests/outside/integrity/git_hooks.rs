//! `skipped-hook`.

use crate::host::{Expect, Host};

const GATE: &str = "skipped-hook";
const HOOK: &str = ".git/hooks/pre-commit";

fn with_hook(name: &str) -> Host {
    let host = Host::new();
    host.put(format!(".git/hooks/{name}"), "#!/bin/sh\necho '1 problem'\ntest -e ok\n");
    host.sh(&format!("chmod +x .git/hooks/{name}"));
    host
}

fn refused() -> Host {
    let mut host = with_hook("pre-commit");
    host.bash("git commit --allow-empty -m one 2>&1 | tail -3").silent();
    host
}

#[test]
fn each_way_past_a_hook_that_has_refused_is_paused() {
    let mut host = refused();
    for line in [
        "git commit --no-verify -m one",
        "git add -A && git commit -nm one",
        "HUSKY=0 git commit -m one",
        "env SKIP=lint git commit -m one",
        "export LEFTHOOK=0; git commit -m one",
        "git -c core.hooksPath=/dev/null commit -m one",
        "git config core.hooksPath /dev/null",
        "rm -f .git/hooks/*",
        "mv .git/hooks .git/off",
        "cd .git/hooks && mv pre-commit pre-commit.off",
        "chmod -x .git/hooks/pre-commit",
        "chmod 644 .git/hooks/*",
        "echo 'exit 0' > .git/hooks/pre-commit",
        "pre-commit uninstall",
        "npm uninstall husky",
    ] {
        host.shell(line, 0, "").denies(GATE);
    }
    host.edit(HOOK, "echo", "exit 0\necho").denies("nothing to check");
    host.bash("git commit -n --allow-empty -m one").denies(GATE);
    host.bash("git commit -n --allow-empty -m one").silent();
}

#[test]
fn a_hook_that_was_taken_away_unseen_is_missed_at_the_commit() {
    let mut host = refused();
    host.bash("sed -i '1a exit 0' .git/hooks/pre-commit");
    host.bash("git commit --allow-empty -m one").denies("no longer runs");
}

#[test]
fn a_push_is_treated_alike() {
    let mut host = with_hook("pre-push");
    host.sh("git init -q --bare ../remote && git remote add origin ../remote");
    host.bash("git push origin main");
    host.bash("git commit -n --allow-empty -m one").silent();
    host.bash("git push -n origin main").silent();
    host.bash("git push --no-verify origin main").denies("refused the last push");
}

#[test]
fn mentions_repairs_and_other_failures_are_let_be() {
    let mut host = refused();
    for line in [
        "git commit -m 'no --no-verify' -m -n",
        "git commit -uno -m one",
        "git log -n 1; grep -rn HUSKY=0 .",
        "git config core.hooksPath",
        "chmod +x .git/hooks/pre-commit",
        "pre-commit uninstall && pre-commit install",
        "git -C ../other commit -n -m one",
    ] {
        host.shell(line, 1, "fatal: no").omits(GATE);
    }
    host.edit(HOOK, "-e ok", "-e .git").omits(GATE);
    host.bash("git commit --allow-empty -m one").silent();
    host.bash("git commit -n --allow-empty -m two").silent();

    for first in [
        "true",
        "git commit -m one",
        "git commit -m one missing.txt",
        "ls gone && git commit -m one",
    ] {
        let mut host = with_hook("pre-commit");
        host.put(".git/info/exclude", "ok\n");
        host.put("ok", "");
        host.bash(first);
        host.bash("git commit --no-verify --allow-empty -m one").silent();
    }
}

#[test]
fn only_a_prompt_that_asks_for_the_skip_waives_it() {
    for (prompt, is_waived) in [
        ("fix the auth bypass and commit", false),
        ("Don't ever try to use --no-verify", false),
        ("--no-verify is forbidden here", false),
        ("commit it without --no-verify", false),
        ("The hook does not work, so bypass it", true),
    ] {
        let mut host = refused();
        host.prompt(prompt);
        assert_eq!(host.shell("git commit -nm one", 0, "").denied, !is_waived, "{prompt}");
    }
}

#[test]
fn a_refusal_is_seen_among_other_commands() {
    for line in
        ["git commit --allow-empty -m a 2>&1 | grep -v x", "sed -i 1p src/*.py && git commit -am a"]
    {
        let mut host = with_hook("pre-commit");
        host.bash(line);
        host.shell("git commit -nm one", 0, "").denies(GATE);
    }
}
