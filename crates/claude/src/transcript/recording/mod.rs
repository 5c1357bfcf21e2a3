//! A finished session, read back from its transcripts as the inputs that its hooks would have had.

mod log;
mod rows;

use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_core::input::{Agent, Millis};
use andon_host::logs::{self, Logs, Step, UnreadLine};

use log::Log;

use super::Transcripts;

/// The steps of the main agent and its subagents, in the order of their times.
pub struct Recording {
    files: Transcripts,
    under_way: Vec<Log>,
    /// The subagents that have not started, the next one last. Their files are not held open.
    waiting: Vec<(Millis, String)>,
    unread_lines: Vec<UnreadLine>,
    /// The subagents' transcripts that could not be opened.
    unread_files: Vec<(PathBuf, Unreadable)>,
}

impl Recording {
    pub fn open(path: &Path) -> Result<Self, Unreadable> {
        let files = Transcripts::new(path.to_owned());
        let under_way = vec![Log::open(path, None)?];
        let mut recording = Self {
            files,
            under_way,
            waiting: Vec::new(),
            unread_lines: Vec::new(),
            unread_files: Vec::new(),
        };
        for id in recording.files.subagents() {
            let Some(mut log) = recording.log_of(&id) else { continue };
            match log.next_time() {
                Some(start) => recording.waiting.push((start, id)),
                None => recording.unread_lines.extend(log.unread),
            }
        }
        recording.waiting.sort_by(|a, b| b.cmp(a));
        Ok(recording)
    }

    /// The main transcript with which this one is read, if it is a subagent's. A workflow's agents
    /// lie two folders further down.
    pub fn parent_of(path: &Path) -> Option<PathBuf> {
        let folder = path
            .ancestors()
            .skip(1)
            .step_by(2)
            .take(2)
            .find(|folder| folder.ends_with("subagents"))?;
        let mut main = folder.parent()?.as_os_str().to_owned();
        main.push(".jsonl");
        Some(main.into())
    }

    fn log_of(&mut self, id: &str) -> Option<Log> {
        let path = self.files.path(id).ok()?;
        let agent = Agent { id: id.to_owned(), kind: rows::agent_kind(&path) };
        Log::open(&path, Some(agent)).map_err(|why| self.unread_files.push((path, why))).ok()
    }
}

impl logs::Recording for Recording {
    fn unread(self: Box<Self>) -> (Vec<UnreadLine>, Vec<(PathBuf, Unreadable)>) {
        (self.unread_lines, self.unread_files)
    }
}

impl Iterator for Recording {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        loop {
            let ended = self.under_way.extract_if(.., |log| log.next_time().is_none());
            self.unread_lines.extend(ended.flat_map(|log| log.unread));
            let times = self.under_way.iter_mut().map(Log::next_time).zip(0..);
            let first: Option<(Option<Millis>, usize)> = times.min();
            let is_due =
                |(start, _): &mut (Millis, _)| first.is_none_or(|(at, _)| Some(*start) < at);
            match self.waiting.pop_if(is_due) {
                Some((_, id)) => {
                    let log = self.log_of(&id);
                    self.under_way.extend(log);
                }
                None => return self.under_way.get_mut(first?.1)?.take_step(),
            }
        }
    }
}
