use andon_text::Fingerprint;

use super::budget::halting;
use crate::event::Kind;
use crate::finding::Finding;
use crate::gate::{Context, Doc, Gate, Group, Preset, Threshold};
use crate::loops::spending::{Pace, abbreviate};

pub static GATE: Gate = Gate {
    id: "burn-rate",
    group: Group::Loops,
    doc: Doc {
        what: "Notices when spending suddenly speeds up. It compares the tokens a minute of the \
               last five minutes, subagents included, with the five before. A cache read weighs a \
               tenth of a token, one large reply is smoothed away, and an idle window is no \
               baseline.",
        why: "A run that has begun to multiply subagents or to re-read large files can spend a \
              day's money before anyone looks.",
        example: "Steady work at 80K tokens a minute turns into 400K a minute.",
        remedy: "Tell the user what is using the tokens. After a halt, their approval or next \
                 prompt resumes the work.",
    },
    standard: Preset::WARN,
    strict: Preset::ESCALATE,
    thresholds: &[FACTOR, LEAST_RATE],
    check,
};

const FACTOR: Threshold = Threshold {
    name: "factor",
    about: "How many times the earlier rate counts as a surge.",
    standard: 3,
    strict: 3,
};
const LEAST_RATE: Threshold = Threshold {
    name: "least_rate",
    about: "Weighted tokens a minute below which no rate is a surge.",
    standard: 200_000,
    strict: 200_000,
};

fn check(cx: &Context) -> Vec<Finding> {
    let state = &cx.session.loops.spending;
    let is_due = matches!(cx.event.kind, Kind::Before(_) | Kind::Replied | Kind::Prompt(_));
    if !is_due || state.waived.contains(GATE.id) {
        return Vec::new();
    }
    let is_surge = |pace: &Pace| {
        pace.now
            >= cx
                .settings
                .get(&LEAST_RATE)
                .max(pace.before.saturating_mul(cx.settings.get(&FACTOR)))
    };
    let Some(pace) = state.surge.or_else(|| state.pace()).filter(is_surge) else {
        return Vec::new();
    };
    let message = format!(
        "spending rose from {} to {} tokens a minute, over five minutes.",
        abbreviate(pace.before),
        abbreviate(pace.now),
    );
    let key = Fingerprint::of(state.surges_resumed.to_le_bytes());
    if cx.settings.level().blocks() {
        let remedy = "Stop, and tell the user what is using the tokens. Reading stays open, and \
                      their approval or next prompt resumes the work.";
        let key = key.and([u8::from(cx.event.agent.is_some())]);
        return halting(cx, Finding::new(message, remedy).keyed(key));
    }
    let remedy =
        "If the task does not need that, stop repeating large reads or starting subagents.";
    vec![Finding::new(message, remedy).keyed(key).telling_user()]
}
