//! One simple command, as the shell would start it.

use std::path::{Path, PathBuf};

use andon_text::listed;
use andon_text::paths::{self, System};

/// An argument after quote removal and every expansion that the line itself settles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// An expansion that cannot be known stays as typed, such as `$f`.
    pub text: String,
    /// False if some expansion cannot be known.
    pub literal: bool,
    /// Has unquoted glob characters. The shell passes a glob that matches nothing as it stands.
    pub glob: bool,
}

impl Word {
    /// A word that stands for exactly this text.
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), literal: true, glob: false }
    }

    pub(crate) fn unknown(text: impl Into<String>) -> Self {
        Self { text: text.into(), literal: false, glob: false }
    }

    /// A word with other text, and the same `literal` and `glob` as this one.
    pub(crate) fn piece(&self, text: &str) -> Self {
        Self { text: text.to_owned(), ..*self }
    }
}

/// How a command is joined to the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Join {
    /// `;`, a new line, or nothing before it.
    #[default]
    Sequence,
    And,
    Or,
    Pipe,
}

/// Whether the shell comes to a command, surest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    #[default]
    Always,
    /// It follows `&&`, and the line cannot succeed without it.
    OnSuccess,
    Maybe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RedirectKind {
    Read,
    Write,
    Append,
    ReadWrite,
    /// `2>&1` and the like: the target is a descriptor, not a file.
    Duplicate,
}

/// A redirect other than a heredoc or here-string. `&>f` is given as `>f 2>&1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redirect {
    pub fd: u32,
    pub kind: RedirectKind,
    pub target: Word,
}

impl Redirect {
    /// True if it opens a file for writing; devices such as `/dev/null` are not files.
    pub(crate) fn writes_file(&self) -> bool {
        !matches!(self.kind, RedirectKind::Read | RedirectKind::Duplicate)
            && !is_device(&self.target.text)
    }
}

pub(crate) fn is_device(path: &str) -> bool {
    path.starts_with("/dev/") && !path.starts_with("/dev/shm/")
}

/// A simple command, with wrappers such as `env`, `timeout` and `uv run` peeled off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// The base name, less `.exe` and the like. Empty for redirects with no program of their own, as in `{ a; b; } > log`.
    pub program: String,
    /// The program as typed.
    pub path: String,
    pub args: Vec<Word>,
    /// The folder it runs in; `None` if that cannot be known.
    pub cwd: Option<PathBuf>,
    /// Assignments made for this command alone.
    pub env: Vec<(String, String)>,
    /// A heredoc, a here-string, or known text piped in from `echo`, `printf` or `cat`.
    pub stdin: Option<String>,
    /// False if `stdin` holds an expansion that cannot be known.
    pub(crate) stdin_literal: bool,
    pub reads_pipe: bool,
    /// Inside `$(...)`, backticks or `<(...)`, so its output is not shown.
    pub captured: bool,
    pub join: Join,
    pub(crate) certainty: Certainty,
    /// If it fails, so does the line.
    pub(crate) decides_status: bool,
    pub redirects: Vec<Redirect>,
    /// The wrappers that were peeled off, outermost first.
    pub wrappers: Vec<String>,
    /// The workspace packages that those wrappers chose, as `pnpm --filter api exec` does.
    pub packages: Vec<String>,
    /// The marker of `xargs -I` and the names for it, until the walk has put them in place.
    pub(crate) runs_for: Option<(String, Vec<String>)>,
    /// What its `-delete` removes, where that has been listed.
    pub(crate) deleted: Option<Vec<String>>,
}

/// A call of git, read past its global options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Git<'a> {
    pub subcommand: &'a str,
    pub args: &'a [Word],
    /// The folder git works in, after `-C`.
    pub cwd: Option<PathBuf>,
}

impl Command {
    /// The absolute, normalised form of a path as this command would see it.
    pub fn resolve(&self, path: &str) -> Option<PathBuf> {
        resolve(self.cwd.as_deref(), path)
    }

