//! What git's switches, merges and stashes do to a result. The commands really run.

use super::*;

/// The tests have passed on a commit of branch `fee`. Three other branches start beside it.
fn committed() -> Host {
    let mut host = project();
    host.sh("git branch -M main && git branch same");
    for (branch, file) in [("docs", "NOTES.md"), ("code", "src/tax.ts"), ("clash", "src/fee.ts")] {
        host.sh(&format!(
            "git switch -qc {branch} main && echo 9 > {file} && git add -A && git commit -qm m"
        ));
    }
    host.sh("git switch -qc fee main");
    host.edit("src/fee.ts", "= 1", "= 2");
    host.shell("npm test", 0, GREEN);
    host.bash("git commit -qam fee");
    host
}

#[test]
fn a_result_is_stale_only_if_git_leaves_other_code() {
    let cases: [(&[&str], &str); 10] = [
        (&["git merge --no-edit code"], "not_run"),
        (&["git rebase code"], "not_run"),
        (&["git merge --squash code"], "not_run"),
        (&["git merge clash"], "not_run"),
        (&["git switch code"], "not_run"),
        (&["git rebase docs"], "passed"),
        (&["git merge -q same"], "passed"),
        (&["git rebase clash", "git rebase --abort"], "passed"),
        (&["git switch code", "git switch fee"], "passed"),
        (&["git checkout main", "git merge fee"], "passed"),
    ];
    for (lines, expected) in cases {
        let mut host = committed();
        lines.iter().for_each(|line| _ = host.bash(line));
        assert_eq!(tests(&host), expected, "{lines:?}");
    }
}

#[test]
fn a_failure_on_another_branch_is_not_this_ones() {
    let mut host = committed();
    host.shell("git switch main && npm test; git switch fee", 0, RED);
    assert_eq!(tests(&host), "passed");
    host.bash("git switch main");
    host.shell("npm test", 1, RED);
    host.bash("git switch fee");
    assert_eq!(tests(&host), "passed");
}

#[test]
fn unchecked_work_is_still_unchecked_once_it_is_merged() {
    let mut host = committed();
    host.bash("git checkout main && git merge fee");
    assert!(host.shell("git push", 0, "").reason.contains("Not run: `npm run lint`"));
}

#[test]
fn a_switch_alone_is_no_work_to_answer_for() {
    let mut host = committed();
    host.new_session("startup");
    host.bash("git switch code");
    assert_eq!(host.stop("Done.").to_user + &host.cli(&["status", "--line"]).out, "");
}

#[test]
fn a_stash_of_something_else_hides_no_run() {
    let mut host = committed();
    host.put("package.json", &format!("{PACKAGE}\n"));
    host.bash("git stash");
    host.shell("npm run lint", 0, "");
    assert_eq!(state(&host, "npm run lint"), "passed");
}
