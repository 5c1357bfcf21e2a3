//! What a command does to git's index, branch and worktrees.

use std::path::PathBuf;

use andon_text::listed;

use crate::command::resolve;
use crate::options::Options;
use crate::{Command, Git, Join, Script, Word, WriteKind, git_discards};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GitStep {
    /// The folder that git works in.
    pub cwd: PathBuf,
    pub act: GitAct,
    /// It runs only if the command before it has succeeded.
    pub needs_success: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GitAct {
    Stage {
        paths: Pathspec,
        untracked: bool,
    },
    Unstage(Pathspec),
    /// Takes the tracked files in `paths`, and what is `staged` already.
    Commit {
        paths: Pathspec,
        staged: bool,
    },
    /// Takes changes out of the work tree.
    Stash {
        paths: Pathspec,
        untracked: bool,
    },
    /// To a branch or a commit, or with `-` to the previous one.
    Switch(String),
    /// `git checkout NAME`: only the repository can tell a branch from a file.
    Checkout(String),
    RemoveWorktree(PathBuf),
    /// Overwrites tracked files with those of `source`, or else of the index.
    Discard {
        paths: Pathspec,
        source: Option<String>,
    },
    Clean {
        paths: Pathspec,
        /// It goes into untracked folders.
        folders: bool,
        untracked: bool,
        ignored: bool,
    },
    /// Applies the stash of this number.
    Unstash {
        number: usize,
        drops: bool,
    },
    /// The stash of this number, or any.
    DropStash(Option<usize>),
}

/// Absolute paths and patterns. One that the line does not settle is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pathspec {
    pub whole_tree: bool,
    pub included: Vec<Spec>,
    pub excluded: Vec<Spec>,
    /// One was left out.
    pub(crate) is_partial: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    /// Relative if it starts from the top of the work tree, as `:/src` does.
    pub path: PathBuf,
    /// The shell expands it, so its `*` matches neither `/` nor a leading dot.
    pub by_shell: bool,
}

const COMMIT_VALUED: &str = "-m, --message, -F, --file, -C, -c, --reuse-message, --reedit-message,
    -t, --template, --author, --date, --fixup, --squash, --cleanup, --trailer,
    --pathspec-from-file";

impl Command {
    pub fn git_step(&self) -> Option<GitStep> {
        if self.program == "gh" {
            return Some(self.step(pull_request(self)?, self.cwd.clone()?));
        }
        let git = self.acting_git()?;
        Some(self.step(act(&git)?, git.cwd?))
    }

    /// What it throws away, and then its [`Self::git_step`].
    pub fn git_steps(&self) -> Vec<GitStep> {
        let discards = self.acting_git().map(|git| git_discards::read(&git)).unwrap_or_default();
        let discards = discards.into_iter().map(|(act, cwd)| self.step(act, cwd));
        discards.chain(self.git_step()).collect()
    }

    /// Whether all that it puts in the work tree comes from commits or stashes, for no named file.
    pub fn brings_commits(&self) -> bool {
        let Some(git) = self.git() else {
            return self.program == "gh" && pull_request(self).is_some();
        };
        let bringers = "pull, merge, rebase, cherry-pick, stash, reset, switch, checkout, bisect,
            submodule, sparse-checkout";
        let changes = Script::of(self).changes();
        listed(bringers, git.subcommand)
            && changes.writes.iter().all(|write| write.kind != WriteKind::Restore)
    }

    pub(crate) fn acting_git(&self) -> Option<Git<'_>> {
        let git = self.git()?;
        let mut global = self.args.iter().take(self.args.len() - git.args.len());
        let elsewhere = global.any(|arg| arg.text.starts_with("--git-dir"))
            || self.env.iter().any(|(name, _)| listed("GIT_DIR, GIT_INDEX_FILE", name));
        (!elsewhere && !self.has_arg("--help, -h, --dry-run")).then_some(git)
    }

    pub(crate) fn step(&self, act: GitAct, cwd: PathBuf) -> GitStep {
        GitStep { cwd, act, needs_success: self.join == Join::And }
    }
}

fn pull_request(command: &Command) -> Option<GitAct> {
    let options = Options::read(&command.args, "-R, --repo, -b, --branch");
    let ["pr", "checkout" | "co", name, ..] = options.words()[..] else { return None };
    let numbered = name.parse::<u64>().map(|number| format!("pull request {number}"));
    (!options.has("-h, --help")).then(|| GitAct::Switch(numbered.unwrap_or(name.to_owned())))
}

