//! The check that every rule's gate shares.

use andon_testlog::TestResult;
use andon_text as text;
use andon_text::Fingerprint;

use super::observe::{Hit, concerned, hit, parse, tried};
use super::{On, Rule};
use crate::event::Kind;
use crate::finding::Finding;
use crate::gate::Context;
use crate::integrity::done::runs_all;
use crate::plan::gates::{about, under_review};

pub(super) fn check(cx: &Context) -> Vec<Finding> {
    let finding = cx.config.rule(cx.settings.gate().id).and_then(|rule| match rule.condition.on {
        On::Plan => on_plan(cx, rule),
        _ => on_event(cx, rule),
    });
    finding.into_iter().collect()
}

fn on_plan(cx: &Context, rule: &Rule) -> Option<Finding> {
    let plan = under_review(cx)?;
    let missing = rule.condition.sections.iter().filter(|it| plan.missing_sections.contains(it));
    let missing = quoted(missing)?;
    let seen = format!("The plan has nothing under {missing}.");
    Some(about(cx, plan, worded(rule, &seen, &format!("Fill in {missing}."))))
}

fn on_event(cx: &Context, rule: &Rule) -> Option<Finding> {
    concerned(std::slice::from_ref(rule), cx.event).next()?;
    let (condition, facts, key) = (&rule.condition, &cx.event.rules, rule.condition.key());
    let recorded = facts.hits.iter().find(|hit| hit.condition == key);
    let hit = match recorded {
        Some(hit) => hit.clone(),
        None if condition.reads_content() || facts.tried == tried(cx.config.rules(), cx.event) => {
            return None;
        }
        // The event was recorded under other rules, so what the journal kept has to do.
        None => {
            let call = cx.event.call();
            let script = call.map(|call| parse(&call.command));
            hit(condition, script.as_ref(), call.map_or(&[], |call| &call.writes))?
        }
    };
    let finding = if condition.requires.is_empty() {
        worded(rule, &subject(cx, &hit), "")
    } else {
        let done = &cx.session.integrity.done;
        // A turn that only answered a question owes no run.
        if matches!(cx.event.kind, Kind::Stop(_))
            && !condition.reads_content()
            && !done.has_edited(cx.event.agent_id())
        {
            return None;
        }
        let is_met = |line: &String| {
            let has_passed = done.has_passed(line) || (recorded.is_none() && ran_green(cx, line));
            hit.chained.contains(&Fingerprint::of(line)) || (has_passed && !hit.edits_first)
        };
        let owed = quoted(condition.requires.iter().filter(|line| !is_met(line)))?;
        let seen = format!("No pass of {owed} has been seen since the last edit.");
        worded(rule, &seen, &format!("Run {owed}, and go on once that passes."))
    };
    let key = finding.key.and(cx.session.integrity.done.turn.to_le_bytes());
    Some(finding.keyed(key).on(hit.paths).per_context())
}

/// An old journal did not track the rule's command, but it has the latest run of the tests.
fn ran_green(cx: &Context, line: &str) -> bool {
    cx.session.integrity.done.latest().is_some_and(|run| {
        run.result == TestResult::Green
            && !run.stale
            && runs_all(&parse(&run.scope.command), &parse(line))
    })
}

fn subject(cx: &Context, hit: &Hit) -> String {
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
    let names: Vec<String> = names.map(|it| format!("`{}`", andon_text::redact(it))).collect();
    (!names.is_empty()).then(|| text::list(names))
}