    /// The patch that it applies, if it is `apply_patch` and the line gives all of it.
    pub fn patch(&self) -> Option<&str> {
        let is_patch = andon_text::listed(crate::writes::apply_patch::NAMES, &self.program);
        self.stdin.as_deref().filter(|_| is_patch && self.stdin_literal && self.args.is_empty())
    }

    /// The program, then the text of each argument.
    pub fn words(&self) -> Vec<&str> {
        let args = self.args.iter().map(|arg| arg.text.as_str());
        std::iter::once(self.program.as_str()).chain(args).collect()
    }

    /// The subcommand and its arguments, if this is git and has one.
    pub fn git(&self) -> Option<Git<'_>> {
        if self.program != "git" {
            return None;
        }
        let mut cwd = self.cwd.clone();
        let mut rest = self.args.as_slice();
        loop {
            let (word, args) = rest.split_first()?;
            rest = match word.text.as_str() {
                "-C" => {
                    let (folder, args) = args.split_first()?;
                    cwd = enter(cwd.as_deref(), folder);
                    args
                }
                "-c" | "--git-dir" | "--work-tree" | "--namespace" | "--config-env" => {
                    args.get(1..)?
                }
                option if option.starts_with('-') => args,
                subcommand => return Some(Git { subcommand, args, cwd }),
            };
        }
    }

    /// Where standard output was last sent, if it was redirected.
    pub(crate) fn stdout_redirect(&self) -> Option<&Redirect> {
        self.redirects.iter().rfind(|redirect| redirect.fd == 1)
    }

    /// The file that its standard output replaces.
    pub fn output_file(&self) -> Option<PathBuf> {
        let is_new_file = |it: &&Redirect| it.kind == RedirectKind::Write && it.writes_file();
        let target = &self.stdout_redirect().filter(is_new_file)?.target;
        self.resolve(&target.text).filter(|_| target.literal)
    }

    /// What it is given as input, if that is known.
    pub(crate) fn input(&self) -> Option<Word> {
        Some(Word { text: self.stdin.clone()?, literal: self.stdin_literal, glob: false })
    }

    pub fn has_arg(&self, any_of: &str) -> bool {
        self.args.iter().any(|arg| listed(any_of, &arg.text))
    }
}

/// `PATH_MAX` on Linux. A longer path cannot name a file, and the limit bounds a chain of `cd`s.
pub(crate) const LONGEST_PATH: usize = 4096;

/// Stands in for an unknown folder, where the path does not depend on it.
const ANY_TOP: &str = if matches!(System::HERE, System::Windows) { "C:/" } else { "/" };

pub(crate) fn resolve(cwd: Option<&Path>, path: &str) -> Option<PathBuf> {
    if path.is_empty() {
        return None;
    }
    let base = cwd.or_else(|| paths::is_absolute(path).then_some(Path::new(ANY_TOP)))?;
    Some(paths::resolve(base, path)).filter(|path| path.as_os_str().len() <= LONGEST_PATH)
}

/// Where changing to `folder` leads, if that can be known.
pub(crate) fn enter(cwd: Option<&Path>, folder: &Word) -> Option<PathBuf> {
    if !folder.literal || folder.text.contains(['*', '?']) && folder.glob {
        return None;
    }
    resolve(cwd, &folder.text)
}

pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit(System::HERE.separators()).next().unwrap_or(path)
}

/// A program's name, less PHP's ending and a version: `python3.12` is `python`.
pub(crate) fn plain_name(program: &str) -> &str {
    let name = program.strip_suffix(".phar").unwrap_or(program);
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    let is_versioned = stem.len() < name.len()
        && listed(
            "python, pypy, pip, pytest, php, ruby, perl, lua, gcc, g++, clang, clang++, clang-*",
            stem,
        );
    if is_versioned { stem } else { name }
}
