//! A finished session, read back from its transcripts as the inputs that its hooks would have had.

mod log;
mod rows;

use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_core::input::Agent;
use andon_host::logs::{Logs, Recording};

use log::Log;

use super::Transcripts;

pub fn recording(path: &Path) -> Result<Recording, Unreadable> {
    let files = Transcripts::new(path.to_owned());
    let placed = |id: String| Some((id.clone(), files.path(&id).ok()?));
    let subagents = files.subagents().into_iter().filter_map(placed);
    Ok(Recording::new(Log::open(path, None)?, subagents, |path, id| {
        let agent = Agent { id: id.to_owned(), kind: rows::agent_kind(path) };
        Ok(Box::new(Log::open(path, Some(agent))?))
    }))
}

/// The main transcript with which this one is read, if it is a subagent's. A workflow's agents lie
/// two folders further down.
pub fn parent_of(path: &Path) -> Option<PathBuf> {
    let mut folders = path.ancestors().skip(1).step_by(2).take(2);
    let folder = folders.find(|folder| folder.ends_with("subagents"))?;
    let mut main = folder.parent()?.as_os_str().to_owned();
    main.push(".jsonl");
    Some(main.into())
}
