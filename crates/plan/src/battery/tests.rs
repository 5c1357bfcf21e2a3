use Dimension::*;
use Grade::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::TEMPLATE;
use crate::evidence::{Evidence, Kind, Status};
use crate::grounding::ground;
use crate::history::History;
use crate::tree::Unseen;

const GROUNDED: &str = "\
# Send each reminder once

## Success Criteria
GOAL: Customers get the same reminder twice after a deploy.
DONE WHEN: Restarting the mailer mid-batch sends 100 mails for 100 reminders.

## Information Retrieved
```
$ grep -rn mark_sent src
src/mailer.py:30:    mark_sent(batch)
```

## Design Alternatives Considered
### Option A: mark each reminder as it goes out — SELECTED
Failure mode if wrong: one reminder repeats.

### Option B: smaller batches — REJECTED
Rejected because: a restart still repeats the whole batch.

## Hypothesis
HYPOTHESIS: The batch is marked only at its end.
VALIDATION: `pytest -k restart` sends 150 mails.
IF WRONG: It would send 100.

## Tasks
1. Mark each reminder after sending it.

## Seam Map
BEHAVIOR: send once
LIVES IN: src/mailer.py, send_due()
TESTED IN: tests/test_mailer.py
SEAM: the transport is a parameter

## Test Plan
- A restart after each mail repeats none.
";

pub(super) fn assessed(plan: &str) -> Assessment {
    let grounding = ground(plan, &Unseen("there is no tree"), &History::default(), |_| None);
    assess(plan, grounding, &Globs::built_in(&["billing/**"]))
}

fn grades(plan: &str) -> Vec<Grade> {
    assessed(plan).dimensions.iter().map(|graded| graded.grade).collect()
}

