use andon_core::gate::{Applies, Context, Direction, Doc, Finding, Gate, Preset, Threshold};
use andon_core::record::{EventKind, Group, Likelihood};
use andon_text::{Fingerprint, count};

pub(crate) static GATE: Gate = Gate {
    id: "plan-required",
    group: Group::Plan,
    doc: Doc {
        what: "Source edits have a plan behind them, whether made by a tool or the shell. At \
               `warn` it gives one note, when unplanned work grows large or reaches an \
               irreversible path. At a blocking level, source edits wait for a stored plan. \
               Reading, searching, saving a download, and writing docs or the plan itself are always \
               allowed. It keeps quiet once the user says that no plan is needed or hands one \
               over, unless a policy sets it to block.",
        why: "The other plan gates can only check a plan that exists.",
        example: "With no plan in force, the agent edits its sixth source file, or a migration.",
        remedy: "Write a plan and run `andon plan store FILE`, or submit one from plan mode.",
    },
    standard: Preset::WARN,
    strict: Preset::BLOCK,
    thresholds: &[NOTE_AFTER_FILES, BLOCK_AFTER_FILES],
    check,
    ..Gate::BASE
};

const NOTE_AFTER_FILES: Threshold = Threshold {
    name: "note_after_files",
    about: "How many source files may change without a plan before the note.",
    standard: 5,
    strict: 5,
    direction: Direction::HigherIsLaxer,
};

const BLOCK_AFTER_FILES: Threshold = Threshold {
    name: "block_after_files",
    about: "At a blocking level, how many source files may change without a plan.",
    standard: 0,
    strict: 0,
    direction: Direction::HigherIsLaxer,
};

const HOW: &str = "write a plan to a Markdown file (`andon plan template` prints the form) and run \
                   `andon plan store FILE`.";

fn check(cx: &Context) -> Vec<Finding> {
    let (call, has_run) = match &cx.event.kind {
        _ if cx.session.plan.covers_all() => return Vec::new(),
        EventKind::Before(call) => (call, false),
        EventKind::After(call) if call.unforeseen => (call, true),
        _ => return Vec::new(),
    };
    let mut code = call.planned_code();
    code.retain(|path| !cx.session.plan.covers(path));
    let unnamed = !has_run && call.unnamed_writes == Likelihood::Surely && call.may_edit_code();
    let Some(first) = code.first().map(String::as_str).or(unnamed.then_some("files")) else {
        return Vec::new();
    };

    let earlier = &cx.session.plan.unplanned;
    let new = code.iter().filter(|path| !earlier.contains(&Fingerprint::of(path))).count();
    let files = earlier.len() + new + usize::from(unnamed);
    let irreversible = code.iter().find(|path| cx.options.plan.irreversible.matches(path));
    let past = |threshold| irreversible.is_some() || files as u64 > cx.get(threshold);

    let mut findings = Vec::new();
    if past(&BLOCK_AFTER_FILES) {
        let finding = match has_run {
            true => Finding::note(
                format!("this has changed {first}, and no plan is in force."),
                format!("Before any more is changed, {HOW}"),
            ),
            false => Finding::new(
                format!("this changes {first}, and no plan is in force."),
                format!("First {HOW}"),
            ),
        };
        findings.push(finding.applying(Applies::IfRefusing));
    }
    if past(&NOTE_AFTER_FILES) {
        let message = match irreversible {
            Some(path) => format!("a change to {path} is hard to undo, and no plan is in force."),
            None => {
                let reached = count(files, "source file");
                format!("this work has reached {reached} with no plan in force.")
            }
        };
        findings.push(Finding::note(message, format!("If there is more to design, {HOW}")));
    }
    // They share a key, so the note is given only where the refusal does not apply.
    let place = |finding: Finding| Finding {
        irreversible: irreversible.is_some(),
        is_unwanted: cx.session.plan.is_waived,
        ..finding.keyed(Fingerprint::default()).on(&code)
    };
    findings.into_iter().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    fn write_module(session: &mut Scenario, number: usize) -> Answer {
        session.write(&format!("src/part{number}.py"), "x = 1\n")
    }

    #[test]
    fn the_sixth_source_file_brings_one_note() {
        let mut session = scenario(&GATE, "");
        for number in [1, 2, 3, 4, 5, 5] {
            write_module(&mut session, number).silent();
        }
        write_module(&mut session, 6).warns("6 source files");
        write_module(&mut session, 7).silent();
    }

    #[test]
    fn in_strict_code_waits_for_a_stored_plan() {
        let mut session = scenario(&GATE, STRICT);
        write_module(&mut session, 1).refuses("andon plan store");
        assert_eq!(session.world.file("src/part1.py"), None);
        session.read("src/cart.py").silent();
        session.write("plans/cart.md", PLAN).silent();
        session.shell("andon plan store plans/cart.md", 0, "").silent();
        write_module(&mut session, 1).silent();
    }

    #[test]
    fn the_user_can_do_without_a_plan_unless_a_policy_wants_one() {
        for (policy, is_refused) in [(None, false), (Some("gates: { plan-required: block }"), true)]
        {
            let mut session = scenario(&GATE, STRICT);
            session.policy = policy;
            session.prompt("Round the total. No plan needed.");
            let answer = edit_code(&mut session, 1);
            if is_refused {
                answer.refuses("no plan is in force");
            } else {
                answer.silent();
            }
        }
    }

    #[test]
    fn messages() {
        let answers = [
            write_module(&mut tuned(&GATE, "{ note_after_files: 0 }"), 1),
            scenario(&GATE, "").write("migrations/0001_cents.sql", "DROP TABLE carts;"),
            write_module(&mut scenario(&GATE, STRICT), 1),
            scenario(&GATE, STRICT).shell("git apply change.patch", 0, ""),
        ];
        assert_snapshot!(transcript(answers), @r"
        > Save src/part1.py
        [before: to agent]
        andon plan-required: this work has reached 1 source file with no plan in force.
        If there is more to design, write a plan to a Markdown file (`andon plan template` prints the form) and run `andon plan store FILE`.

        > Save migrations/0001_cents.sql
        [before: to agent]
        andon plan-required: a change to migrations/0001_cents.sql is hard to undo, and no plan is in force.
        If there is more to design, write a plan to a Markdown file (`andon plan template` prints the form) and run `andon plan store FILE`.

        > Save src/part1.py
        [before: refused]
        andon plan-required: this changes src/part1.py, and no plan is in force.
        First write a plan to a Markdown file (`andon plan template` prints the form) and run `andon plan store FILE`.

        > Shell git apply change.patch
        [before: refused]
        andon plan-required: this changes files, and no plan is in force.
        First write a plan to a Markdown file (`andon plan template` prints the form) and run `andon plan store FILE`.
        ");
    }
}
