//! Copies of pinned files and settings, and a table of how each looked when last seen.

mod copies;
mod survey;
mod table;

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};

use andon_core::input::Millis;
use andon_core::record::Breach;
use andon_core::world::{FileSet, Inventory, InventoryUpdate};
use andon_text::Fingerprint;

use crate::{Homes, Journal, Workspace, file};
use copies::Copies;
use table::{Stamp, Table};

pub(crate) use self::copies::put;

pub(crate) fn folder(homes: &Homes) -> PathBuf {
    homes.state.join("vault")
}

fn table_path(homes: &Homes, journal: &Journal, root: &Path, name: &str) -> PathBuf {
    let key = Fingerprint::of(journal.path.as_os_str().as_encoded_bytes())
        .and(root.as_os_str().as_encoded_bytes());
    folder(homes).join(format!("{key}.{name}.json"))
}

/// Drops an expired session's tables. The copies are shared, and go by their own age.
pub(crate) fn forget(homes: &Homes, journal: &Journal, root: &Path) {
    for name in ["pinned", "settings"] {
        _ = fs::remove_file(table_path(homes, journal, root, name));
    }
}

/// The copies go first, so that the table never names one that is missing.
pub(crate) fn store(homes: &Homes, update: InventoryUpdate) -> std::io::Result<()> {
    for (copy, original, bytes) in &update.copies {
        copies::store(copy, original, bytes.as_deref())?;
    }
    put(&update.table_path, &update.table, None)?;
    copies::prune(&folder(homes));
    Ok(())
}

/// One set's table. It is read when first needed, and changed only in memory.
pub(crate) struct Vault<'a> {
    root: &'a Path,
    set: FileSet<'a>,
    path: PathBuf,
    table: LazyCell<Table, Box<dyn FnOnce() -> Table>>,
    copies: Copies,
    has_changed: bool,
}

impl<'a> Vault<'a> {
    pub(crate) fn open(
        Workspace { homes, journal, repo, .. }: &'a Workspace,
        set: FileSet<'a>,
    ) -> Self {
        let name = match set {
            FileSet::Pinned(_) => "pinned",
            FileSet::Settings(_) => "settings",
        };
        let path = table_path(homes, journal, &repo.root, name);
        let saved = path.clone();
        let read = move || {
            serde_json::from_slice(&fs::read(saved).unwrap_or_default()).unwrap_or_default()
        };
        let (table, copies) = (LazyCell::new(Box::new(read) as _), Copies::new(folder(homes)));
        Self { root: &repo.root, set, path, table, copies, has_changed: false }
    }
}

impl Inventory for Vault<'_> {
    fn inspect(&mut self, since: Option<Millis>) {
        self.has_changed |= self.table.update(self.root, self.set, since, &mut self.copies);
    }

    fn accept(&mut self, name: &str) {
        self.table.accept(self.root, name, &mut self.copies);
        self.has_changed = true;
    }

    fn breaches(&self) -> Vec<Breach> {
        self.table.breaches(&self.copies)
    }

    fn files(&self) -> Vec<String> {
        self.table.present().map(|(name, _)| name.clone()).collect()
    }

    fn twin(&self, path: &Path) -> Option<String> {
        let stamp = Stamp::of_shared(&file::follow_links(path))?;
        let is_twin = |name: &str| {
            Stamp::of(&self.root.join(name)).is_some_and(|now| now.inode == stamp.inode)
        };
        let mut alike = self.table.present().filter(|(_, seen)| seen.inode == stamp.inode);
        alike.find(|(name, _)| is_twin(name)).map(|(name, _)| name.clone())
    }

    fn size(&self) -> usize {
        self.table.size()
    }

    fn is_partial(&self) -> bool {
        self.table.partial
    }

    fn take_update(&mut self) -> Option<InventoryUpdate> {
        let table = std::mem::take(&mut self.has_changed)
            .then(|| serde_json::to_vec(&*self.table).ok())??;
        Some(InventoryUpdate {
            copies: std::mem::take(&mut self.copies.wanted),
            table_path: self.path.clone(),
            table,
        })
    }
}
