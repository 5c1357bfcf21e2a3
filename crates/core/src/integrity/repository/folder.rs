//! Watches the git folder of the repository that the session began in.

use std::path::Path;

use andon_shell::GitStep;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{may_change, removal};
use crate::event::{Event, Kind, Origin, Start};
use crate::integrity::gates::repo_guard;
use crate::is_default;
use crate::observe::Scene;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Watched {
    pub folder: String,
    pub checkout: Option<String>,
    /// `None` while the folder is gone.
    pub identity: Option<Fingerprint>,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// The git folder, where it is not as last seen.
    #[serde(skip_serializing_if = "is_default")]
    pub seen: Option<Watched>,
    /// What the call would remove of the repository.
    #[serde(skip_serializing_if = "is_default")]
    pub removes: Option<String>,
    /// The folder was lost, and this call would change more.
    #[serde(skip_serializing_if = "is_default")]
    pub goes_on: bool,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub watched: Option<Watched>,
    /// It has vanished or been replaced, and no person has answered yet.
    #[serde(skip_serializing_if = "is_default")]
    pub lost: bool,
    /// The user has lifted the gate, so a loss is no surprise.
    #[serde(skip_serializing_if = "is_default")]
    expected: bool,
    /// The gate last spoke about a halt, and not about a removal.
    #[serde(skip_serializing_if = "is_default")]
    halted_last: bool,
    /// A halt was lifted. The next change must use that up, or it would let a removal pass.
    #[serde(skip_serializing_if = "is_default")]
    lift_unused: bool,
}

pub(super) fn observe(scene: &Scene, event: &Event, steps: &[GitStep]) -> Facts {
    let (state, git) = (&scene.session.integrity.repository, scene.world.git());
    let mut facts = Facts::default();
    if state.began.is_none() {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        facts.seen = git.layout().map(|layout| Watched {
            folder: text(&layout.common),
            checkout: layout.checkout.as_deref().map(text),
            identity: git.identity(&layout.common),
        });
    }
    let Some(watched) = state.folder.watched.clone().or_else(|| facts.seen.clone()) else {
        return facts;
    };
    let looks = match event.kind {
        Kind::After(_) => watched.identity.is_some() && may_change(scene),
        // What people do to the repository between turns is their own affair.
        Kind::Prompt(Origin::User) | Kind::SessionStart(Start::Resumed) => true,
        _ => false,
    };
    if looks {
        let now = Watched { identity: git.identity(Path::new(&watched.folder)), ..watched };
        facts.seen = Some(now).filter(|now| Some(now) != state.folder.watched.as_ref());
    } else if matches!(event.kind, Kind::Before(_)) {
        facts.goes_on = (state.folder.lost || state.folder.lift_unused) && may_change(scene);
        facts.removes = watched.identity.and_then(|_| removal::threat(scene, steps, &watched));
    }
    facts
}

impl State {
    pub(super) fn apply(&mut self, event: &Event) {
        let facts = &event.integrity.repository.folder;
        if facts.goes_on || facts.removes.is_some() {
            (self.halted_last, self.lift_unused) = (facts.goes_on, false);
        }
        if let Some(seen) = &facts.seen {
            let was_known = self.watched.replace(seen.clone()).is_some();
            self.lost |= was_known && matches!(event.kind, Kind::After(_)) && !self.expected;
        }
        if event.resumes(repo_guard::GATE.id) || event.kind == Kind::Reset {
            self.lost = false;
            let is_allowed = matches!(event.kind, Kind::Allow(_));
            self.expected = is_allowed && !self.halted_last;
            self.lift_unused |= is_allowed && self.halted_last;
        }
    }
}
