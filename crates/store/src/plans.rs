//! Stored plans: their text, and those waiting for a session to take them over.

use std::path::{Path, PathBuf};
use std::{fs, io};

use andon_core::files::Unreadable;
use andon_core::record::PlanSummary;
use andon_core::world::Heir;
use andon_plan::LARGEST_PLAN;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::{Homes, Repo, file, redacted};

/// The version of the format of a waiting plan.
const VERSION: u32 = 1;

pub struct Plans<'a> {
    pub(crate) homes: &'a Homes,
    pub(crate) repo: &'a Repo,
    /// The process in which [`Heir::ClearedContext`] will start.
    pub(crate) host_process: &'a str,
}

#[derive(Serialize, Deserialize)]
struct Waiting {
    v: u32,
    plan: PlanSummary,
}

impl Plans<'_> {
    /// Where plans are written. They are also read from the folders of former keys.
    pub(crate) fn folder(&self) -> PathBuf {
        folder(self.homes, &self.repo.key(self.homes))
    }

    pub(crate) fn keep(&self, id: Fingerprint, text: &str) -> io::Result<()> {
        file::write_private(&self.folder().join(format!("{id}.md")), text.as_bytes())
    }

    pub fn text(&self, id: Fingerprint) -> Result<String, Unreadable> {
        let path = self.find(&format!("{id}.md")).into_iter().next().ok_or(Unreadable::Missing)?;
        file::read_text(&path, 4 * LARGEST_PLAN)
    }

    pub fn leave(&self, heir: Heir, plan: &PlanSummary) -> io::Result<()> {
        let waiting = redacted::to_json(&Waiting { v: VERSION, plan: plan.clone() })?;
        file::write_private(&self.folder().join(self.file_name(heir)), waiting.as_bytes())
    }

    pub fn waiting(&self, heir: Heir) -> Option<PlanSummary> {
        read_waiting(self.find(&self.file_name(heir)).first()?)
    }

    /// Of several sessions that start at once, only one can remove the file, and so get the plan.
    pub(crate) fn take(&self, heir: Heir) -> Option<PlanSummary> {
        let paths = self.find(&self.file_name(heir));
        let (path, superseded) = paths.split_first()?;
        let plan = read_waiting(path)?;
        for older in superseded {
            _ = fs::remove_file(older);
        }
        fs::remove_file(path).is_ok().then_some(plan)
    }

    /// The files with this name, starting with the one under the current key.
    fn find(&self, name: &str) -> Vec<PathBuf> {
        let keys = self.repo.all_keys(self.homes);
        let paths = keys.iter().map(|key| folder(self.homes, key).join(name));
        paths.filter(|path| path.exists()).collect()
    }

    fn file_name(&self, heir: Heir) -> String {
        let tree = self.repo.tree_key();
        match heir {
            Heir::NextSession => format!("next-{tree}.json"),
            Heir::ClearedContext => format!("pending-{}.json", tree.and(self.host_process)),
        }
    }
}

fn folder(homes: &Homes, key: &str) -> PathBuf {
    homes.repo_folder(key).join("plans")
}

fn read_waiting(path: &Path) -> Option<PlanSummary> {
    let waiting: Waiting = redacted::from_json(&file::read(path, LARGEST_PLAN).ok()?)?;
    (waiting.v <= VERSION).then_some(waiting.plan)
}
