//! Stored plans: their text, and those waiting for a session to take them over.

use std::path::PathBuf;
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
    pub(crate) folder: PathBuf,
    tree: Fingerprint,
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
    pub fn new(homes: &Homes, repo: &Repo) -> Self {
        let folder = homes.data.join("repos").join(repo.key()).join("plans");
        Self { folder, tree: repo.tree_key() }
    }

    pub fn keep(&self, id: Fingerprint, text: &str) -> io::Result<()> {
        file::write_private(&self.folder.join(format!("{id}.md")), text.as_bytes())
    }

    pub fn text(&self, id: Fingerprint) -> Result<String, Unreadable> {
        file::read_text(&self.folder.join(format!("{id}.md")), 4 * LARGEST_PLAN)
    }

    pub fn leave(&self, whom: For, plan: &PlanSummary) -> io::Result<()> {
        let waiting = Waiting { v: VERSION, plan: plan.clone() };
        file::write_private(&self.slot(whom), &serde_json::to_vec(&waiting)?)
    }

    pub fn waiting(&self, whom: For) -> Option<PlanSummary> {
        let bytes = file::read(&self.slot(whom), LARGEST_PLAN).ok()?;
        let waiting: Waiting = serde_json::from_slice(&bytes).ok()?;
        (waiting.v <= VERSION).then_some(waiting.plan)
    }

    /// Of several sessions that start at once, only one can remove the file, and so get the plan.
    pub fn take(&self, whom: For) -> Option<PlanSummary> {
        self.waiting(whom).filter(|_| fs::remove_file(self.slot(whom)).is_ok())
    }

    fn slot(&self, whom: For) -> PathBuf {
        self.folder.join(match whom {
            For::NextSession => format!("next-{}.json", self.tree),
            For::ClearedContext { host } => format!("pending-{}.json", self.tree.and(host)),
        })
    }
}
