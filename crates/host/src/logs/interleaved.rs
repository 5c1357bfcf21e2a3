//! The steps of a session's main agent and its subagents, in the order of their times.

use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_core::input::Millis;

use super::{Step, UnreadLine};

/// One agent's finished log.
pub trait AgentLog {
    /// `None` after the last step.
    fn next_time(&mut self) -> Option<Millis>;
    fn take_step(&mut self) -> Option<Step>;
    fn unread(&mut self) -> Vec<UnreadLine>;
}

/// Opens the log of the subagent with this id.
type OpenLog = fn(&Path, &str) -> Result<Box<dyn AgentLog>, Unreadable>;

pub struct Recording {
    open: OpenLog,
    under_way: Vec<Box<dyn AgentLog>>,
    /// The subagents that have not started, the next one last. Their files are not held open.
    waiting: Vec<(Millis, String, PathBuf)>,
    pub unread_lines: Vec<UnreadLine>,
    /// The subagents' logs that could not be opened.
    pub unread_files: Vec<(PathBuf, Unreadable)>,
}

impl Recording {
    pub fn new(
        main: impl AgentLog + 'static,
        subagents: impl IntoIterator<Item = (String, PathBuf)>,
        open: OpenLog,
    ) -> Self {
        let mut recording = Self {
            open,
            under_way: vec![Box::new(main)],
            waiting: Vec::new(),
            unread_lines: Vec::new(),
            unread_files: Vec::new(),
        };
        for (id, path) in subagents {
            let Some(mut log) = recording.log_of(&id, &path) else { continue };
            match log.next_time() {
                Some(start) => recording.waiting.push((start, id, path)),
                None => recording.unread_lines.extend(log.unread()),
            }
        }
        recording.waiting.sort_by(|a, b| b.cmp(a));
        recording
    }

    fn log_of(&mut self, id: &str, path: &Path) -> Option<Box<dyn AgentLog>> {
        (self.open)(path, id).map_err(|why| self.unread_files.push((path.to_owned(), why))).ok()
    }
}

impl Iterator for Recording {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        loop {
            let ended = self.under_way.extract_if(.., |log| log.next_time().is_none());
            self.unread_lines.extend(ended.flat_map(|mut log| log.unread()));
            let times = self.under_way.iter_mut().map(|log| log.next_time()).zip(0..);
            let first: Option<(Option<Millis>, usize)> = times.min();
            let is_due =
                |(start, ..): &mut (Millis, _, _)| first.is_none_or(|(at, _)| Some(*start) < at);
            match self.waiting.pop_if(is_due) {
                Some((_, id, path)) => {
                    let log = self.log_of(&id, &path);
                    self.under_way.extend(log);
                }
                None => return self.under_way.get_mut(first?.1)?.take_step(),
            }
        }
    }
}
