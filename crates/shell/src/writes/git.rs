//! Git commands that change the work tree.

use std::path::Path;

use andon_text::listed;

use super::WriteKind::{self, Clean, Remove, Replace, Restore};
use super::files::Transfer;
use super::{Changes, patch};
use crate::options::Options;
use crate::{Command, Word};

const REWRITES_TREE: &str =
    "merge, rebase, pull, cherry-pick, revert, am, checkout-index, sparse-checkout";

pub(super) fn read(command: &Command, changes: &mut Changes) {
    let Some(git) = command.git() else { return };
    changes.cwd = git.cwd;
    let options = |valued| Options::read(git.args, valued);
    let verb = git.args.first().map_or("", |verb| &verb.text);
    let hidden = match git.subcommand {
        _ if command.has_arg("--help, --dry-run") => false,
        "checkout" => checkout(&options("-b, -B, --orphan"), changes),
        "restore" => {
            let options = options("-s, --source");
            if !options.has("-S, --staged") || options.has("-W, --worktree") {
                pathspecs(&options.operands, Restore, true, changes);
            }
            false
        }
        "rm" | "mv" | "clean" => {
            let options = options("-e, --exclude");
            match git.subcommand {
                _ if options.has("-n, --cached") => {}
                "rm" => pathspecs(&options.operands, Remove, options.has("-r"), changes),
                "mv" => Transfer { kind: Replace, recursive: true, moves: true }
                    .onto_last_operand(&options.operands, changes),
                _ if options.operands.is_empty() => {
                    pathspecs(&[&Word::plain(".")], Clean, true, changes)
                }
                _ => pathspecs(&options.operands, Clean, true, changes),
            }
            false
        }
        "apply" => {
            apply(command, &options("-p, -C, --directory, --exclude, --include"), changes);
            false
        }
        "switch" => {
            let options = options("-c, -C, --create, --force-create");
            !options.operands.is_empty() || options.has("--orphan")
        }
        "stash" => !listed("list, show, drop, clear, create, store", verb),
        "reset" => options("").has("--hard, --merge, --keep"),
        "bisect" => !listed("log, view", verb),
        other => listed(REWRITES_TREE, other),
    };
    if hidden {
        changes.hide();
    }
}

/// True if it may change files that it does not name.
fn checkout(options: &Options, changes: &mut Changes) -> bool {
    let operands = options.operands.as_slice();
    if options.has("-b, -B, --orphan") {
        return !operands.is_empty();
    }
    let first_is_path = operands.first().is_some_and(|first| looks_like_path(first))
        || options.has("--ours, --theirs");
    let revisions = options.separator.unwrap_or(usize::from(!first_is_path));
    let paths = operands.get(revisions..).unwrap_or_default();
    pathspecs(paths, Restore, true, changes);
    paths.is_empty()
}

/// Only the repository can tell a branch from a path, but few branches end like a file.
fn looks_like_path(word: &Word) -> bool {
    let extension = Path::new(&word.text).extension().and_then(|extension| extension.to_str());
    let ends_like_file =
        extension.is_some_and(|text| text != "x" && text.starts_with(char::is_alphabetic));
    word.glob || word.text.starts_with(['.', '/']) || word.text.ends_with('/') || ends_like_file
}

fn pathspecs(words: &[&Word], kind: WriteKind, recursive: bool, changes: &mut Changes) {
    // `:!x` and other magic change what the remaining paths mean.
    if words.iter().any(|word| word.text.starts_with(':')) {
        changes.hide();
        return;
    }
    for word in words {
        // Git expands quoted patterns itself, and its `*` also matches `/`.
        let (folder, name) = word.text.split_at(word.text.rfind('/').map_or(0, |slash| slash + 1));
        let pattern = match word.glob {
            false if name.starts_with('*') => {
                Word { glob: true, ..word.piece(&format!("{folder}**/{name}")) }
            }
            glob => Word { glob: glob || word.text.contains(['*', '?']), ..(*word).clone() },
        };
        changes.add_trees([&pattern], kind, recursive);
    }
}

fn apply(command: &Command, options: &Options, changes: &mut Changes) {
    if options.has("--check, --stat, --numstat, --summary, --cached") && !options.has("--apply") {
        return;
    }
    let is_plain = options.operands.len() <= 1 && !options.has("--directory, --exclude, --include");
    let text = changes.input(command, options.operands.first().copied()).filter(|_| is_plain);
    let strip = options.value("-p").and_then(|count| count.text.parse().ok()).unwrap_or(1);
    patch::diff(text.as_deref(), Some(strip), options.has("-R, --reverse"), changes);
}
