//! What a workflow's expressions can see at some point in it.

use super::{Event, matrix};
use crate::data::Data;
use crate::discover::condition;
use crate::discover::step::Step;
use crate::names;
use crate::project::Project;
use crate::template::{UNKNOWN, fill};

#[derive(Clone)]
pub(super) struct Context {
    /// What the steps from here on inherit.
    pub step: Step,
    pub row: Data,
    pub depth: usize,
    pub inputs: Vec<(String, String)>,
    pub event: Event,
}

impl Context {
    pub(super) fn new(project: &Project, event: Event, mut step: Step) -> Self {
        step.env.push(("GITHUB_WORKSPACE".to_owned(), project.root.to_string_lossy().into_owned()));
        Self { step, row: Data::Empty, depth: 0, inputs: Vec::new(), event }
    }

    /// The context in a workflow, job or step, with its variables and defaults.
    pub(super) fn inside(&self, part: &Data) -> Self {
        let mut inner = self.clone();
        for (name, value) in part["env"].entries() {
            inner.step.env.push((name.clone(), self.fill(value.text().unwrap_or_default())));
        }
        if let Some(folder) = part["defaults"]["run"]["working-directory"].text() {
            inner.step.folder = inner.fill(folder);
        }
        inner
    }

    /// The context in a part of this name, unless the name says that it is no everyday check.
    pub(super) fn named(mut self, name: &str) -> Option<Self> {
        self.step.is_shipping |= names::is_shipping(name);
        (!names::is_aside(name)).then_some(self)
    }

    /// The context in a workflow or action that is called with these values.
    pub(super) fn calling(&self, declared: &Data, given: &Data) -> Self {
        let input = |(name, input): &(String, Data)| {
            (name.clone(), self.fill(given[name].or(&input["default"]).text().unwrap_or_default()))
        };
        let step = Step { folder: String::new(), ..self.step.clone() };
        let inputs = declared.entries().iter().map(input).collect();
        Self { step, inputs, depth: self.depth + 1, ..self.clone() }
    }

    pub(super) fn may_run(&self, condition: &Data) -> bool {
        self.holds(condition) != Some(false)
    }

    /// Whether a job or step runs, and has to pass.
    pub(super) fn is_required(&self, part: &Data) -> bool {
        self.may_run(&part["if"]) && self.holds(&part["continue-on-error"]) != Some(true)
    }

    fn holds(&self, condition: &Data) -> Option<bool> {
        condition::holds(condition.text()?, &|name| self.value(name))
    }

    pub(super) fn fill(&self, text: &str) -> String {
        // `a || b` has the value of `a` if that is set, so it is unknown if `a` is.
        fill(text, ("${{", "}}"), |expression| {
            let is_settled = std::cell::Cell::new(true);
            let lookup = |name: &str| {
                self.value(name).or_else(|| {
                    is_settled.set(false);
                    None
                })
            };
            condition::value(expression, &lookup).filter(|_| is_settled.get())
        })
    }

    fn value(&self, name: &str) -> Option<String> {
        let last = |list: &[(String, String)], name: &str| {
            list.iter().rfind(|(own, _)| own == name).map(|(_, value)| value.clone())
        };
        let either = |on_pull_request: &str, on_push: &str| {
            Some(if self.event == Event::Push { on_push } else { on_pull_request }.to_owned())
        };
        let value = match name.split_once('.')? {
            ("matrix", path) => {
                matrix::value(&self.row, path).map(|text| fill(text, ("${{", "}}"), |_| None))
            }
            ("env", name) => last(&self.step.env, name),
            ("inputs", name) => last(&self.inputs, name).or(Some(String::new())),
            ("runner", "os") => Some("Linux".to_owned()),
            ("github", "workspace") => last(&self.step.env, "GITHUB_WORKSPACE"),
            ("github", "event_name") => either("pull_request", "push"),
            ("github", "ref_type") => Some("branch".to_owned()),
            ("github", "ref") if self.event == Event::PullRequest => {
                Some("refs/pull/1/merge".to_owned())
            }
            ("github", "ref_name") if self.event == Event::PullRequest => {
                Some("1/merge".to_owned())
            }
            ("github", "actor" | "event.pull_request.user.login") => Some("a developer".to_owned()),
            ("github", "event.pull_request.merged" | "event.pull_request.draft") => {
                Some("false".to_owned())
            }
            ("github", name) if name.contains("label") || name.starts_with("event.inputs") => {
                Some(String::new())
            }
            _ => None,
        };
        value.filter(|value| !value.contains(UNKNOWN))
    }
}
