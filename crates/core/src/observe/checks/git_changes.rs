//! What a line's git commands do to the code that checks read.

use andon_shell::{Command, Git, GitAct};
use andon_text::listed;

use super::brought;
use super::handover::pushes;
use crate::account::{Account, rewrites_tree};
use crate::files::FileKind;
use crate::observe::Observer;
use crate::record::CodeChange;
use crate::source::is_input;

const MOST_ADOPTED: usize = 16;

/// Each change with the place of its command. Before the line has run, each is taken to succeed.
pub(super) fn of(observer: &Observer, call: &Account) -> Vec<(usize, CodeChange)> {
    let mut changes = Vec::new();
    let mut is_stashed = observer.session.checks.is_stashed();
    for (index, command) in call.commands().iter().enumerate() {
        let is_here =
            |git: &Git| git.cwd.as_ref().is_some_and(|it| it.starts_with(observer.world.root()));
        let Some(git) = command.git().filter(is_here) else { continue };
        for change in by(observer, call, command, &git, is_stashed) {
            is_stashed =
                change == CodeChange::Stashed || is_stashed && change != CodeChange::Unstashed;
            changes.push((index, change));
        }
    }
    changes.extend(brought::of(observer, call));
    changes
}

fn by(
    observer: &Observer,
    call: &Account,
    command: &Command,
    git: &Git,
    is_stashed: bool,
) -> Vec<CodeChange> {
    let said = call.outcome.map_or("", |outcome| outcome.message());
    let has_failed = call.outcome.is_some_and(|outcome| outcome.failed);
    let is_refused = said.lines().any(|line| listed("fatal: *, error: *, Aborting", line));
    let has_arg = |list: &str| git.args.iter().any(|arg| listed(list, &arg.text));
    let has_work = || {
        observer.session.checks.changes.has_uncommitted(observer.disk.tree())
            || !call.targets.is_empty()
    };
    match (git.subcommand, command.git_step().map(|step| step.act)) {
        (_, Some(GitAct::Stash { .. })) if has_work() && !said.contains("No local changes") => {
            vec![CodeChange::Stashed]
        }
        ("stash", _) if has_arg("pop, apply") && is_stashed => vec![CodeChange::Unstashed],
        ("stash", _) if has_arg("pop, apply") && !said.contains("No stash entries") => {
            vec![brought::unknown(call, false)]
        }
        (_, Some(GitAct::Stage { paths, .. })) => {
            adopted(observer, paths.included.iter().map(|spec| observer.disk.relative(&spec.path)))
        }
        ("commit", _) => {
            let commit = said.lines().find_map(new_commit).zip(observer.world.git());
            let files = commit.map(|(commit, git)| git.changed_by(commit)).unwrap_or_default();
            // Where git cannot be asked, as in a replay, the commit's own words name some.
            let named =
                said.lines().filter_map(|line| line.strip_prefix(" create mode ")?.split_once(' '));
            let named = named.map(|(_, path)| path.to_owned()).filter(|_| files.is_empty());
            let mut changes = adopted(observer, named.chain(files.iter().cloned()));
            changes.extend((commit.is_some() || !has_failed).then_some(CodeChange::Committed));
            changes
        }
        ("push", _) if pushes(git) && !is_refused => vec![CodeChange::Pushed],
        ("reset", _) if rewrites_tree(command) && !is_refused => {
            vec![CodeChange::Restored(String::new())]
        }
        _ => vec![],
    }
}

/// The hash in `[main 1a2b3c4] Subject`.
pub(crate) fn new_commit(line: &str) -> Option<&str> {
    let hash = line.strip_prefix('[')?.split_once("] ")?.0.rsplit_once(' ')?.1;
    (hash.len() >= 4 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(hash)
}

/// Those of the files that are code, and that the session has not been seen to change.
pub(super) fn adopted(observer: &Observer, paths: impl Iterator<Item = String>) -> Vec<CodeChange> {
    let changes = &observer.session.checks.changes;
    let is_new = |path: &String| {
        is_input(path, FileKind::of(path)) && !changes.knows(observer.disk.tree(), path)
    };
    paths.filter(is_new).take(MOST_ADOPTED).map(CodeChange::Adopted).collect()
}
