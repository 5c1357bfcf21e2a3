use crate::host::Host;

const SOUND: &str =
    "---\ncategory: single-design\n---\n# Weigh two designs\nOne is never enough.\n";

/// Each finding as `path:line rule`.
fn findings(files: &[(&str, &str)]) -> Vec<String> {
    let host = Host::with("", files);
    host.put(".andon/lessons/two-designs.md", SOUND);
    let run = host.cli(&["lesson", "lint", "--json"]);
    let all = run.json()["findings"].as_array().unwrap().clone();
    assert_eq!(run.code, i32::from(!all.is_empty()));
    let brief = |it: &serde_json::Value| format!("{}:{} {}", it["path"], it["line"], it["rule"]);
    all.iter().map(|finding| brief(finding).replace('"', "")).collect()
}

#[test]
fn citations_that_hold_and_ordinary_words_are_no_findings() {
    let text = "See [[Two_Designs]], .andon/lessons/two-designs.md and lesson `findings-lost-on-exit`.\n\
                Keep the feedback-loop short, and read [the guide](docs/missing.md).\n";
    assert_eq!(findings(&[("CLAUDE.md", text)]), [""; 0]);
}

#[test]
fn a_missing_lesson_is_found_wherever_it_is_cited() {
    let found = findings(&[
        ("CLAUDE.md", "# Rules\r\n\r\nFollow feedback_small_commits.\r\n"),
        ("web/AGENTS.md", "Read [this](../.andon/lessons/gone.md).\n"),
        (".claude/skills/ship/SKILL.md", "Run `andon lesson show gone`.\n"),
        (".andon/lessons/more.md", &format!("{SOUND}Like [[gone]],\nand [that](lost.md).\n")),
    ]);
    let places = [
        ".andon/lessons/more.md:6",
        ".andon/lessons/more.md:7",
        ".claude/skills/ship/SKILL.md:1",
        "CLAUDE.md:3",
        "web/AGENTS.md:1",
    ];
    assert_eq!(found, places.map(|place| format!("{place} missing-lesson")));
}

#[test]
fn categories_and_unreadable_files_are_checked() {
    let found = findings(&[
        (".andon/categories/bad.yaml", "keywords: [\n"),
        (".andon/lessons/a.md", &SOUND.replace("single-design", "singel-design")),
        (".andon/lessons/b.md", "# Loose\nIt has no category.\n"),
        (".andon/lessons/c.md", "# Torn\n<<<<<<< ours\n"),
    ]);
    assert!(found[0].starts_with(".andon/categories/bad.yaml:"), "{found:?}");
    let expected = ["a.md:2 unknown-category", "c.md:2 unreadable"];
    assert_eq!(found[1..], expected.map(|rest| format!(".andon/lessons/{rest}")));
}

#[test]
fn the_thirteenth_directive_is_over_budget() {
    let lesson = |n| {
        let text = SOUND.replacen("---\n", &format!("---\ndirective: Keep rule {n}.\n"), 1);
        (format!(".andon/lessons/rule-{n:02}.md"), text)
    };
    let all: Vec<_> = (1..=13).map(lesson).collect();
    let all: Vec<_> = all.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    assert_eq!(findings(&all[..12]), [""; 0]);
    assert_eq!(findings(&all), [".andon/lessons/rule-13.md:2 push-over-budget"]);
}

#[test]
fn a_new_lesson_has_a_tier_and_passes_with_notes_on_what_it_lacks() {
    let host = Host::new();
    let add = ["lesson", "add", "--title", "Cool the prism", "--body", "A warm one drifts."];
    let notes = || {
        let run = host.cli(&["lesson", "lint", "--json"]);
        assert_eq!(run.code, 0);
        Vec::from_iter(
            run.json()["notes"].as_array().unwrap().iter().map(|note| note["rule"].clone()),
        )
    };
    let tier =
        || host.cli(&["lesson", "show", "--json", "cool-the-prism"]).json()["evidence"].clone();
    host.cli(&add);
    assert_eq!(
        (notes(), tier()),
        (vec!["no-category".into(), "no-situations".into()], "reported".into())
    );
    assert!(host.cli(&["lesson", "lint"]).out.contains("cool-the-prism.md:1: note: no-situations"));
    host.cli(&[&add[..], &["--situation", "tune the optics", "--evidence", "observed"]].concat());
    host.cli(&add);
    assert_eq!((notes(), tier()), (vec!["no-category".into()], "observed".into()));
}
