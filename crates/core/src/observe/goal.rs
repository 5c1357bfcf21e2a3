//! Notices a plan's goal being weakened or buried in error output, and finds it after compaction.

use andon_plan::battery;
use andon_text::{Phrases, excerpt};

use super::{Observer, drift};
use crate::account::AppliedEdit;
use crate::input::Start;
use crate::record::{Drift, Event, EventKind, GoalFacts, PlanFact, Subject};

const LARGEST_NOTES: usize = 64 * 1024;
const MOST_DECISIONS: usize = 24;

static ERROR_STARTS: Phrases = Phrases::new(
    "Traceback (*, File \"*, E   *, FAIL*, ERROR*, error:*, error[*, fatal:*, panic:*, npm ERR*",
);
static ERROR_SIGNS: Phrases =
    Phrases::new("Error: *, Exception: *, panicked at, : error, error TS, FAILED *");

/// Whether it is a plan or a goal file.
pub(crate) fn watches(observer: &Observer, path: &str) -> bool {
    observer.session.plan.in_force.as_ref().is_some_and(|plan| plan.path.as_deref() == Some(path))
        || (path.ends_with(".md")
            && (path == in_loop_folder(observer, "goal.md") || observer.is_among_plans(path)))
}

fn in_loop_folder(observer: &Observer, name: &str) -> String {
    observer.disk.relative(&observer.disk.absolute(&observer.config.options.loop_folder).join(name))
}

/// Says once a session that the loop folder is not read, if that is so.
pub(super) fn skipped_loop_folder(observer: &Observer, event: &Event) -> Option<String> {
    let name = &observer.config.options.loop_folder;
    let folder = event.is_users_prompt().then(|| observer.disk.absolute(name))?;
    (observer.world.is_folder(&folder) && !observer.may_quote(&folder)).then(|| {
        format!(
            "{} leads outside the work tree, so it is skipped. Your own config can name such a \
             folder as `loop_folder`.",
            excerpt(name, 120)
        )
    })
}

pub(super) fn observe(observer: &Observer, event: &Event, edits: &[AppliedEdit]) -> GoalFacts {
    let mut facts = GoalFacts::default();
    let plans = &observer.session.plan;
    if plans.work_began && !event.lifted.contains(&Subject::Goal) {
        facts.drifts = drifts(observer, event, edits).unwrap_or_default();
    }
    // A plan that is being drafted quotes errors as its evidence.
    let notes =
        edits.iter().filter(|edit| !observer.input.planning && watches(observer, &edit.path));
    facts.writes = notes.map(|edit| (edit.path.clone(), adds_error_output(edit))).collect();
    let is_compacted = event.kind == EventKind::SessionStart(Start::Compacted);
    if is_compacted && observer.is_watched(Subject::Decisions) {
        facts.decisions = decisions(observer).unwrap_or_default();
        if plans.in_force.is_none() {
            facts.goal = loop_goal(observer).unwrap_or_default();
        }
    }
    facts
}

fn drifts(observer: &Observer, event: &Event, edits: &[AppliedEdit]) -> Option<Vec<Drift>> {
    let plan = observer.session.plan.in_force.as_ref()?;
    let prompted = observer.session.goal.prompted;
    let compare = |before: &str, after: &str, same_file: bool| {
        let is_revision = (same_file && !prompted) || drift::have_same_subject(before, after);
        is_revision.then(|| drift::between(before, after))
    };
    if let Some(new) = event.plan.as_ref().and_then(PlanFact::handed_in) {
        let same_file = new.path.is_some() && new.path == plan.path;
        return compare(&observer.plan_text(plan.id)?, &observer.plan_text(new.id)?, same_file);
    }
    let path = plan.path.as_deref()?;
    // A draft in plan mode is judged when it is submitted.
    let call = observer.call.filter(|call| !observer.input.planning && call.authors(path))?;
    if let Some(change) = edits.iter().find(|edit| edit.path == path && !edit.after.is_empty()) {
        return compare(&change.before, &change.after, true);
    }
    let change = call.proposed(observer.disk, |other| other == path).pop()?;
    compare(change.before.known()?, change.after.known()?, true)
}

fn adds_error_output(change: &AppliedEdit) -> bool {
    let errors = |text: &str| text.lines().filter(|line| is_error_output(line)).count();
    !change.creates()
        && change.after.len() > change.before.len()
        && errors(&change.after) > errors(&change.before)
}

/// Whether a tool printed the line, as opposed to prose about errors.
fn is_error_output(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '>', '-', '*', '`']);
    ERROR_STARTS.has(line)
        || ERROR_SIGNS.occurs_in(line)
        || (line.starts_with("at ") && line.ends_with(')') && line.contains(':'))
}

fn short(line: &str) -> String {
    excerpt(line, 240)
}

fn decisions(observer: &Observer) -> Option<(String, Vec<String>)> {
    let places =
        [in_loop_folder(observer, "decisions.md"), "decisions.md".into(), "DECISIONS.md".into()];
    places.into_iter().find_map(|path| {
        let file = Some(observer.disk.absolute(&path)).filter(|file| observer.may_quote(file))?;
        let text = observer.world.read_ends(&file, LARGEST_NOTES).ok()?;
        let is_entry =
            |line: &&str| line.contains(char::is_alphanumeric) && !line.starts_with("# ");
        let said = text.lines().filter(is_entry);
        let mut lines: Vec<String> = said.rev().take(MOST_DECISIONS).map(short).collect();
        lines.reverse();
        (!lines.is_empty()).then_some((path, lines))
    })
}

fn loop_goal(observer: &Observer) -> Option<(String, String)> {
    let path = observer.disk.absolute(&in_loop_folder(observer, "goal.md"));
    let text =
        observer.may_quote(&path).then(|| observer.world.read(&path, LARGEST_NOTES))?.ok()?;
    let outline = battery::outline(&text);
    let first = text.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    let goal =
        if outline.goal.is_empty() { first.unwrap_or(&outline.title) } else { &outline.goal };
    Some((short(goal), short(&outline.done_when)))
}
