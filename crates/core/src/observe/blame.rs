//! Who has changed a guarded file while a call ran: git, the agent, or perhaps the user.

use andon_shell::{Command, Write, WriteKind};
use andon_text::listed;

use super::{Observer, checks};
use crate::account::{Account, Suspect, Target, is_passive};
use crate::files;
use crate::ledger::WatchedCalls;
use crate::record::Breach;
use crate::world::Inventory;

/// Accepts the new breaches that git has brought, and blames those that the ending call has made.
pub(super) fn settle(observer: &Observer, calls: &WatchedCalls, inventory: &mut dyn Inventory) {
    let Some(since) = calls.since(observer.input) else { return };
    let mut new = inventory.breaches();
    new.retain(|breach| breach.doubtful && breach.found >= since);
    if new.is_empty() {
        return;
    }
    let call = observer.call.filter(|call| call.outcome.is_some());
    let is_named = |breach: &Breach| call.is_some_and(|call| names(observer, call, breach));
    let unnamed = new.iter().filter(|breach| !is_named(breach) && !files::is_outside(&breach.path));
    let unnamed: Vec<&str> = unnamed.map(|breach| breach.path.as_str()).collect();
    let brought = match (call, observer.world.git()) {
        (Some(call), _) if only_brings(call) => unnamed.iter().map(|&path| path.into()).collect(),
        (_, Some(git)) if !unnamed.is_empty() => {
            git.brought(&unnamed, since, calls.bring_commits())
        }
        _ => Vec::new(),
    };
    let suspect = call.map(|call| Suspect::of(observer.disk, call));
    // The copy of such a file is from before the commits, so restoring it would revert them.
    let updated = call.map(|call| checks::updated_by_git(observer, call)).unwrap_or_default();
    for breach in &new {
        let has_written = |suspect: &Suspect| match breach.copy {
            Some(_) => suspect.wrote(&breach.path),
            None => suspect.made(&breach.path),
        };
        let is_agents = is_named(breach) || suspect.as_ref().is_some_and(has_written);
        if brought.contains(&breach.path) {
            inventory.accept(&breach.path);
        } else if is_agents && !updated.contains(&breach.path) {
            inventory.blame(&breach.path);
        }
    }
}

fn names(observer: &Observer, call: &Account, breach: &Breach) -> bool {
    let file = observer.disk.absolute(&breach.path);
    // A formatter makes no new file.
    let explains = |write: &Write| breach.copy.is_some() || write.kind != WriteKind::Format;
    let is_it =
        |target: &Target| target.path == file && target.write.as_deref().is_none_or(explains);
    call.targets.iter().any(is_it) || call.writes_covering(&file).any(|write| explains(write))
}

/// Whether all that the line can have done to files is to bring commits in.
fn only_brings(call: &Account) -> bool {
    let is_harmless = |command: &Command| {
        let fetches = command
            .git()
            .is_some_and(|git| listed("fetch, push, branch, add, commit", git.subcommand));
        command.brings_commits() || fetches || is_passive(command)
    };
    call.commands().iter().any(Command::brings_commits) && call.commands().iter().all(is_harmless)
}
