//! Git commands that change the work tree.

use andon_text::listed;

use super::WriteKind::{self, Clean, Remove, Replace, Restore};
use super::files::Transfer;
use super::{Changes, patch};
use crate::git_discards::looks_like_path;
use crate::options::Options;
use crate::{Command, Word};

const REWRITES_TREE: &str =
    "merge, rebase, pull, cherry-pick, revert, am, checkout-index, sparse-checkout";

pub(super) fn read(command: &Command, changes: &mut Changes) {
    let Some(git) = command.git() else { return };
    changes.cwd = git.cwd;
    let options = |valued| Options::read(git.args, valued);
    let verb = git.args.first().map_or("", |verb| &verb.text);
    match git.subcommand {
        _ if command.has_arg("--help, --dry-run") => {}
        "checkout" => checkout(&options("-b, -B, --orphan"), changes),
        "restore" => {
            let options = options("-s, --source");
            if !options.has("-S, --staged") || options.has("-W, --worktree") {
                pathspecs(&options.operands, Restore, true, changes);
            }
        }
        "rm" | "mv" | "clean" => {
            let options = options("-e, --exclude");
            match (git.subcommand, options.operands.as_slice()) {
                _ if options.has("-n, --cached") => {}
                ("rm", paths) => pathspecs(paths, Remove, options.has("-r"), changes),
                ("mv", paths) => Transfer { kind: Replace, recursive: true, moves: true }
                    .onto_last_operand(paths, changes),
                (_, []) => pathspecs(&[&Word::plain(".")], Clean, true, changes),
                (_, paths) => pathspecs(paths, Clean, true, changes),
            }
        }
        "apply" => apply(command, &options("-p, -C, --directory, --exclude, --include"), changes),
        "switch" => {
            let options = options("-c, -C, --create, --force-create");
            if !options.operands.is_empty() || options.has("--orphan") {
                changes.hide();
            }
        }
        "stash" if !listed("list, show, drop, clear, create, store", verb) => changes.hide(),
        "reset" if options("").has("--hard, --merge, --keep") => changes.hide(),
        "bisect" if !listed("log, view", verb) => changes.hide(),
        other if listed(REWRITES_TREE, other) => changes.hide(),
        _ => {}
    }
}

fn checkout(options: &Options, changes: &mut Changes) {
    let operands = options.operands.as_slice();
    let creates = options.has("-b, -B, --orphan");
    let first_is_path = operands.first().is_some_and(|first| looks_like_path(first))
        || options.has("--ours, --theirs");
    let revisions = options.separator.unwrap_or(usize::from(!first_is_path));
    match operands.get(revisions..).unwrap_or_default() {
        _ if creates && operands.is_empty() => {}
        paths if creates || paths.is_empty() => changes.hide(),
        paths => pathspecs(paths, Restore, true, changes),
    }
}

fn pathspecs(words: &[&Word], kind: WriteKind, recursive: bool, changes: &mut Changes) {
    // `:!x` and other magic change what the remaining paths mean.
    if words.iter().any(|word| word.text.starts_with(':')) {
        return changes.hide();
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
