//! Who has changed a guarded file while a call ran: git, the agent, or perhaps the user.

use andon_shell::Command;
use andon_text::listed;

use super::Observer;
use crate::account::{Account, Suspect, is_passive};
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
    let is_named = |breach: &Breach| call.is_some_and(|call| names(observer, call, &breach.path));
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
    for breach in &new {
        if brought.contains(&breach.path) {
            inventory.accept(&breach.path);
        } else if is_named(breach) || suspect.as_ref().is_some_and(|it| it.wrote(&breach.path)) {
            inventory.blame(&breach.path);
        }
    }
}

fn names(observer: &Observer, call: &Account, path: &str) -> bool {
    let file = observer.disk.absolute(path);
    call.targets.iter().any(|target| target.path == file)
        || call.writes_covering(&file).next().is_some()
}

/// Whether all that the line can have done to files is to bring commits in.
fn only_brings(call: &Account) -> bool {
    let is_harmless = |command: &Command| {
        let fetches =
            command.git().is_some_and(|git| listed("fetch, push, branch", git.subcommand));
        command.brings_commits() || fetches || is_passive(command)
    };
    call.commands().iter().any(Command::brings_commits) && call.commands().iter().all(is_harmless)
}
