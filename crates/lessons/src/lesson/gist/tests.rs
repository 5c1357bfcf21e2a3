use proptest::prelude::*;

use super::*;
use crate::lesson::{Origin, parse};

fn gist(text: &str) -> Gist {
    parse("notes/deploy_order.md", Origin::Project, text).unwrap().card.gist
}

const MEMORY: &str = "---
name: deploy-order
description: Run migrations before restarting the workers
---
Run the migrations before restarting the workers.

**Why:** On Tuesday they came up against the old schema, and served errors. It took six minutes.

**How to apply:**
- Run `make migrate ENV=prod` and wait for it to end. It prints the new version.
- Only then restart the workers, one pool at a time. The pools are listed in the runbook.
";

#[test]
fn the_rule_comes_first_then_how_and_then_why() {
    let expected = "Run migrations before restarting the workers\n\
        How to apply:\n\
        - Run `make migrate ENV=prod` and wait for it to end. It prints the new version.\n\
        - Only then restart the workers, one pool at a time. The pools are listed in the runbook.\n\
        Why: On Tuesday they came up against the old schema, and served errors. It took six minutes.\n";
    assert_eq!(gist(MEMORY).to_string(), expected);
    assert!(!gist(MEMORY).is_cut());
}

#[test]
fn with_less_room_details_go_first_and_the_rule_never() {
    let expected = "Run migrations before restarting the workers\n\
        How to apply:\n\
        - Run `make migrate ENV=prod` and wait for it to end.\n\
        - Only then restart the workers, one pool at a time.\n";
    assert_eq!(gist(MEMORY).within(180).to_string(), expected);
    assert_eq!(
        gist(MEMORY).within(0).to_string(),
        "Run migrations before restarting the workers\n"
    );
    assert!(gist(MEMORY).within(180).is_cut());
}

#[test]
fn each_kind_of_note_is_told_in_its_own_words() {
    for (text, expected) in [
        ("Migrate first.\n\n**Why:** It broke.", "Migrate first.\nWhy: It broke.\n"),
        ("---\nname: deploy-order\n---\nMigrate first.", "Migrate first.\n"),
        ("# Migrate first\n\nMigrate first, then restart.", "Migrate first, then restart.\n"),
        (
            "# Workers crash\n## Problem\nThe schema was old.\n## Solution\nRun:\n```sh\nmake migrate \\\n  ENV=prod\n```",
            "Workers crash\nHow to apply: Run:\n    make migrate \\\n      ENV=prod\nProblem: The schema was old.\n",
        ),
        (
            "---\ndescription: On deploys\n---\n## Why\nIt broke.\n## Rule\nMigrate first.",
            "On deploys\nMigrate first.\nWhy: It broke.\n",
        ),
        (
            "---\ntitle: Order matters\nanti_pattern: restart first\npreferred: migrate first\n---\nIt broke.",
            "Order matters\nIt broke.\nAvoid: restart first\nPrefer: migrate first\n",
        ),
        (
            "Mind the order.\n\nAvoid: a restart first.",
            "Mind the order.\nAvoid: a restart first.\n",
        ),
        (
            "# Order\n## Guidance\n### 1. Migrate\nIt is quick.\n### 2. Restart\nPool by pool.",
            "Order\nHow to apply:\n- Migrate. It is quick.\n- Restart. Pool by pool.\n",
        ),
    ] {
        assert_eq!(gist(text).to_string(), expected, "{text}");
        assert_eq!(gist(&text.replace('\n', "\r\n")), gist(text));
    }
}

#[test]
fn any_other_label_stays_its_authors() {
    for (text, expected) in [
        ("# T\n## Avoid this by waiting\nWait.", "T\nAvoid this by waiting: Wait.\n"),
        (
            "# T\n## Instead of\nStage all.\n## Use\nName it.",
            "T\nInstead of: Stage all.\nUse: Name it.\n",
        ),
        (
            "# T\n## Fix attempts\nKill it.\n## Fix\nWait.",
            "T\nHow to apply: Wait.\nFix attempts: Kill it.\n",
        ),
        ("# T\n## Bad\nRestart.\n## Related\nNone.", "T\nBad: Restart.\n"),
        (
            "# T\nDate: 2026-01-02\n## Summary\nIt fell.\n## Actions\n- Wait.",
            "T\nIt fell.\nActions:\n- Wait.\n",
        ),
    ] {
        assert_eq!(gist(text).to_string(), expected, "{text}");
    }
}

#[test]
fn paths_steps_addresses_and_tables_come_through_as_written() {
    for (text, expected) in [
        (
            "Run __main__.py on *.py and *.ts, **not** src/**/*.c.",
            "Run __main__.py on *.py and *.ts, not src/**/*.c.\n",
        ),
        ("Run `sed 's/    //'` first.", "Run `sed 's/    //'` first.\n"),
        ("Do so:\n\n1. Wait.\n2. Go to step 1.", "Do so:\n1. Wait.\n2. Go to step 1.\n"),
        ("Get it [here](https://example.com/a).", "Get it here (https://example.com/a).\n"),
        (
            "Pick:\n\n| CI | `a` |\n|---|---|\n| Dev | `b` |",
            "Pick:\n    | CI | `a` |\n    | Dev | `b` |\n",
        ),
    ] {
        assert_eq!(gist(text).to_string(), expected, "{text}");
    }
    assert!(gist("Wait.\n\n<details>\nOr not.\n</details>").is_cut());
}

#[test]
fn no_room_cuts_a_command_or_a_sentence() {
    let whole = [
        "Check the whole of the module with `go vet ./... && echo Done. Next`, e.g. Before lunch.",
        " Copy it with cp -r . Backup and go on.",
        " Quote it (see \"Hooks. And more\" below) in full.",
        "先迁移。",
    ];
    let gist = gist(&format!("Rule.\n\nFix: {} {}", whole[..3].concat(), whole[3]));
    let shown = |room| gist.within(room).to_string();
    let mut cuts = Vec::from_iter((0..400).map(shown));
    cuts.dedup();
    assert_eq!(cuts.len(), whole.len() + 1);
    for (cut, last) in cuts[1..].iter().zip(whole) {
        assert!(cut.trim_end().ends_with(last), "{cut}");
    }
}

#[test]
fn a_sentence_with_no_end_stops_outside_code() {
    let text = format!("{}`make {}`", "word ".repeat(150), "all ".repeat(100));
    assert!(gist(&text).to_string().ends_with("word …\n") && gist(&text).is_cut());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn it_keeps_to_its_room_and_to_harmless_text(
        text in "x(Why:|Fix:|## Solution|### A|```|Word\\.|[é:`\"(。 \n\u{1b}-]){0,60}",
        room in 0..120_usize,
    ) {
        let gist = gist(&text);
        let shown = gist.within(room).to_string();
        prop_assert!(shown.chars().count() <= room.max(gist.least_length()), "{}", shown);
        prop_assert!(!shown.contains('\u{1b}'), "{}", shown);
    }
}
