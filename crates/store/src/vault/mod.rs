//! Copies of pinned files and settings, and a table of how each looked when last seen.

mod copies;
mod survey;
mod table;

use std::cell::LazyCell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{io, mem};

use andon_core::input::Millis;
use andon_core::record::Breach;
use andon_core::world::{FileSet, Inventory, InventoryUpdate};
use andon_text::{Fingerprint, Globs};

use crate::clock::DAY;
use crate::{Homes, Journal, file, platform};
use copies::Copies;
use table::{Stamp, Table};

/// How long a copy is kept after a session last wanted it.
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);

/// The table that is made in the background, and serves until the session has its own.
const AHEAD: &str = "ahead";

pub(crate) fn folder(homes: &Homes) -> PathBuf {
    homes.state.join("vault")
}

fn aside_folder(homes: &Homes) -> PathBuf {
    homes.data.join("set-aside")
}

fn table_path(homes: &Homes, journal: &Journal, root: &Path, name: &str) -> PathBuf {
    let key = Fingerprint::of(journal.path.as_os_str().as_encoded_bytes())
        .and(root.as_os_str().as_encoded_bytes());
    folder(homes).join(format!("{key}.{name}.json"))
}

/// Drops an expired session's tables. The copies are shared, and go by their own age.
pub(crate) fn forget(homes: &Homes, journal: &Journal, root: &Path) {
    for name in ["pinned", "settings", AHEAD] {
        _ = fs::remove_file(table_path(homes, journal, root, name));
    }
}

/// The copies go first, so that the table never names one that is missing.
pub(crate) fn store(homes: &Homes, update: InventoryUpdate) -> io::Result<()> {
    for (copy, original, bytes) in &update.copies {
        match bytes {
            Some(bytes) => file::write_copy(copy, bytes, original)?,
            None => File::open(copy)?.set_modified(SystemTime::now())?,
        }
    }
    file::write_cache(&update.table_path, &update.table)?;
    let mark = folder(homes).join("pruned");
    if file::age(&mark).is_none_or(|age| age >= DAY) && file::write_cache(&mark, b"").is_ok() {
        // What was set aside stays: a remedy may have left no other copy of it.
        file::remove_where(&folder(homes), |path| file::age(path) > Some(KEPT_FOR));
    }
    Ok(())
}

/// Walks the tree and copies the pinned files, so that no hook that the host waits for has to.
pub(crate) fn survey_ahead(
    homes: &Homes,
    journal: &Journal,
    root: &Path,
    pins: &Globs,
) -> io::Result<()> {
    let mut vault = Vault::open(homes, journal, root, FileSet::Pinned(pins));
    vault.path = table_path(homes, journal, root, AHEAD);
    vault.inspect(None);
    vault.take_update().map_or(Ok(()), |update| store(homes, update))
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
    pub(crate) fn open(homes: &Homes, journal: &Journal, root: &'a Path, set: FileSet<'a>) -> Self {
        let name = match set {
            FileSet::Pinned(_) => "pinned",
            FileSet::Settings(_) => "settings",
        };
        let path = table_path(homes, journal, root, name);
        let ahead =
            matches!(set, FileSet::Pinned(_)).then(|| table_path(homes, journal, root, AHEAD));
        let saved = [path.clone()].into_iter().chain(ahead);
        let read = move || {
            saved
                .into_iter()
                .find_map(|path| file::read_json(&path, usize::MAX))
                .unwrap_or_default()
        };
        let table = LazyCell::new(Box::new(read) as _);
        let copies = Copies::new(folder(homes), aside_folder(homes));
        Self { root, set, path, table, copies, has_changed: false }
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

    fn blame(&mut self, name: &str) {
        self.table.blame(name);
        self.has_changed = true;
    }

    fn breaches(&self) -> Vec<Breach> {
        self.table.breaches(&self.copies)
    }

    fn files(&self) -> Vec<String> {
        self.table.present().map(|(name, _)| name.clone()).collect()
    }

    fn twin(&self, path: &Path) -> Option<String> {
        let linked = platform::identity(&fs::metadata(file::follow_links(path)).ok()?);
        if linked.names < 2 {
            return None;
        }
        let is_same = |stamp: Stamp| stamp.inode == linked.inode;
        let mut alike = self.table.present().filter(|(_, seen)| is_same(*seen));
        let (name, _) =
            alike.find(|(name, _)| Stamp::of(&self.root.join(name)).is_some_and(is_same))?;
        Some(name.clone())
    }

    fn size(&self) -> usize {
        self.table.size()
    }

    fn is_partial(&self) -> bool {
        self.table.partial
    }

    fn left_outside(&self) -> Option<String> {
        self.table.outside.clone()
    }

    fn take_update(&mut self) -> Option<InventoryUpdate> {
        let table = mem::take(&mut self.has_changed).then(|| serde_json::to_vec(&*self.table))?;
        let copies = mem::take(&mut self.copies.wanted);
        Some(InventoryUpdate { copies, table_path: self.path.clone(), table: table.ok()? })
    }
}
