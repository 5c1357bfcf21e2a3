//! The project's own scripts, of which only the name is known.

use std::path::Path;

use andon_text::listed;

use super::CheckKind::{self, Build, Format, Lint, Other, Tests, Types};
use super::arguments::Arguments;
use super::scope::{self, spelled, tidy};
use super::tool::{Tool, tool};
use super::{Check, Names, Role, Stack};
use crate::command::base_name;
use crate::{Command, Word};

const KINDS: &[(Names, CheckKind)] = &[
    ("test, tests, runtest, runtests, spec, specs, unittest, unittests, e2e", Tests),
    ("lint, linter, linters", Lint),
    ("typecheck, typechecks", Types),
    ("format, fmt", Format),
    ("build, compile", Build),
];
/// Words that leave a name's meaning as it is.
const FILLERS: &str = "run, all, do, ci, check";
/// Words that name a part of the tests. With any other, as in `test_fix.py`, it is a one-off.
const PARTS: &str = "unit, integration, e2e, system, functional, acceptance, fast, quick, slow,
    backend, frontend";
/// Shell scripts of these names run whichever checks the project has.
const EVERYTHING: &str = "ci, check, checks, verify, validate, precommit, presubmit, preflight";
const TEMPORARY: &str = "/tmp/*, /private/tmp/*, /var/tmp/*, /var/folders/*";

/// Options that mean the same in nearly every script. Any other may leave something out.
const SCRIPT: Tool = Tool {
    valued: "-j, --jobs, --verbosity, --timeout",
    filters: "-k=, --filter=, --grep=, --tag=, --exclude-tag=",
    suites: "--settings=",
    idle: "--list, --watch",
    ..tool(Other, "")
};
const HARMLESS: &str = "-v, -q, -x, --verbose, --quiet, --failfast, --fail-fast, --no-color,
    --noinput, --no-input, --keepdb, --parallel, --color, --check, --fix";

/// Whether the program is given by a path, and is not one that a package manager installed.
pub(super) fn is_own(command: &Command) -> bool {
    let path = tidy(&command.path, command.cwd.as_deref());
    let is_system =
        path.starts_with(['/', '~', '$']) && path.contains("bin/") || path.starts_with('@');
    command.path.contains('/') && !is_system && !is_installed(&path)
}

pub(super) fn is_installed(path: &str) -> bool {
    ["node_modules/", "vendor/bin/", "venv/", "site-packages/"]
        .iter()
        .any(|part| path.contains(part))
}

pub(super) fn read(command: &Command, script: &str, args: &[Word], stack: Option<Stack>) -> Role {
    if args.iter().any(|arg| listed("--help, --version", &arg.text)) {
        return Role::None;
    }
    let path = tidy(script, command.cwd.as_deref());
    let stem = Path::new(base_name(&path)).file_stem().and_then(|stem| stem.to_str());
    let stem = stem.filter(|_| !listed(TEMPORARY, &path)).unwrap_or_default().to_ascii_lowercase();
    let words: Vec<&str> = stem.split(['-', '_']).collect();
    // On Windows a virtual environment is entered by running this.
    if stem == "activate" {
        return Role::None;
    }
    let Some(kind) = kind_of(&words) else {
        let is_vague = |word: &&str| listed(EVERYTHING, word) || listed(FILLERS, word);
        let runs_all =
            words.iter().all(is_vague) && words.iter().any(|word| listed(EVERYTHING, word));
        return if runs_all && stack.is_none() {
            Role::Unknown
        } else {
            by_hand(command, path, args, stack)
        };
    };
    let arguments = Arguments::read(&SCRIPT, args);
    if arguments.has(SCRIPT.idle) || arguments.has_unknown("-h") {
        return Role::None;
    }
    let only_reports = arguments.has("--check") || words.contains(&"check");
    let mut check = Check {
        kind,
        stack,
        end_to_end: words.contains(&"e2e"),
        fixes: arguments.has("--fix") || kind == Format && !only_reports,
        task: Some(path),
        ..command.blank_check()
    };
    let unknown = arguments.options.iter().filter(|given| !given.is_known);
    let narrowing = unknown.filter(|given| !listed(HARMLESS, &given.name));
    check.filters.extend(narrowing.map(|given| spelled((&given.name, given.value))));
    check
        .filters
        .extend(words.iter().filter(|word| listed(PARTS, word)).map(|part| (*part).to_owned()));
    scope::read(&SCRIPT, &arguments, &mut check);
    Role::Checks(vec![check])
}

fn kind_of(words: &[&str]) -> Option<CheckKind> {
    let named = |word: &&str| KINDS.iter().find(|(names, _)| listed(names, word)).map(|row| row.1);
    let kind = words.iter().find_map(named)?;
    let fits =
        |word: &&str| named(word) == Some(kind) || listed(FILLERS, word) || listed(PARTS, word);
    words.iter().all(fits).then_some(kind)
}

/// A run that only the same script, with the same words, repeats.
pub(super) fn by_hand(
    command: &Command,
    script: String,
    args: &[Word],
    stack: Option<Stack>,
) -> Role {
    let words = args.iter().map(|arg| arg.text.trim_start_matches("./").to_owned());
    let paths = std::iter::once(script).chain(words).collect();
    Role::Checks(vec![Check { kind: Other, stack, paths, ..command.blank_check() }])
}
