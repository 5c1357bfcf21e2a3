use andon_core::gate::{Context, Direction, Doc, Finding, Force, Gate, Preset, Threshold, Watch};
use andon_core::record::{Cue, Group, Recall, Subject};
use andon_lessons::lesson::Card;
use andon_text::{date, excerpt};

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
    let id = excerpt(&card.id, 80);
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
        let line = excerpt(&format!("{label}{text}"), share.saturating_sub(1)) + "\n";
        room = room.saturating_sub(line.chars().count());
        lines += &line;
    }
    lines
}
