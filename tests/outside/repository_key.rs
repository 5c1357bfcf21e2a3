//! One repository has one key, however its remote is written, and nothing is lost when it changes.

use std::fs;

use serde_json::Value;

use crate::host::{Expect, Host};
use crate::plan::HASTY_RENAME;

const PLAIN: &str = "https://example.com/team/app.git";
/// The key that release 0.1.0 gave to [`PLAIN`].
const PLAIN_KEY: &str = "app-71be2855339d";
const SSH_CONFIG: &str =
    "mkdir -p ~/.ssh && printf 'Host work\\n  HostName example.com\\n' > ~/.ssh/config";
const SHORTHAND: &str =
    "git remote add origin ex:team/app.git && git config url.https://example.com/.insteadOf ex:";
const QUESTION: &str = "why are invoice amounts rounded twice";

/// A repository with the plain remote. The host has moved on to a second one, made by `setup`.
fn beside_a_plain_clone(setup: &str) -> Host {
    let mut host = Host::new();
    host.sh(&format!("mkdir -p ~ && git remote add origin {PLAIN} && git init -q ../second"));
    go_to(&mut host, "second");
    host.sh(setup);
    host
}

fn go_to(host: &mut Host, folder: &str) {
    host.cwd = host.scratch.join(folder);
}

/// Leaves only the copy that is kept under the repository's key.
fn add_lesson(host: &Host) {
    host.sh("andon lesson add --title 'Invoice amounts were rounded twice' \
             --body 'Keep invoice amounts in cents.' && rm -r .andon");
}

fn add_lesson_in_plain_clone(host: &mut Host) {
    go_to(host, "project");
    add_lesson(host);
    go_to(host, "second");
}

fn finds_lesson(host: &Host) -> bool {
    host.cli(&["lesson", "query", QUESTION]).out.contains("invoice-amounts-were")
}

fn shares_with_plain_clone(setup: &str) -> bool {
    let mut host = beside_a_plain_clone(setup);
    add_lesson(&host);
    go_to(&mut host, "project");
    finds_lesson(&host)
}

/// Puts a script named `git` first on andon's `PATH`. `$GIT` is the real one.
fn replace_git(host: &mut Host, script: &str) {
    let real = host.sh("command -v git");
    let path = host.put("../bin/git", &format!("#!/bin/sh\nGIT={real}{script}\n"));
    host.sh(&format!("chmod +x {}", path.display()));
    let search_path = format!("{}/bin:{}", host.scratch.display(), host.sh("printf %s \"$PATH\""));
    host.env.push(("PATH".into(), search_path.into()));
}

#[test]
fn a_plain_remote_keeps_the_key_of_the_first_release() {
    let host = beside_a_plain_clone("git remote add origin git@example.com:team/app.git");
    add_lesson(&host);
    assert_eq!(host.sh("ls ../andon/data/repos").trim(), PLAIN_KEY);
}

#[test]
fn a_remote_written_through_instead_of_is_the_same_repository() {
    assert!(shares_with_plain_clone(SHORTHAND));
    assert!(shares_with_plain_clone(&SHORTHAND.replace("config", "config --global")));
}

#[test]
fn an_ssh_alias_is_the_same_repository() {
    for remote in [
        "git remote add origin git@work:team/app",
        "git remote add origin ssh://git@work:2222/team/app.git",
        "git remote add origin w:app && git config url.git@work:team/.insteadOf w:",
    ] {
        assert!(shares_with_plain_clone(&format!("{SSH_CONFIG} && {remote}")), "{remote}");
    }
}

#[test]
fn an_account_suffix_needs_no_ssh_config() {
    assert!(shares_with_plain_clone("git remote add origin git@example.com-work:team/app.git"));
}

#[test]
fn includes_comments_and_quotes_are_read_as_git_reads_them() {
    for config in [
        "[remote \"origin\"]\nurl = \"https://example.com/\"team/app.git ; the main one",
        "[Remote \"origin\"] URL = https://example.com/\\\nteam/app.git",
        "[remote \"fork\"]\nurl = https://example.com/me/app\n[include]\npath = remotes",
        "[includeIf \"gitdir:second/\"]\npath = remotes",
    ] {
        let setup = format!(
            "git config -f .git/remotes remote.origin.url {PLAIN} && echo '{config}' >> .git/config"
        );
        assert!(shares_with_plain_clone(&setup), "{config}");
    }
}

#[test]
fn another_host_or_path_is_another_repository() {
    for setup in [
        "git remote add origin https://example.org/team/app.git",
        "git remote add origin https://example.com/other/app.git",
        "git remote add origin git@work:team/app.git",
        "git remote add origin git@example.com-work:team/app.git && mkdir ~/.ssh \
         && printf 'Host *-work\\nHostName example.org' > ~/.ssh/config",
    ] {
        assert!(!shares_with_plain_clone(setup), "{setup}");
    }
}

