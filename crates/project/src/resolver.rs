//! Follows a command through containers, tasks and scripts to the tools that it runs.

use std::mem;
use std::path::{Path, PathBuf};

use andon_shell::checks::{Check, CheckKind, Role};
use andon_shell::{Command, Join, Place, Script, parse};

use crate::project::{Files, Project};
use crate::runners::{self, Call};

const DEEPEST: usize = 36;
/// The most commands and tasks that are followed for one command.
const MOST_STEPS: usize = 2000;
/// What a body costs, on top of its commands.
const BYTES_IN_A_STEP: usize = 256;

/// The checks that a command runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Runs {
    /// In the order they run, each once.
    pub checks: Vec<Check>,
    /// Some part could run any check.
    pub has_unknown: bool,
}

impl Runs {
    /// Whether a check of some known kind is among them, and not only scripts.
    pub(crate) fn has_known(&self) -> bool {
        self.checks.iter().any(|check| check.kind != CheckKind::Other)
    }

    /// Whether some part does what cannot be seen.
    pub(crate) fn is_opaque(&self) -> bool {
        self.has_unknown || self.checks.iter().any(|check| check.kind == CheckKind::Other)
    }
}

/// What one command checks, seen through containers and the project's tasks.
pub fn resolve(command: &Command, root: &Path, files: &dyn Files) -> Runs {
    Resolver::resolve(&Project::new(root, files), command).runs
}

pub(crate) struct Resolver<'a> {
    pub project: &'a Project<'a>,
    pub runs: Runs,
    /// The names of the tasks that the command itself asks for.
    pub called: Vec<String>,
    /// The tasks under way, outermost first: each one's runner, folder and name.
    tasks: Vec<(&'static str, Option<PathBuf>, String)>,
    /// What the innermost task runs only in some branch.
    possible: Vec<Check>,
    depth: usize,
    steps: usize,
}

impl<'a> Resolver<'a> {
    pub(crate) fn resolve(project: &'a Project<'a>, command: &Command) -> Self {
        let (runs, called, tasks, possible) = Default::default();
        let mut resolver = Self { project, runs, called, tasks, possible, depth: 0, steps: 0 };
        if project.has_time() {
            resolver.command(command);
        } else {
            resolver.unknown();
        }
        project.spend(resolver.steps);
        resolver
    }

    pub(crate) fn command(&mut self, command: &Command) {
        self.deeper(|resolver| match command.in_container() {
            Some(script) => resolver.script(&script),
            None => runners::run(resolver, command),
        });
    }

    /// Takes what the shell crate knows of a command.
    pub(crate) fn role(&mut self, role: Role) {
        match role {
            Role::None => {}
            Role::Checks(checks) => self.add(Runs { checks, has_unknown: false }),
            Role::Unknown => self.unknown(),
        }
    }

    pub(crate) fn unknown(&mut self) {
        self.runs.has_unknown = true;
    }

    pub(crate) fn add(&mut self, runs: Runs) {
        self.runs.has_unknown |= runs.has_unknown;
        for mut check in runs.checks {
            check.task = check.task.or_else(|| self.tasks.last().map(|(.., name)| name.clone()));
            if !self.runs.checks.contains(&check) {
                self.runs.checks.push(check);
            }
        }
    }

    /// Follows shell text that starts in this folder.
    pub(crate) fn shell(&mut self, text: &str, cwd: Option<&Path>) {
        self.spend(text.len());
        // A relative folder is one that the shell crate takes as unknown.
        let place = Place { cwd: cwd.unwrap_or(Path::new("")), home: None };
        self.deeper(|resolver| resolver.script(&parse(text, place)));
    }

    fn script(&mut self, script: &Script) {
        self.runs.has_unknown |= script.problem.is_some();
        for (command, is_sure) in with_certainty(script) {
            let mut runs = self.apart(|resolver| resolver.command(command));
            if command.captured {
                // `$(git describe)` only gives a value, but `test -z "$(gofmt -l .)"` is a check.
                runs.checks.retain(|check| check.kind != CheckKind::Other);
                runs.has_unknown = false;
            }
            if !is_sure {
                runs.has_unknown |= !runs.checks.is_empty();
                self.possible.append(&mut runs.checks);
            }
            self.add(runs);
        }
    }

    /// Follows a named task. Where its body does not show what it checks, its name is asked.
    pub(crate) fn task(&mut self, call: &Call, body: impl FnOnce(&mut Self)) {
        let task = (call.runner, call.cwd.clone(), call.name.clone());
        if self.tasks.contains(&task) {
            return self.unknown();
        }
        self.note(call);
        self.tasks.push(task);
        let outer = mem::take(&mut self.possible);
        let runs = self.apart(|resolver| resolver.deeper(body));
        let possible = mem::replace(&mut self.possible, outer);
        self.add(call.settle(runs, &possible));
        self.tasks.pop();
    }

    /// A task whose body cannot be seen.
    pub(crate) fn by_name(&mut self, call: &Call) {
        self.note(call);
        self.add(call.settle(Runs { checks: Vec::new(), has_unknown: true }, &[]));
    }

    pub(crate) fn note(&mut self, call: &Call) {
        if self.tasks.is_empty() {
            self.called.push(call.name.clone());
        }
    }

    /// What `follow` finds, kept apart from what has been found so far.
    pub(crate) fn apart(&mut self, follow: impl FnOnce(&mut Self)) -> Runs {
        let outer = mem::take(&mut self.runs);
        follow(self);
        mem::replace(&mut self.runs, outer)
    }

    /// Counts the reading of this many bytes against the limit.
    pub(crate) fn spend(&mut self, bytes: usize) {
        self.steps += bytes / BYTES_IN_A_STEP;
    }

    fn deeper(&mut self, follow: impl FnOnce(&mut Self)) {
        self.steps += 1;
        if self.depth >= DEEPEST || self.steps > MOST_STEPS {
            return self.unknown();
        }
        self.depth += 1;
        follow(self);
        self.depth -= 1;
    }
}

/// Each command, and whether it runs whenever those before it succeed. One in a branch may not.
fn with_certainty(script: &Script) -> impl Iterator<Item = (&Command, bool)> {
    let mut is_sure = true;
    script.commands.iter().map(move |command| {
        is_sure = is_sure && matches!(command.join, Join::And | Join::Pipe)
            || Script::of(command).surely_ran(0, true);
        (command, is_sure)
    })
}
