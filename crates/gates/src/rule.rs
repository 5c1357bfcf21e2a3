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
        let checks = &cx.session.checks;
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
    let names: Vec<String> = names.map(|name| format!("`{}`", text::redact(name))).collect();
    (!names.is_empty()).then(|| text::list(names))
}
