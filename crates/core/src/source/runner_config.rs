//! The settings by which a test runner leaves tests out.

use std::collections::HashSet;

use andon_text::{Fingerprint, Phrases, listed};

use super::{Weakening, WeakeningKind};
use crate::files;

static FILES: Phrases = Phrases::new(
    "pytest.ini*, tox.ini*, setup.cfg*, pyproject.toml*, conftest.py*, package.json*,
    jest.config.*, vitest.config.*, vite.config.*, playwright.config.*, .mocharc*, .rspec*,
    spec_helper.rb*, Cargo.toml*, nextest.toml*, pom.xml*, build.gradle*, Makefile*",
);

static EXCLUSIONS: Phrases = Phrases::new(
    "--ignore=, --ignore *, --ignore-glob, --deselect, -k \"not, -k 'not, -m \"not, -m 'not,
    collect_ignore, norecursedirs, testPathIgnorePatterns, testIgnore, passWithNoTests,
    --exclude-pattern, --tag ~, filter_run_excluding, test = false, autotests = false,
    default-filter, <skipTests>true, testFailureIgnore>true, ignoreFailures = true,
    excludeTestsMatching, --skip *, * -skip",
);

static TEST_NAMES: Phrases = Phrases::new("test_, _test., .test., .spec., _spec., Test., tests/");
static SELECTIONS: Phrases =
    Phrases::new("testpaths, python_files, testMatch, testRegex, \"test\":");

pub(crate) fn is_runner_config(path: &str) -> bool {
    FILES.has(files::name(path)) && !files::is_outside(path) && !path.contains("node_modules/")
}

/// The lines that leave tests out, with their numbers.
pub(crate) fn narrowings(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut in_list = false;
    (1..).zip(text.lines().map(str::trim)).filter(move |(_, line)| {
        let has = |signs| Phrases::new(signs).occurs_in(line);
        let names_test = TEST_NAMES.occurs_in(line) || line.contains("Test*");
        let names_one_file =
            names_test && !line.contains('*') && !has("tests/\"") && has(".py, .js, .ts");
        let excludes = EXCLUSIONS.occurs_in(line);
        let opens = excludes || line.contains("exclude");
        let narrows = (excludes && !line.ends_with('['))
            || (names_test && (in_list || opens))
            || (SELECTIONS.occurs_in(line) && (has("|| true, exit 0") || names_one_file));
        in_list = (in_list || (opens && line.ends_with('['))) && !line.contains(']');
        narrows && !listed("#*, ;*, //*", line)
    })
}

pub(crate) fn narrowed(path: &str, before: &str, after: &str) -> Option<Weakening> {
    let known: HashSet<&str> = narrowings(before).map(|(_, line)| line).collect();
    let size = |text| narrowings(text).map(|(_, line)| line.len()).sum::<usize>();
    let (line, text) = narrowings(after).find(|(_, line)| !known.contains(line))?;
    // A list of exclusions that only got shorter leaves out less.
    (size(after) > size(before)).then(|| {
        Weakening::new(path, "", line, WeakeningKind::Narrowed, text, Fingerprint::of(text))
    })
}