#[track_caller]
fn check(dimension: Dimension, cases: &[(&str, Grade)]) {
    let wrong = cases.iter().filter_map(|(plan, expected)| {
        let graded = assessed(plan).dimensions.into_iter().find(|g| g.dimension == dimension)?;
        assert_eq!(graded.remedy.is_empty(), graded.grade == Pass || graded.is_foreign());
        (graded.grade != *expected)
            .then(|| format!("{plan:?}: {:?}, {}", graded.grade, graded.reason))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_terse_grounded_plan_passes_however_it_is_typed() {
    let each_line = |change: fn(&str) -> String| {
        GROUNDED.lines().map(|line| change(line) + "\n").collect::<String>()
    };
    let bold_labels = |line: &str| match line.split_once(": ") {
        Some((label, rest)) if !line.starts_with(['#', 's']) => format!("**{label}:** {rest}"),
        _ => line.to_owned(),
    };
    let bold_headings = |line: &str| match line.strip_prefix("##") {
        Some(name) => format!("**{}**", name.trim_start_matches(['#', ' '])),
        None => line.to_owned(),
    };
    let bullets = |line: &str| match line.contains(": ") && !line.starts_with(['#', 's']) {
        true => format!("- {line}"),
        false => line.to_owned(),
    };
    for plan in [
        GROUNDED.to_owned(),
        format!("\u{feff}{}", GROUNDED.replace('\n', "\r\n")),
        GROUNDED.replace("1. ", "- "),
        GROUNDED.replace("# ", "## "),
        GROUNDED.replace("## ", "# "),
        GROUNDED.replace("### ", "## "),
        GROUNDED.replace('—', "-"),
        GROUNDED.to_lowercase(),
        each_line(bold_labels),
        each_line(bold_headings),
        each_line(bullets),
    ] {
        let assessment = assessed(&plan);
        assert_eq!(grades(&plan), [Pass; 6], "{plan}\n{:#?}", assessment.dimensions);
        assert!(assessment.missing_sections.is_empty() && assessment.irreversible.is_empty());
        assert_eq!(assessment.outline.rejected, ["smaller batches"], "{plan}");
        assert_eq!(assessment.outline.test_files, ["tests/test_mailer.py"], "{plan}");
    }
}

#[test]
fn taking_a_section_out_is_noticed() {
    for (section, dimension) in [
        ("Success Criteria", GoalTraceability),
        ("Information Retrieved", CodebaseSurvey),
        ("Design Alternatives Considered", DesignAlternatives),
        ("Seam Map", SeamMap),
        ("Test Plan", TestPlan),
    ] {
        let kept: Vec<_> =
            GROUNDED.split("\n## ").filter(|text| !text.starts_with(section)).collect();
        let assessment = assessed(&kept.join("\n## "));
        let faults = assessment.dimensions.iter().filter(|graded| graded.grade != Pass);
        let faults: Vec<_> = faults.map(|graded| (graded.dimension, graded.grade)).collect();
        assert_eq!(faults, [(dimension, Fail)]);
        assert_eq!(assessment.missing_sections, [section]);
    }
}

#[test]
fn a_form_with_nothing_in_it_has_no_parts() {
    let headings: String = GROUNDED
        .lines()
        .filter(|line| line.starts_with("## "))
        .flat_map(|line| [line, "\nTBD\n"])
        .collect();
    let foreign = "# [FEATURE]\n## Summary\n[Extract from the spec: the main requirement and approach]\n\
        ## Acceptance Criteria\n- [ ] {criterion one}\n## Testing\n<!-- list the tests to write -->\n_To be written_";
    for plan in ["", TEMPLATE, &headings, foreign] {
        let assessment = assessed(plan);
        assert_eq!(assessment.found, Found::default(), "{plan}");
        assert_eq!(assessment.missing_sections.len(), 5, "{plan}");
        assert!(assessment.problems.is_empty() && assessment.irreversible.is_empty());
    }
}

#[test]
fn a_plan_past_the_limit_says_that_it_was_not_read_to_the_end() {
    let after =
        |lines: usize| assessed(&format!("{}{GROUNDED}", "a\n\n".repeat(lines / 2))).dimensions;
    assert_eq!(after(9_900)[0].grade, Pass);
    for cut in
        [after(10_000), assessed(&format!("{}\n{GROUNDED}", "a ".repeat(140_000))).dimensions]
    {
        assert!(cut[0].reason.ends_with("too long to be read to its end."));
    }
}

#[test]
fn goals() {
    check(
        GoalTraceability,
        &[
            (
                "## Context\nSearch takes ten seconds on large accounts.\n## Verification\n- Search for `a` and confirm results appear within 200 ms",
                Pass,
            ),
            (
                "<objective>\nStop double charges.\n</objective>\n<done>A retried payment is charged once.</done>",
                Pass,
            ),
            (
                "| Field | Value |\n|---|---|\n| Goal | Stop double charges |\n| Done when | A retried payment is charged once |",
                Pass,
            ),
            ("GOAL: Stop double charges.\nDONE WHEN: All tests pass and it works well.", Partial),
            (
                "GOAL: Stop double charges.\nGOAL: Add a dark theme.\nDONE WHEN: A retry is charged once.",
                Partial,
            ),
            (
                "GOAL: Stop double charges.\nDONE WHEN: A retry is charged once.\n## Tasks\n1. Restyle the footer",
                Partial,
            ),
            ("GOAL: Stop double charges.\nDONE WHEN: TBD", Fail),
            (
                "## Non-goals\nWe are leaving the footer alone.\n\nDONE WHEN: A retry is charged once.",
                Fail,
            ),
        ],
    );
}

#[test]
fn surveys() {
    check(
        CodebaseSurvey,
        &[
            ("## Current State\n`src/pay.py` retries without a key.", Partial),
            ("## Files to modify\n- `src/pay.py`\n- `src/cart.py`", Fail),
            ("## Expected output\n```\n$ pay --retry\ncharged once\n```", Fail),
        ],
    );
    for (status, expected) in
        [(Status::Confirmed, Pass), (Status::Unverified, Pass), (Status::Contradicted, Fail)]
    {
        let evidence = vec![Evidence::new(10, Kind::Output, status, String::new())];
        let grounding = Grounding { evidence, ..Grounding::default() };
        assert_eq!(assess(GROUNDED, grounding, &Globs::default()).dimensions[1].grade, expected);
    }
}

#[test]
fn alternatives() {
    check(
        DesignAlternatives,
        &[
            ("## Alternatives\n- Polling loses events between two ticks", Pass),
            (
                "## Key Decisions\n- Use a queue rather than polling, because polling drops events.",
                Pass,
            ),
            ("## Why not polling?\nEvents between two ticks are lost.", Pass),
            ("We considered polling, but it would miss short events.", Pass),
            (
                "## Options\n| Option | Verdict | Why |\n|-|-|-|\n| Queue | Chosen | durable |\n| Polling | Rejected | misses events |",
                Pass,
            ),
            ("Option A: queue (chosen)\nOption B: polling\nCons: misses short events", Pass),
            (
                "### Option B: polling — REJECTED\nRejected because: I prefer queues, which would be cleaner.",
                Partial,
            ),
            (
                "### Option B: drop failed jobs — REJECTED\nRejected because: it is less elegant.",
                Partial,
            ),
            (
                "### Option B: polling — REJECTED\nRejected because: it is not the way we do things.",
                Partial,
            ),
            ("### Option B: polling — REJECTED\nRejected because: TBD", Fail),
            ("### Option A: queue — SELECTED\nFailure mode if wrong: events are lost.", Fail),
            ("## Alternatives\nNone considered.", Fail),
            ("## Tasks\n1. Return 404 instead of 500.", Fail),
            ("## Alternatives\nRejected: doing nothing, because the bug would stay.", Fail),
            ("### Option B: leave it as it is — REJECTED\nRejected because: rows are lost.", Fail),
            ("Requests with no key are rejected because they would be charged twice.", Fail),
            ("Rejected: the other way, because a restart loses rows.", Fail),
            ("Rejected: a timer, because it would break.", Partial),
            ("I looked at the timer, but it never fires twice.", Fail),
            ("Existing callers would break, so we update them too.", Fail),
            ("Without a key, a retry would charge the card twice.", Fail),
            ("## Tasks\n1. Retry the call, but stop after it fails three times.", Fail),
            ("There is a trade-off here between how fresh the data is and the load.", Unverified),
        ],
    );
}

#[test]
fn a_rival_design_counts_in_ordinary_english() {
    for (words, rival) in [
        (
            "We store the total. Another option is to recompute it, but old orders would drift.",
            "recompute it",
        ),
        ("Selected: a queue. Rejected: a timer, because events between ticks are lost.", "a timer"),
        ("We could poll the server, but short events would be missed.", "poll the server"),
        (
            "I thought about a global lock. However, it deadlocks when a job starts another.",
            "a global lock",
        ),
        ("A timer is simpler, but it misses short events.", "A timer"),
        ("I'm not using a timer because it misses short events.", "a timer"),
        ("A timer was rejected because it misses short events.", "A timer"),
        ("Unlike a timer, which misses short events, a queue keeps them.", "a timer"),
        ("Rejected: keep things in memory, because a restart loses them.", "keep things in memory"),
        ("Polling would be quick to write. But it misses short events.", "Polling"),
        ("Polling would miss events between two ticks.", "Polling"),
        (
            "Alternatively we could cache per process, though the copies would drift apart.",
            "cache per process",
        ),
        (
            "It is tempting to retry in the client, but that charges a card twice.",
            "retry in the client",
        ),
        ("Instead of a timer, which would drop events, we use a queue.", "a timer"),
        ("A cron job would run twice on two hosts, so we use a lease.", "A cron job"),
        ("We decided against cookies, since they break across subdomains.", "cookies"),
        ("Why not a mutex? It blocks the event loop under load.", "a mutex"),
        (
            "Don't buffer the rows: that would run out of memory on large exports.",
            "buffer the rows",
        ),
    ] {
        for heading in ["", "## Approach\n", "## Notes\n- "] {
            let plan = format!("# Plan\n{heading}{words}\n");
            check(DesignAlternatives, &[(&plan, Pass)]);
            assert_eq!(outline(&plan).rejected, [rival], "{plan}");
        }
    }
}

#[test]
fn hypotheses() {
    check(
        HypothesisValidation,
        &[
            (
                "## Root cause\nThe key is reused; confirmed by logging it. If not, two keys would show.",
                Pass,
            ),
            ("HYPOTHESIS: The key is reused.\nVALIDATION: `pytest -k key` fails.", Partial),
            ("HYPOTHESIS: The key is reused.\nVALIDATION: TBD", Partial),
            ("HYPOTHESIS: It will work.\nVALIDATION: I checked\nIF WRONG: It would not.", Fail),
            ("## Hypothesis\nThe key is reused.", Partial),
            (
                "HYPOTHESIS: It is slow.\nVALIDATION: I checked it thoroughly and it makes sense",
                Fail,
            ),
            ("# Add a dark theme\n## Assumptions\n- Users have a recent browser.", Pass),
            ("# Fix the double charge\n## Tasks\n1. Add a key.", Pass),
            ("## Risks\n| Risk | Answer |\n|-|-|\n| Threads cause races | Take a lock |", Pass),
            (
                "## Context\nRows are lost because they stay in memory. I reproduced it with a kill.",
                Pass,
            ),
            ("## Context\nCheckout crashes because the cart is empty.", Fail),
        ],
    );
}

#[test]
fn seams() {
    let living_in = |place| GROUNDED.replace("src/mailer.py, send_due()", place);
    check(
        SeamMap,
        &[
            (&living_in("src/main/java/Mailer.java"), Pass),
            (&living_in("src/mailer.py, called from main()"), Pass),
            (&living_in("src/main.rs"), Partial),
            (&living_in("cli.py, main()"), Partial),
            ("## Tasks\n- Modify: `src/pay.ts`\n- Test: `src/pay.test.ts`", Pass),
            ("## Current State\n`src/pay.test.ts` covers `src/pay.ts`.", Fail),
        ],
    );
}

#[test]
fn test_plans() {
    check(
        TestPlan,
        &[
            ("## Tasks\n1. Write unit tests for expired cards.", Pass),
            ("The tests load a real file, and expect a price of 75.", Pass),
            ("Add two tests first, for an empty and a full cart.", Pass),
            ("DONE WHEN: New cases in `cart_test.go` show a total of 20.", Pass),
            ("## Testing\nRun the tests.", Partial),
            ("## Testing\nNo tests are needed.", Fail),
        ],
    );
}

#[test]
fn only_files_to_be_written_are_promised() {
    let plan = "## Context\nSee tests/test_a.py.\n## Tasks\n- Create `tests/test_b.py`\n- Run tests/test_c.py";
    assert_eq!(outline(plan).test_files, ["tests/test_b.py"]);
}

#[test]
fn a_language_that_cannot_be_read_is_unverified() {
    for plan in [
        "# 通知を一度だけ送る\n再起動すると同じ通知が二度送られてしまう。",
        "# Erinnerungen\nDie Erinnerung wird nach dem Neustart doppelt gesendet, und das ist nicht gut.",
        "# Напоминания\nПосле перезапуска письмо уходит дважды.",
    ] {
        assert_eq!(grades(plan), [Unverified; 6], "{plan}");
        let with_sql = format!("{plan}\n```sql\nDROP TABLE reminders;\n```");
        assert_eq!(assessed(&with_sql).irreversible.len(), 1, "{plan}");
    }
}

#[test]
fn front_matter_is_read_and_counted_in_line_numbers() {
    let plan = "---\nwave: 1\nIrreversible: false\nverify: pytest\nprotect: [a.py]\n\
        fsi_entries_consulted: [x]\n---\nAdd a migration.";
    let Assessment { outline, irreversible, problems, .. } = assessed(plan);
    assert_eq!((outline.verify, outline.lessons), (vec!["pytest".into()], vec!["x".into()]));
    assert!(outline.protect.matches("a.py") && problems.is_empty());
    assert_eq!(irreversible[0].line, 8);
}

#[test]
fn broken_front_matter_is_reported_and_still_declares() {
    let broken = assessed("---\nirreversible: true # sic\ntitle: a: b\n---\n");
    assert!(broken.problems[0].starts_with("line 3: "), "{:?}", broken.problems);
    assert_eq!(broken.irreversible[0].line, 2);
    let bad_value = assessed("---\nirreversible: maybe\nverify: make\n---\n");
    assert_eq!(
        bad_value.problems,
        ["line 2: `irreversible`: expected true or false, found `maybe`"]
    );
    assert_eq!(bad_value.outline.verify, ["make"]);
}

#[test]
fn a_decision_record_names_its_winner_apart_from_its_options() {
    let Outline { chosen, rejected, .. } = outline(
        "## Considered Options\n* Cookies\n* Redis\n## Decision Outcome\n\
        Chosen option: \"Redis\", because it survives a restart.",
    );
    assert_eq!((chosen, rejected), (vec!["Redis".to_owned()], vec!["Cookies".to_owned()]));
}

#[test]
fn options_keep_their_lines_and_reasons() {
    let options = design(GROUNDED).options;
    assert_eq!((options[0].verdict, options[0].lines.clone()), (Verdict::Chosen, 14..=15));
    assert_eq!(options[1].detail, "a restart still repeats the whole batch.");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_markup_is_graded_in_harmless_words(
        plan in r"(\n|\n\n|# |- |\*\*|```|<a>|</a>|<!--|---|\||: |GOAL|Option B|add a migration|é|語|\[|\]|\x1b| ){0,60}",
    ) {
        let assessment = assessed(&plan);
        prop_assert!(assessment.dimensions.iter().all(|graded| !graded.reason.contains(['\x1b', '\n'])));
        prop_assert!(assessment.irreversible.iter().all(|reason| reason.line <= plan.lines().count()));
    }
}
