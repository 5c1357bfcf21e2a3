use std::path::Path;

use serde_json::{Value, json};

use crate::host::Host;

const REBASE: &str = "Rebase the branch before asking for review, or the merge queue drops it.";
const SECRET: &str = "The Falcon acquisition database needs a snapshot before each migration.";

fn memory(kind: &str, body: &str) -> String {
    format!("---\nname: A note\n{kind}\n---\n{body}\n")
}

fn feedback(body: &str) -> String {
    memory("type: feedback", body)
}

/// Writes a file in the store that Claude Code keeps for `folder`.
fn remember(host: &Host, folder: &Path, name: &str, text: &str) {
    let key = folder.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    host.put(host.scratch.join(format!("home/.claude/projects/{key}/memory/{name}")), text);
}

fn import(host: &Host, flags: &[&str]) -> Value {
    host.cli(&[&["lesson", "import", "--json"], flags].concat()).json()
}

fn counts(report: &Value) -> Value {
    json!(["files", "imported", "duplicates", "left", "failed"].map(|key| &report[key]))
}

fn committed(host: &Host) -> String {
    host.sh("cat .andon/lessons/*.md 2>/dev/null || true")
}

fn scattered() -> Host {
    let host = Host::new();
    let (here, other) = (host.cwd.clone(), host.scratch.join("other"));
    remember(&host, &here, "MEMORY.md", "- [Rule](feedback_rule.md)\n");
    remember(&host, &here, "feedback_rule.md", &feedback(REBASE));
    remember(&host, &here, "project_status.md", &memory("type: project", "We ship in May."));
    remember(&host, &here, "role.md", &memory("metadata:\n  type: user", "Likes tea."));
    remember(&host, &other, "copy.md", &feedback(REBASE).replace('\n', "\r\n"));
    remember(&host, &other, "feedback_rule.md", &memory("metadata:\n  type: feedback", SECRET));
    host
}

#[test]
fn lessons_are_gathered_once_and_other_projects_stay_out_of_the_work_tree() {
    let host = scattered();
    let sources = || host.sh("cd ../home/.claude && find . -type f | sort | xargs cksum");
    let before = sources();
    assert_eq!(counts(&import(&host, &[])), json!([6, 2, 1, 3, 0]));
    assert_eq!(committed(&host), feedback(REBASE));
    assert!(host.cli(&["lesson", "show", "feedback_rule-2"]).out.contains("Falcon"));
    assert_eq!(counts(&import(&host, &[])), json!([6, 0, 3, 3, 0]));
    assert_eq!(sources(), before);
}

#[test]
fn a_dry_run_says_what_goes_where_and_writes_nothing() {
    let host = scattered();
    let run = host.cli(&["lesson", "import", "--dry-run"]);
    for part in ["-> this project", "-> your own lessons", "6 files: 2 to import, 1 duplicate"] {
        assert!(run.out.contains(part), "{run:?}");
    }
    assert_eq!(host.sh("find .. -name 'feedback*' -not -path '*/.claude/*'"), "");
}

#[test]
fn with_user_nothing_is_written_in_the_work_tree() {
    let host = scattered();
    assert_eq!(import(&host, &["--user"])["imported"], 2);
    assert_eq!(host.sh("git status --porcelain"), "");
}

#[test]
fn only_a_store_that_is_surely_this_repositorys_goes_to_the_project() {
    let host = Host::new();
    host.sh("git worktree add -q ../linked && mkdir docs ../project-docs ../project-two");
    for folder in ["linked", "project/src", "project-docs", "project-two", "gone"] {
        remember(&host, &host.scratch.join(folder), "a.md", &feedback(&format!("Of {folder}.")));
    }
    host.put(".claude/agent-memory/reviewer/b.md", &feedback("Of the team."));
    host.put(".claude/agent-memory-local/reviewer/b.md", &feedback("Of mine."));
    assert_eq!(import(&host, &[])["imported"], 7);
    let committed = committed(&host);
    let mut bodies: Vec<_> = committed.lines().filter(|line| line.starts_with("Of ")).collect();
    bodies.sort_unstable();
    assert_eq!(bodies, ["Of linked.", "Of project/src.", "Of the team."]);
}

#[test]
fn an_imported_lesson_reaches_other_worktrees_and_stays_retired() {
    let host = scattered();
    import(&host, &[]);
    let shown =
        host.sh("git worktree add -q ../two && cd ../two && andon lesson show feedback_rule");
    assert!(shown.contains(REBASE), "{shown}");
    host.sh("andon lesson retire feedback_rule && andon lesson retire feedback_rule-2");
    assert_eq!(import(&host, &[])["imported"], 0);
}

#[test]
fn a_bad_file_is_counted_and_an_id_cannot_leave_the_folder() {
    let host = Host::new();
    host.put("../old/feedback_binary.md", "\0\0");
    host.put("../old/a.md", &memory("type: feedback\nid: ../../escape", REBASE));
    let run = host.cli(&["lesson", "import", "--json", "--from", "../old"]);
    assert_eq!((run.code, counts(&run.json())), (1, json!([2, 1, 0, 0, 1])));
    assert_eq!(host.sh("ls .andon/lessons"), "escape.md\n");
    assert_eq!(host.cli(&["lesson", "import", "--from", "nowhere"]).code, 2);
}

#[test]
fn a_store_that_settings_have_moved_is_followed() {
    for (settings, folder, is_committed) in [
        ("../home/.claude/settings.json", "~/moved", false),
        (".claude/settings.local.json", "~/moved", true),
        (".claude/settings.json", "~/moved", false),
    ] {
        let host = Host::new();
        host.put(host.scratch.join("home/moved/rule.md"), &feedback(REBASE));
        host.put(settings, &format!("\u{feff}{}\r\n", json!({ "autoMemoryDirectory": folder })));
        assert_eq!(import(&host, &[])["imported"], 1, "{settings}");
        assert_eq!(committed(&host).contains(REBASE), is_committed, "{settings}");
    }
}
