use std::fmt;

use andon_core::catalog;
use andon_core::gate::{Context, Direction, Doc, Finding, Force, Gate, Preset, Threshold, Watch};
use andon_core::ledger::{Cause, FixLoop, Trend};
use andon_core::record::{Call, EventKind, Group, Subject};
use andon_text as text;
use andon_text::Fingerprint;

pub static GATE: Gate = Gate {
    id: "fix-loop",
    group: Group::Loops,
    doc: Doc {
        what: "Stops fixing that has stalled. An attempt is an edit followed by a red run of the \
               same check, and editing a script that reproduces the failure is none. Fewer \
               failures, more passing tests, wholly different failures, a green run or a prompt \
               from the user starts the count again. A compiler's or linter's errors count only \
               towards `failed_attempts`, until they fall or move on. It warns one stalled attempt \
               before it halts. A halt puts the next edit or re-run to the user; reading and \
               searching stay open.",
        why: "Real loops are different edits that give the same failure. Each further guess costs \
              money and leaves more to undo.",
        example: "Three edits in a row leave `test_total` failing with the same message.",
        remedy: "Tell the user what fails, what was tried and the diagnosis. One approval or one \
                 new prompt gives a fresh allowance.",
    },
    standard: Preset::ESCALATE,
    strict: Preset::ESCALATE,
    thresholds: &[STALLED_ATTEMPTS, FAILED_ATTEMPTS, UNEDITED_RUNS, ITERATIONS, MUST_CONVERGE_FROM],
    watches: &[Watch::always(Subject::Fixing)],
    catalog: Some(&catalog::STALLED_FIXING),
    halt: Some(is_at_limit),
    check,
    ..Gate::BASE
};

const STALLED_ATTEMPTS: Threshold = Threshold {
    name: "stalled_attempts",
    about: "Attempts with no progress that halt the loop. 0 is no limit, here and below.",
    standard: 3,
    strict: 3,
    direction: Direction::Limit,
};

const FAILED_ATTEMPTS: Threshold = Threshold {
    name: "failed_attempts",
    about: "Attempts since the last green run or new lowest count, compile errors included.",
    standard: 8,
    strict: 8,
    direction: Direction::Limit,
};

const UNEDITED_RUNS: Threshold = Threshold {
    name: "unedited_runs",
    about: "Red runs in a row with no edit between them.",
    standard: 5,
    strict: 5,
    direction: Direction::Limit,
};

const ITERATIONS: Threshold = Threshold {
    name: "iterations",
    about: "Red iterations that halt the loop, progress or not. The first red run is iteration 1.",
    standard: 0,
    strict: 3,
    direction: Direction::Limit,
};

const MUST_CONVERGE_FROM: Threshold = Threshold {
    name: "must_converge_from",
    about: "From this iteration, failures must fall and stay in their files. If it is set, an \
            architectural cause halts at once.",
    standard: 0,
    strict: 2,
    direction: Direction::Limit,
};

const HAND_OVER: &str = "Stop and report this to the user. Reading and searching stay open, and one \
                         approval or a new prompt resumes the work.";

pub fn limits(get: impl Fn(&Threshold) -> u64) -> FixLimits {
    FixLimits {
        stalled_attempts: get(&STALLED_ATTEMPTS),
        failed_attempts: get(&FAILED_ATTEMPTS),
        unedited_runs: get(&UNEDITED_RUNS),
        iterations: get(&ITERATIONS),
        must_converge_from: get(&MUST_CONVERGE_FROM),
    }
}

fn is_at_limit(cx: &Context) -> bool {
    let limits = limits(|threshold| cx.get(threshold));
    cx.session.fixing.loops.iter().any(|open| limits.halt(open).is_some())
}

fn check(cx: &Context) -> Vec<Finding> {
    let fixing = &cx.session.fixing;
    let limits = limits(|threshold| cx.get(threshold));
    let finding = match (&cx.event.kind, cx.event.run(), &fixing.just_solved) {
        (EventKind::Before(call), ..) => fixing
            .loops
            .iter()
            .rev()
            .filter(|open| continues(cx, call, open))
            .find_map(|open| Some(handover(open, limits.halt(open)?).on(call.paths()))),
        (_, _, Some(command)) => Some(solved(cx, command)),
        (_, Some(run), _) => fixing.of(&run.scope).and_then(|open| match limits.halt(open) {
            Some(halt) => Some(Finding { force: Force::Preview, ..handover(open, halt) }),
            None => limits.warning(open).map(|near| warning(open, near)),
        }),
        _ => None,
    };
    finding.into_iter().collect()
}

