//! Uncommitted work: whose it is, and what a call is about to do with the user's.

mod course;
mod facts;
mod found;
mod owners;
mod pathspec;
mod reach;
mod stashes;
mod trail;

use std::path::{Path, PathBuf};

use andon_shell::{GitAct, GitStep};

use super::Observer;
use crate::account::Account;
use crate::record::{Event, Subject, WorkFacts};
use crate::world::{StatusScope, Work};
use course::Course;
use owners::Owners;

const MOST_STEPS: usize = 32;
const MOST_TREES: usize = 4;
const NO_STATUS: &str = "git could not list the uncommitted changes, so a command that discards \
                         them was not checked.";
const NO_BASELINE: &str = "there is no list of what was uncommitted when this session began, so \
                           your changes are told from the agent's by file times alone.";

pub(super) fn observe(observer: &Observer, event: &mut Event) {
    let Some(call) = observer.upcoming() else { return };
    let reach = reach::of(observer, call);
    event.work = WorkFacts {
        reach,
        brings_commits: call.commands().iter().any(|command| command.brings_commits()),
        found: found::files(observer, call, reach),
        moves: found::moves(observer, call),
        proves_applying: proves_applying(call),
        ..WorkFacts::default()
    };
    let is_watched = |step: &&GitStep| match step.act {
        GitAct::Stage { .. } | GitAct::Commit { .. } => observer.is_watched(Subject::Staging),
        GitAct::Switch(_) | GitAct::Checkout(_) | GitAct::RemoveWorktree(_) => false,
        GitAct::Unstage(_) => false,
        _ => observer.is_watched(Subject::Discarding),
    };
    let Some((git, work)) = observer.world.git().zip(observer.world.work()) else { return };
    let steps = call.git.steps.iter().take(MOST_STEPS);
    let mut tops: Vec<PathBuf> = Vec::new();
    for top in steps.clone().filter(is_watched).filter_map(|step| git.top_of(&step.cwd)) {
        if !tops.contains(&top) && tops.len() < MOST_TREES {
            let here = steps.clone().filter(|step| git.top_of(&step.cwd).as_ref() == Some(&top));
            follow(observer, call, work, &top, &Vec::from_iter(here), event);
            tops.push(top);
        }
    }
}

fn proves_applying(call: &Account) -> bool {
    let Some(script) = &call.script else { return false };
    let unstashes = |step: &GitStep| matches!(step.act, GitAct::Unstash { .. });
    call.git.steps.iter().any(unstashes)
        && script.commands.iter().enumerate().all(|(index, command)| {
            !command.git_steps().iter().any(unstashes) || script.proves_success(index)
        })
}

/// Follows the line's steps in one work tree.
fn follow(
    observer: &Observer,
    call: &Account,
    work: &dyn Work,
    top: &Path,
    steps: &[&GitStep],
    event: &mut Event,
) {
    let scope = course::scope(steps, top);
    let discards =
        |step: &&GitStep| matches!(step.act, GitAct::Discard { .. } | GitAct::Clean { .. });
    let discards = steps.iter().any(discards);
    let files =
        if scope == StatusScope::default() { Some(Vec::new()) } else { work.status(top, &scope) };
    let Some(files) = files else {
        event.troubles.extend(discards.then(|| NO_STATUS.to_owned()));
        return;
    };
    let owners = Owners::new(observer, call, work, top, observer.session.began.unwrap_or(event.at));
    let course = Course::follow(&owners, files, steps);
    if course.discarded.iter().any(|it| it.owner.is_guess) && owners.baseline().is_none() {
        event.troubles.push(NO_BASELINE.to_owned());
    }
    let facts = facts::Facts { observer, top, course: &course };
    let sweeps = course.taken.iter().any(|change| change.owner.is_users());
    if sweeps && event.swept.is_none() && observer.is_watched(Subject::Staging) {
        // The remedy must name all of the agent's work, and not just what this line reaches.
        let whole = StatusScope { within: vec![PathBuf::new()], ..StatusScope::default() };
        let files = (!scope.within.contains(&PathBuf::new())).then(|| work.status(top, &whole));
        let wider = files.flatten().map(|files| Course::follow(&owners, files, steps));
        event.swept = facts::Facts { course: wider.as_ref().unwrap_or(&course), ..facts }.swept();
    }
    event.work.loss = event.work.loss.take().or_else(|| facts.loss());
    event.work.stashed.extend(facts.users(&course.stashed).files);
    event.work.unstashed.extend(facts.users(&course.unstashed).files);
    event.work.applies.extend(&course.applied);
}
