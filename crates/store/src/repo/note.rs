//! A note of each work tree's key and settings, since journals outlive their work trees.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Homes, file};

const LARGEST_NOTE: usize = 64 * 1024;

/// As of the last session that started in the work tree.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Note {
    pub root: PathBuf,
    pub repo: String,
    pub keep_days: u64,
}

impl Note {
    pub(crate) fn of(homes: &Homes, root: &Path) -> Option<Self> {
        file::read_json(&folder(homes).join(file::name_for(root)), LARGEST_NOTE)
    }

    pub(crate) fn all(homes: &Homes) -> impl Iterator<Item = Self> {
        file::paths(&folder(homes)).filter_map(|path| file::read_json(&path, LARGEST_NOTE))
    }

    pub(crate) fn save(&self, homes: &Homes) {
        if Self::of(homes, &self.root).as_ref() != Some(self) {
            _ = file::write_cache_json(&folder(homes).join(file::name_for(&self.root)), self);
        }
    }
}

fn folder(homes: &Homes) -> PathBuf {
    homes.state.join("trees")
}
