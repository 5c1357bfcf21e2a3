//! What kind of file a path names.

use std::path::Path;

use andon_text::{Phrases, listed, paths};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileKind {
    /// Code, and the configuration that decides how it builds and runs.
    Source,
    Test,
    Prose,
    /// Code outside the work tree, such as a script written to try something out.
    Outside,
    /// Logs, build products and tools' own files.
    Output,
}

static TOOL_FOLDERS: Phrases = Phrases::new(
    ".andon, .cache, .coverage, .dart_tool, .git, .gradle, .hypothesis, .mypy_cache, .next, .nox,
    .nuxt, .parcel-cache, .pytest_cache, .ruff_cache, .svelte-kit, .terraform, .tox, .turbo, .venv,
    __pycache__, htmlcov, node_modules, venv",
);
/// These count only at the top of the work tree: `src/build/` may well be source.
static OUTPUT_FOLDERS: Phrases = Phrases::new("build, coverage, dist, logs, out, target, tmp");
static OUTPUT_ENDINGS: Phrases = Phrases::new(
    "bak, diff, err, gif, gz, jpeg, jpg, log, o, orig, out, patch, pdf, pid, png, pyc, rej, swp, tar,
    tmp, zip",
);
static GENERATED_ENDINGS: Phrases =
    Phrases::new("class, egg-info, log, o, pid, pyc, snap, sum, swp, tmp, tsbuildinfo");
static PROSE_ENDINGS: Phrases = Phrases::new("adoc, markdown, md, mdx, org, rst, txt");
static BUILD_FILES: Phrases = Phrases::new(
    "build, cmakelists.txt, containerfile, dockerfile, gemfile, jenkinsfile, justfile, makefile,
    rakefile, requirements.txt",
);
static SOURCE_FOLDERS: Phrases = Phrases::new("app, bin, lib, scripts, src");
static TEST_FOLDERS: Phrases = Phrases::new("__snapshots__, __tests__, e2e, spec, test, tests");
static TEST_SUFFIXES: Phrases = Phrases::new("_test, _tests, _spec, .test, .spec, Test, Tests");
static CACHES: Phrases =
    Phrases::new("__pycache__, .pytest_cache, .mypy_cache, .ruff_cache, .DS_Store, node_modules");

impl FileKind {
    /// The kind that a path suggests, where nothing else is known of it.
    pub fn of(path: &str) -> Self {
        if is_outside(path) {
            if Self::of(name(path)).is_code() { Self::Outside } else { Self::Output }
        } else if output_folder(path).is_some() {
            Self::Output
        } else {
            Self::of_project_file(path)
        }
    }

    /// The kind of a file that is known to be the project's own, whichever folder it is in.
    pub(crate) fn of_project_file(path: &str) -> Self {
        let lower = path.to_ascii_lowercase();
        let within = |folders: &Phrases| lower.split('/').any(|part| folders.has(part));
        let ending = ending(&lower);
        let ends_in = |endings: &Phrases| ending.is_some_and(|ending| endings.has(ending));
        if ends_in(&OUTPUT_ENDINGS) {
            Self::Output
        } else if BUILD_FILES.has(name(&lower)) {
            Self::Source
        } else if ends_in(&PROSE_ENDINGS) {
            Self::Prose
        } else if within(&TEST_FOLDERS) || is_test_name(name(path)) {
            Self::Test
        } else if ending.is_some() || within(&SOURCE_FOLDERS) {
            Self::Source
        } else {
            Self::Output
        }
    }

    /// Whether changing it can change what the tests say.
    pub fn is_code(self) -> bool {
        matches!(self, Self::Source | Self::Test)
    }
}

/// The start of the path, up to the first folder whose name suggests that tools fill it.
pub(crate) fn output_folder(path: &str) -> Option<&str> {
    let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
    folders.find(|folder| {
        let folder = folder.to_ascii_lowercase();
        OUTPUT_FOLDERS.has(&folder) || TOOL_FOLDERS.has(name(&folder))
    })
}

/// Whether it is one of the caches that tools leave among a project's files.
pub fn is_cache(path: &str) -> bool {
    path.split('/').any(|part| CACHES.has(part))
}

/// Whether it is the kind of file that only a program writes.
pub(crate) fn is_generated(path: &str) -> bool {
    let lower = path.to_ascii_lowercase();
    let is_lock = name(&lower).split(['.', '-']).skip(1).any(|part| listed("lock, lockb", part));
    is_lock
        || is_cache(path)
        || output_folder(path).is_some()
        || lower.split('/').any(|part| part == "__snapshots__")
        || ending(&lower).is_some_and(|ending| GENERATED_ENDINGS.has(ending))
}

pub(crate) fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn ending(path: &str) -> Option<&str> {
    name(path).rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map(|(_, ending)| ending)
}

/// Whether a file that is known to be the project's own holds tests, going by its path.
pub(crate) fn is_test_file(path: &str) -> bool {
    FileKind::of_project_file(path) == FileKind::Test
}

fn is_test_name(name: &str) -> bool {
    let Some((stem, _)) = name.rsplit_once('.') else { return false };
    listed("test_*, conftest, test, tests", stem)
        || TEST_SUFFIXES.iter().any(|suffix| stem.ends_with(suffix))
}

/// Whether a path, as an event gives it, lies outside the work tree.
pub(crate) fn is_outside(path: &str) -> bool {
    paths::is_absolute(path)
}

/// Whether a folder that config names is written as one outside the work tree at `root`.
pub fn names_outside(root: &Path, folder: &str) -> bool {
    let folder = folder.replace('\\', "/");
    Path::new(&folder).starts_with("~") || !paths::is_under(&paths::resolve(root, folder), root)
}

/// Whether a path lies in the work tree, and not in its git folder. Neither has a link in it.
pub fn is_within(real_root: &Path, real_path: &Path) -> bool {
    let is_git = |part: &std::ffi::OsStr| part.eq_ignore_ascii_case(".git");
    real_path.strip_prefix(real_root).is_ok_and(|rest| !rest.iter().any(is_git))
}

/// Why a file could not be read, worded to follow the file's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("does not exist")]
    Missing,
    #[error("is not a regular file")]
    NotAFile,
    #[error("is larger than the limit of {} KB", limit / 1024)]
    TooLarge { limit: usize },
    #[error("leads outside the work tree")]
    Outside,
    #[error("cannot be read: {0}")]
    Failed(String),
}

#[cfg(test)]
mod tests {
    use super::FileKind::*;
    use super::*;

    #[test]
    fn paths_are_told_apart() {
        for (path, kind) in [
            ("src/export.py", Source),
            ("src/build/graph.rs", Source),
            ("src/contest.rs", Source),
            ("Makefile", Source),
            ("requirements.txt", Source),
            ("bin/deploy", Source),
            ("tests/data.json", Test),
            ("pkg/io_test.go", Test),
            ("web/App.test.tsx", Test),
            ("docs/plans/a.md", Prose),
            ("out.log", Output),
            ("notes", Output),
            ("target/debug/a.rs", Output),
            ("web/node_modules/a/index.js", Output),
            ("/tmp/repro.py", Outside),
        ] {
            assert_eq!(FileKind::of(path), kind, "{path}");
        }
    }
}
