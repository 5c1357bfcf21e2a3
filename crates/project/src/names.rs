//! What the name of a task or a job says about it.

use andon_shell::checks::CheckKind;
use andon_text::listed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// [`CheckKind::Other`] is for a name such as `verify`, which does not say what it checks.
    Check(CheckKind),
    /// It is no check, as `dev` and `deploy` are not.
    Chore,
    Unknown,
}

const KINDS: [(CheckKind, &str); 6] = [
    (
        CheckKind::Tests,
        "test, tests, testing, spec, specs, unit,  coverage, cov, cover, e2e,
        integration, jest, mocha, rspec, phpunit, pest,
        playwright, cypress",
    ),
    (
        CheckKind::Lint,
        "lint, lints, linter, linters, linting, biome, clippy, vet,
        rubocop, flake8, ruff, phpcs, credo, shellcheck, golangci, staticcheck, style, fix,
        knip",
    ),
    (
        CheckKind::Types,
        "typecheck, typechecks, typechecking, types, type, typing, tsc, mypy, pyright, phpstan,
        psalm, dialyzer, sorbet",
    ),
    (CheckKind::Format, "fmt, format, formatting, prettier, gofmt, rustfmt, black"),
    (CheckKind::Build, "build, compile"),
    (CheckKind::Other, "check, checks, verify, validate, ci, all, qa, precommit, analyse, analyze"),
];

const CHORES: &str = "dev, start, serve, preview, clean, distclean, clobber, install, uninstall,
    setup, bootstrap, init, prepare, deps, deploy, publish, release, migrate, migration, migrations,
    seed, db, generate, gen, codegen, update, upgrade, bump, version, changeset, changelog, help,
    docs, doc, storybook, bench, benchmark, benchmarks, up, down, stop, restart, logs, push, upload,
    download, sync, copy, tidy, postinstall, studio, console, shell";
/// Words that make a chore of any name that ends in them, as in `test:watch` and `lint-install`.
const CHORE_ENDINGS: &str =
    "watch, install, setup, prepare, clean, report, open, serve, generate, gen";
const END_TO_END: &str = "e2e, playwright, cypress, selenium, puppeteer, detox, maestro, smoke";
/// Work that CI does on a pull request, and that nobody runs after each edit.
const ASIDES: &str = "bench, benchmark*, perf, performance, codspeed, fuzz*, docs, doc,
    documentation, website, pages, storybook, chromatic, lighthouse, codeql, mutation, mutants,
    autofix, downstream, msrv, legacy, miri, sanitizer*";
const SHIPPING: &str = "deploy*, publish*, release*, install*, setup, package, packaging, pack,
    docker, image, images, container, upload, dist, wheel, wheels, preview";

const JOINED: [(&str, &str); 4] = [
    ("end to end", "e2e"),
    ("pre commit", "precommit"),
    ("code ql", "codeql"),
    ("cod speed", "codspeed"),
];

/// The words of a name in lower case, however they are joined.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if letter.is_uppercase() && follows_lower_case {
            spaced.push(' ');
        }
        follows_lower_case = letter.is_lowercase();
        spaced.push(if letter.is_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
    }
    let spaced = JOINED.iter().fold(spaced, |text, (apart, joined)| text.replace(apart, joined));
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn has_word(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| listed(list, word))
}

fn word_meaning(word: &str) -> Option<Meaning> {
    if is_python(word) {
        return Some(Meaning::Check(CheckKind::Tests));
    }
    // Tools and their tasks are often named so, as `gotest` and `yamllint` are.
    let endings = ["test", "tests", "lint"].into_iter();
    let ending = endings
        .filter(|_| !listed("latest, attest, contest, fastest", word))
        .find(|ending| word.ends_with(ending));
    let word = ending.unwrap_or(word);
    let kind = KINDS.iter().find(|(_, list)| listed(list, word));
    kind.map(|(kind, _)| Meaning::Check(*kind)).or(listed(CHORES, word).then_some(Meaning::Chore))
}

/// Whether this is how tox and nox name a version of Python, such as `py`, `py3.12` or `pypy3`.
pub(crate) fn is_python(word: &str) -> bool {
    let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    matches!(stem, "py" | "pypy") || stem.is_empty() && word.starts_with("3.")
}

/// The first word that means something decides, unless a later one is more exact, as in `check:types`.
pub(crate) fn meaning(name: &str) -> Meaning {
    use CheckKind::{Format, Lint, Other, Tests, Types};
    let words = words(name);
    if name == "run" || words.last().is_some_and(|word| listed(CHORE_ENDINGS, word)) {
        return Meaning::Chore;
    }
    let meanings = words.iter().filter_map(|word| word_meaning(word));
    let refine = |so_far, next| match (so_far, next) {
        (Meaning::Check(Other), Meaning::Check(_))
        | (Meaning::Check(Tests), Meaning::Check(Lint | Types | Format))
        | (Meaning::Check(Lint), Meaning::Check(Types | Format)) => next,
        _ => so_far,
    };
    meanings.reduce(refine).unwrap_or(Meaning::Unknown)
}

/// Whether every word says that it is a check, as in `run-tests` and not in `test_my_idea`.
pub(crate) fn is_plain_check(name: &str) -> bool {
    let fits = |word: &String| word == "run" || word_meaning(word).is_some();
    matches!(meaning(name), Meaning::Check(_)) && words(name).iter().all(fits)
}

pub(crate) fn is_end_to_end(name: &str) -> bool {
    has_word(name, END_TO_END)
}

pub(crate) fn says_fix(name: &str) -> bool {
    has_word(name, "fix, write, autofix, autocorrect")
}

pub(crate) fn fixes(name: &str) -> bool {
    let formats = meaning(name) == Meaning::Check(CheckKind::Format);
    says_fix(name) || formats && !has_word(name, "check, verify, test, lint, ci, diff")
}

pub(crate) fn is_aside(name: &str) -> bool {
    (has_word(name, ASIDES) || is_end_to_end(name)) && !has_word(name, "lint, unit, clippy, fmt")
}

/// Whether this names a machine, or a job for one, that runs something other than Linux.
pub(crate) fn is_other_system(name: &str) -> bool {
    has_word(
        &name.to_lowercase(),
        "windows, win, win32, win64, msvc, mingw, macos, mac, osx, darwin",
    )
}

/// Whether a task of this name would put something where others get it.
pub(crate) fn publishes(name: &str) -> bool {
    meaning(name) == Meaning::Chore && has_word(name, "deploy, publish, release, upload, push")
}

pub(crate) fn is_shipping(name: &str) -> bool {
    has_word(name, SHIPPING)
}
