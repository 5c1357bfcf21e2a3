//! `andon category`, and the files that it reads.

use serde_json::{Value, json};

use crate::host::Host;

const SAMPLE: &str = include_str!("../../fixtures/formats/category-v1.yaml");
const STATE: &str = "session-boundary-state";
const BATCH: &str = "Each finding is kept in memory and they are all written at the end. \
    Last week the run was killed and the findings were lost.";
const VAGUE: &str = "Look at the flush in the exporter.";

fn recognize(host: &Host, text: &str, answers: &str) -> Value {
    let mut arguments = vec!["category", "recognize", text, "--json"];
    if !answers.is_empty() {
        arguments.extend(["--answers", answers]);
    }
    host.cli(&arguments).json()
}

fn show(host: &Host, id: &str) -> Value {
    host.cli(&["category", "show", id, "--json"]).json()
}

#[test]
fn ten_whole_categories_are_built_in() {
    let list = Host::new().cli(&["category", "list", "--json"]).json();
    let categories = list["categories"].as_array().unwrap();
    assert_eq!(categories.len(), 10);
    for category in categories {
        assert_eq!(category["structural_tests"].as_array().unwrap().len(), 5);
        assert_ne!(category["topology"], "");
        for key in ["keywords", "precursors", "fragile_shapes", "resilient_shapes"] {
            assert_ne!(category[key], json!([]), "{} {key}", category["id"]);
        }
    }
}

#[test]
fn each_category_is_recognized_in_a_plain_account_of_it() {
    let host = Host::new();
    for (id, text) in [
        (
            "goal-vs-work-item",
            "Customers complain about exports. Here is the checklist. The ticket is closed once all tasks are merged.",
        ),
        (
            "hypothesis-as-contract",
            "The login test is flaky, probably because of a race. We have not reproduced it. Apply the suggested fix.",
        ),
        (
            "single-design",
            "We introduce a new storage layer. The obvious approach is one table. The file format is hard to change.",
        ),
        ("testability-cutout", "Add the parsing logic inside main. We will verify it manually."),
        ("plan-before-survey", "Write a new helper for retries from scratch."),
        (
            "incomplete-deletion-scope",
            "Remove the sync command. It is still referenced in the docs.",
        ),
        (
            "dual-failure-mode-blindness",
            "Too many alerts, so raise the threshold. Small outages will pass silently.",
        ),
        (
            "scope-leakage-without-lifecycle",
            "The lock file is in a shared folder and is never removed. Another worktree sees it.",
        ),
        ("recursive-failure", "I told you, this is the third time. It was never written down."),
        (STATE, BATCH),
    ] {
        let best = &recognize(&host, text, "")["categories"][0];
        assert_eq!(best["category"], id, "{text}");
        assert!(best["confidence"].as_f64() >= Some(0.5), "{best:#}");
    }
}

