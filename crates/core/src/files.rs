//! What kind of file a path names.

use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// Code, and the configuration that decides how it builds and runs.
    Source,
    Test,
    Prose,
    /// Logs, build output, tools' own folders, and whatever lies outside the work tree.
    Other,
}

const TOOL_FOLDERS: &[&str] = &[
    ".andon",
    ".cache",
    ".claude",
    ".git",
    ".mypy_cache",
    ".next",
    ".pytest_cache",
    ".ruff_cache",
    ".tox",
    ".venv",
    "__pycache__",
    "node_modules",
    "venv",
];
/// Only at the top: `src/build/` may well be source.
const OUTPUT_FOLDERS: &[&str] = &["build", "coverage", "dist", "logs", "out", "target", "tmp"];
const OUTPUT_ENDINGS: &[&str] = &[
    "bak", "diff", "err", "gif", "gz", "jpeg", "jpg", "log", "o", "orig", "out", "patch", "pdf",
    "pid", "png", "pyc", "rej", "swp", "tar", "tmp", "zip",
];
const PROSE_ENDINGS: &[&str] = &["adoc", "markdown", "md", "mdx", "org", "rst", "txt"];
const BUILD_FILES: &[&str] = &[
    "build",
    "cmakelists.txt",
    "containerfile",
    "dockerfile",
    "gemfile",
    "jenkinsfile",
    "justfile",
    "makefile",
    "rakefile",
    "requirements.txt",
];
const SOURCE_FOLDERS: &[&str] = &["app", "bin", "lib", "scripts", "src"];
const TEST_FOLDERS: &[&str] = &["__snapshots__", "__tests__", "e2e", "spec", "test", "tests"];

impl FileKind {
    /// `path` is as an event gives it.
    pub fn of(path: &str) -> Self {
        let lower = path.to_ascii_lowercase();
        let name = lower.rsplit('/').next().unwrap_or_default();
        let top = lower.split('/').next().unwrap_or_default();
        let within = |folders: &[&str]| lower.split('/').any(|part| folders.contains(&part));
        let ending = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map(|(_, end)| end);
        let ends_in = |endings: &[&str]| ending.is_some_and(|ending| endings.contains(&ending));

        if is_outside(path)
            || within(TOOL_FOLDERS)
            || OUTPUT_FOLDERS.contains(&top)
            || ends_in(OUTPUT_ENDINGS)
        {
            Self::Other
        } else if BUILD_FILES.contains(&name) {
            Self::Source
        } else if ends_in(PROSE_ENDINGS) {
            Self::Prose
        } else if within(TEST_FOLDERS) || is_test_name(path.rsplit('/').next().unwrap_or(path)) {
            Self::Test
        } else if ending.is_some() || within(SOURCE_FOLDERS) {
            Self::Source
        } else {
            Self::Other
        }
    }

    /// Whether changing it can change what the tests say.
    pub fn is_code(self) -> bool {
        matches!(self, Self::Source | Self::Test)
    }
}

/// Whether a path is a log or a build product, inside the work tree or out.
pub fn is_output(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    match is_outside(path) {
        true => !FileKind::of(name).is_code() || path.contains("/.claude/"),
        false => FileKind::of(path) == FileKind::Other,
    }
}

fn is_test_name(name: &str) -> bool {
    let Some((stem, _)) = name.rsplit_once('.') else { return false };
    let marks = ["_test", "_tests", "_spec", ".test", ".spec", "Test", "Tests"];
    stem.starts_with("test_")
        || matches!(stem, "conftest" | "test" | "tests")
        || marks.iter().any(|mark| stem.ends_with(mark))
}

/// Whether a path, as an event gives it, lies outside the work tree.
pub fn is_outside(path: &str) -> bool {
    path.starts_with('/') || Path::new(path).is_absolute()
}

/// `path` as events give it: relative to `root` if inside it, and with forward slashes.
pub fn relative(root: &Path, path: &Path) -> String {
    let text = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    match text.is_empty() {
        true => ".".to_owned(),
        false => text.replace(std::path::MAIN_SEPARATOR, "/"),
    }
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
            ("out.log", Other),
            ("notes", Other),
            ("target/debug/a.rs", Other),
            ("web/node_modules/a/index.js", Other),
            ("/tmp/repro.py", Other),
        ] {
            assert_eq!(FileKind::of(path), kind, "{path}");
        }
    }
}
