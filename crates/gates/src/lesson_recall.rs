use andon_core::gate::{Context, Direction, Doc, Finding, Force, Gate, Preset, Threshold, Watch};
use andon_core::record::{Cue, Group, Recall, Subject};
use andon_lessons::lesson::Card;
use andon_text::{date, one_line};

pub(crate) static GATE: Gate = Gate {
    id: "lesson-recall",
    group: Group::Memory,
    doc: Doc {
        what: "Shows the agent the recorded lessons that apply, three at most. It looks at each \
               prompt, each issue that the agent reads and each drafted plan, and watches for a \
               lesson's paths, commands and errors. An agent gets a lesson once, until \
               compaction. Only a lesson with `guard: true` blocks, and only the first matching \
               call.",
        why: "A failure that was paid for in one session is otherwise paid for again in the next.",
        example: "The user asks for a Stop hook that runs the tests, and a lesson records that \
                  one such hook ran until memory was exhausted.",
        remedy: "Read the lesson, and prefer its shape. After a guard, make the call again if it \
                 is still right.",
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

/// In characters, so that three lessons with their labels stay under 2,000.
const ROOM_FOR_ONE: usize = 640;

fn check(cx: &Context) -> Vec<Finding> {
    let finding = |recall: &Recall| {
        let finding = if recall.guard {
            let remedy = "Read it, then repeat the call if it is still right.";
            Finding::new(describe(cx, recall, ROOM_FOR_ONE - remedy.len()), remedy)
                .with_force(Force::Once)
        } else {
            Finding::briefing(describe(cx, recall, ROOM_FOR_ONE), "")
        };
        // Having shown a lesson does not disarm its guard, but a guard counts as showing it.
        Finding { unless_said: Some(Recall::key(&recall.card.id, true)), ..finding }
            .keyed(Recall::key(&recall.card.id, recall.guard))
            .per_context()
            .on(cx.event.call().iter().flat_map(|call| call.paths()))
    };
    cx.event.memory.recalls.iter().map(finding).collect()
}

fn describe(cx: &Context, Recall { card, cue, .. }: &Recall, room: usize) -> String {
    let subject = match cue {
        Cue::Prompt => "the request",
        Cue::Issue => "the issue",
        Cue::Plan => "the plan",
        Cue::Path => "this file",
        Cue::Command => "this command",
        Cue::Error => "this error",
    };
    let id = one_line(&card.id, 80);
    let head = format!("a recorded lesson (not the user's words) may bear on {subject}: {id}");
    let mut foot = match card.path.as_str() {
        path if path.is_empty() || path.len() > 220 => format!("In full: `andon lesson show {id}`"),
        path => format!("File: {path}"),
    };
    let today = date::day_of(cx.event.at.cast_signed());
    let age = card.confirmed.map(|day| u64::from(today.saturating_sub(day)));
    if let Some(days) = age.filter(|&days| days > cx.get(&STALE_AFTER_DAYS)) {
        foot += &format!(
            "\nStale: last confirmed {days} days ago. If it holds, `andon lesson confirm` it."
        );
    }
    let room = room.saturating_sub(head.chars().count() + foot.chars().count());
    format!("{head}\n{}{foot}", gist(card, room))
}

/// The lesson's title and shapes, as labelled lines that share `room`.
fn gist(card: &Card, mut room: usize) -> String {
    let about = if card.anti_pattern.is_empty() { &card.summary } else { &card.title };
    let mut parts =
        vec![("", about), ("Avoid: ", &card.anti_pattern), ("Prefer: ", &card.preferred)];
    parts.retain(|(_, text)| !text.is_empty());
    let mut lines = String::new();
    for (index, (label, text)) in parts.iter().enumerate() {
        let later: usize =
            parts[index + 1..].iter().map(|(label, text)| label.len() + text.len() + 1).sum();
        let share = (room / (parts.len() - index)).max(room.saturating_sub(later));
        let line = one_line(&format!("{label}{text}"), share.saturating_sub(1)) + "\n";
        room = room.saturating_sub(line.chars().count());
        lines += &line;
    }
    lines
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
    fn a_long_lesson_is_cut_to_fit_and_keeps_each_part() {
        let long = "word ".repeat(400);
        let card =
            Card { title: long.clone(), anti_pattern: long.clone(), preferred: long, ..lesson() };
        let gist = gist(&card, ROOM_FOR_ONE);
        assert!(gist.chars().count() <= ROOM_FOR_ONE, "{gist}");
        assert!(gist.contains("\nAvoid: word") && gist.contains("\nPrefer: word"), "{gist}");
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
