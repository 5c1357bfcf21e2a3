use andon_core::catalog;
use andon_core::gate::{Applies, Context, Direction, Doc, Finding, Gate, Preset, Threshold, Watch};
use andon_core::record::{EventKind, Group, Level, Subject};
use andon_core::spending::{Pace, abbreviate};
use andon_text::Fingerprint;

use crate::spending::halt_spending;

pub(crate) static GATE: Gate = Gate {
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
    watches: &[
        Watch::always(Subject::Pace),
        Watch::from_level(Level::Pause, Subject::PaceBeforeCalls),
    ],
    catalog: Some(&catalog::RUNAWAY_SPENDING),
    halt: Some(|cx| cx.session.spending.surge.is_some()),
    check,
    ..Gate::BASE
};

const FACTOR: Threshold = Threshold {
    name: "factor",
    about: "How many times the earlier rate counts as a surge.",
    standard: 3,
    strict: 3,
    direction: Direction::HigherIsLaxer,
};

const LEAST_RATE: Threshold = Threshold {
    name: "least_rate",
    about: "Weighted tokens a minute below which no rate is a surge.",
    standard: 200_000,
    strict: 200_000,
    direction: Direction::HigherIsLaxer,
};

fn check(cx: &Context) -> Vec<Finding> {
    let spending = &cx.session.spending;
    let is_due =
        matches!(cx.event.kind, EventKind::Before(_) | EventKind::Replied | EventKind::Prompt(_));
    if !is_due {
        return Vec::new();
    }
    let is_surge = |pace: &Pace| {
        pace.now >= cx.get(&LEAST_RATE).max(pace.before.saturating_mul(cx.get(&FACTOR)))
    };
    let Some(pace) = spending.surge.or_else(|| spending.pace()).filter(is_surge) else {
        return Vec::new();
    };
    let message = format!(
        "spending rose from {} to {} tokens a minute, over five minutes.",
        abbreviate(pace.before),
        abbreviate(pace.now),
    );
    let key = Fingerprint::of(spending.surges_resumed.to_le_bytes());
    let stop = "Stop, and tell the user what is using the tokens. Reading stays open, and their \
                approval or next prompt resumes the work.";
    let halt = Finding::halt(&message, stop).keyed(key.and([u8::from(cx.event.agent.is_some())]));
    let mut findings = halt_spending(cx, halt.applying(Applies::IfRefusing));
    let advice =
        "If the task does not need that, stop repeating large reads or starting subagents.";
    findings.push(
        Finding::new(message, advice).keyed(key).telling_user().applying(Applies::UnlessRefusing),
    );
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    /// Five minutes at each of two rates, with one reply a minute. Gives the answer to a read.
    fn speed_up(session: &mut Scenario, before: u64, now: u64) -> Answer {
        for rate in [[before; 5], [now; 5]].concat() {
            session.wait(60);
            session.spend(rate);
        }
        session.read("src/cart.py")
    }

    #[test]
    fn in_strict_a_surge_holds_work_until_the_user_answers() {
        let mut session = scenario(&GATE, STRICT);
        speed_up(&mut session, 80_000, 400_000).warns("(halted)");
        edit_code(&mut session, 1).asks("spending rose");
        session.stop("Large logs use the tokens.").silent();
        session.prompt("go on").silent();
        edit_code(&mut session, 1).silent();
    }

    #[test]
    fn a_small_rise_or_a_low_rate_is_no_surge() {
        for (before, now) in [(100_000, 299_000), (10_000, 199_000)] {
            speed_up(&mut scenario(&GATE, STRICT), before, now).silent();
        }
    }

    #[test]
    fn it_halts_unless_it_only_warns() {
        assert_halts(&GATE, "", |session| _ = speed_up(session, 100_000, 300_000));
    }

    #[test]
    fn messages() {
        let mut strict = scenario(&GATE, STRICT);
        let answers = [
            speed_up(&mut scenario(&GATE, ""), 80_000, 400_000),
            speed_up(&mut strict, 80_000, 400_000),
            edit_code(&mut strict, 1),
        ];
        assert_snapshot!(transcript(answers), @r"
        > Open src/cart.py
        [reply's end: to agent, to user]
        andon burn-rate: spending rose from 80K to 400K tokens a minute, over five minutes.
        If the task does not need that, stop repeating large reads or starting subagents.

        > Open src/cart.py
        [before: to agent, to user]
        andon burn-rate: (halted) spending rose from 80K to 400K tokens a minute, over five minutes.
        Stop, and tell the user what is using the tokens. Reading stays open, and their approval or next prompt resumes the work.

        > Save src/cart.py
        [before: asked, to user]
        andon burn-rate: spending rose from 80K to 400K tokens a minute, over five minutes.
        Stop, and tell the user what is using the tokens. Reading stays open, and their approval or next prompt resumes the work.
        [before: to agent]
        andon burn-rate put this call to the user: spending rose from 80K to 400K tokens a minute, over five minutes.
        If they declined: Stop, and tell the user what is using the tokens. Reading stays open, and their approval or next prompt resumes the work.
        ");
    }
}
