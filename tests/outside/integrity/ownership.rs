//! The user's changes stay theirs, whatever the agent's calls do around them.

use super::authors::during;
use super::discards::{DIRTY, asks_about, before, by_user, passes, working_after};
use crate::host::Expect;

const CART: &str = "shop/cart.py";
const EDIT: &str = "sed -i 's/a = 1/a = 2/' shop/cart.py";

fn on_other_branch(line: &str) -> String {
    format!("git switch -qc other; {line}; git add -A; git commit -qm t; git switch -q main")
}

#[test]
fn an_edit_is_theirs_after_the_agent_has_touched_the_file() {
    for (line, effect) in [
        ("black .", "echo >> shop/cart.py"),
        ("chmod +x shop/cart.py", "chmod +x shop/cart.py"),
        ("git pull --autostash --rebase . other", "git pull -q --autostash --rebase . other"),
        ("sed -i 1p a.py b.py c.py d.py shop/cart.py", "sed -i 1p shop/cart.py"),
    ] {
        let mut host = working_after(&on_other_branch("echo two > notes.md"));
        by_user(&host, EDIT);
        during(&mut host, line, effect);
        asks_about(&mut host, CART, &["git reset --hard"]);
    }
    let mut host = working_after(EDIT);
    host.bash("git mv shop store");
    asks_about(&mut host, "store/cart.py", &["git reset --hard"]);
}

#[test]
fn what_they_save_during_a_build_is_theirs_and_its_manifest_is_not() {
    for line in ["cargo build", "npm install", "uv sync", "git push", "git fetch"] {
        let mut host = working_after("true");
        during(&mut host, line, EDIT);
        asks_about(&mut host, CART, &["git reset --hard"]);
    }
    let mut host = working_after("echo {} > package.json; git add .; git commit -qm p");
    during(&mut host, "npm install left-pad", "echo >> package.json");
    passes(&mut host, &["git reset --hard"]);
}

#[test]
fn a_discard_is_followed_through_other_commands() {
    let mut host = working_after(EDIT);
    let lines = [
        "cd \"$(git rev-parse --show-toplevel)\" && git reset --hard",
        "git checkout -- $(git diff --name-only)",
        "git diff --name-only | xargs git restore",
        "git checkout shop src",
        "git show HEAD:shop/cart.py > shop/cart.py",
        "git diff | git apply -R",
    ];
    asks_about(&mut host, CART, &lines);
    let lines = [
        "git checkout \"$branch\"",
        "git diff --name-only | grep price | xargs git restore",
        "git restore $(git diff --name-only shop/price.py)",
        "git show HEAD:shop/cart.py > /tmp/cart.py",
        "git diff shop/price.py | git apply -R",
    ];
    passes(&mut host, &lines);
    before(&mut host, "git add $(git diff --name-only)").denies("commit-scope");
}

#[test]
fn an_untracked_file_in_another_commits_way_is_guarded() {
    let mut host = working_after(&(on_other_branch("echo t > new.py") + "; echo mine > new.py"));
    let lines = ["git reset --hard other", "git checkout -f other", "git checkout other -- ."];
    asks_about(&mut host, "new.py", &lines);
    passes(&mut host, &["git reset --hard", "git reset --hard main"]);
}

#[test]
fn a_stash_is_guarded_however_it_was_made_or_tried() {
    let mut host = working_after(EDIT);
    host.put("../save.sh", "git stash -q");
    host.bash("sh ../save.sh");
    let lines = [
        "git stash drop",
        "git stash apply | tail -3 && git stash drop",
        "git stash apply && git checkout . && git stash drop",
        "git stash drop \"$which\"",
    ];
    asks_about(&mut host, CART, &lines);
    host.edit(CART, "a = 1", "a = 3");
    host.bash("git commit -qam later");
    asks_about(&mut host, CART, &["git stash drop"]);

    let mut host = working_after("true");
    host.write("notes.md", "mine\n");
    host.bash("git stash -q");
    host.write("shop/price.py", "rate = 7\n");
    host.bash("git stash pop");
    host.edit("shop/price.py", "7", "8");
    asks_about(&mut host, "notes.md", &["git stash drop"]);

    let mut host = working_after("true");
    for line in ["git stash -q", "git stash apply -q", "git checkout .", "git stash drop"] {
        host.bash(line).silent();
    }
}

#[test]
fn an_approved_discard_that_fails_loses_no_protection() {
    let mut host = working_after(EDIT);
    let mut call = host.new_call("Bash", serde_json::json!({ "command": "git reset --hard nope" }));
    host.event("PreToolUse", call.clone()).asks("work-guard");
    call["error"] = "Exit code 128\nfatal: ambiguous argument 'nope'".into();
    host.event("PostToolUseFailure", call);
    host.prompt("go on");
    asks_about(&mut host, CART, &["git restore shop"]);
}

#[test]
fn a_remedy_is_one_that_git_accepts() {
    let other = "git init -q ../o; cd ../o; echo a > a.py; echo b > b.py; git add .; \
                 git commit -qm a; echo u >> a.py";
    for (first, line) in [
        ("git rm -q notes.md", "git add -A && git commit -m x"),
        ("echo c > ../o/b.py", "git -C ../o reset --hard"),
    ] {
        let mut host = working_after(&format!("{DIRTY}; {other}"));
        host.bash(first);
        let reason = before(&mut host, line).reason;
        host.sh(reason.split_once(": `").unwrap().1.split_once('`').unwrap().0);
    }
}

#[test]
fn new_tests_and_migrations_belong_in_the_suggested_commit() {
    let mut host = working_after(EDIT);
    host.write("tests/test_price.py", "x = 1\n");
    host.write("migrations/002.sql", "alter;\n");
    let all = "migrations/002.sql shop/price.py tests/test_price.py`";
    before(&mut host, "git commit -am rate").denies(all);
}

#[test]
fn what_a_merge_has_staged_is_not_theirs() {
    let theirs = on_other_branch("echo o > notes.md; echo y > new.py");
    let mut host = working_after(&format!(
        "{theirs}; echo m > notes.md; git commit -qam m; git merge other || true"
    ));
    host.write("notes.md", "m o\n");
    host.bash("git add notes.md && git commit --no-edit").omits("commit-scope");
}

#[test]
fn their_next_edit_of_the_same_file_is_paused_too() {
    let mut host = working_after(EDIT);
    host.bash("git commit -qam x").denies("commit-scope");
    host.bash("git commit -qam x").allowed();
    by_user(&host, "echo more >> shop/cart.py");
    host.bash("git commit -qam y").denies("commit-scope");
}
