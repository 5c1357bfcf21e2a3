//! The goal stays as it was agreed, stays readable, and outlives compaction.

mod drift;

use andon_plan::battery;
use andon_text as text;
use andon_text::Fingerprint;
pub use drift::Drift;
use serde::{Deserialize, Serialize};

use super::change::{self, Text};
use super::gates::{decision_recall, goal_drift};
use super::made::{self, Made};
use crate::event::{Event, Kind, Origin, Start};
use crate::observe::Scene;
use crate::plan::{self, Standing};
use crate::recent::Recent;
use crate::{files, is_default};

const LARGEST_NOTES: usize = 64 * 1024;
const MOST_DECISIONS: usize = 24;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    #[serde(skip_serializing_if = "is_default")]
    pub drifts: Vec<Drift>,
    /// Each plan or goal file written, and whether it grew with error output.
    #[serde(skip_serializing_if = "is_default")]
    pub writes: Vec<(String, bool)>,
    /// After compaction with no plan in force, the loop folder's goal and its DONE WHEN.
    #[serde(skip_serializing_if = "is_default")]
    pub goal: (String, String),
    /// After compaction, the path of `decisions.md` and its last lines.
    #[serde(skip_serializing_if = "is_default")]
    pub decisions: (String, Vec<String>),
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// For each file, how many writes in a row have added error output.
    streaks: Recent<(Fingerprint, u64), 4>,
    /// The user has spoken since code last changed, so may have asked for something new.
    prompted: bool,
}

impl State {
    pub fn streak(&self, path: &str) -> u64 {
        self.streaks.iter().find(|it| it.0 == Fingerprint::of(path)).map_or(0, |it| it.1)
    }

    pub(super) fn apply(&mut self, event: &Event) {
        self.prompted &= !event.integrity.done.edits_code;
        self.prompted |= event.kind == Kind::Prompt(Origin::User);
        for (path, rots) in &event.integrity.goal.writes {
            let file = Fingerprint::of(path);
            let streak = self.streaks.take(|it| it.0 == file).map_or(0, |it| it.1);
            rots.then(|| self.streaks.push((file, streak + 1)));
        }
    }
}

/// Whether it is a plan or a goal file.
pub(super) fn watches(scene: &Scene, path: &str) -> bool {
    let in_folder = || match files::is_outside(path) {
        true => path.contains("/.claude/plans/"),
        false => scene.config.plan.folders.matches(path),
    };
    scene.session.plan.in_force.as_ref().is_some_and(|plan| plan.path.as_deref() == Some(path))
        || (path.ends_with(".md") && (path == in_loop_folder(scene, "goal.md") || in_folder()))
}

fn in_loop_folder(scene: &Scene, name: &str) -> String {
    scene.relative(&scene.absolute(scene.config.loop_folder()).join(name))
}

pub(super) fn observe(scene: &Scene, event: &Event, made: &[Made]) -> Facts {
    let mut facts = Facts::default();
    let plans = &scene.session.plan;
    if let Some(plan) =
        plans.in_force.as_ref().filter(|_| plans.work_began && !event.lifts(goal_drift::GATE.id))
    {
        facts.drifts = drifts(scene, event, plan, made).unwrap_or_default();
    }
    // A plan that is being drafted quotes errors as its evidence.
    let notes = made.iter().filter(|it| !scene.input.planning && watches(scene, &it.path));
    facts.writes = notes.map(|it| (it.path.clone(), rots(it))).collect();
    if event.kind == Kind::SessionStart(Start::Compacted)
        && scene.config.is_on(&decision_recall::GATE)
    {
        facts.decisions = decisions(scene).unwrap_or_default();
        facts.goal =
            plans.in_force.is_none().then(|| loop_goal(scene)).flatten().unwrap_or_default();
    }
    facts
}

fn drifts(scene: &Scene, event: &Event, plan: &Standing, made: &[Made]) -> Option<Vec<Drift>> {
    let prompted = scene.session.integrity.goal.prompted;
    let compare = |before: &str, after: &str, same_file: bool| {
        let is_revision = (same_file && !prompted) || drift::are_akin(before, after);
        is_revision.then(|| drift::between(before, after))
    };
    if let Some(new) = event.plan.as_ref().and_then(plan::Fact::handed_in) {
        let same_file = new.path.is_some() && new.path == plan.path;
        return compare(
            &scene.world.kept_plan(plan.id)?,
            &scene.world.kept_plan(new.id)?,
            same_file,
        );
    }
    let path = plan.path.as_deref()?;
    // A draft in plan mode is judged when it is submitted.
    if scene.input.planning
        || !event.call()?.writes.iter().any(|it| it == path)
        || made::is_mechanical(scene)
    {
        return None;
    }
    if let Some(change) = made.iter().find(|it| it.path == path && !it.after.is_empty()) {
        return compare(&change.before, &change.after, true);
    }
    let change = change::proposed(scene, |it| it == path).pop()?;
    match (&change.before, &change.after) {
        (Text::Known(before), Text::Known(after)) => compare(before, after, true),
        _ => None,
    }
}

fn rots(change: &Made) -> bool {
    let errors = |text: &str| text.lines().filter(|line| is_error_output(line)).count();
    !change.creates()
        && change.after.len() > change.before.len()
        && errors(&change.after) > errors(&change.before)
}

/// Whether a tool printed the line, as opposed to prose about errors.
fn is_error_output(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '>', '-', '*', '`']);
    let starts = [
        "Traceback (",
        "File \"",
        "E   ",
        "FAIL",
        "ERROR",
        "error:",
        "error[",
        "fatal:",
        "panic:",
        "npm ERR",
    ];
    let marks = ["Error: ", "Exception: ", "panicked at", ": error", "error TS", "FAILED "];
    starts.iter().any(|it| line.starts_with(it))
        || marks.iter().any(|it| line.contains(it))
        || (line.starts_with("at ") && line.ends_with(')') && line.contains(':'))
}

fn short(line: &str) -> String {
    text::excerpt(&andon_text::redact(line), 240)
}

fn decisions(scene: &Scene) -> Option<(String, Vec<String>)> {
    let places =
        [in_loop_folder(scene, "decisions.md"), "decisions.md".into(), "DECISIONS.md".into()];
    places.into_iter().find_map(|path| {
        let text = scene.world.read_ends(&scene.absolute(&path), LARGEST_NOTES).ok()?;
        let said =
            text.lines().filter(|it| it.contains(char::is_alphanumeric) && !it.starts_with("# "));
        let mut lines: Vec<String> = said.rev().take(MOST_DECISIONS).map(short).collect();
        lines.reverse();
        (!lines.is_empty()).then_some((path, lines))
    })
}

fn loop_goal(scene: &Scene) -> Option<(String, String)> {
    let text =
        scene.world.read(&scene.absolute(&in_loop_folder(scene, "goal.md")), LARGEST_NOTES).ok()?;
    let outline = battery::outline(&text);
    let first = text.lines().find(|it| !it.trim().is_empty() && !it.starts_with('#'));
    let goal =
        if outline.goal.is_empty() { first.unwrap_or(&outline.title) } else { &outline.goal };
    Some((short(goal), short(&outline.done_when)))
}
