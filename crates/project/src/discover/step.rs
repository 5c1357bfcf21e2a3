//! Picks the checks out of the shell text that CI runs.

use std::collections::BTreeMap;
use std::path::Path;

use andon_shell::checks::{Check, CheckKind};
use andon_shell::{Command, Join, Place, parse};
use andon_text::{Globs, listed, shell_word};

use super::{ProjectCheck, line};
use crate::names::{self, Meaning};
use crate::project::Project;
use crate::resolver::Resolver;
use crate::template::UNKNOWN;

/// The most steps that are read from a project's workflows.
pub(super) const MOST_STEPS: usize = 1000;

/// Folders whose checks are not those of the product.
const SIDE_FOLDERS: &str =
    "docs, doc, website, example, examples, samples, benches, benchmarks, fuzz, e2e";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Step {
    pub text: String,
    /// Where it starts, relative to the work tree.
    pub folder: String,
    pub env: Vec<(String, String)>,
    pub source: String,
    pub only_for: Vec<String>,
    /// It belongs to a job that installs or ships something, so what it builds is no check.
    pub is_shipping: bool,
    /// It is another repository's workflow, of which only this is known, from its name.
    pub unseen: Option<CheckKind>,
}

pub(super) fn entries(project: &Project, steps: &[Step]) -> Vec<ProjectCheck> {
    let mut entries = Vec::new();
    // Jobs share most of their lines, and each is followed only once.
    let mut seen = BTreeMap::new();
    for step in steps.iter().filter(|step| !step.folder.contains('$')) {
        let cwd = project.root.join(&step.folder);
        let script = parse(&with_variables(step), Place { cwd: &cwd, home: None });
        for (index, command) in script.commands.iter().enumerate() {
            if command.join == Join::Or
                || may_fail(&script.commands[index + 1..])
                || seen.len() > MOST_STEPS
            {
                continue;
            }
            let Some(line) = line::plain(project, command, step) else { continue };
            let found = seen.entry(line).or_insert_with_key(|line| entry(project, line, ""));
            let counts = |check: &Check| {
                let task = check.task.as_deref().unwrap_or_default();
                let is_build = check.kind >= CheckKind::Build
                    || names::meaning(task) == Meaning::Check(CheckKind::Build)
                    || names::is_shipping(task);
                !(step.is_shipping && is_build)
                    && (!command.captured || check.kind == CheckKind::Format)
            };
            if let Some(entry) = found.as_ref().filter(|entry| entry.checks.iter().any(counts)) {
                let (source, only_for) = (step.source.clone(), step.only_for.clone());
                entries.push(ProjectCheck { source, only_for, ..entry.clone() });
            }
        }
    }
    entries
}

/// The step's text, after assignments of the variables that it uses.
fn with_variables(step: &Step) -> String {
    let used = step.env.iter().filter(|(name, _)| step.text.contains(name.as_str()));
    let assignment = |(name, value): &(String, String)| {
        let value = if value.contains('$') { UNKNOWN.to_owned() } else { shell_word(value) };
        format!("{name}={value}\n")
    };
    used.map(assignment).collect::<String>() + &step.text
}

/// Whether what follows a command forgives its failure, as `|| true` does.
fn may_fail(after: &[Command]) -> bool {
    let mut after = after.iter().skip_while(|command| command.join == Join::Pipe);
    let fails = |command: &Command| {
        listed("exit, false", &command.program) && command.words() != ["exit", "0"]
    };
    after.next().is_some_and(|next| next.join == Join::Or && listed("true, :, echo", &next.program))
        && !after.any(fails)
}

/// The entry for a line that is typed at the top of the work tree, if it is a check worth asking for.
pub(super) fn entry(project: &Project, line: &str, source: &str) -> Option<ProjectCheck> {
    let script = parse(line, Place { cwd: project.root, home: None });
    let command = script.commands.last()?;
    let resolved = Resolver::resolve(project, command);
    let is_chore = |name: &String| names::meaning(name) == Meaning::Chore || names::is_aside(name);
    let checks = resolved.runs.checks;
    let is_wanted = |check: &Check| {
        let folder = check.cwd.as_deref().and_then(|cwd| project.relative(cwd)).unwrap_or_default();
        is_wanted(check, command) && !folder.split('/').any(|part| listed(SIDE_FOLDERS, part))
    };
    // A build that is only there for a suite that is left out, or for a generator whose output is
    // then formatted, is no reason to keep the line.
    let is_named_check = |name: &String| matches!(names::meaning(name), Meaning::Check(_));
    let is_left_out = |check: &Check| {
        check.end_to_end
            || check.fixes && !is_wanted(check) && !resolved.called.iter().any(is_named_check)
    };
    let only_prepares = checks.iter().any(is_left_out)
        && checks.iter().all(|check| is_left_out(check) || check.kind >= CheckKind::Build);
    let is_worth_it = checks.iter().any(is_wanted)
        && !only_prepares
        && (runs_hooks(command) || !resolved.called.iter().any(|name| names::publishes(name)))
        && (resolved.called.is_empty() || !resolved.called.iter().all(is_chore));
    is_worth_it.then(|| ProjectCheck {
        command: line.to_owned(),
        source: source.to_owned(),
        checks,
        only_for: Vec::new(),
    })
}

fn runs_hooks(command: &Command) -> bool {
    listed("pre-commit, prek", &command.program)
}

fn is_wanted(check: &Check, command: &Command) -> bool {
    let task = check.task.as_deref().unwrap_or_default();
    // pre-commit fails when a hook changes a file, so there a formatter is a check. So is a task
    // that is known only as `format`, since CI would have no use for one that rewrites.
    let only_rewrites = check.fixes
        && (check.kind == CheckKind::Format && check.tool.is_some() || names::says_fix(task))
        && !runs_hooks(command);
    let is_named_check = || {
        let script = check.paths.first().and_then(|path| Path::new(path).file_stem()?.to_str());
        let name = if task.is_empty() { script.unwrap_or_default() } else { task };
        matches!(names::meaning(name), Meaning::Check(kind) if kind != CheckKind::Build)
            && !names::is_aside(name)
    };
    !check.end_to_end && !only_rewrites && (check.kind != CheckKind::Other || is_named_check())
}

/// A workflow's path filters as [`Globs`]. None is given if they cannot all be put so.
pub(super) fn globs<'a>(patterns: impl Iterator<Item = &'a str>) -> Vec<String> {
    let convert = |pattern: &str| {
        let part = |part: &str| match part.strip_prefix("**").filter(|rest| !rest.is_empty()) {
            Some(rest) => format!("**/*{rest}"),
            None => part.to_owned(),
        };
        let glob = pattern.split('/').map(part).collect::<Vec<_>>().join("/");
        // In a workflow a name with no slash is at the top, and not at any depth.
        if glob.contains('/') { glob } else { format!("/{glob}") }
    };
    let globs: Vec<_> = patterns.filter(|pattern| !pattern.starts_with('!')).map(convert).collect();
    let is_narrow = |glob: &String| !matches!(glob.as_str(), "/**" | "**/*") && !glob.contains('$');
    if globs.iter().all(is_narrow) && Globs::new(&globs).is_ok() { globs } else { Vec::new() }
}
