//! Matches the rules against an input, while its text and its whole command are still at hand.

use std::path::Path;

use andon_shell::{Join, Place, Script};
use andon_text as text;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{Condition, On, Rule};
use crate::event::{Event, Kind, Origin};
use crate::files::FileKind;
use crate::input::{Happening, Tool};
use crate::integrity::done::runs_all;
use crate::observe::Scene;
use crate::{commands, is_default};

const LONGEST_CHAIN: usize = 32;
const LARGEST_FILE_COMPARED: usize = 4 * 1024 * 1024;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// Stands for all the rules that were tried. Under others, a replay has to match afresh.
    pub(super) tried: Fingerprint,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) hits: Vec<Hit>,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Hit {
    pub condition: Fingerprint,
    /// The command that matched, or empty.
    #[serde(skip_serializing_if = "is_default")]
    pub command: String,
    #[serde(skip_serializing_if = "is_default")]
    pub paths: Vec<String>,
    /// The required commands that the line itself runs first, as in `cargo test && git push`.
    #[serde(skip_serializing_if = "is_default")]
    pub chained: Vec<Fingerprint>,
    /// The line changes code before it comes to the command, so no earlier pass counts.
    #[serde(skip_serializing_if = "is_default")]
    pub edits_first: bool,
}

pub(crate) fn observe(scene: &Scene, event: &mut Event) {
    let rules = scene.config.rules();
    if concerned(rules, event).next().is_none() {
        return;
    }
    let mut hits = Vec::new();
    let mut troubles = Vec::new();
    let paths = match &scene.input.happening {
        Happening::Before(call) | Happening::After(call, _) => match &call.tool {
            Tool::Read { path } => vec![scene.relative(path)],
            _ => event.call().map(|call| call.writes.clone()).unwrap_or_default(),
        },
        _ => Vec::new(),
    };
    for rule in concerned(rules, event) {
        let Some(hit) = hit(&rule.condition, scene.script, &paths) else { continue };
        match has_content(&rule.condition, scene) {
            Ok(found) => hits.extend(found.then_some(hit)),
            Err(_) => troubles.push(format!(
                "the regex of the rule {} cannot be used: `andon config check` says why.",
                rule.gate.id
            )),
        }
    }
    event.rules = Facts { tried: tried(rules, event), hits };
    event.troubles.append(&mut troubles);
}

/// The rules for this kind of event and this tool.
pub(super) fn concerned<'a>(rules: &'a [Rule], event: &'a Event) -> impl Iterator<Item = &'a Rule> {
    rules.iter().filter(|Rule { condition, .. }| match &event.kind {
        Kind::Before(call) => condition.on == On::Before && condition.takes_tool(&call.tool),
        Kind::After(call) => condition.on == On::After && condition.takes_tool(&call.tool),
        Kind::Prompt(Origin::User | Origin::Scheduled) => condition.on == On::Prompt,
        Kind::Stop(_) => condition.on == On::Stop,
        _ => false,
    })
}

pub(super) fn tried(rules: &[Rule], event: &Event) -> Fingerprint {
    concerned(rules, event).fold(Fingerprint::default(), |all, it| all.with(it.condition.key()))
}

/// Matches the command and the path.
pub(super) fn hit(condition: &Condition, script: Option<&Script>, paths: &[String]) -> Option<Hit> {
    let mut hit = Hit { paths: paths.to_vec(), ..Hit::default() };
    if !condition.commands.is_empty() {
        let script = script?;
        let place = condition.command_in(script)?;
        let words = script.commands.get(place)?.words().join(" ");
        hit.command = text::excerpt(&andon_text::redact(&words), 80);
        if !condition.requires.is_empty() {
            look_back(condition, script, place, &mut hit);
        }
    }
    if !condition.path.is_empty() && !paths.is_empty() {
        let matches = condition.path.matcher();
        hit.paths.retain(|path| matches(path));
    }
    (condition.path.is_empty() || !hit.paths.is_empty())
        .then(|| Hit { condition: condition.key(), ..hit })
}

/// Follows the line up to the command at `last`, to see what has surely passed by then.
fn look_back(condition: &Condition, script: &Script, last: usize, hit: &mut Hit) {
    let changes_code = hit.paths.iter().any(|path| FileKind::of(path).is_code());
    let mut chained: Vec<&String> = condition.requires.iter().collect();
    let (mut chain, mut is_sure) = (Script::default(), true);
    for (place, command) in script.commands.iter().enumerate().take(last + 1) {
        // Only `&&` makes a command wait for a pass, and what follows `||` may be skipped.
        if !command.captured && command.join != Join::And {
            chain.commands.clear();
            is_sure = command.join == Join::Sequence;
        }
        let is_named = condition.commands.iter().any(|wanted| commands::is(command, wanted));
        if is_named {
            chained.retain(|line| is_sure && runs_all(&chain, &parse(line)));
        }
        let alone = Script { commands: vec![command.clone()], problem: None };
        if changes_code && place < last && !alone.changes().writes.is_empty() {
            hit.edits_first = true;
            chain.commands.clear();
        } else if !command.captured && chain.commands.len() < LONGEST_CHAIN {
            chain.commands.extend(alone.commands);
        }
    }
    hit.chained = chained.into_iter().map(Fingerprint::of).collect();
}

/// For a line whose folder does not matter.
pub(super) fn parse(line: &str) -> Script {
    andon_shell::parse(line, Place { cwd: Path::new("/"), home: None })
}

fn has_content(condition: &Condition, scene: &Scene) -> Result<bool, regex::Error> {
    if !condition.reads_content() {
        return Ok(true);
    }
    let has = |text: &str| condition.is_added(text, String::new);
    let (tool, outcome) = match &scene.input.happening {
        Happening::Prompt(text) | Happening::Stop { message: text, .. } => return has(text),
        Happening::Before(call) => (&call.tool, None),
        Happening::After(call, outcome) => (&call.tool, Some(outcome)),
        _ => return Ok(false),
    };
    match (tool, outcome) {
        (Tool::Shell { .. }, Some(outcome)) => has(&outcome.output),
        (Tool::Shell { command }, None) => has(command),
        (_, Some(outcome)) if outcome.failed => Ok(false),
        (Tool::Edit { old, new, .. }, _) => condition.is_added(new, || old.clone()),
        (Tool::Write { path, content }, None) => condition.is_added(content, || {
            scene.world.read(&scene.input.cwd.join(path), LARGEST_FILE_COMPARED).unwrap_or_default()
        }),
        (Tool::Write { content, .. }, Some(_)) => has(content),
        (Tool::SubmitPlan(plan), _) => has(&plan.text),
        _ => Ok(false),
    }
}