#[test]
fn a_project_adds_overrides_and_archives_over_the_user() {
    let host = Host::new();
    host.sh(r#"mkdir -p "$ANDON_HOME/categories" && cd "$ANDON_HOME/categories" &&
        printf 'summary: Mine.\ntopology: Mine too.' > single-design.yaml"#);
    host.put(".andon/categories/Single_Design.YML", "Summary: Ours.");
    host.put(".andon/categories/time.yaml", SAMPLE);
    host.put(".andon/categories/off.yaml", "id: Session Boundary State\narchived: yes");

    let changed = show(&host, "single-design");
    assert_eq!([&changed["summary"], &changed["topology"]], ["Ours.", "Mine too."]);
    assert_eq!(changed["keywords"][0], "architecture");
    assert_eq!(
        recognize(&host, "Save the local time.", "")["categories"][0]["status"],
        "confirmed"
    );
    assert!(!recognize(&host, BATCH, "").to_string().contains(STATE));
    let list = host.cli(&["category", "list"]).out;
    assert!(list.contains(&format!("{STATE}  archived by .andon/categories/off.yaml")), "{list}");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let host = Host::new();
    let read = |yaml: &str| {
        host.put(".andon/categories/time.yaml", yaml);
        show(&host, "Local_Time")
    };
    let clean = read(SAMPLE);
    assert_eq!(clean["structural_tests"][1]["no_if"], json!(["utc"]));
    for saved in [
        format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")),
        SAMPLE.replace("structural_tests", "Structural Tests").replace("yes_if", "yesIf"),
        SAMPLE.replace(['[', ']', '"'], ""),
    ] {
        assert_eq!(read(&saved), clean, "{saved}");
    }
}

#[test]
fn a_bad_file_is_named_with_its_line_and_hides_no_other() {
    let host = Host::with("", &[(".andon/categories/time.yaml", SAMPLE)]);
    for (yaml, complaint) in [
        (
            "summary: x\nkeywrods: [a]",
            "bad.yaml:2: unknown key `keywrods`; did you mean `keywords`?",
        ),
        ("summary: x\nversion: 2", "bad.yaml:2: this andon reads version 1"),
        ("summary: x\nSummary: y", "bad.yaml:2: `summary` is given twice"),
        ("summary: x\nkeywords: [a", "bad.yaml:2: "),
        ("summary: x\nprecursors: a | | b", "bad.yaml:2: the pattern `a | | b` has a part with no"),
        ("summary: x\nstructural_tests:\n- id: a", "bad.yaml:3: a structural test needs a"),
        ("id: single-desing\narchived: true", "did you mean `single-design`?"),
        ("id: a/b\nsummary: x", "bad.yaml:1: `a/b` cannot be an id"),
        ("id: single-design\narchived: true\nx: 1", "bad.yaml:3: unknown key `x`"),
        ("id: local-time\nsummary: x", "both define `local-time`"),
    ] {
        host.put(".andon/categories/bad.yaml", yaml);
        let run = host.cli(&["category", "list", "--json"]);
        assert!(run.err.contains(complaint), "{yaml}: {}", run.err);
        assert_eq!(run.json()["categories"].as_array().unwrap().len(), 11, "{yaml}");
    }
}

#[test]
fn the_share_of_yeses_decides_and_only_a_confirmed_category_loads_its_prior() {
    let host = Host::new();
    for (answers, status, confidence, path) in [
        ("piecemeal=yes,held=yes,late-write=yes,can-die=yes,dear=no", "confirmed", 1.0, "short"),
        ("piecemeal=yes,held=yes,late-write=yes", "ambiguous", 0.5, "full"),
        ("piecemeal=yes,held=yes", "open", 0.0, "full"),
        ("piecemeal=no,held=no,dear=no", "ruled_out", 0.0, "full"),
    ] {
        let report = recognize(&host, VAGUE, answers);
        let fit = &report["categories"][0];
        assert_eq!([&fit["status"], &report["depth"]["path"]], [status, path], "{answers}");
        assert_eq!(fit["confidence"], confidence);
        assert_eq!(report.to_string().contains("write-through"), status == "confirmed");
    }
}

#[test]
fn keywords_and_denials_confirm_nothing() {
    let host = Host::new();
    host.put(".andon/categories/bare.yaml", "summary: x\nkeywords: zebra");
    for text in [
        "zebra",
        "Accumulate. Flush. Batch write. In memory. Buffer. Checkpoint. Data loss. On exit. Resume.",
        "Nothing is kept in memory. Findings are never written at the end. No findings are lost.",
    ] {
        let best = &recognize(&host, text, "")["categories"][0];
        assert_eq!(best["confidence"], 0.0, "{best:#}");
    }
    let overruled = recognize(&host, BATCH, "held=no,late-write=no");
    assert_eq!(overruled["categories"][0]["status"], "ambiguous");
}

#[test]
fn answers_come_in_any_form() {
    let host = Host::new();
    host.put("answers.txt", "\u{feff}held = Yes\r\nDear = N\r\n");
    let plain = recognize(&host, VAGUE, "held=yes,dear=no");
    assert_eq!(plain["open_questions"].as_array().unwrap().len(), 3);
    for answers in [
        "answers.txt",
        r#"{"held": true, "dear": "no", "can-die": null}"#,
        r#"{"session-boundary-state": {"held": "yes", "dear": false}}"#,
        "session-boundary-state.held=y dear=false can-die=?",
    ] {
        assert_eq!(recognize(&host, VAGUE, answers), plain, "{answers}");
    }
}

#[test]
fn the_printed_command_runs_and_keeps_earlier_answers() {
    let host = Host::new();
    let report = recognize(&host, "It's the $HOME `flush`.", "held=yes,dear=yes");
    let command = report["answer_with"].as_str().unwrap().replace("=?", "=yes");
    assert!(host.sh(&command).contains("confirmed, confidence 1.0, yes to 5 of 5"));
}

#[test]
fn a_wrong_call_names_its_cause() {
    let host = Host::new();
    for (arguments, complaint) in [
        (&["show", "single-desing"][..], "did you mean `single-design`?"),
        (&["recognize", " "], "there is no text"),
        (&["recognize", "isue.md"], "isue.md "),
        (&["recognize", "x", "--answers", "helt=yes"], "did you mean `held`?"),
        (&["recognize", "x", "--answers", "held=maybe"], "not yes or no"),
        (&["recognize", "x", "--answers", "held=yes,held=no"], "both yes and no"),
        (&["recognize", "-", "--answers", "-"], "cannot both"),
    ] {
        let run = host.cli(&[&["category"], arguments].concat());
        assert!(run.code == 2 && run.err.contains(complaint), "{arguments:?}: {run:?}");
    }
}

#[test]
fn each_term_deepens_the_path() {
    let host = Host::new();
    let depth = |more: &str| {
        let depth = &recognize(&host, &format!("{BATCH}\n\n{more}"), "")["depth"];
        let points = [0, 1, 2, 3].map(|term| &depth["terms"][term]["points"]);
        json!([depth["path"], points])
    };
    let drop = "1. Add a migration that drops the findings table from the database.";
    assert_eq!(depth(""), json!(["short", [0, 0, 0, 0]]));
    assert_eq!(depth("Change a.py, b.py, c.py and d.py."), json!(["short", [0, 0, 1, 0]]));
    assert_eq!(depth(drop), json!(["standard", [0, 3, 0, 0]]));

    let lesson = format!(
        "---\ncategory: {STATE}\nincidents: [a, b, c, d]\n---\n# Rows were lost\nSave each."
    );
    host.put(".andon/lessons/rows.md", &lesson);
    assert_eq!(depth(""), json!(["short", [2, 0, 0, 0]]));
    assert_eq!(depth(&format!("{drop} Do so across the codebase.")), json!(["full", [2, 3, 2, 0]]));
    assert!(show(&host, STATE)["lessons"].as_array().unwrap().contains(&json!("rows")));
}

#[test]
fn a_report_reads_well() {
    let host = Host::with_config("lessons: {starters: false}");
    let text = format!("{BATCH} The state file is never removed.");
    insta::assert_snapshot!(host.cli_with_input(&["category", "recognize", "-"], text).out);
}

#[test]
fn a_starter_lesson_comes_up_for_its_own_failure_only() {
    let host = Host::new();
    let found = |prompt| host.cli(&["lesson", "query", prompt, "--json"]).out;
    for (id, prompt) in [
        ("findings-lost-on-exit", "collect the findings in memory and write them in one batch"),
        ("stop-hook-out-of-memory", "make the Stop hook run the test suite on every retry"),
        ("proc-stall-under-wsl2", "a test hangs reading /proc under WSL2"),
        (
            "state-leaked-between-worktrees",
            "the gate here is blocked by state from another worktree",
        ),
        ("mention-taken-for-sentinel", "the gate fires when I grep for its marker"),
    ] {
        assert!(found(prompt).contains(id), "{prompt}");
    }
    for prompt in [
        "fix the path in the test",
        "add a pre-commit hook that runs the tests",
        "remove the old worktree and check the state",
        "grep for TODO markers",
        "search for the marker in the log",
        "review my findings and write a summary",
    ] {
        assert!(!found(prompt).contains("\"id\""), "{prompt}");
    }
}
