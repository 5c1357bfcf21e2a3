//! The transcripts of a session and its subagents: token usage, and all of it for a replay.

mod recording;
mod usage;

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_core::spending::{Meter, Usage};
use andon_host::logs::{self, Logs, written};
use andon_store::file;
use andon_text::Fingerprint;
pub use recording::{parent_of, recording};
use usage::Row;

pub fn meter(transcript: &Path) -> Box<dyn Meter> {
    logs::meter(Transcripts::new(transcript.to_owned()))
}

struct Transcripts {
    main: PathBuf,
    workflow_runs: OnceCell<Vec<PathBuf>>,
}

impl Transcripts {
    fn new(main: PathBuf) -> Self {
        Self { main, workflow_runs: OnceCell::new() }
    }

    fn folder(&self) -> PathBuf {
        self.main.with_extension("").join("subagents")
    }

    /// Each run of a workflow has a folder for its agents.
    fn workflow_runs(&self) -> &[PathBuf] {
        self.workflow_runs.get_or_init(|| file::paths(&self.folder().join("workflows")).collect())
    }
}

impl Logs for Transcripts {
    type Row = Row;

    fn path(&self, agent: &str) -> Result<PathBuf, Unreadable> {
        let name = match agent {
            "" => return Ok(self.main.clone()),
            _ if agent.contains(['/', '\\']) => return Err(Unreadable::Missing),
            _ => format!("agent-{agent}.jsonl"),
        };
        let mut in_runs = self.workflow_runs().iter().map(|run| run.join(&name));
        Ok(in_runs.find(|path| path.exists()).unwrap_or_else(|| self.folder().join(&name)))
    }

    fn roster(&self) -> u64 {
        let Ok(about) = fs::metadata(self.folder()) else { return 0 };
        let runs = self.workflow_runs().iter().filter_map(|run| fs::metadata(run).ok());
        runs.fold(written(&about), |sum, run| sum.wrapping_add(written(&run)))
    }

    fn subagents(&self) -> Vec<String> {
        let agent = |name: &str| Some(name.strip_prefix("agent-")?.strip_suffix(".jsonl")?.into());
        let own = [self.folder()];
        let entries =
            own.iter().chain(self.workflow_runs()).flat_map(|folder| file::entries(folder));
        entries.filter_map(|entry| agent(entry.file_name().to_str()?)).collect()
    }

    fn usage(&self, row: Row, _: &str, place: impl Fn() -> Fingerprint) -> Option<Usage> {
        row.usage(place)
    }
}
