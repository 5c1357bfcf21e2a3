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
    let used = format!("the cap is reached: {}.", text::list(reached.iter().map(usage)));
    let message = format!(
        "{used} The user's approval or {} gives {} more.",
        cx.host.command("allow"),
        text::list(reached.iter().map(|gauge| gauge.cap.show(gauge.further))),
    );
    let remedy = "Stop, and tell the user what is done and what is left.";
    Finding::halt(message, format!("{remedy} Reading stays open."))
        .or_warning(used, remedy)
        .keyed(key(cx, "halt", reached))
}

fn usage(Gauge { cap, used, limit, is_estimate, .. }: &Gauge) -> String {
    let hedge = if *is_estimate { "an estimated " } else { "" };
    format!("{hedge}{} of {} ({})", cap.show(*used), cap.show(*limit), cap.into_str())
}

/// Subagents have a key of their own, so the main agent is told even if one of them has been.
fn key(cx: &Context, what: &str, gauges: &[Gauge]) -> Fingerprint {
    let start = Fingerprint::of(what).and([u8::from(cx.event.agent.is_some())]);
    gauges.iter().fold(start, |key, gauge| {
        let turn = if gauge.cap == Cap::UsdPerTurn { cx.session.turn } else { 0 };
        key.and(gauge.cap.into_str()).and(gauge.limit.to_le_bytes()).and(turn.to_le_bytes())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    const CAP: &str = "budget: { tokens_per_run: 100K }";

    fn having_spent(config: &str, tokens: u64) -> Scenario {
        let mut session = scenario(&GATE, config);
        session.prompt("go");
        session.spend(tokens);
        session
    }

    #[test]
    fn at_the_cap_work_waits_and_a_lift_gives_half_as_much_again() {
        let mut session = having_spent(CAP, 100_000);
        edit_code(&mut session, 1).asks("/host-allow");
        session.read("src/cart.py").allowed();
        session.prompt("go on");
        edit_code(&mut session, 1).asks("the cap is reached");
        session.allow("");
        edit_code(&mut session, 1).silent();
        session.spend(50_000);
        edit_code(&mut session, 2).asks("150K tokens of 150K tokens");
    }

    #[test]
    fn under_the_share_or_with_no_cap_it_is_silent() {
        edit_code(&mut having_spent(CAP, 79_999), 1).silent();
        edit_code(&mut having_spent("", 1_000_000_000), 1).silent();
    }

    #[test]
    fn it_halts_unless_it_only_warns() {
        assert_halts(&GATE, CAP, |session| {
            session.spend(100_000);
            session.read("src/cart.py");
        });
    }

    #[test]
    fn messages() {
        let mut several =
            having_spent("budget: { usd_per_turn: 1, usd_per_run: 2, wall_clock: 1m }", 250_000);
        several.wait(89);
        let mut unattended = having_spent(CAP, 100_000);
        unattended.unattended = true;
        let answers = [
            edit_code(&mut having_spent(CAP, 80_000), 1),
            several.stop("Halfway."),
            edit_code(&mut having_spent(CAP, 100_000), 1),
            last_of((0..3).map(|_| unattended.read("src/cart.py"))).ends_turn(),
        ];
        assert_snapshot!(transcript(answers), @r"
        > Save src/cart.py
        [before: to agent, to user]
        andon budget: 80% of a cap is used: 80K tokens of 100K tokens (tokens_per_run).
        Finish the most important part first, and leave room to report.

        > stop: Halfway.
        [to user]
        andon budget: the cap is reached: $2.50 of $1.00 (usd_per_turn), $2.50 of $2.00 (usd_per_run) and 1m30s of 1m (wall_clock). The user's approval or /host-allow gives $0.50, $1.00 and 30s more.

        > Save src/cart.py
        [before: asked, to user]
        andon budget: the cap is reached: 100K tokens of 100K tokens (tokens_per_run). The user's approval or /host-allow gives 50K tokens more.
        Stop, and tell the user what is done and what is left. Reading stays open.
        [before: to agent]
        andon budget put this call to the user: the cap is reached: 100K tokens of 100K tokens (tokens_per_run). The user's approval or /host-allow gives 50K tokens more.
        If they declined: Stop, and tell the user what is done and what is left. Reading stays open.
        [reply's end: to agent, to user]
        andon budget: (halted) the cap is reached: 100K tokens of 100K tokens (tokens_per_run). The user's approval or /host-allow gives 50K tokens more.
        Stop, and tell the user what is done and what is left. Reading stays open.

        > Open src/cart.py
        [reply's end: turn ended]
        andon budget: the cap is reached: 100K tokens of 100K tokens (tokens_per_run). The user's approval or /host-allow gives 50K tokens more.
        Stop, and tell the user what is done and what is left. Reading stays open.
        ");
    }
}
