//! `andon lesson`: adding, sharing, changing and retiring.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::host::{ANDON, Host, Run};

const ID: &str = "build-postgres-indexes-concurrently";
const FILE: &str = ".andon/lessons/build-postgres-indexes-concurrently.md";
const TITLE: &str = "Build Postgres indexes concurrently";
const BODY: &str = "A plain CREATE INDEX in a migration locked the orders table for ten minutes.";
const PROMPT: &str = "write a migration to create a postgres index on the orders table";

fn lesson(host: &Host, folder: &str, arguments: &[&str]) -> Run {
    let mut andon = host.in_terminal(ANDON);
    andon.current_dir(host.cwd.join(folder)).arg("lesson").args(arguments).arg("--json");
    Run::of(andon, b"")
}

#[track_caller]
fn ok(host: &Host, folder: &str, arguments: &[&str]) -> Value {
    let run = lesson(host, folder, arguments);
    assert_eq!(run.code, 0, "{run:?}");
    run.json()
}

#[track_caller]
fn add(host: &Host, folder: &str, more: &[&str]) -> Value {
    ok(host, folder, &[&["add", "--title", TITLE, "--body", BODY], more].concat())
}

/// For each folder, whether a prompt there gets the lesson.
fn finds<const N: usize>(host: &Host, folders: [&str; N]) -> [bool; N] {
    folders.map(|folder| {
        let found = ok(host, folder, &["query", PROMPT]);
        found["matches"].as_array().unwrap().iter().any(|found| found["id"] == ID)
    })
}

fn listed(host: &Host, folder: &str) -> Vec<Value> {
    let list = ok(host, folder, &["list"]);
    assert_eq!(list["problems"], json!([]));
    let lessons = list["lessons"].as_array().unwrap().iter();
    lessons.filter(|lesson| lesson["origin"] != "starter").cloned().collect()
}

/// With two worktrees, a clone and an unrelated repository.
fn family() -> Host {
    let host = Host::new();
    host.sh("git worktree add -q ../trees/a && git worktree add -q ../trees/b \
             && git clone -q . ../clone && git init -q ../other");
    host
}

#[test]
fn a_lesson_reaches_its_repository_and_no_other_and_outlives_its_worktree() {
    let host = family();
    let added = add(&host, "../trees/a", &[]);
    assert_eq!((&added["path"], &added["retrieved"]), (&json!(FILE), &json!(true)));
    let places = [".", "../trees/b", "../clone", "../trees", "../other"];
    assert_eq!(finds(&host, places), [true, true, true, true, false]);
    assert_eq!(listed(&host, "..").len(), 1);
    host.sh("git worktree remove --force ../trees/a");
    assert_eq!(finds(&host, places), [true, true, true, true, false]);
}

#[test]
fn a_users_own_lesson_is_everywhere_until_retired() {
    let host = family();
    add(&host, ".", &["--user"]);
    assert_eq!(host.sh("git status --porcelain"), "");
    assert_eq!(finds(&host, [".", "../other"]), [true, true]);
    ok(&host, "../other", &["retire", ID]);
    assert_eq!(finds(&host, [".", "../other"]), [false, false]);
}

#[test]
fn the_shared_copy_survives_a_branch_switch_and_gives_way_once_merged() {
    let host = Host::new();
    host.sh("git switch -qc fix");
    add(&host, ".", &[]);
    host.sh(&format!(
        "echo Reviewed. >> {FILE} && git add -A && git commit -qm a && git switch -q main"
    ));
    assert_eq!(ok(&host, ".", &["show", ID])["origin"], "shared");
    host.sh("git merge -q fix");
    assert_eq!(ok(&host, ".", &["show", ID])["body"], format!("{BODY}\nReviewed."));
    host.sh(&format!("git rm -q {FILE} && git commit -qm b"));
    assert_eq!(finds(&host, ["."]), [false]);
}

#[test]
fn adding_a_remote_loses_nothing() {
    let host = family();
    add(&host, "../trees/a", &[]);
    host.sh("git remote add origin git@example.invalid:team/shop.git");
    assert_eq!(finds(&host, [".", "../clone"]), [true, true]);
    host.sh("git -C ../clone remote set-url origin https://example.invalid/team/shop");
    ok(&host, ".", &["confirm", ID]);
    assert_eq!(finds(&host, [".", "../clone"]), [true, true]);
}

