//! The settings by which a test runner leaves tests out.

use andon_text::Fingerprint;

use super::{Weakening, WeakeningKind};
use crate::files;

const FILES: &[&str] = &[
    "pytest.ini",
    "tox.ini",
    "setup.cfg",
    "pyproject.toml",
    "conftest.py",
    "package.json",
    "jest.config.",
    "vitest.config.",
    "vite.config.",
    "playwright.config.",
    ".mocharc",
    ".rspec",
    "spec_helper.rb",
    "Cargo.toml",
    "nextest.toml",
    "pom.xml",
    "build.gradle",
    "Makefile",
];

const EXCLUSIONS: &[&str] = &[
    "--ignore=",
    "--ignore ",
    "--ignore-glob",
    "--deselect",
    "-k \"not",
    "-k 'not",
    "-m \"not",
    "-m 'not",
    "collect_ignore",
    "norecursedirs",
    "testPathIgnorePatterns",
    "testIgnore",
    "passWithNoTests",
    "--exclude-pattern",
    "--tag ~",
    "filter_run_excluding",
    "test = false",
    "autotests = false",
    "default-filter",
    "<skipTests>true",
    "testFailureIgnore>true",
    "ignoreFailures = true",
    "excludeTestsMatching",
    "--skip ",
    " -skip",
];

const SELECTIONS: &[&str] = &["testpaths", "python_files", "testMatch", "testRegex", "\"test\":"];

pub fn is_runner_config(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    FILES.iter().any(|it| name.starts_with(it))
        && !files::is_outside(path)
        && !path.contains("node_modules/")
}

/// The lines that leave tests out, with their numbers.
pub fn narrowings(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut in_list = false;
    (1..).zip(text.lines().map(str::trim)).filter(move |(_, line)| {
        let has = |signs: &[&str]| signs.iter().any(|sign| line.contains(sign));
        let names_test =
            has(&["test_", "_test.", ".test.", ".spec.", "_spec.", "Test.", "Test*", "tests/"]);
        let opens = has(EXCLUSIONS) || has(&["exclude"]);
        let narrows = (has(EXCLUSIONS) && !line.ends_with('['))
            || (names_test && (in_list || opens))
            || (has(SELECTIONS)
                && (has(&["|| true", "exit 0"])
                    || (names_test && !has(&["*", "tests/\""]) && has(&[".py", ".js", ".ts"]))));
        in_list = (in_list || (opens && line.ends_with('['))) && !has(&["]"]);
        narrows && !line.starts_with(['#', ';']) && !line.starts_with("//")
    })
}

pub fn narrowed(path: &str, before: &str, after: &str) -> Option<Weakening> {
    let old: Vec<&str> = narrowings(before).map(|(_, line)| line).collect();
    let known: std::collections::HashSet<&str> = old.iter().copied().collect();
    let size = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
    let new: Vec<&str> = narrowings(after).map(|(_, line)| line).collect();
    let (line, text) = narrowings(after).find(|(_, line)| !known.contains(line))?;
    // A list of exclusions that only got shorter leaves out less.
    (size(&new) > size(&old)).then(|| {
        Weakening::new(path, "", line, WeakeningKind::Narrowed, text, Fingerprint::of(text))
    })
}