#[test]
fn one_shorthand_for_two_hosts_is_two_repositories() {
    let mut host = beside_a_plain_clone(SHORTHAND);
    add_lesson(&host);
    host.sh("git init -q ../third");
    go_to(&mut host, "third");
    host.sh(&SHORTHAND.replace("example.com", "example.org"));
    assert!(!finds_lesson(&host));
}

#[test]
fn no_command_in_the_ssh_config_is_run() {
    let host = beside_a_plain_clone("git remote add origin git@work:team/app");
    host.put("../home/.ssh/config", "Match exec \"touch ran\"\nHostName example.com\n");
    add_lesson(&host);
    assert!(!host.cwd.join("ran").exists());
}

#[test]
fn a_changed_remote_is_seen_by_the_next_hook() {
    let mut host = beside_a_plain_clone("git remote add origin https://example.org/other");
    add_lesson_in_plain_clone(&mut host);
    host.new_session("startup");
    host.prompt(QUESTION).omits("invoice-amounts");
    host.sh(&format!("git remote set-url origin {PLAIN}"));
    host.prompt(QUESTION).warns("invoice-amounts");
}

#[test]
fn a_change_in_another_config_file_is_seen_by_the_next_session_or_command() {
    for change in [
        "git config --global url.https://example.com/.insteadOf work:",
        "git config -f .git/more url.https://example.com/.insteadOf work:",
        SSH_CONFIG,
    ] {
        let setup = "git remote add origin work:team/app && git config include.path more";
        let mut host = beside_a_plain_clone(setup);
        add_lesson_in_plain_clone(&mut host);
        assert!(!finds_lesson(&host));
        host.sh(change);
        host.new_session("startup");
        host.prompt(QUESTION).warns("invoice-amounts");
        host.sh("rm -rf ~/.gitconfig .git/more ~/.ssh");
        assert!(finds_lesson(&host), "{change}");
    }
}

#[test]
fn an_ordinary_call_starts_no_git_even_where_git_fails() {
    for ending in ["exec $GIT \"$@\"", "exit 128"] {
        let mut host = beside_a_plain_clone(SHORTHAND);
        let log = host.scratch.join("git.log");
        replace_git(&mut host, &format!("echo \"$@\" >> {}\n{ending}", log.display()));
        host.new_session("startup");
        fs::remove_file(&log).unwrap();
        host.prompt("go on");
        host.write("a.py", "x = 1\n");
        host.edit("a.py", "1", "2");
        host.shell("make", 2, "make: *** No targets specified and no makefile found.  Stop.");
        assert_eq!(fs::read_to_string(&log).ok(), None);
    }
}

#[test]
fn the_last_known_key_is_used_when_git_fails_or_hangs() {
    for script in ["exit 128", "exec sleep 10"] {
        let mut host = beside_a_plain_clone(SHORTHAND);
        add_lesson(&host);
        host.sh("git config core.abbrev 12");
        replace_git(&mut host, script);
        assert!(finds_lesson(&host), "{script}");
    }
}

#[test]
fn a_repository_of_another_owner_still_has_the_key_of_its_remote() {
    let mut host = beside_a_plain_clone(&format!("git remote add origin {PLAIN}"));
    add_lesson_in_plain_clone(&mut host);
    host.env.push(("GIT_TEST_ASSUME_DIFFERENT_OWNER".into(), "1".into()));
    assert!(finds_lesson(&host));
}

#[test]
fn without_git_the_key_noted_by_the_first_release_is_used() {
    let mut host = beside_a_plain_clone(&format!("git remote add origin {PLAIN}"));
    host.new_session("startup");
    add_lesson(&host);
    host.sh("rm -r ../andon/state/keys");
    host.env.push(("PATH".into(), "/nowhere".into()));
    assert!(finds_lesson(&host));
}

#[test]
fn a_lesson_added_while_git_failed_reaches_other_clones_once_it_works() {
    let mut host = beside_a_plain_clone(SHORTHAND);
    replace_git(&mut host, "exit 128");
    add_lesson(&host);
    host.env.pop();
    assert!(finds_lesson(&host));
    go_to(&mut host, "project");
    assert!(finds_lesson(&host));
}

#[test]
fn a_cache_that_is_damaged_or_cannot_be_written_is_done_without() {
    let mut host = beside_a_plain_clone(SHORTHAND);
    add_lesson_in_plain_clone(&mut host);
    assert!(finds_lesson(&host));
    for damage in ["for file in keys/*; do echo '{' > $file; done", "rm -r keys && touch keys"] {
        host.sh(&format!("cd ../andon/state && {damage}"));
        assert!(finds_lesson(&host), "{damage}");
    }
}

