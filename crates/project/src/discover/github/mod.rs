//! The steps of GitHub's workflows.

mod actions;
mod context;
mod matrix;

use std::path::Path;

use andon_text::listed;

use super::step::{MOST_STEPS, Step, globs};
use crate::data::Data;
use crate::names::{self, Meaning};
use crate::project::Project;
use context::Context;

/// How deep workflows and actions may call each other.
const DEEPEST: usize = 4;
/// The most jobs and steps that are looked at, counting each row of a matrix.
const MOST_VISITS: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    PullRequest,
    /// A push to the main branch.
    Push,
}

pub(super) fn steps(project: &Project, event: Event) -> Vec<Step> {
    let folder = project.root.join(".github/workflows");
    let mut reader = Reader { project, steps: Vec::new(), visits: 0 };
    for name in project.list(&folder).iter() {
        let Some(stem) = name.strip_suffix(".yml").or_else(|| name.strip_suffix(".yaml")) else {
            continue;
        };
        let file = folder.join(name);
        let workflow = project.data(&file);
        let Some(trigger) = trigger(&workflow["on"], event) else { continue };
        let step = Step { only_for: globs(trigger["paths"].texts()), ..Step::default() };
        if let Some(context) =
            Context::new(project, event, step).named(workflow["name"].text().unwrap_or(stem))
        {
            reader.workflow(&file, &context);
        }
    }
    reader.steps
}

/// The filters of the trigger by which a workflow runs on this event.
fn trigger(on: &Data, event: Event) -> Option<&Data> {
    let find =
        |name: &str| on.get(name).or(on.texts().any(|own| own == name).then_some(&Data::Empty));
    let for_branches = |push: &&Data| {
        push["branches"].exists() || push["branches-ignore"].exists() || !push["tags"].exists()
    };
    let push = find("push").filter(for_branches);
    if event == Event::Push {
        return push;
    }
    let for_changes = |trigger: &&Data| {
        !trigger["types"].exists()
            || trigger["types"]
                .texts()
                .any(|kind| listed("opened, synchronize, checks_requested", kind))
    };
    // A push to any branch is also a push to a pull request's.
    let to_any_branch = |push: &&Data| {
        !push["branches"].exists()
            || push["branches"].texts().any(|name| name == "*" || name == "**")
    };
    let triggers = ["pull_request", "pull_request_target", "merge_group"].into_iter();
    triggers.filter_map(find).find(for_changes).or(push.filter(to_any_branch))
}

struct Reader<'a> {
    project: &'a Project<'a>,
    steps: Vec<Step>,
    visits: usize,
}

impl Reader<'_> {
    fn has_room(&mut self, context: &Context) -> bool {
        self.visits += 1;
        self.visits < MOST_VISITS && self.steps.len() < MOST_STEPS && context.depth <= DEEPEST
    }

    fn workflow(&mut self, file: &Path, outer: &Context) {
        let workflow = self.project.data(file);
        let mut outer = outer.inside(&workflow);
        outer.step.source = self.project.relative(file).unwrap_or_default();
        for (id, job) in workflow["jobs"].entries() {
            // A job that waits for one that is skipped is skipped too, unless it says otherwise.
            let is_skipped = |id: &str| !outer.may_run(&workflow["jobs"][id]["if"]);
            if !job["if"].exists() && job["needs"].texts().any(is_skipped) {
                continue;
            }
            for row in matrix::rows(&job["strategy"]["matrix"]) {
                let context = Context { row, ..outer.clone() }.inside(job);
                let name = format!("{id} {}", context.fill(job["name"].text().unwrap_or_default()));
                if let Some(context) = context.named(&name).filter(|context| self.has_room(context))
                {
                    self.job(job, &context);
                }
            }
        }
    }

    fn job(&mut self, job: &Data, context: &Context) {
        if !context.is_required(job) {
            return;
        }
        // A job for another system counts only for what is made for that system alone.
        let is_elsewhere =
            job["runs-on"].texts().any(|label| names::is_other_system(&context.fill(label)));
        let is_apple = || {
            self.project
                .list(self.project.root)
                .iter()
                .any(|name| name == "Package.swift" || name.ends_with(".xcodeproj"))
        };
        if is_elsewhere && !is_apple() {
            return;
        }
        let uses = job["uses"].text().unwrap_or_default();
        if let Some(file) = uses.strip_prefix("./") {
            let file = self.project.root.join(file);
            let inputs = &self.project.data(&file)["on"]["workflow_call"]["inputs"];
            self.workflow(&file, &context.calling(inputs, &job["with"]));
        } else if let Some((_, file)) =
            uses.split('@').next().and_then(|uses| uses.rsplit_once('/'))
            && let Meaning::Check(kind) = names::meaning(file)
            && !names::is_aside(file)
        {
            self.steps.push(Step { unseen: Some(kind), ..Step::default() });
        }
        self.steps_of(job, context);
    }

    fn steps_of(&mut self, job: &Data, context: &Context) {
        let steps = job["steps"].items();
        for step in steps {
            // A step that may fail still has to pass if a later one fails the job for it.
            let outcome = format!("steps.{}.outcome", step["id"].text().unwrap_or_default());
            let answers_for_it = |later: &Data| {
                later["if"].text().is_some_and(|condition| condition.contains(&outcome))
                    && later["run"].text().is_some_and(|text| text.contains("exit 1"))
            };
            let context = context.inside(step).named(step["name"].text().unwrap_or_default());
            if let Some(context) = context
                && self.has_room(&context)
                && (context.is_required(step)
                    || context.may_run(&step["if"]) && steps.iter().any(answers_for_it))
            {
                self.step(step, context);
            }
        }
    }

    fn step(&mut self, step: &Data, context: Context) {
        let uses = step["uses"].text().unwrap_or_default();
        if let Some(folder) = uses.strip_prefix("./") {
            let file =
                self.project.first(&self.project.root.join(folder), &["action.yml", "action.yaml"]);
            let action = file.map(|file| self.project.data(&file)).unwrap_or_default();
            let context = context.calling(&action["inputs"], &step["with"]);
            return self.steps_of(&action["runs"], &context);
        }
        let is_shell =
            step["shell"].text().is_none_or(|shell| !listed("python*, node*, perl*, ruby*", shell));
        let (text, folder) = match step["run"].text().filter(|_| is_shell) {
            Some(text) => (text.to_owned(), step["working-directory"].text()),
            None => match actions::command(uses, &step["with"]) {
                Some(text) => (text, Some(actions::folder(&step["with"]))),
                None => return,
            },
        };
        let folder = folder.map_or(context.step.folder.clone(), |folder| context.fill(folder));
        let step = Step { text: context.fill(&text), folder, ..context.step };
        if !self.steps.contains(&step) {
            self.steps.push(step);
        }
    }
}