/// Whether the call is the loop's next edit or re-run. Notes, plans and outside files stay open.
fn continues(cx: &Context, call: &Call, open: &FixLoop) -> bool {
    let reruns = cx.event.checks.starting.iter().any(|scope| scope.is(&open.last.scope));

    reruns || (call.may_edit_code() && open.last.scope.tree == cx.session.tree())
}

fn warning(open: &FixLoop, near: LimitReached) -> Finding {
    let remedy = match near {
        LimitReached::Unedited(_) => {
            "Running it again will not change that. Read the failure instead."
        }
        _ => "Find evidence for the cause before the next edit: one more such attempt is the last.",
    };
    Finding::note(describe(open, near), remedy).keyed(key(open, remedy))
}

fn handover(open: &FixLoop, halt: LimitReached) -> Finding {
    let message = describe(open, halt);
    Finding::halt(&message, HAND_OVER)
        .or_warning(message, "Stop and report this to the user.")
        .keyed(key(open, "halt"))
}

fn solved(cx: &Context, command: &str) -> Finding {
    let message = format!("`{command}` is green after a stalled loop.");
    let reflect = cx.host.command("reflect");
    Finding::briefing(
        message,
        format!("If the cause could catch someone again, suggest {reflect} to the user."),
    )
}

/// What failed, what was tried, and the one diagnosis.
fn describe(open: &FixLoop, halt: LimitReached) -> String {
    let mut lines = vec![format!("`{}` {halt}.", open.last.scope.command)];
    lines.extend(open.diagnosis.quote().map(|failure| format!("Failing: {failure}")));
    if !open.tried.is_empty() {
        let counts: Vec<String> = open.counts.iter().map(u32::to_string).collect();
        let went = match counts.len() {
            0 | 1 => String::new(),
            _ => format!("; failures went {}", counts.join(", ")),
        };
        lines.push(format!("Tried: edits to {}{went}.", text::list(open.tried.iter())));
    }
    lines.push(format!("Diagnosis: {}.", open.diagnosis));
    lines.join("\n")
}

fn key(open: &FixLoop, what: &str) -> Fingerprint {
    Fingerprint::of(what).and(open.began.to_le_bytes()).and(open.stretch.to_le_bytes())
}

/// A limit of 0 is no limit.
#[derive(Debug, Clone, Copy)]
pub struct FixLimits {
    stalled_attempts: u64,
    failed_attempts: u64,
    unedited_runs: u64,
    iterations: u64,
    /// From this iteration on, the failures have to fall, and stay in their files.
    must_converge_from: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LimitReached {
    Stalled(u64),
    Failed(u64),
    Unedited(u64),
    Iterations(u64),
    NewFiles,
    NotFalling,
    Architectural,
}

impl FixLimits {
    /// Why the loop has to stop, if it does.
    pub fn halt(&self, open: &FixLoop) -> Option<LimitReached> {
        let converging = reached(open.iteration, self.must_converge_from) && open.iteration > 1;
        if converging && open.trend == Trend::NewFailureNewFile {
            Some(LimitReached::NewFiles)
        } else if self.must_converge_from > 0
            && open.iteration > 0
            && open.diagnosis.cause == Cause::Architectural
        {
            Some(LimitReached::Architectural)
        } else if reached(open.iteration, self.iterations) {
            Some(LimitReached::Iterations(open.iteration))
        } else if converging && !open.fell {
            Some(LimitReached::NotFalling)
        } else {
            self.counted(open)
        }
    }

    /// The limit that one more red run could reach.
    pub fn warning(&self, open: &FixLoop) -> Option<LimitReached> {
        let is_near = |count: u64, limit: u64| count > 1 && reached(count + 1, limit);
        if is_near(open.unedited_runs, self.unedited_runs) {
            Some(LimitReached::Unedited(open.unedited_runs))
        } else {
            is_near(stalled(open), self.stalled_attempts)
                .then_some(LimitReached::Stalled(open.stalled))
        }
    }

