use andon_core::catalog;
use andon_core::gate::{Context, Direction, Doc, Finding, Gate, Preset, Threshold};
use andon_core::record::Group;
use andon_text as text;
use andon_text::Fingerprint;

pub(crate) static GATE: Gate = Gate {
    id: "context-rot",
    group: Group::Integrity,
    doc: Doc {
        what: "A plan or goal file does not keep growing with error output. It warns once a file.",
        why: "The file is read again and again, and old failures in it crowd out the goal.",
        example: "After each failed run, the agent appends the traceback to `goal.md`.",
        remedy: "Replace the pasted output with one line on what each attempt showed.",
    },
    standard: Preset::WARN,
    strict: Preset::WARN,
    thresholds: &[WRITES],
    catalog: Some(&catalog::CONTEXT_ROT),
    check,
    ..Gate::BASE
};

const WRITES: Threshold = Threshold {
    name: "writes",
    about: "How many writes in a row must add error output.",
    standard: 3,
    strict: 3,
    direction: Direction::HigherIsLaxer,
};

fn check(cx: &Context) -> Vec<Finding> {
    let finding = |(path, adds_errors): &(String, bool)| {
        let streak = cx.session.goal.streak(path);
        (*adds_errors && streak >= cx.get(&WRITES)).then(|| {
            let message = format!(
                "{} has grown with error output in {streak} writes in a row.",
                text::excerpt(path, 200)
            );
            Finding::note(message, GATE.doc.remedy).keyed(Fingerprint::of(path)).on([path])
        })
    };
    cx.event.goal.writes.iter().filter_map(finding).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    const ERROR: &str = "ValueError: no such price";

    /// Appends each line to the file, in a write of its own.
    fn append(path: &str, lines: &[&str]) -> Answer {
        let mut session = scenario(&GATE, "").with_file(path, "# Round the total\n");
        let answers = lines.iter().map(|line| {
            let text = format!("{}{line}\n", session.world.file(path).unwrap());
            session.write(path, &text)
        });
        last_of(answers)
    }

    #[test]
    fn it_takes_three_writes_of_errors_in_a_row_to_a_plan_and_speaks_once() {
        append("plans/cart.md", &[ERROR; 2]).silent();
        append("plans/cart.md", &[ERROR, ERROR, "The error is in the tax.", ERROR]).silent();
        append("notes.md", &[ERROR; 3]).silent();
        append("plans/cart.md", &[ERROR; 4]).silent();
    }

    #[test]
    fn messages() {
        assert_snapshot!(transcript([append("plans/cart.md", &[ERROR; 3])]), @r"
        > Save plans/cart.md
        [after: to agent]
        andon context-rot: plans/cart.md has grown with error output in 3 writes in a row.
        Replace the pasted output with one line on what each attempt showed.
        ");
    }
}
