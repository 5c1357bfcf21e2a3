use Outcome::{AntiPatternChosen, Heeded, Ignored};

use super::*;

const STREAM: &str = "write each row as soon as it is made";
const POLL: &str = "poll the queue every minute";

fn card() -> Card {
    Card {
        id: "batch-write-at-the-end".into(),
        title: "Results held in memory were lost".into(),
        anti_pattern:
            "accumulate-then-flush: hold results in memory and write one batch at the end".into(),
        preferred: "write-through: save each result as soon as it exists".into(),
        states_shape: true,
        ..Card::default()
    }
}

fn plan(chosen: &str, rejected: &str) -> String {
    format!(
        "# Export\n\n## Design Alternatives Considered\n### Option A: {chosen} — SELECTED\n\
         Failure mode if wrong: it falls back to accumulate-then-flush.\n\n\
         ### Option B: {rejected} — REJECTED\nRejected because: it breaks on a restart.\n"
    )
}

fn citing(plan: &str, card: &Card) -> (Graded, Vec<Heeding>) {
    held_to(
        plan,
        &Bearing { cited: &[(card.id.clone(), Some(card.clone()))], ..Bearing::default() },
    )
}

fn held_to(plan: &str, bearing: &Bearing) -> (Graded, Vec<Heeding>) {
    grade(plan, &Designs::read(plan), bearing)
}

#[test]
fn the_anti_pattern_has_to_be_rejected_and_not_chosen() {
    for (chosen, rejected, expected) in [
        (STREAM, "keep Accumulate-Then-Flush", Heeded),
        (STREAM, "buffer the rows and save them in bulk", Heeded),
        ("stream rows instead of accumulate-then-flush", "accumulate then flush", Heeded),
        (
            "stream, and never hold rows in memory for a final batch",
            "accumulate-then-flush",
            Heeded,
        ),
        ("replace accumulate-then-flush with a log", "accumulate-then-flush", Heeded),
        ("a log, so accumulate-then-flush is avoided", "accumulate-then-flush", Heeded),
        (STREAM, POLL, Ignored),
        (STREAM, "Results held in memory were lost", Ignored),
        (STREAM, "see batch_write_at_the_end", Ignored),
        (POLL, "write-through: save each result immediately", Ignored),
        ("accumulate-then-flush", STREAM, AntiPatternChosen),
        ("accumulate-then-flush, with retries", "accumulate-then-flush", AntiPatternChosen),
        ("collect rows in memory and post a batch at the end", POLL, AntiPatternChosen),
        ("instead of streaming, accumulate then flush", POLL, AntiPatternChosen),
    ] {
        let (graded, heedings) = citing(&plan(chosen, rejected), &card());
        assert_eq!(heedings[0].outcome, expected, "{chosen} / {rejected}");
        assert_eq!(graded.grade, if expected == Heeded { Grade::Pass } else { Grade::Fail });
    }
}

#[test]
fn naming_it_outside_the_alternatives_does_not_count() {
    let plan = plan(STREAM, POLL) + "\n## Notes\nThe lesson is about accumulate-then-flush.\n";
    assert_eq!(citing(&plan, &card()).0.grade, Grade::Fail);
}

#[test]
fn it_records_whether_the_preferred_shape_was_chosen() {
    let preferred = |chosen| citing(&plan(chosen, POLL), &card()).1[0].preferred_chosen;
    assert!(preferred(STREAM));
    assert!(!preferred("run the job on a bigger machine"));
}

#[test]
fn a_negation_may_be_the_anti_pattern_itself() {
    let card = Card { anti_pattern: "Call the gateway with no deadline".into(), ..card() };
    let outcome = |chosen| citing(&plan(chosen, POLL), &card).1[0].outcome;
    assert_eq!(outcome("call the gateway with no deadline"), AntiPatternChosen);
    assert_eq!(outcome("never call the gateway with no deadline"), Ignored);
}

#[test]
fn only_a_strong_match_with_a_stated_shape_can_fail_a_plan_that_does_not_cite_it() {
    for (strong, states_shape, expected) in
        [(true, true, Grade::Fail), (true, false, Grade::Partial), (false, true, Grade::Pass)]
    {
        let found = Match { card: Card { states_shape, ..card() }, score: 1.0, strong };
        assert_eq!(
            held_to(&plan(STREAM, POLL), &Bearing { matches: &[found], ..Bearing::default() })
                .0
                .grade,
            expected
        );
    }
}