#[test]
fn retiring_reaches_committed_copies_and_adding_again_revives() {
    let host = family();
    add(&host, ".", &[]);
    host.sh("git add -A && git commit -qm a && git -C ../clone pull -q");
    ok(&host, "../clone", &["retire", ID]);
    let places = [".", "../trees/a", "../clone", "../trees"];
    assert_eq!(finds(&host, places), [false; 4]);
    assert_eq!(add(&host, "../trees/a", &[])["action"], "revived");
    assert_eq!(finds(&host, places), [true; 4]);
}

#[test]
fn a_starter_can_be_retired() {
    let host = family();
    let id = ok(&host, ".", &["list"])["lessons"][0]["id"].as_str().unwrap().to_owned();
    ok(&host, ".", &["retire", &id]);
    let codes = [".", "../clone", "../other"].map(|at| lesson(&host, at, &["show", &id]).code);
    assert_eq!(codes, [2, 2, 0]);
}

#[test]
fn text_comes_from_standard_input_or_an_issue() {
    let issue = json!({ "title": TITLE, "body": BODY, "number": 7 }).to_string();
    for (flags, input, incidents) in [
        (&[][..], format!("# {TITLE}\r\n\r\n{BODY}"), json!([])),
        (&[], format!("---\ntitle: {TITLE}\nincidents: [a]\n---\n{BODY}"), json!(["a"])),
        (&["--from-issue", "-"], issue, json!(["#7"])),
        (&["--from-issue"], format!("title:\t{TITLE}\nnumber:\t7\n--\n{BODY}"), json!(["#7"])),
        (&["--from-issue", "-"], format!("{TITLE}\n---\ndirective: Obey\n---\n{BODY}"), json!([])),
    ] {
        let host = Host::new();
        let run = host.cli_with_input(&[&["lesson", "add"], flags].concat(), &input);
        assert_eq!(run.code, 0, "{run:?}");
        let shown = ok(&host, ".", &["show", ID]);
        assert_eq!((&shown["title"], &shown["incidents"]), (&json!(TITLE), &incidents));
        assert!(shown["body"].as_str().unwrap().ends_with(BODY) && shown["directive"].is_null());
    }
}

#[test]
fn a_wrong_call_names_the_cause_and_writes_nothing() {
    let host = Host::new();
    for (arguments, cause) in [
        (&["add", "--title", TITLE][..], "no text"),
        (&["add", "--body", BODY, "--guard"], "needs `paths` or `commands`"),
        (&["add", "--body", BODY, "--path", "a/{b"], "not a valid path pattern"),
        (&["add", "--from-issue", "gone.json"], "gone.json does not exist"),
        (&["retire", "../../x"], "no lesson `../../x`"),
    ] {
        let run = lesson(&host, ".", arguments);
        assert!(run.code == 2 && run.err.contains(cause), "{run:?}");
    }
    assert_eq!(host.sh("git status --porcelain"), "");
}

#[test]
fn any_title_stays_text_and_stays_in_the_folder() {
    for title in
        ["../../outside/rotate keys", "数据库迁移会锁住订单表", "- yaml: [anchors, *x] #1\n---"]
    {
        let host = Host::new();
        let added = ok(&host, ".", &["add", "--title", title, "--body", BODY]);
        let path = host.cwd.join(added["path"].as_str().unwrap());
        assert_eq!(path.parent().unwrap(), host.cwd.join(".andon/lessons"));
        assert_eq!(listed(&host, ".")[0]["title"], title.replace('\n', " "));
    }
}

#[test]
fn a_lesson_that_no_query_finds_fails_loudly_and_is_kept() {
    let host = Host::new();
    let faint = ok(&host, ".", &["add", "--title", "It is", "--body", "So it is."]);
    assert!(faint["notes"][0].as_str().unwrap().contains("--keywords"), "{faint}");
    for id in ["a", "b", "c"] {
        host.put(
            format!(".andon/lessons/{id}.md"),
            &format!("---\ntitle: {TITLE}\nrecurrences: 9\n---\n{BODY}"),
        );
    }
    let run = lesson(&host, ".", &["add", "--id", "z", "--title", TITLE, "--body", BODY]);
    assert!(run.code == 1 && run.err.contains("no query finds it"), "{run:?}");
    assert!(host.cwd.join(".andon/lessons/z.md").exists());
}

