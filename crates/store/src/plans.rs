//! Stored plans: their text, and those waiting for a session to take them over.

use std::path::{Path, PathBuf};
use std::{fs, io};

use andon_core::files::Unreadable;
use andon_core::record::PlanSummary;
use andon_plan::LARGEST_PLAN;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::{Homes, Repo, file};

/// The version of the format of a waiting plan.
const VERSION: u32 = 1;

pub struct Plans {
    /// Where plans are written. They are also read from the folders of former keys.
    pub(crate) folder: PathBuf,
    homes: Homes,
    repo: Repo,
}

/// Which session a plan is waiting for.
#[derive(Debug, Clone, Copy)]
pub enum For<'a> {
    /// The next one in this work tree.
    NextSession,
    /// The one that this host process starts by clearing the conversation.
    ClearedContext { host: &'a str },
}

#[derive(Serialize, Deserialize)]
struct Waiting {
    v: u32,
    plan: PlanSummary,
}

impl Plans {
    pub(crate) fn new(homes: &Homes, repo: &Repo) -> Self {
        Self { folder: folder(homes, &repo.key(homes)), homes: homes.clone(), repo: repo.clone() }
    }

    pub fn keep(&self, id: Fingerprint, text: &str) -> io::Result<()> {
        file::write_private(&self.folder.join(format!("{id}.md")), text.as_bytes())
    }

    pub fn text(&self, id: Fingerprint) -> Result<String, Unreadable> {
        let path = self.find(&format!("{id}.md")).into_iter().next().ok_or(Unreadable::Missing)?;
        file::read_text(&path, 4 * LARGEST_PLAN)
    }

    pub fn leave(&self, whom: For, plan: &PlanSummary) -> io::Result<()> {
        let waiting = Waiting { v: VERSION, plan: plan.clone() };
        file::write_private(&self.folder.join(self.file_name(whom)), &serde_json::to_vec(&waiting)?)
    }

    pub fn waiting(&self, whom: For) -> Option<PlanSummary> {
        read_waiting(self.find(&self.file_name(whom)).first()?)
    }

    /// Of several sessions that start at once, only one can remove the file, and so get the plan.
    pub fn take(&self, whom: For) -> Option<PlanSummary> {
        let paths = self.find(&self.file_name(whom));
        let (path, superseded) = paths.split_first()?;
        let plan = read_waiting(path)?;
        for older in superseded {
            _ = fs::remove_file(older);
        }
        fs::remove_file(path).is_ok().then_some(plan)
    }

    /// The files with this name, starting with the one under the current key.
    fn find(&self, name: &str) -> Vec<PathBuf> {
        let keys = self.repo.all_keys(&self.homes);
        let paths = keys.iter().map(|key| folder(&self.homes, key).join(name));
        paths.filter(|path| path.exists()).collect()
    }

    fn file_name(&self, whom: For) -> String {
        let tree = self.repo.tree_key();
        match whom {
            For::NextSession => format!("next-{tree}.json"),
            For::ClearedContext { host } => format!("pending-{}.json", tree.and(host)),
        }
    }
}

fn folder(homes: &Homes, key: &str) -> PathBuf {
    homes.repo_folder(key).join("plans")
}

fn read_waiting(path: &Path) -> Option<PlanSummary> {
    let waiting: Waiting = serde_json::from_slice(&file::read(path, LARGEST_PLAN).ok()?).ok()?;
    (waiting.v <= VERSION).then_some(waiting.plan)
}