/// A lesson, a waiting plan and the totals of one expired session, as release 0.1.0 left them.
fn stored_by_first_release(setup: &str, key: &str) -> Host {
    let mut host = beside_a_plain_clone(&format!("git remote add origin {PLAIN}"));
    host.sh("rm -r ../andon/state/sessions");
    host.new_session("startup");
    host.sh("cd ../andon/state && touch -t 202001010000 sessions/* && rm swept*");
    host.cli(&["stats"]);
    add_lesson(&host);
    host.cli_with_input(&["plan", "store", "-"], HASTY_RENAME);
    let totals = host.sh("cat ../andon/state/totals.json");
    host.put("../andon/state/totals.json", &totals.replace(PLAIN_KEY, key));
    host.sh(&format!(
        "git remote remove origin && {setup} && cd ../andon && rm -r state/keys \
         && mv data/repos/{PLAIN_KEY} data/repos/{key}"
    ));
    host
}

fn sessions_by_repository(host: &Host) -> Vec<Value> {
    let stats = host.cli(&["stats", "--repo", ".", "--by", "repo", "--json"]).json();
    stats["rows"].as_object().unwrap().values().map(|row| row["sessions"].clone()).collect()
}

#[test]
fn what_the_first_release_stored_under_an_alias_is_found_from_every_clone() {
    let alias = format!("{SSH_CONFIG} && git remote add origin git@work:team/app.git");
    let comment = format!("printf '[remote \"origin\"]\\nurl = \"{PLAIN}\" # main' >> .git/config");
    for (setup, key) in [
        (SHORTHAND, "app-65a2773acff8"),
        (&alias, "app-ff6c57ae9492"),
        (&comment, "appgitmain-dc1cd8cc5232"),
    ] {
        let mut host = stored_by_first_release(setup, key);
        assert!(host.cli(&["plan", "show"]).out.contains("Rename `add`"), "{setup}");
        host.new_session("startup").warns("Rename");
        host.new_session("startup").omits("Rename");
        for folder in ["second", "project"] {
            go_to(&mut host, folder);
            assert!(finds_lesson(&host), "{setup} in {folder}");
            assert_eq!(sessions_by_repository(&host), [3], "{setup} in {folder}");
        }
    }
}

#[test]
fn a_lesson_under_a_former_key_can_be_retired_from_another_clone() {
    let mut host = stored_by_first_release(SHORTHAND, "app-65a2773acff8");
    assert!(finds_lesson(&host));
    go_to(&mut host, "project");
    host.sh("andon lesson retire invoice-amounts-were-rounded-twice");
    go_to(&mut host, "second");
    assert!(!finds_lesson(&host));
}

#[test]
fn a_clone_that_fetches_from_a_mirror_takes_nothing_from_the_others() {
    let mirror = "git config url.https://mirror.example/.insteadOf https://example.com/";
    let mut host = beside_a_plain_clone(&format!("git remote add origin {PLAIN} && {mirror}"));
    add_lesson_in_plain_clone(&mut host);
    assert!(finds_lesson(&host));
    go_to(&mut host, "project");
    assert!(finds_lesson(&host));
}

#[test]
fn what_a_clone_stores_while_it_fetches_from_a_mirror_reaches_the_others() {
    let mirror = "git config url.https://mirror.example/.insteadOf https://example.com/";
    assert!(shares_with_plain_clone(&format!("git remote add origin {PLAIN} && {mirror}")));
}

#[test]
fn what_is_stored_outlives_an_alias_but_does_not_pass_to_another_remote() {
    let mut host = beside_a_plain_clone(&format!("{SSH_CONFIG} && git remote add origin work:a/b"));
    add_lesson(&host);
    host.sh("rm ~/.ssh/config");
    host.new_session("startup");
    assert!(finds_lesson(&host));
    host.sh("git remote set-url origin https://example.org/other/app");
    assert!(!finds_lesson(&host));
}

#[test]
fn an_alias_that_is_pointed_elsewhere_hands_nothing_to_that_repositorys_clones() {
    let mut host = beside_a_plain_clone(&SHORTHAND.replace("example.com", "example.org"));
    add_lesson(&host);
    host.sh("git config --rename-section url.https://example.org/ url.https://example.com/");
    host.new_session("startup");
    go_to(&mut host, "project");
    assert!(!finds_lesson(&host));
}

#[test]
fn a_waiting_plan_survives_getting_a_remote() {
    let mut host = Host::new();
    host.cli_with_input(&["plan", "store", "-"], HASTY_RENAME);
    host.sh(&format!("git remote add origin {PLAIN}"));
    host.new_session("startup").warns("Rename");
    assert!(host.cli_in_session(&["plan", "show"]).out.contains("Rename `add`"));
}
