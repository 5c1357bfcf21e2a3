//! Every secret here is made up, and no command is run.

use serde_json::json;

use crate::host::{Expect, Host};

const SECRET: &str = "hunter22";

#[track_caller]
fn assert_not_shown(host: &Host) {
    let session = host.session.clone();
    for arguments in [
        &["report", "-o", "-"][..],
        &["log", "--json"],
        &["status", "--json"],
        &["explain"],
        &["diagnose"],
        &["stats", "--json"],
        &["replay", "--json"],
        &["report", "--session", &session, "-o", "-"],
    ] {
        let run = host.cli(arguments);
        assert!(!run.err.contains("Usage"), "{run:?}");
        assert!(!run.out.contains(SECRET) && !run.err.contains(SECRET), "{arguments:?}: {run:?}");
    }
}

#[test]
fn a_session_stores_and_shows_no_secret() {
    let mut host = Host::with_config("rules: [{ id: no-db, command: mysql, level: warn }]");
    host.prompt("go");
    for line in [
        "echo # | docker login -u me --password-stdin",
        "mysql -uroot -p# shop",
        "pytest --api-key # tests",
        "make test TOKEN=#",
        "./migrate.sh --password #",
    ] {
        for _ in 0..3 {
            let error = format!("Error: Incorrect API key provided: {SECRET}");
            host.shell(&line.replace('#', SECRET), 1, &error);
        }
        host.allow(&format!("the password is {SECRET}"));
    }
    host.tool("WebFetch", json!({ "url": format!("https://h.example/?key={SECRET}") }), "ok");
    host.submit_plan(&format!(
        "---\nverify: [make e2e TOKEN={SECRET}]\n---\n# Use password {SECRET}\n\
         GOAL: connect with postgres://u:{SECRET}@db/x\nDONE WHEN: `mysql -p{SECRET}` works\n"
    ));
    host.stop("Done.");
    assert!(host.journal().contains("{\"checkpoint\"") && host.journal().contains("[redacted]"));
    host.put("../plan.md", &format!("# Next\nGOAL: use the token {SECRET}\nDONE WHEN: it works\n"));
    host.cli(&["plan", "store", "../plan.md"]);
    assert!(!host.sh("find ../andon -name 'next-*.json'").is_empty());
    // A plan's own text is kept as it was handed in.
    assert_eq!(host.sh(&format!("grep -r {SECRET} ../andon --exclude='*.md' || true")), "");
    assert_not_shown(&host);
}

#[test]
fn a_journal_of_the_first_release_is_redacted_as_it_is_read() {
    let host = Host::new();
    let old = include_str!("../../fixtures/formats/journal-v1.jsonl");
    let old = ["command", "message"].iter().fold(old.to_owned(), |old, field| {
        let start = format!("\"{field}\":\"");
        old.replace(&start, &format!("{start}gh secret set A --body {SECRET}; "))
    });
    host.put(host.journal_path(), &old);
    assert!(host.cli(&["report", "-o", "-"]).out.contains("--body [redacted]"));
    assert_not_shown(&host);
}

#[test]
fn a_plans_check_with_a_secret_in_it_can_still_be_met() {
    let mut host = Host::new();
    let check = format!("pytest --token {SECRET}");
    host.submit_plan(&format!("---\nverify: [{check}]\n---\n# Plan\nGOAL: a\nDONE WHEN: b\n"));
    host.write("src/a.py", "a = 1\n");
    let heard = host.stop("Done.");
    assert!(format!("{heard:?}").contains("pytest --token [redacted]"), "{heard:?}");
    host.shell(&check, 0, "=== 3 passed in 0.1s ===");
    host.stop("Done.").allowed().omits("--token");
}

#[test]
fn a_file_whose_name_looks_secret_is_still_followed() {
    let mut host = Host::new();
    host.write("src/token=Rk4v9Xp2mQz7Lw.py", "a = 1\n");
    assert!(host.journal().contains("\"path\":\"src/token=Rk4v9Xp2mQz7Lw.py\""));
}

#[test]
fn a_trouble_that_quotes_a_secret_is_told_once() {
    let host = Host::with_config(&format!("lessons: {{ folders: [token={SECRET}] }}"));
    host.prompt("go").tells_user("does not exist");
    host.prompt("go on").silent();
}
