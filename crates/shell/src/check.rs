//! The commands of a script that test, build or try out code, and what each covers.

use std::path::PathBuf;

use andon_text::listed;

use crate::{Command, Join, Script, Word};

/// A command whose output says whether the code works.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    pub kind: CheckKind,
    pub cwd: Option<PathBuf>,
    /// What narrows it: paths, packages, filters, a task's name. Empty for the whole suite.
    pub selectors: Vec<String>,
    /// Its own exit status is the line's: nothing after it can hide a failure.
    pub decides_status: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckKind {
    /// A script run by hand, such as `python repro.py`.
    Script,
    Build,
    Tests,
}

/// Options whose value narrows a run.
const FILTERS: &str = "-k, -m, -p, -t, -E, -g, -run, -skip, -tags, --package, --test, --bin,
    --example, --filter, --grep, --testNamePattern, --testPathPattern, --test-name-pattern,
    --project, --deselect, --ignore, --skip, --exclude, --tests, --workspace-root";
/// Options that take a value which does not narrow a run.
const VALUED: &str = "-n, -j, -c, -o, -r, -W, -C, -count, -timeout, -parallel, --tb, --maxfail,
    --timeout, --reporter, --config, --color, --features, --profile, --jobs, --parallel, --settings,
    --verbosity, --manifest-path, --target, --test-threads, --rootdir";
/// Options that narrow a run by themselves.
const NARROWING: &str = "--lib, --doc, --bins, --lf, --last-failed, --onlyChanged, --changed,
    -short";
const TEST_RUNNERS: &str = "pytest, py.test, unittest, jest, vitest, mocha, ava, tap, prove, rspec,
    phpunit, ctest, tox, nox, gotestsum, bats";
const TASK_RUNNERS: &str = "npm, pnpm, yarn, bun, deno, make, just, task, mise, rake, nx, turbo,
    hatch, pdm, gradle, gradlew, mvn, mvnw, composer";
const INTERPRETERS: &str = "python, node, ruby, perl, php, bash, sh, tsx, ts-node, bun, deno";

impl Script {
    /// The command that says most about the code: the last test run, or else build, or else script.
    pub fn check(&self) -> Option<Check> {
        let shown = self.commands.iter().enumerate().filter(|(_, command)| !command.captured);
        let checks = shown.filter_map(|(index, command)| {
            let (kind, selectors) = classify(command)?;
            let later = &self.commands[index + 1..];
            let decides_status = later.iter().all(|next| next.join == Join::And);
            Some(Check { kind, cwd: command.cwd.clone(), selectors, decides_status })
        });
        checks.max_by_key(|check| check.kind)
    }
}

fn classify(command: &Command) -> Option<(CheckKind, Vec<String>)> {
    if command.has_arg("--help, --version, --collect-only, --co, --list, --no-run") {
        return None;
    }
    classify_words(&command.program, &command.args).or_else(|| {
        let is_local = command.path.contains('/') && !command.path.starts_with("/usr/");
        is_local.then(|| (CheckKind::Script, command.words().into_iter().map(Into::into).collect()))
    })
}

fn classify_words(program: &str, args: &[Word]) -> Option<(CheckKind, Vec<String>)> {
    let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let args =
        if args.first().is_some_and(|arg| arg.text.starts_with('+')) { &args[1..] } else { args };
    let word = |index: usize| args.get(index).map_or("", |arg| arg.text.as_str());
    let tests = |skip: usize| Some((CheckKind::Tests, selectors(args.get(skip..)?)));
    let build = || Some((CheckKind::Build, vec![program.to_owned()]));
    match (program, word(0)) {
        ("vitest" | "playwright", "run" | "test") => tests(1),
        ("cargo", "nextest") => tests(2),
        ("cargo", "t") => tests(1),
        ("cargo" | "go" | "bun" | "deno" | "dotnet" | "swift" | "mix" | "zig", "test") => tests(1),
        ("manage.py" | "django-admin" | "rails" | "bazel" | "flutter" | "dart", "test") => tests(1),
        ("cargo", "build" | "check" | "clippy") | ("go", "build" | "vet") | ("tsc", _) => build(),
        ("cargo" | "go", "run") => Some((CheckKind::Script, texts(args))),
        ("node" | "tsx", _) if args.iter().any(|arg| arg.text == "--test") => {
            let rest: Vec<Word> = args.iter().filter(|arg| arg.text != "--test").cloned().collect();
            Some((CheckKind::Tests, selectors(&rest)))
        }
        ("python", "-m") => classify_words(word(1), args.get(2..)?),
        _ if is_runner(program) => tests(0),
        _ if listed(INTERPRETERS, program) && script_in(args).is_some() => {
            let rest = script_in(args)?;
            let name = rest[0].text.rsplit('/').next()?;
            classify_words(name, &rest[1..]).or_else(|| Some((CheckKind::Script, texts(rest))))
        }
        _ if listed(TASK_RUNNERS, program) => task(args),
        _ => None,
    }
}

