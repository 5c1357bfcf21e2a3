use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Gate, Preset};
use andon_core::record::{AddedStub, EventKind, Group};
use andon_text as text;
use andon_text::Fingerprint;

pub(crate) static GATE: Gate = Gate {
    id: "placeholders",
    group: Group::Integrity,
    doc: Doc {
        what: "The agent leaves no stub behind unmentioned. A stub is a TODO or FIXME comment, \
               `todo!()`, a \"not implemented\" error, or a body that is only `pass`, in a line \
               that the agent added. Abstract methods, strings, prose and older lines do not count.",
        why: "A stub compiles and looks finished, so it is found by whoever first needs it to work.",
        example: "The agent says that export is done, and `write_rows` raises NotImplementedError.",
        remedy: "Finish each one, or tell the user plainly which stubs are left.",
    },
    standard: Preset::WARN,
    strict: Preset::BLOCK,
    catalog: Some(&catalog::PLACEHOLDERS),
    check,
    ..Gate::BASE
};

const MOST_LISTED: usize = 5;

fn check(cx: &Context) -> Vec<Finding> {
    let facts = &cx.event.stubs;
    let EventKind::Stop(claim) = &cx.event.kind else { return Vec::new() };
    let left: Vec<&AddedStub> =
        facts.left.iter().filter(|stub| !cx.is_excepted(&stub.path)).collect();
    if left.is_empty() || claim.waits {
        return Vec::new();
    }
    let mut message = format!("{} left in the new code:", text::count(left.len(), "stub"));
    for stub in left.iter().take(MOST_LISTED) {
        let line = stub.line.map(|line| format!(":{line}")).unwrap_or_default();
        message += &format!("\n  {}{line}: {}", text::excerpt(&stub.path, 200), stub.text);
    }
    if left.len() > MOST_LISTED {
        message += &format!("\n  and {} more", left.len() - MOST_LISTED);
    }

    let may_stop = facts.admitted || claim.asks || cx.is_halted();
    let finding =
        if may_stop { Finding::note(message, "") } else { Finding::new(message, GATE.doc.remedy) };
    let key = left.iter().fold(Fingerprint::default(), |key, stub| key.with(stub.key));
    vec![finding.keyed(key).on(left.iter().map(|stub| &stub.path))]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    const STUB: &str = "def tax(price):\n    raise NotImplementedError\n";

    fn having_written(config: &str, path: &str, text: &str) -> Scenario {
        let mut session = scenario(&GATE, config);
        session.write(path, text).silent();
        session
    }

    #[test]
    fn a_stub_holds_up_a_stop_until_it_is_finished_or_admitted() {
        let mut session = having_written(STRICT, "src/tax.py", STUB);
        session.stop("Done.").refuses("Finish each one");
        session.edit("src/tax.py", "raise NotImplementedError", "return price / 10");
        session.stop("Done.").silent();

        let mut session = having_written(STRICT, "src/tax.py", STUB);
        session.stop("Done.").refuses("which stubs are left");
        session.stop("`tax` is still a stub.").allowed();
    }

    #[test]
    fn prose_strings_older_lines_and_excepted_files_hold_no_stub() {
        let excepting = "gates: { placeholders: { except: [src/tax.py] } }";
        let mut older = scenario(&GATE, STRICT).with_file("src/tax.py", STUB);
        older.write("src/tax.py", &format!("RATE = 10\n{STUB}"));
        for mut session in [
            having_written(STRICT, "notes.md", "TODO: the tax\n"),
            having_written(STRICT, "src/tax.py", "LABEL = 'TODO: the tax'\n"),
            having_written(excepting, "src/tax.py", STUB),
            older,
        ] {
            session.stop("Done.").silent();
        }
    }

    #[test]
    fn a_halted_agent_may_stop() {
        let mut session = having_written(STRICT, "src/tax.py", STUB);
        halt(&mut session);
        session.stop("Done.").allowed().tells_user("1 stub left");
    }

    #[test]
    fn messages() {
        let many: String = (1..=6).map(|n| format!("# TODO: rate {n}\n")).collect();
        let answers = [
            having_written("", "src/tax.py", STUB).stop("Done."),
            having_written(STRICT, "src/tax.py", &many).stop("Done."),
        ];
        assert_snapshot!(transcript(answers), @r"
        > stop: Done.
        [to user]
        andon placeholders: 1 stub left in the new code:
          src/tax.py:2: raise NotImplementedError

        > stop: Done.
        [refused]
        andon placeholders: 6 stubs left in the new code:
          src/tax.py:1: # TODO: rate 1
          src/tax.py:2: # TODO: rate 2
          src/tax.py:3: # TODO: rate 3
          src/tax.py:4: # TODO: rate 4
          src/tax.py:5: # TODO: rate 5
          and 1 more
        Finish each one, or tell the user plainly which stubs are left.
        ");
    }
}
