//! Matches the rules against an input, while its text and its whole command are still at hand.

use andon_text::Fingerprint;

use super::Observer;
use crate::account::Account;
use crate::commands;
use crate::config::{Config, DefinedRule};
use crate::input::{Happening, Tool};
use crate::ledger::Session;
use crate::options::Condition;
use crate::record::{Call, Event, RuleFacts, RuleHit};

pub(super) fn observe(observer: &Observer, event: &mut Event) {
    let mut facts = RuleFacts { tried: tried(observer.config, event), hits: Vec::new() };
    if facts == RuleFacts::default() {
        return;
    }
    let paths = match observer.call.map(|call| &call.given.tool) {
        Some(Tool::Read { path }) => vec![observer.disk.relative(path)],
        _ => event.call().map(Call::paths).unwrap_or_default(),
    };
    let editors = observer.call.map(editors).unwrap_or_default();
    let mut troubles = Vec::new();
    for rule in concerned(observer.config, event) {
        let Some(hit) = rule.condition().hit(observer.script(), &paths, &editors) else { continue };
        match with_content(rule.condition(), observer, hit) {
            Ok(hit) => facts.hits.extend(hit),
            Err(_) => troubles.push(format!(
                "the regex of the rule {} cannot be used: `andon config check` says why.",
                rule.gate.id
            )),
        }
    }
    event.rules = facts;
    event.troubles.append(&mut troubles);
}

/// The places in the script of the commands that change code.
fn editors(call: &Account) -> Vec<usize> {
    let code = call.targets.iter().filter(|target| call.kind_of(&target.name).is_code());
    code.filter_map(|target| Some(target.write.as_ref()?.command)).collect()
}

/// Matches an event that was recorded under other rules against these, as far as the journal's
/// excerpt of the call allows. It has no content to match.
pub fn match_afresh(event: &mut Event, session: &Session, config: &Config) {
    if event.rules.tried == tried(config, event) {
        return;
    }
    let call = event.call().cloned().unwrap_or_default();
    let script = commands::parse(&call.command);
    let writes = if call.code().is_empty() { Vec::new() } else { script.changes().writes };
    let editors: Vec<usize> = writes.iter().map(|write| write.command).collect();
    // The journal did not follow the rule's commands, but it has the checks that have passed.
    let standing = session.standing();
    let green: Vec<_> = standing.passes().map(|run| commands::parse(&run.scope.command)).collect();
    let mut hits = event.rules.hits.clone();
    for condition in concerned(config, event).map(DefinedRule::condition) {
        let is_new =
            !condition.reads_content() && hits.iter().all(|hit| hit.condition != condition.key());
        if is_new && let Some(mut hit) = condition.hit(Some(&script), &call.paths(), &editors) {
            let has_passed = |line: &&String| {
                green.iter().any(|run| commands::runs_all(run, &commands::parse(line)))
            };
            if !hit.edits_first {
                hit.chained
                    .extend(condition.requires.iter().filter(has_passed).map(Fingerprint::of));
            }
            hits.push(hit);
        }
    }
    event.rules.hits = hits;
}

fn concerned<'a>(config: &'a Config, event: &'a Event) -> impl Iterator<Item = &'a DefinedRule> {
    config.rules().iter().filter(|rule| rule.condition().concerns(event))
}

fn tried(config: &Config, event: &Event) -> Fingerprint {
    let keys = concerned(config, event).map(|rule| rule.condition().key());
    keys.fold(Fingerprint::default(), Fingerprint::with)
}

/// The hit, if the input has the rule's content. Of several files edited, it keeps those that do.
fn with_content(
    condition: &Condition,
    observer: &Observer,
    mut hit: RuleHit,
) -> Result<Option<RuleHit>, regex::Error> {
    if !condition.reads_content() {
        return Ok(Some(hit));
    }
    let Some(call) = observer.call.filter(|call| call.given.tool.is_editor()) else {
        return Ok(has_content(condition, observer)?.then_some(hit));
    };
    for path in std::mem::take(&mut hit.paths) {
        let is_added = match (call.replacement(&path), call.content(&path)) {
            (Some((old, new)), _) => condition.is_added(&new, || old.clone())?,
            (_, Some(content)) => condition.is_added(content, || match call.outcome {
                None => observer.disk.text(&path).or_empty().to_owned(),
                Some(_) => String::new(),
            })?,
            (None, None) => false,
        };
        hit.paths.extend(is_added.then_some(path));
    }
    Ok(Some(hit).filter(|hit| !hit.paths.is_empty()))
}

fn has_content(condition: &Condition, observer: &Observer) -> Result<bool, regex::Error> {
    let has = |text: &str| condition.is_added(text, String::new);
    let happening = &observer.input.happening;
    if let Happening::Prompt(text) | Happening::Stop { message: text, .. } = happening {
        return has(text);
    }
    let Some((call, outcome)) = happening.call() else { return Ok(false) };
    match (&call.tool, outcome) {
        (Tool::Shell { .. }, Some(outcome)) => has(&outcome.output),
        (Tool::Shell { command, .. }, None) => has(command),
        (_, Some(outcome)) if outcome.failed => Ok(false),
        (Tool::SubmitPlan(plan), _) => has(&plan.text),
        _ => Ok(false),
    }
}
