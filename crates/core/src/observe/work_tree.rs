//! Chooses the work tree that an input is about. Every fact is then taken in that one.

use std::path::PathBuf;

use andon_shell::{Command, Script};
use andon_text::{Fingerprint, paths};

use crate::account::{Account, Disk};
use crate::commands::does_work;
use crate::files::{self, FileKind};
use crate::host::Host;
use crate::input::{Happening, Input, Tool};
use crate::ledger::Session;
use crate::world::World;

/// Each path that is asked about costs a look at the folders above it.
const MOST_PATHS: usize = 16;

/// The top of that work tree, if it is not the one that `world` has for the agent's folder.
pub fn other_tree(
    input: &Input,
    session: &Session,
    host: &Host,
    world: &dyn World,
) -> Option<PathBuf> {
    if let Happening::Stop { .. } = input.happening {
        let agent = input.agent.as_ref().map_or("", |agent| &agent.id);
        let owing = session.trees_owing(agent, &world.root().to_string_lossy());
        return owing.into_iter().map(PathBuf::from).find(|root| world.is_folder(root));
    }
    let (call, outcome) = input.happening.call().filter(|_| world.has_other_trees())?;
    let disk = Disk::new(world, &input.cwd);
    let start = session.start_of(Fingerprint::of(&call.id)).unwrap_or(&input.cwd);
    let account = Account::new(call, outcome, start, &disk, host);
    let tree = match &call.tool {
        Tool::Edit { path, .. } | Tool::Write { path, .. } | Tool::Read { path } => {
            world.tree_holding(&disk.absolute(&disk.relative(path)))
        }
        _ => edited(&account, &disk).or_else(|| worked_in(&account, &disk)),
    };
    tree.filter(|tree| tree != world.root())
}

/// A tree in which the call changes more than a log: the agent's own, or else the first.
fn edited(call: &Account, disk: &Disk) -> Option<PathBuf> {
    let named = call.targets.iter().map(|target| target.path.clone());
    let patterns = call.writes.iter().filter(|write| write.glob).map(|write| write.path.clone());
    let suspected = call.suspected.iter().map(|name| disk.absolute(name));
    let trees = named.chain(patterns).chain(suspected).take(MOST_PATHS).filter_map(|path| {
        let tree = disk.world.tree_holding(&path)?;
        let name = paths::relative(&tree, &path);
        // A whole tree is removed from outside it.
        let is_folder =
            name != "." && files::output_folder(&name).is_none() && disk.world.is_folder(&path);
        let is_config = name.starts_with(".andon/");
        (is_folder || is_config || FileKind::of(&name) != FileKind::Output).then_some(tree)
    });
    trees.min_by_key(|tree| tree != disk.world.root())
}

/// The tree in which the line's last check runs or, failing that, its last command that acts.
fn worked_in(call: &Account, disk: &Disk) -> Option<PathBuf> {
    let acts = |it: &&Command| does_work(it) && !Script::of(it).changes().read_only;
    let last = call.commands().iter().rev().take(MOST_PATHS).find(acts)?;
    let folder = last.git().map_or(last.cwd.clone(), |git| git.cwd);
    let by_folder = folder.and_then(|folder| disk.world.tree_holding(&folder));
    let is_other = |tree: &PathBuf| tree != disk.world.root();
    let leads_away = |command: &Command| {
        let words = command.args.iter().filter(|word| word.text.contains('/'));
        let paths = words.filter_map(|word| command.resolve(word.text.rsplit('=').next()?));
        let mut paths = command.cwd.clone().into_iter().chain(paths).take(MOST_PATHS);
        paths.any(|path| disk.world.tree_holding(&path).as_ref().is_some_and(is_other))
    };
    // Working out the checks reads the project's manifests.
    if !call.commands().iter().take(MOST_PATHS).any(leads_away) {
        return by_folder;
    }
    let by_check = call.checks(disk).known.last().and_then(|check| {
        let given = check.scope.paths.first().filter(|_| !check.scope.is_script());
        let place = given.unwrap_or(&check.scope.folder);
        disk.world.tree_holding(&disk.absolute(place))
    });
    by_check.or(by_folder)
}
