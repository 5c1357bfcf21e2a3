//! A command that is killed as it writes leaves nothing for `git status` to show.

use super::add_lesson;
use crate::host::{ANDON, Host};

const STATUS: &str = "git status --porcelain -uall";

/// The limit on a file's size kills it in the middle of the write.
fn kill_while_writing(host: &Host, arguments: &str) {
    let status =
        host.sh(&format!("(ulimit -c 0 -f 1; exec '{ANDON}' {arguments}) >/dev/null; echo $?"));
    assert!(status.trim().parse::<u32>().unwrap() > 128, "{arguments}: {status}");
}

#[test]
fn a_killed_command_leaves_the_tree_as_it_was() {
    let host = Host::new();
    let add = format!("lesson add --title 'Zebras bolt' --body '{}'", "Fence them. ".repeat(200));
    for arguments in [&add, "report"] {
        kill_while_writing(&host, arguments);
        assert_eq!(host.sh(STATUS), "");
    }
    assert_eq!(host.sh("ls -A .git | grep -c draft; touch -t 202001010000 .git/.andon-*"), "2\n");
    assert_eq!(add_lesson(&host).code, 0);
    assert_eq!(host.sh(STATUS), "?? .andon/lessons/zebra-herds-stampede.md\n");
    assert_eq!(host.sh("find . -name '.andon-draft-*'"), "");
}

#[test]
fn without_a_git_folder_to_write_in_the_draft_is_ignored() {
    let host = Host::new();
    host.sh("mv .git ../away");
    kill_while_writing(&host, "report");
    host.sh("mv ../away .git");
    assert_ne!(host.sh("find . -name '.andon-draft-*'"), "");
    assert_eq!(host.sh(STATUS), "");
}
