//! Copies of pinned files and settings, and a table of how each looked when last seen.

mod copies;
mod survey;
mod table;

use std::fs;
use std::path::{Path, PathBuf};

use andon_core::event::Millis;
use andon_core::integrity::watch::{Breach, Look, Set, Vault};
use andon_text::Fingerprint;

use copies::Copies;
use table::{Stamp, Table};

use crate::{Homes, Journal, Site, file};

fn table_path(homes: &Homes, journal: &Journal, root: &Path, name: &str) -> PathBuf {
    let key = Fingerprint::of(journal.path.as_os_str().as_encoded_bytes())
        .and(root.as_os_str().as_encoded_bytes());
    homes.state.join("vault").join(format!("{key}.{name}.json"))
}

/// Drops an expired session's tables. The copies are shared, and go by their own age.
pub(crate) fn forget(homes: &Homes, journal: &Journal, root: &Path) {
    for name in ["pinned", "settings"] {
        _ = fs::remove_file(table_path(homes, journal, root, name));
    }
}

impl Site {
    fn vault_folder(&self) -> PathBuf {
        self.homes.state.join("vault")
    }

    fn table_path(&self, set: Set) -> PathBuf {
        let name = match set {
            Set::Pinned(_) => "pinned",
            Set::Settings(_) => "settings",
        };
        table_path(&self.homes, &self.journal, &self.repo.root, name)
    }

    fn table(&self, set: Set) -> Table {
        let bytes = fs::read(self.table_path(set)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    fn save(&self, set: Set, table: &Table) -> std::io::Result<()> {
        copies::put(&self.table_path(set), &serde_json::to_vec(table)?, None)
    }
}

impl Vault for Site {
    fn look(&self, set: Set, since: Option<Millis>) -> Result<Look, String> {
        let (mut table, copies) = (self.table(set), Copies::new(self.vault_folder()));
        if table.is_new() {
            copies.prune();
        }
        let changed = table.update(&self.repo.root, set, since, &copies);
        if changed {
            self.save(set, &table).map_err(|error| {
                let folder = self.vault_folder();
                format!("guarded files cannot be copied to {}: {error}.", folder.display())
            })?;
        }
        Ok(Look { breaches: table.breaches(&copies), size: table.size(), partial: table.partial })
    }

    fn accept(&self, set: Set, wanted: &dyn Fn(&Breach) -> bool) {
        let (mut table, copies) = (self.table(set), Copies::new(self.vault_folder()));
        for breach in table.breaches(&copies).iter().filter(|breach| wanted(breach)) {
            table.accept(&self.repo.root, &breach.path, &copies);
        }
        // The next look reports a folder that cannot be written.
        _ = self.save(set, &table);
    }

    fn breaches(&self, set: Set) -> Vec<Breach> {
        self.table(set).breaches(&Copies::new(self.vault_folder()))
    }

    fn files(&self, set: Set) -> Vec<String> {
        self.table(set).present().map(|(name, _)| name.clone()).collect()
    }

    fn twin(&self, set: Set, path: &Path) -> Option<String> {
        let stamp = Stamp::of_shared(&file::follow_links(path))?;
        let table = self.table(set);
        let is_twin = |name: &str| {
            Stamp::of(&self.repo.root.join(name)).is_some_and(|it| it.inode == stamp.inode)
        };
        let mut alike = table.present().filter(|(_, seen)| seen.inode == stamp.inode);
        alike.find(|(name, _)| is_twin(name)).map(|(name, _)| name.clone())
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn config_folder(&self) -> &Path {
        &self.homes.config
    }

    fn own_folders(&self) -> Vec<PathBuf> {
        vec![self.homes.state.clone(), self.homes.data.join("plugin"), self.plans().folder]
    }
}