fn act(git: &Git) -> Option<GitAct> {
    let valued = match git.subcommand {
        "commit" => COMMIT_VALUED,
        "checkout" => "-b, -B, --orphan",
        "switch" => "-c, -C, --create, --force-create, --orphan",
        "stash" => "-m, --message",
        "restore" => "-s, --source",
        _ => "--pathspec-from-file",
    };
    let options = Options::read(git.args, valued);
    let operands = options.operands.as_slice();
    let first = operands.first().map(|word| word.text.as_str());
    let after_separator = options.separator.and_then(|at| operands.get(at..));
    let paths = |words: &[&Word], or_all: bool| pathspec(git, words, or_all);
    match git.subcommand {
        _ if options.has("-p, --patch, --interactive, --pathspec-from-file") => None,
        "add" | "stage" if !options.has("-n, -N, --intent-to-add, -i, -e, --refresh") => {
            let paths = paths(operands, options.has("-A, --all, -u, --update"));
            Some(GitAct::Stage { paths, untracked: !options.has("-u, --update") })
        }
        "commit" => Some(GitAct::Commit {
            paths: paths(operands, options.has("-a, --all")),
            staged: options.has("-i, --include")
                || operands.is_empty() && !options.has("-o, --only"),
        }),
        "reset" if !options.has("--soft") => {
            let revisions = usize::from(first.is_some_and(|name| name.starts_with("HEAD")));
            Some(GitAct::Unstage(paths(after_separator.or(operands.get(revisions..))?, true)))
        }
        "restore" if options.has("-S, --staged") => Some(GitAct::Unstage(paths(operands, false))),
        "rm" if options.has("--cached") => Some(GitAct::Unstage(paths(operands, false))),
        "stash"
            if first.is_none_or(|verb| listed("push, save", verb))
                || options.separator == Some(0) =>
        {
            // After `save` comes a message.
            let named = after_separator.or(operands.get(1..)).filter(|_| first != Some("save"));
            let paths = paths(named.unwrap_or_default(), true);
            let untracked = options.has("-u, --include-untracked, -a, --all");
            Some(GitAct::Stash { paths, untracked })
        }
        "switch" | "checkout" => {
            let created = options.value("-b, -B, -c, -C, --create, --force-create, --orphan");
            let name = created.map(|name| name.text.as_str()).or(first)?.to_owned();
            if created.is_some() || git.subcommand == "switch" || name == "-" {
                return Some(GitAct::Switch(name));
            }
            let names_files = operands.len() > 1
                || options.separator == Some(0)
                || options.has("--ours, --theirs");
            (!names_files).then_some(GitAct::Checkout(name))
        }
        "worktree" if matches!(first, Some("remove" | "move")) => {
            let target = operands.get(1).filter(|word| word.literal)?;
            resolve(git.cwd.as_deref(), &target.text).map(GitAct::RemoveWorktree)
        }
        _ => None,
    }
}

/// With `or_all`, naming nothing means everything.
pub(crate) fn pathspec(git: &Git, words: &[&Word], or_all: bool) -> Pathspec {
    let mut spec = Pathspec::default();
    let mut only_excludes = true;
    for word in words {
        let (magic, text) = split_magic(&word.text);
        let excludes = magic.contains(['!', '^']) || magic.contains("exclude");
        only_excludes &= excludes;
        let from_top = magic.contains('/') || magic.contains("top");
        let path = if from_top { Some(text.into()) } else { resolve(git.cwd.as_deref(), text) };
        let list = if excludes { &mut spec.excluded } else { &mut spec.included };
        list.extend(path.filter(|_| word.literal).map(|path| Spec { path, by_shell: word.glob }));
        spec.is_partial |= !word.literal;
    }
    spec.whole_tree = only_excludes && (or_all || !words.is_empty());
    spec
}

/// `:!a` and `:(exclude)a` as their magic and their path.
fn split_magic(word: &str) -> (&str, &str) {
    let Some(rest) = word.strip_prefix(':') else { return ("", word) };
    let long = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    long.unwrap_or_else(|| {
        rest.split_at(rest.len() - rest.trim_start_matches(['!', '^', '/']).len())
    })
}
