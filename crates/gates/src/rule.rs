//! The check of every gate that a config file defines.

use andon_core::gate::{Context, Finding, Rule};
use andon_core::options::On;
use andon_core::record::{EventKind, RuleHit};
use andon_text as text;
use andon_text::Fingerprint;

use crate::review::{about, under_review};

pub(crate) fn check(cx: &Context) -> Vec<Finding> {
    let finding = cx.gate.rule.and_then(|rule| match rule.condition.on {
        On::Plan => on_plan(cx, rule),
        _ => on_event(cx, rule),
    });
    finding.into_iter().collect()
}

fn on_plan(cx: &Context, rule: &Rule) -> Option<Finding> {
    let plan = under_review(cx)?;
    let sections = rule.condition.sections.iter();
    let missing = quoted(sections.filter(|name| plan.missing_sections.contains(name)))?;
    let seen = format!("The plan has nothing under {missing}.");
    Some(about(cx, plan, worded(rule, &seen, &format!("Fill in {missing}."))))
}

fn on_event(cx: &Context, rule: &Rule) -> Option<Finding> {
    let (condition, key) = (&rule.condition, rule.condition.key());
    let hit = cx.event.rules.hits.iter().find(|hit| hit.condition == key)?;
    let finding = if condition.requires.is_empty() {
        worded(rule, &subject(cx, hit), "")
    } else {
        let checks = cx.session.standing();
        // An agent that has edited nothing need not run anything before it stops.
        if matches!(cx.event.kind, EventKind::Stop(_))
            && !condition.reads_content()
            && !checks.has_edited(cx.event.agent_id())
        {
            return None;
        }
        let is_met = |line: &String| {
            hit.chained.contains(&Fingerprint::of(line))
                || (checks.has_passed(line) && !hit.edits_first)
        };
        let owed = quoted(condition.requires.iter().filter(|line| !is_met(line)))?;
        let seen = format!("No pass of {owed} has been seen since the last edit.");
        worded(rule, &seen, &format!("Run {owed}, and go on once that passes."))
    };
    let key = finding.key.and(cx.session.turn.to_le_bytes());
    Some(finding.keyed(key).on(&hit.paths).per_context())
}

fn subject(cx: &Context, hit: &RuleHit) -> String {
    match (hit.command.as_str(), hit.paths.first(), cx.event.call()) {
        ("", Some(path), _) => format!("This concerns {}.", text::excerpt(path, 120)),
        ("", None, Some(call)) => format!("This concerns a call of {}.", call.tool),
        ("", None, None) => String::new(),
        (command, ..) => format!("This concerns `{command}`."),
    }
}

/// The author's words, with what was observed.
fn worded(rule: &Rule, seen: &str, remedy: &str) -> Finding {
    let message = [rule.message.as_str(), seen].join(" ");
    Finding::new(message.trim(), if rule.remedy.is_empty() { remedy } else { &rule.remedy })
}

fn quoted<'a>(names: impl Iterator<Item = &'a String>) -> Option<String> {
    let names: Vec<String> = names.map(|name| format!("`{}`", text::excerpt(name, 200))).collect();
    (!names.is_empty()).then(|| text::list(names))
}

#[cfg(test)]
mod tests {
    use andon_testkit::HOST;

    use crate::tests::*;

    const PUSH: &str = "command: git push, requires: pytest, level: block";

    fn ruled(rule: &str) -> Scenario {
        Scenario::new(crate::setup(&HOST), "house", &format!("rules: [{{ id: house, {rule} }}]"))
    }

    #[test]
    fn a_required_command_has_to_have_passed_since_the_last_edit() {
        let mut session = ruled(PUSH);
        let refused = session.shell("git push", 0, "").refuses("No pass of `pytest`");
        session.shell(&refused.remedy_command(), 0, GREEN).silent();
        session.shell("git push", 0, "").silent();
        edit_code(&mut session, 1).silent();
        session.shell("git push", 0, "").refuses("house");
        session.shell("pytest && git push", 0, GREEN).silent();
    }

    #[test]
    fn at_a_stop_only_an_agent_that_has_edited_owes_a_run() {
        let mut session = ruled("on: stop, requires: make lint, level: block");
        session.stop("It is in the cart.").silent();
        edit_code(&mut session, 1);
        session.stop("Over to you.").refuses("Run `make lint`");
        session.shell("make lint", 0, "");
        session.stop("Over to you.").silent();
    }

    #[test]
    fn a_required_section_blocks_until_it_is_filled_in() {
        let mut session = ruled("sections: Rollback, level: block");
        session.submit_plan(PLAN).refuses("Fill in `Rollback`");
        session.submit_plan(&format!("{PLAN}\n## Rollback\nRevert the commit.")).silent();
    }

    #[test]
    fn a_paused_call_goes_through_the_second_time() {
        let mut session = ruled("command: git push, level: pause, message: Check the branch.");
        session.shell("git pull", 0, "").silent();
        session.shell("git push", 0, "").refuses("make the same call again");
        session.shell("git push", 0, "").silent();
    }

    #[test]
    fn messages() {
        let answers = [
            ruled(PUSH).shell("git push", 0, ""),
            ruled("sections: [Rollback, Owner]").submit_plan(PLAN),
            ruled("command: git push, level: pause, message: Check the branch.")
                .shell("git push", 0, ""),
            edit_code(
                &mut ruled("path: 'src/**', message: It is generated., remedy: Edit the schema."),
                1,
            ),
            ruled("tool: StartPlan, message: Read the roadmap.").enter_plan(),
            ruled("on: prompt, content: invoice, message: Read billing.md.")
                .prompt("fix the invoice"),
        ];
        assert_snapshot!(transcript(answers), @r"
        > Shell git push
        [before: refused]
        andon house: No pass of `pytest` has been seen since the last edit.
        Run `pytest`, and go on once that passes.

        > SubmitPlan
        [before: to agent]
        andon house: The plan has nothing under `Rollback` and `Owner`.
        Fill in `Rollback` and `Owner`.
        [before: to user]
        andon: this plan has 1 warning.
        - house: The plan has nothing under `Rollback` and `Owner`.

        > Shell git push
        [before: refused]
        andon house: Check the branch. This concerns `git push`.
        This was paused once, and has not run. If it is still right, make the same call again.

        > Save src/cart.py
        [before: to agent]
        andon house: It is generated. This concerns src/cart.py.
        Edit the schema.

        > StartPlan
        [before: to agent]
        andon house: Read the roadmap. This concerns a call of StartPlan.

        > prompt: fix the invoice
        [to agent]
        andon house: Read billing.md.
        ");
    }
}
