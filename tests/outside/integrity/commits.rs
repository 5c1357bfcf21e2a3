//! What `commit-scope` says of files that are not simply the user's.

use super::discards::{DIRTY, before, by_user, working_after};
use crate::host::Expect;

#[test]
fn the_commit_waits_once_and_the_user_hears_of_it() {
    let mut host = working_after(DIRTY);
    let line = "git add -A && git commit -qm rate";
    host.bash(line).denies("sketch/coupon.py").tells_user("paused once");
    assert_eq!(host.sh("git log --format=%s"), "start\n");
    host.bash(line).allowed().tells_user("made again");
    assert_eq!(host.sh("git status --porcelain"), "");
}

#[test]
fn a_mixed_file_is_named_and_no_partial_commit_is_suggested() {
    let mut host = working_after(DIRTY);
    host.edit("shop/cart.py", "b = 1", "b = 2");
    before(&mut host, "git add shop").denies("mixed in shop/cart.py").omits("`git add");
}

#[test]
fn nor_is_one_that_leaves_out_what_the_agents_code_imports() {
    let mut host = working_after(DIRTY);
    host.write("shop/price.py", "from sketch.coupon import code\n");
    before(&mut host, "git add -A").denies("refer to sketch/coupon.py").omits("`git add");
}

#[test]
fn the_suggestion_has_all_of_the_agents_work() {
    let mut host = working_after("echo two >> notes.md; git add notes.md");
    host.write("shop/tax.py", "x = 1\n");
    host.write("try.py", "x = 1\n");
    host.write("shop/price.py", "import tax\n");
    host.put("../format.sh", "sleep 0.02; echo >> shop/cart.py");
    host.bash("sh ../format.sh && rm src/export.py");
    let own = "`git add -- shop/cart.py shop/price.py shop/tax.py src/export.py &&";
    before(&mut host, "git commit -m rate").denies(own);
}

#[test]
fn a_file_that_the_user_saves_during_a_test_run_is_theirs_and_its_report_is_not() {
    let mut host = working_after("true");
    let call = host.new_call("Bash", serde_json::json!({ "command": "pytest" }));
    host.event("PreToolUse", call.clone());
    by_user(&host, "echo x > idea.py; echo x > report.xml");
    host.event("PostToolUse", call);
    before(&mut host, "git add -A").denies("own changes to idea.py.");
}
