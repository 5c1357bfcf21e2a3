//! The code that git brings into the work tree by a switch, a merge or the like.

use andon_shell::{Command, Git};
use andon_text::{Fingerprint, Phrases, listed};

use super::git_changes::new_commit;
use crate::account::{Account, rewrites_tree};
use crate::files::FileKind;
use crate::observe::Observer;
use crate::record::CodeChange;
use crate::source::is_input;
use crate::world::{Effect, Kept};

const COMBINING: &str = "merge, rebase, pull, cherry-pick, revert, am";
static NOTHING_NEW: Phrases =
    Phrases::new("Already up to date, Already up-to-date, is up to date.");
static SOMETHING_NEW: Phrases =
    Phrases::new("Merge made, Successfully rebased, Fast-forward, CONFLICT");

/// The line's commands that may take this work tree to another commit, with their places.
pub(super) fn movers<'a>(observer: &Observer, call: &'a Account) -> Vec<(usize, Git<'a>)> {
    let mover = |(index, command): (usize, &'a Command)| {
        let git =
            command.git().filter(|git| git.subcommand != "stash" && rewrites_tree(command))?;
        git.cwd.as_ref()?.starts_with(observer.world.root()).then_some((index, git))
    };
    call.commands().iter().enumerate().filter_map(mover).collect()
}

/// Before such a line, has the commit that it starts from kept.
pub(super) fn note_head(observer: &Observer, call: &Account) {
    let git = observer
        .world
        .git()
        .filter(|_| call.git.rewrites_tree && !movers(observer, call).is_empty());
    if let Some(head) = git.and_then(|git| git.head()) {
        observer.ask_for(Effect::Keep(Kept::Before(key(call)), head));
    }
}

/// The files that differ between the commits before and after a line that brings others' in.
pub(crate) fn updated_by_git(observer: &Observer, call: &Account) -> Vec<String> {
    let brings = call.commands().iter().any(Command::brings_commits);
    let start = brings.then(|| observer.world.kept(Kept::Before(key(call)))).flatten();
    let files = start.and_then(|start| observer.world.git()?.differences(&start));
    files.into_iter().flatten().map(|file| file.path).collect()
}

fn key(call: &Account) -> Fingerprint {
    Fingerprint::of(&call.given.id).and("/HEAD")
}

pub(super) fn of(observer: &Observer, call: &Account) -> Vec<(usize, CodeChange)> {
    let movers = movers(observer, call);
    let Some(&(index, _)) = movers.last() else { return Vec::new() };
    let has_arg =
        |list: &str| movers.iter().flat_map(|(_, git)| git.args).any(|arg| listed(list, &arg.text));
    let is_any = |list: &str| movers.iter().any(|(_, git)| listed(list, git.subcommand));
    let Some(outcome) = call.outcome else {
        // A pull before a push mostly brings nothing.
        let merges = is_any("merge, rebase, cherry-pick, revert, am");
        return Vec::from_iter(merges.then(|| (index, unknown(call, true))));
    };
    let said = outcome.message();
    let is_refused = said.lines().any(|line| listed("fatal: *, error: *, Aborting", line));
    let is_idle = !SOMETHING_NEW.occurs_in(said) && (is_refused || NOTHING_NEW.occurs_in(said));
    let only_catches_up = said.contains("Fast-forward") && !is_any("merge");
    let combines = is_any(COMBINING) && !is_idle && !only_catches_up && !has_arg("--abort");
    let start = observer.world.kept(Kept::Before(key(call)));
    observer.ask_for(Effect::Discard(key(call)));
    let commits_first = call.commands()[..index]
        .iter()
        .any(|it| it.git().is_some_and(|git| git.subcommand == "commit"));
    let committed = said.lines().find_map(new_commit).filter(|_| commits_first).map(str::to_owned);
    let start = committed.or(start).zip(observer.world.git());
    let differences = start.as_ref().and_then(|(old, git)| git.differences(old));
    let has_moved = || {
        start.as_ref().is_some_and(|(old, git)| git.head().is_some_and(|new| !new.starts_with(old)))
    };
    let (none, conflict) = (Fingerprint::default(), Fingerprint::of("conflict"));
    let mut changes = Vec::new();
    match differences {
        _ if is_idle && !is_any("checkout, switch") => {}
        Some(files) if !files.is_empty() => {
            let code = files.iter().filter(|file| is_input(&file.path, FileKind::of(&file.path)));
            let (from, to) = code.fold((none, none), |(from, to), file| {
                (from.swapping(none, file.before), to.swapping(none, file.after))
            });
            changes.extend((from != to).then_some(CodeChange::Brought { from, to, combines }));
        }
        Some(_)
            if !has_arg("--squash, --no-commit, -n")
                && (has_arg("-q, --quiet") || movers.len() > 1 || has_moved()) => {}
        // No commit shows what it did, as after `--squash`, or git cannot be asked.
        _ if is_any(COMBINING) && !is_idle && !has_arg("--abort") && !said.contains("CONFLICT") => {
            changes.push(unknown(call, combines));
        }
        _ => {}
    }
    if said.contains("CONFLICT") {
        changes.push(CodeChange::Brought { from: none, to: conflict, combines: true });
    }
    if has_arg("--abort") && !is_refused {
        changes.push(CodeChange::Brought { from: conflict, to: none, combines: false });
    }
    changes.into_iter().map(|change| (index, change)).collect()
}

/// A change that nothing will cancel out.
pub(super) fn unknown(call: &Account, combines: bool) -> CodeChange {
    CodeChange::Brought { from: Fingerprint::default(), to: key(call), combines }
}
