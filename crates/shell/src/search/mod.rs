//! What a search command asks for, in enough detail to repeat it without running it.
//!
//! Whatever is not understood exactly is refused: a repeat that differs from the real program
//! would accuse an honest plan.

mod flags;
mod grep;
mod names;
mod ripgrep;

use std::path::{Path, PathBuf};

use andon_text::listed;
pub use flags::unknown as unknown_flag;

use crate::{Command, Script, Word};

/// A search, or why it cannot be repeated, worded to follow "because ".
pub type Repeatable = Result<Search, String>;

/// Reads a plan's quotation of one of the host's own search tools, if the text is one.
pub type ReadToolSearch = fn(&str) -> Option<ToolSearch>;

/// A search that is made with a host's tool, and not on a command line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolSearch {
    pub pattern: String,
    pub search: Repeatable,
}

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Search {
    /// What is looked for inside the files. A search by file name has none.
    pub query: Option<Query>,
    pub scope: Scope,
    pub output: Output,
    pub coverage: Coverage,
    /// Only the number of lines is shown: `| wc -l`.
    pub is_totalled: bool,
}

/// How the lines of a search's output stand to its matches.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    #[default]
    OneEach,
    /// Some are left out, split or added to, so their number says little.
    Uneven,
    /// Lines that do not match are among them.
    WithContext,
}

impl Search {
    pub fn loosen(&mut self, coverage: Coverage) {
        self.coverage = self.coverage.max(coverage);
    }
}

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Query {
    /// A line matches if any of these does.
    pub patterns: Vec<String>,
    pub syntax: Syntax,
    pub case: Case,
    pub whole_word: bool,
    pub whole_line: bool,
    pub binary: Binary,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    #[default]
    Basic,
    Extended,
    Fixed,
    Rust,
    Perl,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Case {
    #[default]
    Sensitive,
    Insensitive,
    /// Insensitive unless the pattern has a capital letter.
    Smart,
}

/// What becomes of a file that holds a NUL byte.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    #[default]
    Mentioned,
    Skipped,
    AsText,
}

/// Which files a search looks at.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Scope {
    /// Where a `cd` took the command. Empty if there was none.
    pub folder: PathBuf,
    /// None means the folder itself.
    pub paths: Vec<Operand>,
    pub walk: Walk,
    /// In the order given, which matters to both grep and ripgrep.
    pub filters: Vec<Filter>,
    /// How many levels below each path. 0 is the path alone.
    pub depth: Option<usize>,
    pub follows_links: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Operand {
    pub text: String,
    /// Whether the shell expands it.
    pub glob: bool,
}

/// The program whose rules decide which files are searched.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Walk {
    /// Every file.
    #[default]
    Grep,
    Ripgrep {
        hidden: bool,
        ignored: bool,
    },
    /// The files in git's index. The paths are pathspecs.
    Git,
    /// Every entry, folders included.
    Find,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Filter {
    /// grep's `--include`, `--exclude` and `--exclude-dir`.
    Include(String),
    Exclude(String),
    ExcludeFolder(String),
    /// ripgrep's `-g`, `-t` and `-T`.
    Glob(String),
    Type(String),
    NotType(String),
    /// find's `-name` or, with `whole_path`, `-path`.
    Name {
        glob: String,
        whole_path: bool,
        any_case: bool,
        negated: bool,
    },
    /// find's `-type f` and `-type d`.
    FilesOnly,
    FoldersOnly,
}

/// What each line of a search's output holds.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// A matching line or part of one, perhaps after its path and number.
    #[default]
    Lines,
    Paths,
    /// How many lines match in a file.
    Counts,
}

