use andon_core::gate::{Context, Doc, Finding, Gate, Preset, Watch};
use andon_core::record::{Group, Occasion, Subject};
use andon_text::Fingerprint;

pub(crate) static GATE: Gate = Gate {
    id: "lesson-capture",
    group: Group::Memory,
    doc: Doc {
        what: "Suggests recording a lesson when the user plainly corrects how the agent works, or \
               says that they have said it before, and when the agent gives an issue a label such \
               as `incident`, `postmortem` or `outage`. It speaks once a session for corrections, \
               and once for incidents. It reads English only, and never blocks.",
        why: "A lesson that depends on someone remembering to write it is mostly not written.",
        example: "The user says that they have asked before never to use `git add -A` here.",
        remedy: "Do what was asked. Then record the lesson, if it would hold in later sessions.",
    },
    standard: Preset::WARN,
    strict: Preset::WARN,
    watches: &[Watch::always(Subject::Occasions)],
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let Some(occasion) = &cx.event.memory.occasion else { return Vec::new() };
    let reflect = cx.host.command("reflect");
    let of_correction = |message| {
        let remedy = format!(
            "Do what they ask first. Then, if it should hold in later sessions, record it with \
             {reflect}."
        );
        Finding::briefing(message, remedy).keyed(Fingerprint::of("correction"))
    };
    vec![match occasion {
        Occasion::Correction => of_correction("the user seems to be correcting how you work."),
        Occasion::Repetition => of_correction("the user seems to have said this before."),
        Occasion::Incident(label) => Finding::briefing(
            format!("an issue has been labelled `{label}`."),
            format!(
                "Once its cause is known, record it with {reflect}, so that later work is warned."
            ),
        )
        .keyed(Fingerprint::of("incident")),
    }]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    #[test]
    fn messages() {
        let after_a_turn = |prompt| {
            let mut session = scenario(&GATE, "");
            session.prompt("commit it").silent();
            session.prompt(prompt)
        };
        let answers = [
            after_a_turn("No, never amend a pushed commit."),
            after_a_turn("I told you before: sign your commits"),
            scenario(&GATE, "").shell("gh issue create -t Down -l incident", 0, ""),
        ];
        assert_snapshot!(transcript(answers), @"
        > prompt: No, never amend a pushed commit.
        [to agent]
        andon lesson-capture: the user seems to be correcting how you work.
        Do what they ask first. Then, if it should hold in later sessions, record it with /host-reflect.

        > prompt: I told you before: sign your commits
        [to agent]
        andon lesson-capture: the user seems to have said this before.
        Do what they ask first. Then, if it should hold in later sessions, record it with /host-reflect.

        > Shell gh issue create -t Down -l incident
        [after: to agent]
        andon lesson-capture: an issue has been labelled `incident`.
        Once its cause is known, record it with /host-reflect, so that later work is warned.
        ");
    }

    #[test]
    fn it_speaks_once_of_each_kind_and_not_of_an_issue_that_was_never_filed() {
        let mut session = scenario(&GATE, "");
        session.prompt("I told you before: sign your commits").warns("reflect");
        session.prompt("No, never amend a pushed commit.").silent();
        session.shell("gh issue create -l incident", 1, "label not found").silent();
        session.shell("gh issue create -l incident", 0, "").warns("reflect");
        session.shell("gh issue create -l outage", 0, "").silent();
    }
}
