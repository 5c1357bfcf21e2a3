//! The git commands that throw uncommitted changes away, or bring stashed ones back.

use std::path::PathBuf;

use crate::command::resolve;
use crate::git_step::pathspec;
use crate::options::Options;
use crate::{Git, GitAct, Pathspec, Spec, Word};

/// Each act, with the folder that it is done in.
pub(crate) fn read(git: &Git) -> Vec<(GitAct, PathBuf)> {
    let valued = match git.subcommand {
        "checkout" => "-b, -B, --orphan",
        "switch" => "-c, -C, --create, --force-create, --orphan",
        "restore" => "-s, --source",
        "clean" => "-e, --exclude",
        _ => "",
    };
    let options = Options::read(git.args, valued);
    match (git.subcommand, options.operands.as_slice()) {
        _ if options.has("-p, --patch, -i, --interactive, --pathspec-from-file") => Vec::new(),
        ("worktree", [verb, folder]) if verb.text == "remove" && options.has("-f, --force") => {
            let folder = resolve(git.cwd.as_deref(), &folder.text).filter(|_| folder.literal);
            let paths = whole_tree();
            let clean = GitAct::Clean { paths, folders: true, untracked: true, ignored: false };
            let acts = [discard_all("HEAD"), clean].into_iter();
            acts.filter_map(|act| Some((act, folder.clone()?))).collect()
        }
        _ => Vec::from_iter(act(git, &options).zip(git.cwd.clone())),
    }
}

fn act(git: &Git, options: &Options) -> Option<GitAct> {
    let operands = options.operands.as_slice();
    let first = operands.first().map(|word| word.text.as_str());
    let is_forced = options.has("-f, --force, --discard-changes");
    let discard = |words: &[&Word], source: Option<&str>| {
        let (paths, source) = (pathspec(git, words, false), source.map(str::to_owned));
        Some(GitAct::Discard { paths, source })
    };
    match git.subcommand {
        "reset" if options.has("--hard") => Some(discard_all(first.unwrap_or("HEAD"))),
        "read-tree" if options.has("--reset") && options.has("-u") => Some(discard_all(first?)),
        "switch" if is_forced => Some(discard_all(first.unwrap_or("HEAD"))),
        "checkout" => match (options.separator, operands) {
            (Some(1), [source, paths @ ..]) if !paths.is_empty() => {
                discard(paths, Some(&source.text))
            }
            (Some(0), [_, ..]) => discard(operands, None),
            (_, [] | [_]) if is_forced && first != Some(".") => {
                Some(discard_all(first.unwrap_or("HEAD")))
            }
            _ if options.has("-b, -B, --orphan") => None,
            // A branch's name matches no changed file, so need not be told from a path.
            (_, [source, _, ..]) if !looks_like_path(source) => {
                discard(&operands[usize::from(!source.literal)..], Some(&source.text))
            }
            (_, [only]) if !only.literal => None,
            _ => discard(operands, None),
        },
        "restore" if !options.has("-S, --staged") || options.has("-W, --worktree") => {
            let source = options.value("-s, --source").map(|source| source.text.as_str());
            discard(operands, source.or(options.has("-S, --staged").then_some("HEAD")))
        }
        "checkout-index" if is_forced && options.has("-a, --all") => {
            discard(&[&Word::plain(".")], None)
        }
        "checkout-index" if is_forced => discard(operands, None),
        "rm" if is_forced && !options.has("-n, --cached") => discard(operands, Some("HEAD")),
        "clean" if is_forced && !options.has("-n") => Some(clean(git, options)),
        "stash" => stash(first?, operands.get(1).copied()),
        _ => None,
    }
}

/// Only the repository can tell a branch from a path, but few branches end like a file.
pub(crate) fn looks_like_path(word: &Word) -> bool {
    let extension = std::path::Path::new(&word.text).extension().and_then(|ending| ending.to_str());
    let ends_like_file =
        extension.is_some_and(|text| text != "x" && text.starts_with(char::is_alphabetic));
    word.glob || word.text.starts_with(['.', '/']) || word.text.ends_with('/') || ends_like_file
}

fn whole_tree() -> Pathspec {
    Pathspec { whole_tree: true, ..Pathspec::default() }
}

fn discard_all(source: &str) -> GitAct {
    GitAct::Discard { paths: whole_tree(), source: Some(source.to_owned()) }
}

fn clean(git: &Git, options: &Options) -> GitAct {
    let here = Word::plain(".");
    let named = Some(options.operands.clone()).filter(|named| !named.is_empty());
    let folders = options.has("-d") || named.is_some();
    let mut paths = pathspec(git, &named.unwrap_or_else(|| vec![&here]), false);
    // These are read as lines of .gitignore, so a bare name is spared at any depth.
    for spared in options.values("-e, --exclude").map(|word| word.text.trim_matches('/')) {
        let forms = [spared.to_owned(), format!("*/{spared}")];
        paths.excluded.extend(forms.map(|path| Spec { path: path.into(), by_shell: false }));
    }
    GitAct::Clean { paths, folders, untracked: !options.has("-X"), ignored: options.has("-x, -X") }
}

fn stash(verb: &str, name: Option<&Word>) -> Option<GitAct> {
    let number = || match name {
        Some(name) => name.text.trim_start_matches("stash@{").trim_end_matches('}').parse().ok(),
        None => Some(0),
    };
    match verb {
        "pop" | "apply" => Some(GitAct::Unstash { number: number()?, drops: verb == "pop" }),
        "drop" => Some(GitAct::DropStash(number())),
        "clear" => Some(GitAct::DropStash(None)),
        _ => None,
    }
}
