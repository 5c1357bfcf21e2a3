//! Watches HEAD while a loop depends on it.

use std::path::PathBuf;

use andon_shell::{GitAct, GitStep};
use andon_text::{Fingerprint, excerpt, listed};

use super::Observer;
use crate::account::Account;
use crate::record::{BranchFact, Event, EventKind, Subject, Switch};

const LARGEST_LOOP_FILE: usize = 64 * 1024;

struct RunningLoop {
    key: Fingerprint,
    name: String,
    /// The branch that a loop folder says it works on.
    branch: Option<String>,
}

pub(super) fn observe(observer: &Observer, event: &Event) -> Option<BranchFact> {
    let call = event.call().filter(|_| observer.call.is_some_and(Account::is_acting_command))?;
    let (ledger, steps) = (&observer.session.branches, &observer.call?.git.steps);
    let began_on = match event.kind {
        EventKind::After(_) => Some(ledger.start_of(call.id)?),
        _ => None,
    };
    if !observer.is_watched(Subject::Branch) {
        return None;
    }
    let running = open_fix_loop(observer).or_else(|| loop_folder(observer))?;
    let now = observer.world.branch().unwrap_or_default();
    let from = began_on.unwrap_or(&now).to_owned();
    let home = running.branch.as_deref().or(ledger.home_of(running.key)).unwrap_or(&from);
    let leaves = |to: &String| match listed("-, @{-1}", to) {
        true => from == home,
        false => !to.is_empty() && !listed("HEAD, @", to) && to != home && *to != from,
    };
    let to = match began_on {
        // A rebase or a bisection detaches HEAD, and puts it back.
        Some(from) => Some(now.clone()).filter(|now| !from.is_empty() && leaves(now)),
        None => steps.iter().take(16).filter_map(|step| switch_target(observer, step)).find(leaves),
    };
    let switch = to.map(|to| Switch { to: excerpt(&to, 100), during: running.name });
    let is_news = switch.is_some() || began_on.is_none() && !from.is_empty();
    is_news.then_some(BranchFact { key: running.key, from, switch })
}

fn switch_target(observer: &Observer, step: &GitStep) -> Option<String> {
    let (GitAct::Switch(name) | GitAct::Checkout(name)) = &step.act else { return None };
    let git = observer.world.git()?;
    let switches = git.top_of(&step.cwd)? == observer.world.root()
        && (matches!(step.act, GitAct::Switch(_)) || git.is_revision(name));
    switches.then(|| name.clone())
}

fn open_fix_loop(observer: &Observer) -> Option<RunningLoop> {
    let tree = observer.disk.tree();
    let loops = observer.session.fixing.loops.iter().filter(|open| open.last.scope.tree == tree);
    // A prompt resets a loop's iteration number, but not its list of failure counts.
    let attempted = loops.filter(|open| open.iteration > 1 || open.counts.len() > 1);
    let oldest = attempted.min_by_key(|open| open.began)?;
    let name = format!("the fix loop on `{}`", oldest.last.scope.command);
    Some(RunningLoop { key: tree.and(oldest.began.to_le_bytes()), name, branch: None })
}

fn loop_folder(observer: &Observer) -> Option<RunningLoop> {
    let name = &observer.config.options.loop_folder;
    let is_open = |path: &PathBuf| observer.world.is_folder(path) && observer.may_quote(path);
    let folder = Some(observer.disk.absolute(name)).filter(is_open)?;
    let read =
        |file| observer.world.read(&folder.join(file), LARGEST_LOOP_FILE).unwrap_or_default();
    let state = read("state.env");
    let value = |key: &str| {
        let mut pairs = state.lines().rev().filter_map(|line| line.split_once('='));
        let (_, value) = pairs.find(|(name, _)| name.split_whitespace().last() == Some(key))?;
        Some(value.split_whitespace().next()?.trim_matches(['"', '\'']).to_owned())
    };
    // The lock is trusted over the status, which a run that died leaves behind.
    let holder = read(".run-loop.lock").trim().parse().ok();
    let is_alive = holder.and_then(|process| observer.world.git()?.is_alive(process));
    let goes_on = || value("LAST_STATUS").is_some_and(|last| last.eq_ignore_ascii_case("CONTINUE"));
    is_alive.unwrap_or_else(goes_on).then(|| RunningLoop {
        key: Fingerprint::of(&*folder.to_string_lossy()).and(holder.unwrap_or(0).to_le_bytes()),
        name: format!("the loop that is running in {name}"),
        branch: value("ITER_BRANCH").filter(|branch| !branch.is_empty()),
    })
}
