//! What is noted in the background when a session begins: its uncommitted and its pinned files.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use andon_core::observe::configured_pins;
use andon_core::world::StatusScope;
use serde::{Deserialize, Serialize};

use super::{Workspace, status};
use crate::{Journal, file, vault};

/// The baseline is taken in the background, so git may be slow over it.
const DEADLINE: Duration = Duration::from_secs(100);
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);
const LARGEST_BASELINE: usize = 16 * 1024 * 1024;

#[derive(Serialize, Deserialize)]
struct Baseline {
    v: u32,
    top: PathBuf,
    paths: Vec<PathBuf>,
}

impl Workspace {
    /// Lists the work tree's changes, unless the session has a list already.
    pub fn take_baseline(&self) -> io::Result<()> {
        let (path, top) = (self.baseline_path(&self.journal), self.repo.root.clone());
        if path.exists() || self.repo.git_folder().is_none() {
            return Ok(());
        }
        let whole = StatusScope { within: vec![PathBuf::new()], ..StatusScope::default() };
        let Some(changes) = status::read(&top, &whole, DEADLINE) else { return Ok(()) };
        let paths = changes.into_iter().map(|change| change.path).collect();
        file::write_private(&path, &serde_json::to_vec(&Baseline { v: 1, top, paths })?)?;
        file::remove_where(&path.with_file_name(""), |old| file::age(old) > Some(KEPT_FOR));
        Ok(())
    }

    pub fn survey_pins(&self) -> io::Result<()> {
        match configured_pins(&self.config, self) {
            pins if pins.is_empty() => Ok(()),
            pins => vault::survey_ahead(&self.homes, &self.journal, &self.repo.root, &pins),
        }
    }

    pub(super) fn load_baseline(&self, top: &Path) -> Option<Vec<PathBuf>> {
        let path = self.baseline_path(&self.journal);
        let baseline: Baseline = file::read_json(&path, LARGEST_BASELINE)?;
        (baseline.v == 1 && baseline.top == top).then_some(baseline.paths)
    }

    pub(crate) fn baseline_path(&self, journal: &Journal) -> PathBuf {
        self.homes.state.join("baselines").join(format!("{}.json", journal.id))
    }
}
