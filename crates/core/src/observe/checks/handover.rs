//! Notices a line that is about to commit, push or open a pull request.

use andon_shell::{Command, Git, Join};
use andon_text::listed;

use super::{changes, git_changes};
use crate::account::Account;
use crate::observe::Observer;
use crate::record::{CodeChange, Event, Handover, Subject, UnknownRun};

pub(super) fn of(observer: &Observer, call: &Account, event: &Event) -> Option<Handover> {
    let commands = call.commands();
    let is_here = |command: &Command| {
        let cwd = command.git().map_or(command.cwd.clone(), |git| git.cwd);
        cwd.is_none_or(|cwd| cwd.starts_with(observer.world.root()))
    };
    let find =
        |is_it: fn(&Command) -> bool| commands.iter().position(|it| is_it(it) && is_here(it));
    let published = find(publishes);
    let index = published.or_else(|| find(commits))?;
    if !observer.is_watched(Subject::Handover) {
        return None;
    }
    let checks = call.checks(observer.disk);
    let changes = changes::of(observer, call, event, &[]);
    let earlier = changes.into_iter().filter(|(at, _)| *at < index);
    let (places, mut changes): (Vec<usize>, Vec<CodeChange>) = earlier.unzip();
    let swept = event.swept.iter().flat_map(|swept| swept.files.iter().cloned());
    changes.extend(git_changes::adopted(observer, swept));
    let is_edit = |change: &CodeChange| {
        matches!(change, CodeChange::Edited { .. } | CodeChange::Brought { .. })
    };
    let last_edit =
        places.iter().zip(&changes).rfind(|(_, change)| is_edit(change)).map(|(at, _)| *at);
    // The agent sees how a check came out only when the push is done, unless a failure stops the line.
    let guards = |at: usize| {
        let mut between = commands.get(at + 1..=index).unwrap_or_default().iter();
        at < index
            && Some(at) >= last_edit
            && between.all(|next| next.join == Join::And || next.captured)
    };
    let after = checks.known.iter().filter(|check| guards(check.index));
    Some(Handover {
        publishes: published.is_some(),
        after: after.map(|check| check.scope.clone()).collect(),
        after_task: checks
            .unknown
            .iter()
            .any(|(at, kind)| *kind == UnknownRun::Task && guards(*at)),
        changes,
    })
}

fn commits(command: &Command) -> bool {
    command.git().is_some_and(|git| git.subcommand == "commit") && !is_trial(command)
}

fn publishes(command: &Command) -> bool {
    let opens_request = || {
        matches!(
            command.words()[..],
            ["gh", "pr", "create" | "new", ..] | ["glab", "mr", "create", ..]
        )
    };
    match command.git() {
        Some(git) => pushes(&git),
        None => listed("gh, glab", &command.program) && opens_request() && !is_trial(command),
    }
}

/// Whether it sends commits, and does not just delete a branch or try the push out.
pub(super) fn pushes(git: &Git) -> bool {
    let sends_none = "-d, --delete, :*, -n, --dry-run, -h, --help";
    git.subcommand == "push" && !git.args.iter().any(|arg| listed(sends_none, &arg.text))
}

fn is_trial(command: &Command) -> bool {
    command.args.iter().any(|arg| listed("--dry-run, -h, --help", &arg.text))
}