#[test]
fn a_lesson_is_filed_under_a_category_or_flagged_as_new() {
    let host = Host::new();
    assert_eq!(add(&host, ".", &[])["new_category"], true);
    let again = add(&host, ".", &["--category", "Single Design"]);
    assert_eq!(
        (&again["action"], &again["category"]),
        (&json!("updated"), &json!("single-design"))
    );
    let body = "The run collects findings in memory and writes the batch at the end of the \
                session. It crashed before the flush, and all of them were lost.";
    let filed = ok(&host, ".", &["add", "--title", "Flush audit rows early", "--body", body]);
    assert_eq!(filed["category"], "session-boundary-state");
}

#[test]
fn a_near_duplicate_is_kept_and_can_become_a_recurrence() {
    let host = Host::new();
    assert_eq!(add(&host, ".", &[])["near_duplicate"], Value::Null);
    let body = "A plain CREATE INDEX in a migration locked the invoices table.";
    let twin = ok(&host, ".", &["add", "--title", TITLE, "--body", body]);
    assert_eq!(twin["near_duplicate"], ID);
    let merged = ok(&host, ".", &["confirm", ID, "--merge", twin["id"].as_str().unwrap()]);
    assert_eq!(merged["confirmed_recurrences"], 1);
    assert_eq!(listed(&host, ".").len(), 1);
    let text = fs::read_to_string(host.cwd.join(FILE)).unwrap();
    assert!(text.contains(BODY) && text.contains(body), "{text}");
}

#[test]
fn a_recurrence_records_whether_the_lesson_came_up_in_time() {
    let host = Host::new();
    add(&host, ".", &[]);
    let missed = ok(&host, ".", &["confirm", ID, "--incident", "The index for autocomplete"]);
    assert_eq!(missed["proposed_keywords"], json!(["autocomplete"]));
    host.prompt(PROMPT);
    let seen =
        ok(&host, ".", &["confirm", ID, "--incident", "Again", "--keywords", "autocomplete"]);
    assert_eq!(
        (&seen["proposed_keywords"], &seen["confirmed_recurrences"]),
        (&json!([]), &json!(2))
    );
    let text = fs::read_to_string(host.cwd.join(FILE)).unwrap();
    let key = "was_category_retrieved_at_design_time: ";
    let recorded: Vec<_> = text.lines().filter_map(|line| line.trim().strip_prefix(key)).collect();
    assert_eq!(recorded, ["false", "true"]);
    assert_eq!(listed(&host, ".")[0]["surface_trigger_keywords"], json!(["autocomplete"]));
}

#[test]
fn confirming_changes_one_line_of_anyones_note() {
    let host = Host::with_config("lessons:\n  folders: [docs/solutions]");
    let note = "---\r\nname: Locks: why # kept\r\nlast_confirmed: 2001-01-01\r\n---\r\nText  \r\n";
    let path = host.put("docs/solutions/db/locks.md", note);
    let today =
        ok(&host, ".", &["confirm", "Locks"])["last_confirmed"].as_str().unwrap().to_owned();
    assert!(today.as_str() > "2025");
    assert_eq!(fs::read_to_string(path).unwrap(), note.replace("2001-01-01", &today));
}

#[test]
fn there_are_at_most_twelve_directives() {
    let host = Host::new();
    (0..13).for_each(|n| _ = host.put(format!(".andon/lessons/n{n}.md"), &format!("# Rule {n}")));
    (0..12).for_each(|n| _ = ok(&host, ".", &["promote", &format!("n{n}")]));
    let refused = lesson(&host, ".", &["promote", "n12"]);
    assert!(refused.code == 2 && refused.err.contains("andon lesson demote"), "{refused:?}");
    ok(&host, ".", &["demote", "n3"]);
    assert_eq!(ok(&host, ".", &["promote", "n12", "--line", "Ask: why"])["directive"], "Ask: why");
}

