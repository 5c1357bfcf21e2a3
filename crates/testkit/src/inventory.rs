//! The last accepted text of pinned files and settings files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use andon_core::input::Millis;
use andon_core::record::Breach;
use andon_core::world::{FileSet, Inventory, InventoryUpdate};

use crate::world::{FakeWorld, absolute, relative};

const COPIES: &str = "/state/copies";

/// Files go by the names that events give them.
#[derive(Default)]
pub(crate) struct Accepted {
    texts: BTreeMap<String, String>,
    /// When each file was found to differ.
    breached: BTreeMap<String, Millis>,
    blamed: BTreeSet<String>,
}

impl Accepted {
    pub(crate) fn copy_at(&self, path: &Path) -> Option<String> {
        self.texts.get(path.strip_prefix(COPIES).ok()?.to_str()?).cloned()
    }
}

/// It stores each change at once, since a step in memory drops the effect that would store it.
pub(crate) struct FakeInventory<'a> {
    pub(crate) world: &'a FakeWorld,
    pub(crate) set: FileSet<'a>,
}

impl FakeInventory<'_> {
    /// The files of the set that exist, or did.
    fn names(&self) -> BTreeSet<String> {
        let accepted = self.world.accepted.borrow();
        let known = accepted.texts.keys().chain(accepted.breached.keys()).cloned();
        let names = self.world.files.keys().map(|path| relative(path)).chain(known);
        let is_in_set = |name: &String| match self.set {
            FileSet::Pinned(globs) => globs.matches(name),
            FileSet::Settings(paths) => paths.contains(&absolute(name)),
        };
        names.filter(is_in_set).collect()
    }
}

impl Inventory for FakeInventory<'_> {
    fn inspect(&mut self, since: Option<Millis>) {
        for name in self.names() {
            let now = self.world.file(&name);
            let mut accepted = self.world.accepted.borrow_mut();
            let found = accepted.breached.get(&name).copied().or(since);
            if let Some(found) = found.filter(|_| accepted.texts.get(&name) != now.as_ref()) {
                accepted.breached.insert(name, found);
            } else {
                drop(accepted);
                self.accept(&name);
            }
        }
    }

    fn accept(&mut self, name: &str) {
        let now = self.world.file(name);
        let mut accepted = self.world.accepted.borrow_mut();
        accepted.breached.remove(name);
        accepted.blamed.remove(name);
        accepted.texts.remove(name);
        accepted.texts.extend(now.map(|text| (name.to_owned(), text)));
    }

    fn blame(&mut self, name: &str) {
        self.world.accepted.borrow_mut().blamed.insert(name.to_owned());
    }

    fn breaches(&self) -> Vec<Breach> {
        let accepted = self.world.accepted.borrow();
        let breach = |path: String| {
            Some(Breach {
                found: *accepted.breached.get(&path)?,
                copy: accepted.texts.contains_key(&path).then(|| format!("{COPIES}/{path}")),
                aside: self.world.file(&path).map(|_| format!("/data/set-aside/{path}")),
                removed: self.world.file(&path).is_none(),
                doubtful: !accepted.blamed.contains(&path),
                path,
            })
        };
        self.names().into_iter().filter_map(breach).collect()
    }

    fn files(&self) -> Vec<String> {
        self.names().into_iter().filter(|name| self.world.file(name).is_some()).collect()
    }

    fn twin(&self, _: &Path) -> Option<String> {
        None
    }

    fn size(&self) -> usize {
        self.names().len()
    }

    fn is_partial(&self) -> bool {
        false
    }

    fn left_outside(&self) -> Option<String> {
        None
    }

    fn take_update(&mut self) -> Option<InventoryUpdate> {
        None
    }
}
