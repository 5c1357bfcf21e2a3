use proptest::prelude::*;

use super::*;

fn read(text: &str) -> Lesson {
    parse("notes/lock_tables.md", Origin::Project, text).unwrap()
}

const OURS: &str = "---
title: Build indexes concurrently
category: single-design
anti_pattern_shape: A plain index on a live table
preferred_shape: Build it concurrently
surface_trigger_keywords: [index, migration]
paths: ['db/*.{sql,py}']
commands: [alembic upgrade]
errors: ['ERROR: lock timeout, giving up']
guard: true
evidence: reproduced
last_confirmed: 1970-01-11
incidents: [first, second]
---

Orders froze.
";

#[test]
fn our_front_matter_is_read() {
    let Lesson { card, keywords, triggers, evidence, body, .. } = read(OURS);
    assert_eq!((&*card.id, &*card.title), ("lock_tables", "Build indexes concurrently"));
    assert_eq!((&*card.preferred, card.states_shape), ("Build it concurrently", true));
    assert_eq!((card.confirmed, card.recurrences), (Some(10), 1));
    assert_eq!(keywords, ["index", "migration"]);
    assert!(triggers.guard && triggers.paths.matches("db/1.py"));
    assert_eq!(triggers.errors, ["ERROR: lock timeout, giving up"]);
    assert_eq!((evidence, &*body), (Some(Tier::Reproduced), "Orders froze."));
}

#[test]
fn other_ways_to_write_it_read_the_same() {
    for (old, new) in [
        ("\n", "\r\n"),
        ("---\ntitle", "\u{feff}\n---\nTitle"),
        ("anti_pattern_shape", "Anti-Pattern"),
        ("surface_trigger_keywords: [index, migration]", "keywords: index, migration"),
        ("[index, migration]", "\n\t- index\n\t- “migration”"),
        ("paths: ['db/*.{sql,py}']", "triggers:\n  paths: db/*.{sql,py}"),
        ("errors: ['ERROR: lock timeout, giving up']", "errors: ERROR: lock timeout, giving up"),
        ("['ERROR: lock timeout, giving up']", "\n  - ERROR: lock timeout, giving up"),
        ("guard: true", "guard: Yes # for now"),
        ("guard: true", "guard:true"),
        ("1970-01-11", "1970/1/11"),
        ("evidence: reproduced", "evidence: Reproduced\nnote: @not: yaml"),
    ] {
        assert_eq!(read(&OURS.replace(old, new)), read(OURS), "{new:?}");
    }
}

#[test]
fn other_tools_notes_give_a_title_a_problem_and_a_remedy() {
    for (text, title) in [
        (
            "---\nname: No #1 lock\ntype: feedback\n---\nRule.\n\n**Why:** It froze.\n**How to apply:** Wait.",
            "No #1 lock",
        ),
        (
            "---\nname: no-lock\nmetadata:\n  type: feedback\n---\n**Why**: It froze.\n\n**Fix:** Wait.",
            "no lock",
        ),
        (
            "---\ntitle: Locks: why\n---\n## Problem\n\nIt\nfroze.\n\nMore.\n## Solution\n```\n# x\n```\nWait.",
            "Locks: why",
        ),
        (
            "# The `lock`\n\n## Rule\n\nWait.\n\n## Why this works\n\nNo.\n\n## Why\n\nIt froze.",
            "The `lock`",
        ),
        ("---\n\nA rule.\n\n---\n\nProblem: It froze.\n\nInstead: Wait.", "lock tables"),
    ] {
        let Lesson { card, kind, .. } = read(text);
        assert_eq!([card.title, card.anti_pattern, card.preferred], [title, "It froze.", "Wait."]);
        assert!(!card.states_shape);
        assert_eq!(kind.is_some(), text.contains("feedback"), "{text}");
    }
}

#[test]
fn what_cannot_be_read_says_why() {
    for (text, why) in [
        (" \n", "is empty"),
        ("---\ntags: [a]\n---\n", "is empty"),
        ("a\0b", "not a text file"),
        (&"a".repeat(LARGEST_LESSON + 1), "512 KB"),
        ("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> x\n", "merge conflict at line 2"),
        ("---\nguard: true\nText", "no closing `---`"),
        ("---\nversion: 2\n---\nText", "newer andon"),
        ("---\ntitle: a\npaths: src/{a\n---\nText", "line 3: `src/{a` is not a valid path"),
        ("---\npaths: [a, b\n---\nText", "no closing `]`"),
        ("---\npaths: a\nguard: maybe\n---\nText", "expected true or false"),
        ("---\npaths: a\nguard: yes\nguard: no\n---\nText", "given twice"),
        ("---\nerrors: a\nguard: true\n---\nText", "needs `paths` or `commands`"),
        ("---\ntriggers:\n  comands: rm\n---\nText", "did you mean `commands`?"),
        ("---\ncomands: rm\n---\nText", "did you mean `commands`?"),
        ("---\nlast_confirmed: 03/04/2026\n---\nText", "expected a date"),
    ] {
        let found = parse("a.md", Origin::Project, text).unwrap_err().to_string();
        assert!(found.contains(why), "{why}: {found}");
    }
    assert_eq!(parse("a/Readme.md", Origin::Project, "Text"), Err(NotALesson::Index));
    assert!(is_index("README.ja.md") && !is_index("index.lock.md"));
    assert!(read("Git leaves:\n```\n<<<<<<< HEAD\n```\n").body.contains("HEAD"));
}

