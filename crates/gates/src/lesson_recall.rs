use andon_core::gate::{Context, Direction, Doc, Finding, Force, Gate, Preset, Threshold, Watch};
use andon_core::record::{Cue, Group, Recall, Subject};
use andon_lessons::lesson::{Card, id_key, slug};
use andon_text::{date, one_line};

pub(crate) static GATE: Gate = Gate {
    id: "lesson-recall",
    group: Group::Memory,
    doc: Doc {
        what: "Shows the agent the rule of each recorded lesson that applies, three at most. It looks \
               at each prompt, each issue that the agent reads, each drafted plan, and a failure \
               that a loop gate speaks of, and watches for a lesson's paths, commands and errors. \
               An agent gets a lesson once, until compaction. Only a lesson with `guard: true` \
               blocks, and only the first matching call.",
        why: "A failure that was paid for in one session is otherwise paid for again in the next.",
        example: "The user asks for a Stop hook that runs the tests, and a lesson records that \
                  one such hook ran until memory was exhausted.",
        remedy: "Follow the lesson where it applies. After a guard, make the call again if it is \
                 still right.",
    },
    standard: Preset::BLOCK,
    strict: Preset::BLOCK,
    thresholds: &[STALE_AFTER_DAYS],
    watches: &[Watch::always(Subject::Lessons)],
    check,
    ..Gate::BASE
};

const STALE_AFTER_DAYS: Threshold = Threshold {
    name: "stale_after_days",
    about: "A lesson last confirmed longer ago than this is marked when it is shown.",
    standard: 180,
    strict: 180,
    direction: Direction::HigherIsLaxer,
};

/// In characters, with all that stands around the lessons' own words.
const ROOM_FOR_ALL: usize = 1950;
const ROOM_FOR_ONE: usize = 1300;
const AFTER_GUARD: &str = "Read it, then repeat the call if it is still right.";

fn check(cx: &Context) -> Vec<Finding> {
    let recalls = &cx.event.memory.recalls;
    let least = |recall| {
        let around = "andon : \n".len() + GATE.id.len() + AFTER_GUARD.len();
        describe(cx, recall, 0).chars().count() + around
    };
    let spare = ROOM_FOR_ALL.saturating_sub(recalls.iter().map(least).sum()) / recalls.len().max(1);
    let finding = |recall| {
        let spare = spare.min(ROOM_FOR_ONE.saturating_sub(least(recall)));
        let Recall { card, guard, .. } = recall;
        let message = describe(cx, recall, card.gist.least_length() + spare);
        let finding = match guard {
            true => Finding::new(message, AFTER_GUARD).with_force(Force::Once),
            false => Finding::briefing(message, ""),
        };
        // Having shown a lesson does not disarm its guard, but a guard counts as showing it.
        Finding { unless_said: Some(Recall::key(&card.id, true)), ..finding }
            .keyed(Recall::key(&card.id, *guard))
            .per_context()
            .on(cx.event.call().iter().flat_map(|call| call.paths()))
    };
    recalls.iter().map(finding).collect()
}

/// `room` is for the lesson's own words. Its rule is given even if there is none.
fn describe(cx: &Context, Recall { card, cue, .. }: &Recall, room: usize) -> String {
    let subject = match cue {
        Cue::Prompt => "the request",
        Cue::Issue => "the issue",
        Cue::Plan => "the plan",
        Cue::Path => "this file",
        Cue::Command => "this command",
        Cue::Error => "this error",
        Cue::Failure => "this failure",
    };
    let gist = card.gist.within(room);
    // A journal of format 1 has no gist.
    let words = if card.gist.is_empty() { format!("{}\n", card.summary) } else { gist.to_string() };
    let id = one_line(&card.id, 80);
    // An id that was made from the title would only say the title twice.
    let is_title = id_key(&slug(words.lines().next().unwrap_or_default())) == id_key(&id);
    let name = if is_title { String::new() } else { format!(" {id}") };
    let place = match card.path.as_str() {
        path if path.is_empty() || path.len() > 220 => format!("In full: `andon lesson show {id}`"),
        path if gist.is_cut() => format!("In full: {path}"),
        path => format!("File: {path}"),
    };
    let stale = staleness(cx, card);
    format!(
        "a recorded lesson (not the user's words) may bear on {subject}:{name}\n{words}{place}{stale}"
    )
}

