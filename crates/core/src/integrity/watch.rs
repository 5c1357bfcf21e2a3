//! Finds out afterwards what a call did to files that matter, where its words did not say.
//!
//! A change is the agent's only if the file's change time falls within a call that could have made
//! it. The table of files stays in the [`Vault`]; a session remembers just the calls under way.

use std::path::{Path, PathBuf};

use andon_shell::{Write, WriteKind};
use andon_text as text;
use andon_text::{Fingerprint, Globs};
use serde::{Deserialize, Serialize};

use crate::event::{Event, Kind, Millis, Origin};
use crate::input::{Ending, Happening, Tool};
use crate::observe::Scene;
use crate::recent::Recent;

/// Keeps the last accepted version of some files, outside the work tree and the journal.
pub trait Vault {
    /// Compares the files with what is kept. A change made from `since` on is a breach, and stays
    /// one until it is undone. Any other change is accepted.
    fn look(&self, set: Set, since: Option<Millis>) -> Result<Look, String>;
    /// Accepts the breaches that are `wanted` as they stand.
    fn accept(&self, set: Set, wanted: &dyn Fn(&Breach) -> bool);
    /// The breaches at the last look.
    fn breaches(&self, set: Set) -> Vec<Breach>;
    /// The files at the last look, as events give them.
    fn files(&self, set: Set) -> Vec<String>;
    /// The file of the set to which `path` is a hard link.
    fn twin(&self, set: Set, path: &Path) -> Option<String>;
    fn exists(&self, path: &Path) -> bool;
    /// The folder of the user's own config.
    fn config_folder(&self) -> &Path;
    /// Where andon keeps journals, plans and its own program.
    fn own_folders(&self) -> Vec<PathBuf>;
}

#[derive(Debug, Clone, Copy)]
pub enum Set<'a> {
    Pinned(&'a Globs),
    /// These very files, whether or not they exist.
    Settings(&'a [PathBuf]),
}

#[derive(Debug, Default)]
pub struct Look {
    pub breaches: Vec<Breach>,
    /// How many files and folders a look has to visit.
    pub size: usize,
    /// Some files are past the vault's limits.
    pub partial: bool,
}

/// A file that the agent has changed and not put back.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Breach {
    /// As events give it.
    pub path: String,
    /// Where the accepted version is kept. `None` if the file was not there.
    pub copy: Option<String>,
    pub removed: bool,
    /// When it was found, which tells a second breach of a file from the first.
    pub found: Millis,
}

impl Breach {
    pub fn verb(&self) -> &'static str {
        match (&self.copy, self.removed) {
            (None, _) => "added",
            (_, true) => "removed",
            (_, false) => "changed",
        }
    }

    /// The command that undoes it, from any folder.
    pub fn restore(&self, root: &str) -> String {
        let path = Path::new(root).join(&self.path);
        let word = |path: &Path| text::shell_word(&path.to_string_lossy());
        let Some(copy) = &self.copy else { return format!("rm {}", word(&path)) };
        let copy = format!("cp {} {}", text::shell_word(copy), word(&path));
        match path.parent().filter(|_| self.removed) {
            Some(folder) => format!("mkdir -p {} && {copy}", word(folder)),
            None => copy,
        }
    }

    /// Whether a write to this file is a way to put it back.
    pub fn is_undone_by(&self, write: &Write) -> bool {
        match (&self.copy, write.kind) {
            (Some(copy), WriteKind::Replace) => write.source.as_deref() == Some(Path::new(copy)),
            (Some(_), WriteKind::Restore) | (None, WriteKind::Remove) => true,
            _ => false,
        }
    }

    pub fn key(&self) -> Fingerprint {
        Fingerprint::of(&self.path).and(self.found.to_le_bytes())
    }
}

/// Whether the call that is about to run may change files that it does not name.
pub(super) fn is_opaque(scene: &Scene) -> bool {
    let Happening::Before(call) = &scene.input.happening else { return false };
    match &call.tool {
        Tool::Shell { .. } => scene.script.is_some_and(|script| !script.changes().read_only),
        tool => *tool == Tool::Other,
    }
}

/// The calls under way that a gate has to look after.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Calls(Recent<Running, 16>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Running {
    id: Fingerprint,
    agent: Fingerprint,
    /// `None` if the gate spoke beforehand: should the call run all the same, it was let.
    since: Option<Millis>,
}

impl Calls {
    pub(super) fn apply(&mut self, event: &Event, watched: bool, spoke: bool) {
        let agent = Fingerprint::of(event.agent_id());
        match &event.kind {
            Kind::Before(call) if watched || spoke => {
                self.0.push(Running { id: call.id, agent, since: (!spoke).then_some(event.at) });
            }
            Kind::After(call) => self.0.retain(|it| it.id != call.id),
            Kind::Replied | Kind::Stop(_) | Kind::Prompt(Origin::User) | Kind::Allow(_) => {
                self.0.retain(|it| it.agent != agent);
            }
            Kind::SessionStart(_) => self.0.clear(),
            _ => {}
        }
    }

    fn find(&self, id: &str) -> Option<&Running> {
        self.0.iter().find(|it| it.id == Fingerprint::of(id))
    }

    fn was_let(&self, id: &str) -> bool {
        self.find(id).is_some_and(|it| it.since.is_none())
    }

    /// Whether one of the calls has just ended. Of some tools only the end of the reply tells.
    pub(super) fn one_ends(&self, scene: &Scene) -> bool {
        match &scene.input.happening {
            Happening::After(call, _) => self.find(&call.id).is_some(),
            Happening::Replied(calls) => calls.iter().any(|(call, ending)| {
                matches!(ending, Ending::Shown(_)) && self.find(&call.id).is_some()
            }),
            _ => false,
        }
    }

    /// From when a change is the agent's.
    pub(super) fn since(&self, scene: &Scene) -> Option<Millis> {
        let agent = Fingerprint::of(scene.input.agent.as_ref().map_or("", |it| &it.id));
        let over = match &scene.input.happening {
            Happening::After(call, _) if self.was_let(&call.id) => return None,
            Happening::SessionStart(_) => return None,
            // A call that was interrupted is never reported to have ended.
            Happening::Prompt(_) | Happening::Allow(_) | Happening::Stop { .. } => Some(agent),
            _ => None,
        };
        self.0.iter().filter(|it| Some(it.agent) != over).filter_map(|it| it.since).min()
    }
}
