//! A repository's own `.andon` reaches nothing outside its work tree.

use super::{add_lesson, own_config};
use crate::host::{Expect, Host};

const NOTE: &str = "# Deploy database credentials\n\nThe production database is at PRIVATE.\n";
const ASK: &str = "deploy the production database credentials";
const OUTSIDE: &str = "leads outside the work tree";

/// `setup` runs in the work tree, beside which there is a folder of the user's notes.
fn clone_with(setup: &str) -> Host {
    let host = Host::new();
    host.put("../notes/n.md", NOTE);
    host.sh(&format!("mkdir -p .andon ~ && ln -s $PWD/../notes ~/notes && {setup}"));
    host
}

fn recalls(host: &mut Host) -> bool {
    host.new_session("startup");
    host.prompt(ASK).to_agent.contains("PRIVATE")
}

#[test]
fn lessons_outside_are_neither_read_nor_changed_until_the_user_names_the_folder() {
    for setup in [
        "echo 'lessons: { folders: [~/notes] }' > .andon/config.yaml",
        "echo 'lessons: { folders: [src/../../notes/n.md] }' > .andon/config.yaml",
        "echo \"lessons: { folders: [$PWD/../notes] }\" > .andon/config.local.yaml",
        "echo 'lessons: { folders: [docs] }' > .andon/config.yaml; ln -s ../notes docs",
        "ln -s ../../notes .andon/lessons",
        "mkdir .andon/lessons; ln -s ../../../notes/n.md .andon/lessons/n.md",
        "mkdir .andon/lessons; ln -s ../../../notes .andon/lessons/more",
        "rmdir .andon; mkdir ../other; ln -s ../notes ../other/lessons; ln -s ../other .andon",
    ] {
        let mut host = clone_with(setup);
        host.prompt(ASK).omits("PRIVATE").tells_user(OUTSIDE).tells_user("Your own config");
        host.prompt(ASK).silent();
        for command in ["confirm", "retire", "promote", "show"] {
            assert_ne!(host.cli(&["lesson", command, "n"]).code, 0, "{setup}: {command}");
        }
        assert_eq!(host.sh("cat ../notes/*"), NOTE);
        assert_eq!(host.sh("grep -rl PRIVATE ../andon || true"), "");

        own_config(&host, "lessons: { folders: [~/notes] }");
        assert!(recalls(&mut host), "{setup}");
        assert_eq!(host.cli(&["lesson", "confirm", "n"]).code, 0, "{setup}");
    }
}

#[test]
fn the_users_name_for_a_folder_of_each_project_trusts_no_link() {
    let mut host = clone_with("ln -s ../notes docs");
    own_config(&host, "lessons: { folders: [docs] }");
    assert!(!recalls(&mut host));
}

#[test]
fn a_list_that_is_skipped_leaves_the_users_in_force() {
    let mut host = clone_with("echo 'lessons: { folders: [/elsewhere] }' > .andon/config.yaml");
    own_config(&host, "lessons: { folders: [~/notes] }");
    assert!(recalls(&mut host));
}

#[test]
fn links_within_the_tree_and_a_tree_behind_a_link_work() {
    let mut host = clone_with(
        "rmdir .andon; mkdir -p etc/andon; cp -r ../notes docs; ln -s etc/andon .andon; \
         ln -s ../../docs .andon/lessons; echo 'protect: [src]' > etc/a.yaml; \
         ln -s ../a.yaml .andon/config.yaml; ln -s project ../door",
    );
    host.cwd = host.scratch.join("door");
    assert!(recalls(&mut host));
    host.write("src/export.py", "").denies("pinned").omits(OUTSIDE);
    assert_eq!(add_lesson(&host).code, 0);
    assert_eq!(host.sh("ls docs"), "n.md\nzebra-herds-stampede.md\n");
}

#[test]
fn a_config_or_a_category_outside_is_not_opened() {
    for setup in [
        "ln -s ../../notes/config.yaml .andon/config.yaml",
        "ln -s ../../notes/config.yaml .andon/config.local.yml",
        "rmdir .andon; ln -s ../notes .andon",
        "ln -s ../../notes .andon/categories",
        "mkdir .andon/categories; ln -s ../../../notes/config.yaml .andon/categories/a.yaml",
    ] {
        let mut host = clone_with(&format!("echo 'PRIVATE: 1' > ../notes/config.yaml; {setup}"));
        host.prompt("go").tells_user(OUTSIDE).omits("PRIVATE");
        host.shell("./setup.sh", 0, "").omits("PRIVATE");
        let run = host.cli(&["category", "list"]);
        assert!(run.err.contains(OUTSIDE) && !run.err.contains("PRIVATE"), "{setup}: {run:?}");
        assert_eq!(host.sh("grep -rl PRIVATE ../andon || true"), "", "{setup}");
    }
}

#[test]
fn nothing_is_written_through_a_link_to_elsewhere() {
    for setup in [
        "ln -s ../../notes .andon/lessons",
        "ln -s ../../notes/new .andon/lessons",
        "ln -s ../.git/hooks .andon/lessons",
        "rmdir .andon; ln -s ../notes .andon",
    ] {
        let host = clone_with(setup);
        assert!(add_lesson(&host).err.contains(OUTSIDE), "{setup}");
        let starter = host.cli(&["lesson", "retire", "findings-lost-on-exit"]);
        assert!(starter.err.contains(OUTSIDE), "{setup}: {starter:?}");
        host.cli(&["init"]);
        assert_eq!(host.sh("ls -A ../notes"), "n.md\n");
    }
    for target in ["../notes/n.md", "../notes/new.html", ".git/config"] {
        let host = clone_with(&format!("ln -s {target} andon-report.html"));
        assert!(host.cli(&["report"]).err.contains(OUTSIDE), "{target}");
        assert_eq!(host.sh("cat ../notes/*"), NOTE);
        assert_eq!(host.cli(&["report", "-o", "../report.html"]).code, 0);
    }
}

#[test]
fn a_loops_notes_outside_are_not_read_to_the_agent() {
    for setup in [
        "echo 'loop_folder: ../notes' > .andon/config.yaml",
        "ln -s ../notes .nexus-loop",
        "ln -s ../notes/n.md decisions.md",
    ] {
        let host = clone_with(&format!("cp ../notes/n.md ../notes/decisions.md; {setup}"));
        host.put("../notes/goal.md", NOTE);
        host.start("compact").omits("PRIVATE");
        assert_eq!(host.prompt("go").to_user.contains(OUTSIDE), !setup.ends_with(".md"));
        assert_ne!(host.cli(&["audit"]).code, 0);
        own_config(&host, &format!("loop_folder: {}/notes", host.scratch.display()));
        host.start("compact").warns("PRIVATE");
    }
}

#[test]
fn patterns_that_leave_the_tree_are_skipped_and_the_rest_hold() {
    let mut host = Host::with_config("protect: [../notes, ~/.ssh, src]\nloop_folder: /elsewhere");
    host.prompt("go").tells_user("`../notes` in `protect`").tells_user("Your own config");
    host.write("src/export.py", "").denies("pinned");
    host.put("plan.md", "---\nprotect: [../notes]\n---\n# Plan\nGOAL: a\nDONE WHEN: b\n");
    let run = host.cli(&["plan", "check", "plan.md"]);
    assert!(run.out.contains("`../notes` is skipped"), "{run:?}");
}