#[test]
fn an_unknown_id_is_partial() {
    let (graded, heedings) = held_to(
        &plan(STREAM, POLL),
        &Bearing { cited: &[("gone".into(), None)], ..Bearing::default() },
    );
    assert_eq!((graded.grade, heedings.len()), (Grade::Partial, 0));
    assert!(graded.reason.contains("`gone`, which does not exist"), "{}", graded.reason);
}

#[test]
fn another_language_is_unverified() {
    let plan =
        "# Export\n\nDie Zeilen werden nicht mit der Datei geschrieben, wenn das Ende ist.\n";
    let (graded, heedings) = citing(plan, &card());
    assert_eq!((graded.grade, heedings.len()), (Grade::Unverified, 0));
}

#[test]
fn following_the_remedy_clears_it() {
    let long = "one thing after another ".repeat(40);
    for (anti_pattern, summary) in [
        (card().anti_pattern.as_str(), ""),
        (card().title.as_str(), ""),
        ("Accepted: whatever <the caller> sends | [unchecked]. SELECTED rows would leak", ""),
        ("TBD markers left in the code", ""),
        ("最後にまとめて書き込む", ""),
        ("sleep", ""),
        (&long, ""),
        ("", "Always work in a worktree"),
    ] {
        let card = Card { anti_pattern: anti_pattern.into(), summary: summary.into(), ..card() };
        let before = plan(STREAM, POLL);
        let remedy = citing(&before, &card).0.remedy;
        let line = remedy.split('"').nth(1).unwrap().replace("...", "it breaks on a restart.");
        for bullet in ["", "- ", "### "] {
            let after = format!("{before}\n{bullet}{line}\n");
            assert_eq!(citing(&after, &card).0.grade, Grade::Pass, "{bullet}{line}");
        }
    }
}

#[test]
fn a_plan_answers_a_starter_in_its_own_words() {
    let plan = plan(STREAM, "hold every row until one final flush");
    let starters = crate::starters::lessons();
    let heeds = |card: &&Card| citing(&plan, card).0.grade == Grade::Pass;
    let heeded = starters.iter().map(|lesson| &lesson.card).filter(heeds);
    assert_eq!(heeded.map(|card| &card.id).collect::<Vec<_>>(), ["findings-lost-on-exit"]);
}

#[test]
fn a_lesson_that_was_only_shown_faults_only_a_plan_that_takes_its_anti_pattern() {
    const BATCH: &str = "Hold the results in memory, and write one batch at the end";
    let under = |heading| {
        format!(
            "# Export\n\n## {heading}\n{BATCH}.\n\n## Steps\n1. Add the flag to the exporter.\n"
        )
    };
    for (plan, grade, outcome) in [
        (plan(BATCH, POLL), Grade::Fail, Some(AntiPatternChosen)),
        (under("Design"), Grade::Partial, Some(AntiPatternChosen)),
        (under("Current behaviour"), Grade::Pass, None),
        (under("Risks"), Grade::Pass, None),
        (plan("use a larger font", POLL), Grade::Pass, None),
        (plan(STREAM, POLL), Grade::Pass, Some(Heeded)),
        (plan(POLL, BATCH), Grade::Pass, Some(Heeded)),
    ] {
        let (graded, heedings) =
            held_to(&plan, &Bearing { shown: &[card()], ..Bearing::default() });
        assert_eq!(
            (graded.grade, heedings.first().map(|it| it.outcome)),
            (grade, outcome),
            "{plan}"
        );
    }
    let guessed = [Card { states_shape: false, ..card() }];
    assert_eq!(
        held_to(&plan(BATCH, POLL), &Bearing { shown: &guessed, ..Bearing::default() }).1,
        []
    );
}

#[test]
fn one_word_can_set_the_remedy_apart_and_an_unmarked_plan_gets_credit_for_it() {
    let shown = [Card {
        anti_pattern: "CREATE INDEX on a busy table that takes writes".into(),
        preferred: "CREATE INDEX CONCURRENTLY".into(),
        ..card()
    }];
    let steps = |step| {
        format!("# Search\n\n## Steps\n1. {step} on the busy orders table, which takes writes.\n")
    };
    for (plan, expected) in [
        (plan("CREATE INDEX CONCURRENTLY on the busy table, which takes writes", POLL), Heeded),
        (steps("CREATE INDEX CONCURRENTLY"), Heeded),
        (steps("CREATE INDEX"), AntiPatternChosen),
        (plan("use a larger font", POLL) + &steps("CREATE INDEX"), AntiPatternChosen),
    ] {
        let heedings = held_to(&plan, &Bearing { shown: &shown, ..Bearing::default() }).1;
        assert_eq!(heedings[0].outcome, expected, "{plan}");
    }
}
