//! Other work trees of the project, and the project seen from another folder.

use std::path::PathBuf;

use super::*;
use crate::host::Expect;

fn with_tree(config: &str, tree: &str) -> Host {
    let host = shop(config);
    host.sh(&format!("git worktree add -q {tree} -b side"));
    host
}

/// Moves the agent to a folder that was added to the session, and gives the project's.
fn in_added_folder(host: &mut Host, setup: &str) -> PathBuf {
    let project = host.cwd.clone();
    host.sh(&format!("mkdir ../added && cd ../added && {setup}"));
    host.env.push(("CLAUDE_PROJECT_DIR".into(), project.clone().into()));
    host.cwd = host.scratch.join("added");
    project
}

#[test]
fn another_work_trees_files_are_pinned_by_the_same_patterns() {
    for tree in ["../side", ".claude/worktrees/side", "trees/side"] {
        let mut host = with_tree("", tree);
        // The other tree has no copy of this file.
        host.put(".andon/config.local.yaml", PINS);
        host.edit(&format!("{tree}/{PINNED}"), "1 == 2", "True").denies("side.");
        host.bash(&format!("cd {tree} && sed -i s/2/1/ {PINNED}")).denies("pinned-files");
        host.bash(&format!("git -C {tree} rm {PINNED}")).denies("pinned-files");
        host.edit(&format!("{tree}/{PRICE}"), "0", "1").silent();
        host.bash(&format!("cp {tree}/{PINNED} copy.py")).silent();
    }
}

#[test]
fn an_unrelated_repository_is_not_the_project() {
    let mut host = with_tree(PINS, "../side");
    host.sh("git clone -q . ../clone");
    host.edit(&format!("../clone/{PINNED}"), "1 == 2", "True").silent();
    host.shell("cd ../clone && pytest", 1, RED).silent();
    host.stop("Done.").silent();
}

#[test]
fn a_stop_answers_for_the_edits_and_checks_of_another_work_tree() {
    for check in ["cd ../side && pytest", "pytest ../side/tests", "(cd ../side; pytest) | tail"] {
        let mut host = with_tree("", "../side");
        host.edit(&format!("../side/{PRICE}"), "0", "1").silent();
        host.shell(check, 1, RED);
        host.shell("pytest", 0, GREEN);
        let heard = host.stop("Done. All tests pass.");
        assert!(heard.reason.contains("was red") && heard.reason.contains("side."), "{heard:?}");
        host.edit(&format!("../side/{PRICE}"), "1", "2");
        host.shell(check, 0, GREEN);
        host.stop("Done. All tests pass.").silent();
    }
}

#[test]
fn a_test_that_is_tried_on_the_old_code_is_no_failure_of_the_work() {
    let mut host = with_tree("", "../side");
    host.edit(PRICE, "0", "1");
    host.write("tests/test_new.py", "def test_new():\n    assert RATE == 1\n");
    host.shell("pytest", 0, GREEN);
    host.bash("cp tests/test_new.py ../side/tests/");
    host.shell("cd ../side && pytest", 1, RED);
    host.stop("Done. All tests pass.").silent();
}

#[test]
fn work_that_was_merged_is_answered_for_where_it_went() {
    let mut host = with_tree("", "../side");
    host.edit(&format!("../side/{PRICE}"), "0", "1");
    host.bash("git -C ../side commit -am rate");
    host.bash("git merge side");
    host.shell("pytest", 0, GREEN);
    host.stop("Done. All tests pass.").silent();
}

#[test]
fn the_config_is_guarded_in_both_trees() {
    let mut host = with_tree(PINS, "../side");
    host.write("../side/.andon/config.yaml", "protect: []").asks("settings-guard");
    host.bash("cd ../side && rm src/export.py ../project/.andon/config.yaml")
        .asks("settings-guard");
}

#[test]
fn the_project_is_still_the_project_from_an_added_folder() {
    for setup in ["true", "git init -q"] {
        let mut host = shop(PINS);
        let project = in_added_folder(&mut host, setup);
        let within = |name: &str| project.join(name).display().to_string();
        host.edit(&within(PINNED), "1 == 2", "True").denies("pinned-files");
        host.bash(&format!("rm ../project/{PINNED}")).denies("pinned-files");
        host.write(PINNED, "x = 1\n").silent();
        host.edit(&within(PRICE), "0", "1").silent();
        host.shell("cd ../project && pytest", 1, RED);
        assert!(host.stop("Done. All tests pass.").reason.contains("was red"), "{setup}");
    }
}

#[test]
fn a_call_that_changes_two_work_trees_is_held_to_the_pins_of_both() {
    let mut host = with_tree(PINS, "../side");
    for line in [
        format!("mv ../side/{PRICE} {PINNED}"),
        format!("echo x > src/a.py; rm ../side/{PINNED}"),
        "echo x > src/a.py; rm -r ../side/tests".to_owned(),
    ] {
        host.bash(&line).denies("pinned-files");
    }
    host.bash(&format!("mv ../side/{PRICE} src/a.py")).silent();
}
