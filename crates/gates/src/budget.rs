use andon_core::catalog;
use andon_core::gate::{Context, Direction, Doc, Finding, Gate, Preset, Threshold, Watch};
use andon_core::options::{Cap, Gauge};
use andon_core::record::{EventKind, Group, Level, Subject};
use andon_text as text;
use andon_text::Fingerprint;

use crate::spending::halt_spending;

pub(crate) static GATE: Gate = Gate {
    id: "budget",
    group: Group::Loops,
    doc: Doc {
        what: "Stops a run at a cap in tokens, dollars or time. Every cap is off until it is set \
               under `budget`. It warns at 80%, and at the cap it puts each call that does more \
               than read to the user. An unattended run that goes on reading is ended.",
        why: "An agent does not know what it costs, and a run that nobody watches has no other \
              reason to end.",
        example: "With `usd_per_run: 25`, the agent and its subagents have spent $25.10.",
        remedy: "Report what is done and what is left. An approval or a lift gives half \
                 the cap again; a new prompt restarts only `usd_per_turn`.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::ESCALATE,
    thresholds: &[WARN_AT_PERCENT],
    watches: &[Watch::always(Subject::Caps), Watch::from_level(Level::Warn, Subject::CapGaps)],
    catalog: Some(&catalog::RUNAWAY_SPENDING),
    halt: Some(|cx| cx.options.gauges(&cx.session.spending).iter().any(Gauge::is_reached)),
    check,
    ..Gate::BASE
};

const WARN_AT_PERCENT: Threshold = Threshold {
    name: "warn_at_percent",
    about: "The share of a cap at which the agent and the user are warned.",
    standard: 80,
    strict: 80,
    direction: Direction::HigherIsLaxer,
};

fn check(cx: &Context) -> Vec<Finding> {
    let gauges = cx.options.gauges(&cx.session.spending);
    let reached: Vec<Gauge> = gauges.iter().copied().filter(Gauge::is_reached).collect();
    match &cx.event.kind {
        EventKind::Before(_) | EventKind::Replied | EventKind::Prompt(_) | EventKind::Stop(_)
            if !reached.is_empty() =>
        {
            halt_spending(cx, halt(cx, &reached))
        }
        EventKind::Before(_) | EventKind::Replied | EventKind::Prompt(_) => {
            let near = gauges.iter().filter(|gauge| gauge.is_past(cx.get(&WARN_AT_PERCENT)));
            near.map(|gauge| warning(cx, gauge)).collect()
        }
        _ => Vec::new(),
    }
}

fn warning(cx: &Context, gauge: &Gauge) -> Finding {
    let message = format!("{}% of a cap is used: {}.", gauge.percent, usage(gauge));
    let remedy = "Finish the most important part first, and leave room to report.";
    Finding::note(message, remedy).keyed(key(cx, "warning", &[*gauge])).telling_user()
}

fn halt(cx: &Context, reached: &[Gauge]) -> Finding {
    let message = format!(
        "the cap is reached: {}. The user's approval or {} gives {} more.",
        text::list(reached.iter().map(usage)),
        cx.host.command("allow"),
        text::list(reached.iter().map(|gauge| gauge.cap.show(gauge.further))),
    );
    let remedy = "Stop, and tell the user what is done and what is left. Reading stays open.";
    Finding::halt(message, remedy).keyed(key(cx, "halt", reached))
}

fn usage(Gauge { cap, used, limit, .. }: &Gauge) -> String {
    format!("{} of {} ({})", cap.show(*used), cap.show(*limit), cap.key())
}

/// Subagents have a key of their own, so the main agent is told even if one of them has been.
fn key(cx: &Context, what: &str, gauges: &[Gauge]) -> Fingerprint {
    let start = Fingerprint::of(what).and([u8::from(cx.event.agent.is_some())]);
    gauges.iter().fold(start, |key, gauge| {
        let turn = if gauge.cap == Cap::UsdPerTurn { cx.session.turn } else { 0 };
        key.and(gauge.cap.key()).and(gauge.limit.to_le_bytes()).and(turn.to_le_bytes())
    })
}