/// The search that a whole command line makes, if it makes one. `start` is where it was parsed.
pub fn of_script(script: &Script, start: &Path) -> Option<Repeatable> {
    let mut working = script.commands.iter().filter(|command| !is_scenery(command));
    let first = working.next()?;
    let Some(search) = of_command(first, start) else {
        let later =
            working.any(|command| !command.reads_pipe && of_command(command, start).is_some());
        return later.then(|| Err("another command runs before it".into()));
    };
    if script.problem.is_some() {
        return Some(Err("the command line cannot be read".into()));
    }
    Some(search.and_then(|search| working.try_fold(search, followed_by)))
}

/// Whether a command does no work of its own beside another, like `cd src &&` or `|| echo none`.
pub fn is_scenery(command: &Command) -> bool {
    listed("cd, pushd, popd, echo, true, :", &command.program)
}

/// What a command searches for, if it is a search that andon can read.
pub fn patterns(command: &Command) -> Vec<String> {
    let search = of_words(&command.program, &command.args).and_then(Result::ok);
    search.and_then(|search| search.query).map(|query| query.patterns).unwrap_or_default()
}

pub(crate) fn of_words(program: &str, args: &[Word]) -> Option<Repeatable> {
    Some(match program {
        "grep" => grep::grep(args, Syntax::Basic),
        "egrep" => grep::grep(args, Syntax::Extended),
        "fgrep" => grep::grep(args, Syntax::Fixed),
        "rg" => ripgrep::ripgrep(args),
        "git" => git(args)?,
        "find" => names::find(args),
        "ls" => names::ls(args),
        _ => return None,
    })
}

fn of_command(command: &Command, start: &Path) -> Option<Repeatable> {
    let search = of_words(&command.program, &command.args)?;
    Some(search.and_then(|mut search| {
        if command.reads_pipe || command.stdin.is_some() {
            return Err("it searches the output of another command".into());
        }
        if command.captured || command.redirects.iter().any(|redirect| redirect.fd < 2) {
            return Err("its input or output is redirected".into());
        }
        if !command.wrappers.is_empty() || !command.env.is_empty() {
            return Err("it runs in a changed environment".into());
        }
        let folder = command.cwd.as_ref().ok_or("the folder it ran in is not known")?;
        search.scope.folder =
            folder.strip_prefix(start).unwrap_or(folder).join(&search.scope.folder);
        Ok(search)
    }))
}

fn git(mut args: &[Word]) -> Option<Repeatable> {
    let mut folder = PathBuf::new();
    let mut search = loop {
        let (first, rest) = args.split_first()?;
        args = match (first.text.as_str(), rest) {
            ("--no-pager" | "-P", _) => rest,
            ("-C", [place, rest @ ..]) => {
                folder.push(&place.text);
                rest
            }
            ("grep", _) => break grep::git_grep(rest),
            ("ls-files", _) => break names::git_ls_files(rest),
            _ => return None,
        };
    };
    if let Ok(search) = &mut search {
        search.scope.folder = folder;
    }
    Some(search)
}

/// Only a filter that neither rewrites lines nor can drop them all leaves a search repeatable.
fn followed_by(mut search: Search, next: &Command) -> Repeatable {
    let keeps_some = |count: &str| {
        let count = count.trim_start_matches("-n").trim_start_matches('-');
        !count.starts_with('+') && count.parse().is_ok_and(|n: u32| n > 0)
    };
    match next.words()[..] {
        _ if !next.reads_pipe => return Err("the line holds more than one command".into()),
        ["sort" | "cat"] | ["sort", "-r"] => {}
        ["head" | "tail" | "uniq"] | ["sort", "-u"] => search.loosen(Coverage::Uneven),
        ["head" | "tail", count] if keeps_some(count) => search.loosen(Coverage::Uneven),
        ["head" | "tail", "-n", count] if keeps_some(count) && !count.starts_with('-') => {
            search.loosen(Coverage::Uneven);
        }
        ["wc", "-l"] if search.output != Output::Counts && !search.is_totalled => {
            search.is_totalled = true;
        }
        _ => return Err(format!("its output goes through {}", next.program)),
    }
    Ok(search)
}

#[cfg(test)]
mod tests;
