//! Matches the rules against an input, while its text and its whole command are still at hand.

use std::path::Path;

use andon_shell::{Command, Join, Place, Script};
use serde::{Deserialize, Serialize};

use super::{Condition, On, Rule};
use crate::event::{Event, Kind, Origin};
use crate::files::FileKind;
use crate::fingerprint::Fingerprint;
use crate::input::{Happening, Tool};
use crate::integrity::done::runs_all;
use crate::observe::Scene;
use crate::{commands, is_default, text};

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
        hit.command = text::excerpt(&andon_shell::redact(&words), 80);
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

/// Reads what the line does before the command at `place`.
fn look_back(condition: &Condition, script: &Script, place: usize, hit: &mut Hit) {
    let part = |from: usize| Script {
        commands: script
            .commands
            .iter()
            .take(place)
            .skip(from)
            .filter(|it| !it.captured)
            .cloned()
            .collect(),
        problem: None,
    };
    // Only `&&` makes the command wait for a pass.
    let upto = script.commands.get(..=place).unwrap_or_default();
    let chain = part(upto.iter().rposition(|it| !it.captured && it.join != Join::And).unwrap_or(0));
    let is_sure = chain.commands.first().is_some_and(|it| it.join == Join::Sequence);
    // It may be named more than once, and the first has to wait as well.
    let start = place.saturating_sub(chain.commands.len());
    let is_named = |it: &Command| condition.commands.iter().any(|wanted| commands::is(it, wanted));
    let is_sure = is_sure && !script.commands.iter().take(start).any(is_named);
    let commands = chain.commands.into_iter().take_while(|it| !is_named(it)).collect();
    let chain = Script { commands, problem: None };
    let run = condition.requires.iter().filter(|line| is_sure && runs_all(&chain, &parse(line)));
    hit.chained = run.map(Fingerprint::of).collect();
    hit.edits_first =
        hit.paths.iter().any(|path| FileKind::of(path).is_code()) && !part(0).writes().is_empty();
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
