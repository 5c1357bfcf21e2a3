//! A request for a task, and what can be said of it by its name.

use std::path::PathBuf;

use andon_shell::checks::{Check, CheckKind, Stack};
use andon_shell::{Options, Word};
use andon_text::listed;

use crate::names::{self, Meaning};
use crate::resolver::Runs;

/// Options with which the usual test runners leave tests out.
const FILTERS: &str = "-t, -k, -g, -m, --grep, --filter, --testNamePattern, --test-name-pattern,
    --testPathPattern, --testPathPatterns, --shard, --project, --group, --testsuite, --run-only";
const FILTER_FLAGS: &str = "--changed, --onlyChanged, --lf, --last-failed";
const VALUED: &str = "--reporter, --config, -c, --timeout, --maxWorkers, --max-warnings, --format,
    --mode, --configuration, -n";

/// An option with one of these words in its name takes a path that is not one to check.
const PLACES: &str = "location, dir, directory, file, path, output, outputFile";

#[derive(Clone, Debug, Default)]
pub(crate) struct Call {
    pub runner: &'static str,
    pub name: String,
    pub stack: Option<Stack>,
    pub cwd: Option<PathBuf>,
    /// What is handed on to the task.
    pub args: Vec<Word>,
    pub packages: Vec<String>,
}

impl Call {
    pub(crate) fn new(runner: &'static str, stack: Option<Stack>, cwd: Option<PathBuf>) -> Self {
        Self { runner, stack, cwd, ..Self::default() }
    }

    /// A call of another task of the same runner, in the same place.
    pub(crate) fn of(&self, name: &str, args: &[Word]) -> Self {
        Self { name: name.to_owned(), args: args.to_vec(), ..self.clone() }
    }

    pub(crate) fn at(&self, folder: impl Into<PathBuf>) -> Self {
        Self { cwd: Some(folder.into()), ..self.clone() }
    }

    /// What the task checks, given what its body showed. The name speaks only for the parts of the
    /// body that could not be seen, and for the one check of its kind among those that are `possible`.
    pub(crate) fn settle(&self, mut runs: Runs, possible: &[Check]) -> Runs {
        let is_known = |check: &Check| check.kind != CheckKind::Other;
        match names::meaning(&self.name) {
            _ if !runs.is_opaque() => {}
            Meaning::Unknown => {}
            Meaning::Check(CheckKind::Other) if runs.checks.is_empty() => {
                runs.checks.push(self.check(CheckKind::Other));
            }
            Meaning::Check(CheckKind::Other) => {}
            Meaning::Check(kind) if runs.checks.iter().any(|check| check.kind == kind) => {}
            meaning => {
                runs.checks.retain(is_known);
                runs.has_unknown = false;
                if let Meaning::Check(kind) = meaning {
                    let mut alike = possible.iter().filter(|check| check.kind == kind);
                    let only = alike.next().filter(|first| alike.all(|other| other == *first));
                    // A filter here is often a loop's variable, which says nothing of the scope.
                    let only = only.filter(|check| check.filters.is_empty() && check.cwd.is_some());
                    runs.checks.push(only.cloned().unwrap_or_else(|| self.check(kind)));
                }
            }
        }
        if names::is_end_to_end(&self.name) {
            let tests = runs.checks.iter_mut().filter(|check| check.kind == CheckKind::Tests);
            tests.for_each(|check| check.end_to_end = true);
        }
        runs
    }

    fn check(&self, kind: CheckKind) -> Check {
        let args: Vec<Word> = self.args.iter().filter(|word| word.text != "--").cloned().collect();
        let names_a_place = |option: &&str| {
            option.starts_with("--") && option.split('-').any(|word| listed(PLACES, word))
        };
        let places = args.iter().map(|word| word.text.as_str()).filter(names_a_place);
        let valued: Vec<_> = places.chain([FILTERS, VALUED]).collect();
        let options = Options::read(&args, &valued.join(","));
        let operands = options.words().into_iter().filter(|word| !listed("., ./, run", word));
        let (mut filters, paths): (Vec<_>, Vec<_>) =
            operands.map(str::to_owned).partition(|word| word.contains('='));
        for (name, value) in &options.found {
            match value {
                Some(value) if listed(FILTERS, name) => {
                    filters.push(format!("{name} {}", value.text))
                }
                None if listed(FILTER_FLAGS, name) => filters.push(name.clone()),
                _ => {}
            }
        }
        Check {
            kind,
            stack: self.stack,
            task: Some(self.name.clone()),
            cwd: self.cwd.clone(),
            packages: self.packages.clone(),
            paths,
            filters,
            fixes: options.has("--fix, --write")
                || names::fixes(&self.name) && !options.has("--check"),
            ..Check::default()
        }
    }
}