#[test]
fn changing_a_key_keeps_every_other_byte() {
    let on = Field::Text("on");
    for (old, field, new) in [
        ("---\na: b: c\n---\nText", on, "---\na: b: c\ndirective: \"on\"\n---\nText"),
        ("\u{feff}Text\r\n", on, "\u{feff}---\r\ndirective: \"on\"\r\n---\r\n\r\nText\r\n"),
        (
            "---\nDirective: >\n  x: y\n\n# a\na:  1\n---\n",
            Field::Absent,
            "---\n\n# a\na:  1\n---\n",
        ),
        ("---\na:\n  directive: x\n---\n", Field::Absent, "---\na:\n  directive: x\n---\n"),
    ] {
        assert_eq!(set(old, "directive", field), new);
    }
}

#[test]
fn a_list_grows_however_it_was_written() {
    let more = Field::Map(&[("what", Field::Text("c #3")), ("seen", Field::Bare("false"))]);
    for list in [" [a, b]", "\n- a\n- b", "\n    - a # first\n    - b"] {
        let text = append(&format!("---\nincidents:{list}\nid: x\n---\nText"), "incidents", more);
        assert_eq!(read(&text).incidents, ["a", "b", "what: c #3; seen: false"], "{text}");
        assert_eq!(text.contains("# first"), list.contains("# first"));
    }
}

#[test]
fn an_id_is_a_plain_file_name() {
    for (title, id) in [
        ("../../etc/passwd", "etc-passwd"),
        ("Don't: [x] & *y", "dont-x-y"),
        ("数据库迁移 锁表", "数据库迁移-锁表"),
        ("README", "lesson-readme"),
        ("?!", "lesson"),
    ] {
        assert_eq!(slug(title), id);
    }
}

#[test]
fn the_nearest_copy_and_the_latest_standing_hold() {
    use Origin::{Project, Shared, Starter, User};
    // A negative time is that of a retirement.
    let card = |&(origin, title, at): &(Origin, &str, i64)| Card {
        id: "a".into(),
        origin,
        title: title.into(),
        standing: Standing { since: at.abs(), retired: at < 0 },
        ..Card::default()
    };
    for (copies, used) in [
        ([(Shared, "Old", 1), (Project, "New", 1)], [false, true]),
        ([(Project, "A", 0), (Project, "B", 0)], [true, true]),
        ([(Project, "A", 0), (Project, "A", 0)], [true, false]),
        ([(Project, "A", -2), (Project, "B", 0)], [false, true]),
        ([(Project, "A", 1), (Shared, "A", -2)], [false, false]),
        ([(Project, "A", -2), (Shared, "A", 3)], [false, true]),
        ([(Shared, "A", -2), (Starter, "A", 0)], [false, false]),
        ([(Project, "A", 1), (User, "A", -2)], [true, false]),
    ] {
        assert_eq!(in_effect(&copies.each_ref().map(card)), used, "{copies:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_title_is_read_back(title in "[a-c1 :#'\"\\\\\\[\\]{}&*!|>%@`,é锁-]{1,20}") {
        let title = andon_text::one_line(&format!("{title} x"), 100);
        let draft = Draft { title: title.clone(), body: "Text".into(), ..Draft::default() };
        prop_assert_eq!(read(&draft.text(0)).card.title, title);
    }

    #[test]
    fn no_front_matter_panics(front in "(paths|guard|incidents|[é:#\\[\\]\"{ \t\n-]){0,30}") {
        let text = format!("---\n{front}\n---\nText");
        _ = parse("a.md", Origin::Project, &text);
        prop_assert!(append(&text, "incidents", Field::Text("a")).ends_with("\nText"));
    }
}

#[test]
fn a_tier_is_added_and_what_was_said_is_kept() {
    for (old, new) in [
        ("a: b", "a: b\nevidence: reported"),
        ("evidence: Observed twice", "evidence: Observed twice"),
        ("evidence: strong", "evidence: reported (strong)"),
    ] {
        assert_eq!(with_tier(&format!("---\n{old}\n---\nText")), format!("---\n{new}\n---\nText"));
    }
}