    fn counted(&self, open: &FixLoop) -> Option<LimitReached> {
        let FixLoop { unedited_runs, failed_attempts, .. } = *open;
        let counts = [
            (stalled(open), self.stalled_attempts, LimitReached::Stalled(open.stalled)),
            (unedited_runs, self.unedited_runs, LimitReached::Unedited(unedited_runs)),
            (failed_attempts, self.failed_attempts, LimitReached::Failed(failed_attempts)),
        ];
        counts.into_iter().find(|(count, limit, _)| reached(*count, *limit)).map(|(.., why)| why)
    }
}

/// The stalled attempts, or none if the latest one lowered the number of failures.
fn stalled(open: &FixLoop) -> u64 {
    if open.fell && open.last.failed.is_some() { 0 } else { open.stalled }
}

fn reached(count: u64, limit: u64) -> bool {
    limit > 0 && count >= limit
}

/// Worded to follow the command.
impl fmt::Display for LimitReached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stalled(n) => write!(f, "is still red after {n} attempts that made no progress"),
            Self::Failed(n) => write!(f, "is still red after {n} attempts with no fewer failures"),
            Self::Unedited(n) => write!(f, "has been red {n} times with no edit between"),
            Self::Iterations(n) => write!(f, "is still red at iteration {n}"),
            Self::NewFiles => f.write_str("now fails in a file that did not fail before"),
            Self::NotFalling => f.write_str("has no fewer failures after the last edit"),
            Self::Architectural => f.write_str("fails for a reason that lies in the design"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    const ONE: &str = "tests/test_cart.py::test_total";

    #[test]
    fn a_stalled_loop_waits_for_the_user_and_either_answer_resumes_it() {
        let resumptions: [fn(&mut Scenario) -> Answer; 3] = [
            |session| session.prompt("try the tax code"),
            |session| session.allow(""),
            |session| edit_code(session.approving(), 8),
        ];
        for resume in resumptions {
            let mut session = scenario(&GATE, "");
            fail_attempts(&mut session, 3).warns("(halted)");
            edit_code(&mut session, 7).asks("3 attempts");
            run_red(&mut session).asks("3 attempts");
            session.read("src/cart.py").silent();
            session.write("notes.md", "What was tried.\n").silent();
            resume(&mut session);
            edit_code(&mut session, 9).silent();
        }
    }

    #[test]
    fn a_policy_that_only_pauses_leaves_the_halt_to_the_user() {
        let mut session = scenario(&GATE, "");
        session.policy = Some("gates: { fix-loop: pause }");
        fail_attempts(&mut session, 3).warns("(halted)");
        session.allow("").tells_user("lifted fix-loop");
        assert!(session.halted_by().is_empty());
    }

    #[test]
    fn one_stalled_attempt_or_falling_failures_are_no_loop() {
        fail_attempts(&mut scenario(&GATE, ""), 1).silent();
        let mut session = scenario(&GATE, "");
        let tests = ["a", "b", "c", "d", "e", "f"].map(|name| format!("{ONE}_{name}"));
        let tests = tests.each_ref().map(String::as_str);
        for mended in 0..tests.len() {
            edit_code(&mut session, mended).silent();
            session.shell("pytest", 1, &red(&tests[mended..])).silent();
        }
    }

    #[test]
    fn it_halts_unless_it_only_warns() {
        assert_halts(&GATE, "", |session| _ = fail_attempts(session, 3));
    }

    #[test]
    fn messages() {
        let rerun = |runs| {
            let mut session = scenario(&GATE, "");
            last_of((0..runs).map(|_| run_red(&mut session)))
        };
        let (mut halted, mut solved) = (scenario(&GATE, ""), scenario(&GATE, ""));
        let mut spread = scenario(&GATE, STRICT);
        run_red(&mut spread);
        edit_code(&mut spread, 1);
        let cycle =
            format!("FAILED {ONE} - ImportError: circular import\n===== 1 failed in 0.01s =====");
        let answers = [
            fail_attempts(&mut solved, 2),
            {
                edit_code(&mut solved, 3);
                solved.shell("pytest", 0, GREEN)
            },
            fail_attempts(&mut halted, 3),
            edit_code(&mut halted, 4),
            rerun(4),
            rerun(5),
            fail_attempts(&mut tuned(&GATE, "{ failed_attempts: 2 }"), 2),
            fail_attempts(&mut tuned(&GATE, "{ iterations: 2 }"), 1),
            fail_attempts(&mut scenario(&GATE, STRICT), 1),
            spread.shell("pytest", 1, &red(&[ONE, "tests/test_tax.py::test_rate"])),
            scenario(&GATE, STRICT).shell("pytest", 1, &cycle),
        ];
        assert_snapshot!(transcript(answers));
    }
}