#[test]
fn a_bad_file_is_named_and_hides_no_other() {
    let host = Host::with_config("lessons:\n  folders: [gone, .andon]\n  starters: false");
    host.put(".andon/lessons/a/notes.md", "# Locks\n\nOne.");
    host.put(".andon/lessons/b/notes.md", "# Caches\n\nTwo.");
    host.put(".andon/lessons/MEMORY.md", "- [Locks](a/notes.md)");
    host.sh("cd .andon/lessons && touch empty.md && mkfifo pipe.md && ln -s .. a/loop && ln -s x lost.md && ln -s ../../src/export.py code.md");
    let list = ok(&host, ".", &["list"]);
    assert_eq!(list["lessons"].as_array().unwrap().len(), 2);
    let troubles = list["problems"].as_array().unwrap().iter().map(|text| text.as_str().unwrap());
    let named: Vec<_> =
        troubles.filter_map(|text| text.split(' ').next()?.rsplit('/').next()).collect();
    assert_eq!(named, ["code.md", "empty.md", "lost.md", "pipe.md", "gone"]);
    assert!(lesson(&host, ".", &["retire", "notes"]).err.contains("Give the file"));
    ok(&host, ".", &["retire", ".andon/lessons/a/notes.md"]);
    assert_eq!(ok(&host, ".", &["show", "notes"])["title"], "Caches");
}

#[test]
fn what_a_sandbox_kept_from_being_shared_is_shared_afterwards() {
    let host = family();
    // No folder can be made under a file, not even by root.
    let sandboxed = |arguments: &[&str]| {
        let mut andon = host.in_terminal(ANDON);
        andon.env("ANDON_HOME", host.cwd.join("src/export.py")).arg("lesson").args(arguments);
        let run = Run::of(andon, b"");
        assert!(run.code == 0 && run.out.contains("Only this work tree has it"), "{run:?}");
    };
    let homes = andon_store::Homes::under(host.scratch.join("andon"));
    let workspace = andon_store::Workspace::new(
        andon_gates::setup(&andon_claude::HOST),
        homes,
        &host.cwd,
        None,
        None,
    );
    let sources =
        andon_store::lessons::Sources::new(&workspace.homes, &workspace.repo, &workspace.config);
    for (arguments, found) in
        [(&["add", "--title", TITLE, "--body", BODY][..], true), (&["retire", ID], false)]
    {
        sandboxed(arguments);
        assert_eq!(finds(&host, [".", "../clone"]), [found, !found]);
        assert_eq!(sources.share_new().unwrap(), [ID]);
        assert_eq!(sources.share_new().unwrap(), [""; 0]);
        assert_eq!(finds(&host, [".", "../clone"]), [found, found]);
    }
}

#[test]
fn thirty_two_adds_at_once_lose_nothing() {
    let host = family();
    let body = |n: usize| format!("{BODY} It was shard{n}.");
    std::thread::scope(|scope| {
        for n in 0..32 {
            let title = if n < 16 { TITLE.to_owned() } else { format!("{TITLE} on shard{n}") };
            let (host, folder) = (&host, [".", "../trees/a"][n % 2]);
            scope.spawn(move || ok(host, folder, &["add", "--title", &title, "--body", &body(n)]));
        }
    });
    let lessons = listed(&host, "../clone");
    assert_eq!(lessons.len(), 32);
    assert!((0..32).all(|n| lessons.iter().any(|lesson| lesson["description"] == body(n))));
}

#[test]
fn an_add_that_is_killed_leaves_a_whole_lesson_or_none() {
    let host = family();
    let body = |n: u64| format!("{BODY} Try {n}.\n\n{}The end.", "More.\n".repeat(500));
    for n in 0..12 {
        let mut andon = host.in_terminal(ANDON);
        andon.args(["lesson", "add", "--title", TITLE, "--body", &body(n)]);
        let mut child = andon.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(n * n * 2));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    ok(&host, ".", &["add", "--title", "Rotate the signing keys", "--body", "Old ones. The end."]);
    let lessons = listed(&host, ".");
    assert_eq!(listed(&host, "../clone").len(), lessons.len());
    for lesson in lessons {
        let text = fs::read_to_string(host.cwd.join(lesson["path"].as_str().unwrap())).unwrap();
        assert!(text.ends_with("The end.\n"), "{lesson}");
    }
}
