//! The versions that each work tree and its files have been through, whichever agent made them.

use andon_shell::checks::CheckKind;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::input::Millis;
use crate::recent::Recent;
use crate::record::{Call, Event, EventKind, FileVersion, Likelihood, Subject};

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct VersionLedger(Recent<TreeVersions, 3>);

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct TreeVersions {
    id: Fingerprint,
    /// When its counts last began afresh.
    pub began: Millis,
    pub files: Recent<FileVersions, 6>,
    /// Attempts and forced turns in a row that ended on a version seen before.
    pub idle: u64,
    /// The sum of all changes, so that undoing them in any order brings it back.
    version: Fingerprint,
    /// The version at each of the latest red runs and stops.
    seen: Recent<Fingerprint, 8>,
    edited: bool,
    /// The agent has stopped and had no prompt since: if it goes on, a hook has sent it back.
    stopped: bool,
}

/// One file's latest versions, each with the input of the call that made it.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FileVersions {
    pub path: String,
    versions: Recent<(Fingerprint, Fingerprint), 9>,
}

impl VersionLedger {
    pub fn of(&self, tree: Fingerprint) -> Option<&TreeVersions> {
        self.0.iter().find(|known| known.id == tree)
    }

    pub fn trees(&self) -> impl Iterator<Item = &TreeVersions> {
        self.0.iter()
    }

    pub(crate) fn apply(&mut self, event: &Event, id: Fingerprint) {
        if event.resets() || event.resumes(Subject::Versions) {
            self.0.clear();
        }
        let begin = || TreeVersions { id, began: event.at, ..TreeVersions::default() };
        let mut tree = self.0.take(|tree| tree.id == id).unwrap_or_else(begin);
        tree.apply(event);
        self.0.push(tree);
    }
}

impl TreeVersions {
    pub fn file(&self, path: &str) -> Option<&FileVersions> {
        self.files.iter().find(|file| file.path == path)
    }

    fn apply(&mut self, event: &Event) {
        let run = event.run();
        match &event.kind {
            EventKind::Before(_) => event.versions.iter().for_each(|found| self.follow(found)),
            EventKind::After(call) => {
                event.versions.iter().for_each(|change| self.change(change, call, event));
                let only_tries = run.is_some_and(|run| run.fails() || !run.scope.is_script());
                let unknown = call.unnamed_writes == Likelihood::Surely
                    || (call.unnamed_writes == Likelihood::Maybe && !only_tries);
                if unknown || call.edited().len() > event.versions.len() {
                    self.version = self.version.with(call.id);
                }
            }
            EventKind::Prompt(_) | EventKind::SessionStart(_) => self.stopped = false,
            EventKind::Stop(_) if event.agent.is_none() => {
                self.note_version(self.stopped);
                self.stopped = true;
            }
            _ => {}
        }
        match run {
            Some(run) if run.fails() => self.note_version(self.edited),
            // Breaking code on purpose, to see a test catch it, is no stall.
            Some(run) if run.passes() && run.scope.kind == CheckKind::Tests && self.edited => {
                (self.idle, self.edited) = (0, false);
            }
            _ => {}
        }
    }

    fn follow(&mut self, found: &FileVersion) {
        if self.file(&found.path).is_none() {
            let mut file = FileVersions { path: found.path.clone(), ..FileVersions::default() };
            file.versions.push((found.content.unwrap_or_default(), Fingerprint::default()));
            self.files.push(file);
        }
    }

    fn change(&mut self, change: &FileVersion, call: &Call, event: &Event) {
        self.follow(&FileVersion { path: change.path.clone(), ..FileVersion::default() });
        let Some(mut file) = self.files.take(|file| file.path == change.path) else { return };
        let old = file.latest().unwrap_or_default();
        let swapped = change.swap.map(|(from, to)| old.swapping(from, to));
        let new = change.content.or(swapped).unwrap_or(old.with(call.id));
        if new != old {
            let input = event.steps.first().map(|step| step.input).unwrap_or_default();
            file.versions.push((new, input));
            self.version = self.version.swapping(old.and(&file.path), new.and(&file.path));
        }
        self.edited = true;
        self.files.push(file);
    }

    fn note_version(&mut self, counts: bool) {
        if !self.seen.contains(&self.version) {
            self.idle = 0;
        } else if counts {
            self.idle += 1;
        }
        self.seen.insert(self.version);
        self.edited = false;
    }
}

impl FileVersions {
    pub(crate) fn latest(&self) -> Option<Fingerprint> {
        self.versions.last().map(|(version, _)| *version)
    }

    /// How often the file has come back to where it is now by the same last step. Trying several
    /// different edits, and taking each back, is once.
    pub fn undone(&self) -> u64 {
        let [.., (from, _), (to, _)] = *self.versions else { return 0 };
        let contents = self.versions.iter().map(|(content, _)| *content);
        let since = contents.skip_while(|content| *content != to);
        since.clone().zip(since.skip(1)).filter(|step| *step == (from, to)).count() as u64
    }

    pub fn was_made_by(&self, input: Fingerprint) -> bool {
        self.versions.iter().any(|(_, made_by)| *made_by == input)
    }
}