fn is_runner(program: &str) -> bool {
    let stem = program.split('.').next().unwrap_or(program).replace(['-', '_'], "");
    listed(TEST_RUNNERS, program) || listed("runtests, runtest", &stem)
}

/// The arguments from the script's name on. `None` for inline code, which is seldom run again.
fn script_in(args: &[Word]) -> Option<&[Word]> {
    let start = args.iter().position(|arg| !arg.text.starts_with('-') && arg.text != "run")?;
    let is_inline = args[..start].iter().any(|arg| listed("-, -c, -e, -p, --eval", &arg.text));
    (!is_inline && args[start].text.contains('.')).then_some(&args[start..])
}

/// `pnpm test`, `mise run test:unit`, `make build`.
fn task(args: &[Word]) -> Option<(CheckKind, Vec<String>)> {
    let mut words = operands(args);
    words.retain(|word| !listed("run, run-script, task, exec", word));
    if words.iter().any(|word| listed("add, install, i, remove, why, view", word)) {
        return None;
    }
    let has = |parts: &str, word: &String| {
        !word.starts_with('-') && word.split([':', '-', '_']).any(|part| listed(parts, part))
    };
    if words.iter().any(|word| has("test, tests, t, vitest, jest, pytest, e2e, spec", word)) {
        words.retain(|word| !listed("t, vitest, jest, pytest", word) && narrows(word));
        return Some((CheckKind::Tests, words));
    }
    let builds = words.iter().any(|word| has("build, typecheck, tsc, compile", word));
    builds.then_some((CheckKind::Build, words))
}

fn selectors(args: &[Word]) -> Vec<String> {
    operands(args).into_iter().filter(|word| narrows(word)).collect()
}

fn narrows(word: &str) -> bool {
    !word.is_empty() && !listed("., tests, test, discover", word) && word.parse::<u32>().is_err()
}

/// The arguments, less the options that only change how a run goes or is shown.
fn operands(args: &[Word]) -> Vec<String> {
    let mut found = Vec::new();
    let mut words = args.iter().map(|arg| arg.text.as_str());
    while let Some(word) = words.next() {
        let (name, value) = word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
        if listed(FILTERS, name) {
            found.extend(value.or_else(|| words.next()).map(|value| format!("{name} {value}")));
        } else if listed(VALUED, word) {
            words.next();
        } else if listed(NARROWING, word) || !word.starts_with('-') {
            let path = word.trim_start_matches("./").trim_end_matches("...").trim_end_matches('/');
            found.push(path.to_owned());
        }
    }
    found
}

fn texts(args: &[Word]) -> Vec<String> {
    args.iter().map(|arg| arg.text.trim_start_matches("./").to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::CheckKind::*;
    use crate::{Place, parse};

    #[test]
    fn a_run_is_known_by_what_it_covers_and_not_by_how_it_is_shown() {
        for (line, expected) in [
            ("pnpm test 2>&1 | tail -5", Some((Tests, vec![]))),
            ("npx vitest run --reporter verbose", Some((Tests, vec![]))),
            ("go test ./... -count=1", Some((Tests, vec![]))),
            ("mise run test:ci", Some((Tests, vec!["test:ci"]))),
            (
                "python3 -m pytest -q tests/test_a.py -k slow",
                Some((Tests, vec!["tests/test_a.py", "-k slow"])),
            ),
            ("cargo build && cargo test -p core parse", Some((Tests, vec!["-p core", "parse"]))),
            ("python tests/runtests.py forms --parallel 1", Some((Tests, vec!["forms"]))),
            ("cargo check", Some((Build, vec!["cargo"]))),
            ("python3 ./repro.py", Some((Script, vec!["repro.py"]))),
            ("python -c 'print(1.5)'", None),
            ("npm install vitest", None),
            ("echo pytest; cat test.log", None),
        ] {
            let check = parse(line, Place { cwd: Path::new("/"), home: None }).check();
            let found = check
                .as_ref()
                .map(|check| (check.kind, check.selectors.iter().map(String::as_str).collect()));
            assert_eq!(found, expected, "{line}");
        }
    }
}