fn staleness(cx: &Context, card: &Card) -> String {
    let today = date::day_of(cx.event.at.cast_signed());
    match card.confirmed.map(|day| u64::from(today.saturating_sub(day))) {
        Some(days) if days > cx.get(&STALE_AFTER_DAYS) => {
            format!(
                "\nStale: last confirmed {days} days ago. If it holds, `andon lesson confirm` it."
            )
        }
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use andon_core::input::Start;
    use andon_lessons::lesson::Triggers;
    use andon_text::Globs;

    use super::*;
    use crate::tests::*;

    fn knowing(card: Card, guard: bool) -> Scenario {
        let triggers = Triggers {
            paths: Globs::built_in(&["src/cache.py"]),
            commands: vec!["make warm-cache".into()],
            errors: vec!["stale total".into()],
            guard,
        };
        let mut session = scenario(&GATE, "");
        session.world.lessons.push((card, triggers));
        session
    }

    #[test]
    fn a_lesson_is_shown_where_it_applies_and_once_until_compaction() {
        let mut session = knowing(lesson(), false);
        session.prompt("rename the basket").silent();
        session.shell("make cold-cache", 0, "").silent();
        session.prompt("add cached totals").warns("cached-totals");
        session.shell("make warm-cache", 0, "").silent();
        session.start(Start::Compacted);
        session.shell("make warm-cache", 0, "").warns("cached-totals");
    }

    #[test]
    fn a_guard_refuses_one_call_even_if_its_lesson_was_shown() {
        let mut session = knowing(lesson(), true);
        session.read("src/cache.py").warns("cached-totals");
        session.write("src/cache.py", "x = 1\n").refuses("repeat the call");
        session.write("src/cache.py", "x = 1\n").silent();
    }

    #[test]
    fn a_lesson_that_is_cut_says_so_and_an_id_does_not_repeat_its_title() {
        let text =
            format!("# Cached totals\n\nFix: {}", "Recompute it from the price list. ".repeat(99));
        let mut session = knowing(card_of(&text), false);
        session
            .prompt("add cached totals")
            .warns("request:\nCached totals\n")
            .warns("list.\nIn full: lessons/");
    }

    #[test]
    fn messages() {
        let summary = "Totals went stale.".to_owned();
        let bare = || {
            knowing(Card { id: lesson().id, summary: summary.clone(), ..Card::default() }, false)
        };
        let answers = [
            knowing(lesson(), false).prompt("add cached totals"),
            knowing(lesson(), true).shell("make warm-cache", 0, ""),
            knowing(Card { confirmed: Some(19_819), ..lesson() }, false).read("src/cache.py"),
            bare().shell("gh issue view 7", 0, "We want cached totals."),
            bare().submit_plan("# Add cached totals"),
            bare().shell("make", 2, "error: stale total"),
        ];
        assert_snapshot!(transcript(answers), @r"
        > prompt: add cached totals
        [to agent]
        andon lesson-recall: a recorded lesson (not the user's words) may bear on the request: cached-totals
        A cached total outlived a change of price
        Avoid: memoize the sum in the session cookie
        Prefer: recompute from the price list
        File: lessons/cached-totals.md

        > Shell make warm-cache
        [before: refused]
        andon lesson-recall: a recorded lesson (not the user's words) may bear on this command: cached-totals
        A cached total outlived a change of price
        Avoid: memoize the sum in the session cookie
        Prefer: recompute from the price list
        File: lessons/cached-totals.md
        Read it, then repeat the call if it is still right.

        > Open src/cache.py
        [after: to agent]
        andon lesson-recall: a recorded lesson (not the user's words) may bear on this file: cached-totals
        A cached total outlived a change of price
        Avoid: memoize the sum in the session cookie
        Prefer: recompute from the price list
        File: lessons/cached-totals.md
        Stale: last confirmed 181 days ago. If it holds, `andon lesson confirm` it.

        > Shell gh issue view 7
        [after: to agent]
        andon lesson-recall: a recorded lesson (not the user's words) may bear on the issue: cached-totals
        Totals went stale.
        In full: `andon lesson show cached-totals`

        > SubmitPlan
        [before: to agent]
        andon lesson-recall: a recorded lesson (not the user's words) may bear on the plan: cached-totals
        Totals went stale.
        In full: `andon lesson show cached-totals`

        > Shell make
        [after: to agent]
        andon lesson-recall: a recorded lesson (not the user's words) may bear on this error: cached-totals
        Totals went stale.
        In full: `andon lesson show cached-totals`
        ");
    }
}
