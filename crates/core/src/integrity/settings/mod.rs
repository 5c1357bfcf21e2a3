//! The host's settings, and andon's own config and state.

mod attempts;
mod files;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use andon_shell::Command;
pub(super) use attempts::runs_andon;
use files::Files;
use serde::{Deserialize, Serialize};

use super::change::Text;
use super::gates::settings_guard::{ANY_CHANGE, GATE};
use super::watch::{self, Breach, Calls, Set};
use crate::config::Config;
use crate::event::{Event, Kind};
use crate::input::Happening;
use crate::is_default;
use crate::observe::Scene;
use crate::world::World;

/// What only the host's crate knows of its settings.
pub trait HostSettings {
    /// The settings files that apply in this work tree, whether or not they exist.
    fn files(&self, root: &Path) -> Vec<PathBuf>;
    /// The files and folders through which the host finds andon.
    fn installation(&self) -> Vec<PathBuf>;
    /// How `after` is looser than `before`, each worded to follow "this change".
    /// A file that does not exist is empty.
    fn loosenings(&self, before: &str, after: &str) -> Vec<String>;
    /// The same for one of the host's own commands.
    fn loosening_by(&self, command: &Command) -> Option<String>;
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    #[serde(skip_serializing_if = "is_default")]
    pub attempts: Vec<Attempt>,
    /// The file that the host is about to load again.
    #[serde(skip_serializing_if = "is_default")]
    pub reloading: Option<String>,
    /// What stands loosened, if that is news.
    #[serde(skip_serializing_if = "is_default")]
    loosened: Option<Vec<Loosened>>,
    #[serde(skip_serializing_if = "is_default")]
    watched: bool,
    /// The attempts are of a kind that the gate speaks about.
    #[serde(skip_serializing_if = "is_default")]
    questioned: bool,
}

/// What a call is about to do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Attempt {
    /// Run a command with which andon hears from the user or the host.
    Impersonates(String),
    /// Run a command with this effect.
    Runs(String),
    Loosens {
        path: String,
        how: Vec<String>,
    },
    /// Change andon's state or program.
    Tampers(String),
    /// Rewrite a settings file, to nobody knows what.
    Obscures(String),
    /// Change a settings file harmlessly.
    Changes(String),
}

/// A settings file that a call has loosened unasked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Loosened {
    pub breach: Breach,
    pub how: Vec<String>,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// There are only a handful of settings files.
    #[serde(skip_serializing_if = "is_default")]
    pub loosened: Vec<Loosened>,
    #[serde(skip_serializing_if = "is_default")]
    calls: Calls,
}

impl State {
    pub(super) fn apply(&mut self, event: &Event) {
        let facts = &event.integrity.settings;
        self.calls.apply(event, facts.watched, facts.questioned);
        if let Some(loosened) = &facts.loosened {
            self.loosened.clone_from(loosened);
        }
    }

    /// The config in force. The agent cannot switch off the gate that would report it.
    pub fn config<'a>(&self, on_disk: &'a Config, world: &dyn World) -> Cow<'a, Config> {
        if self.loosened.is_empty() {
            return Cow::Borrowed(on_disk);
        }
        Cow::Owned(Files::new(world).config_before(&self.loosened))
    }
}

impl Facts {
    /// The config to go by, if this very event has found the one on disk loosened.
    pub(super) fn earlier_config(&self, world: &dyn World) -> Option<Config> {
        self.loosened.as_ref().map(|loosened| Files::new(world).config_before(loosened))
    }
}

pub(super) fn observe(scene: &Scene, event: &mut Event) -> Facts {
    let state = &scene.session.integrity.settings;
    let mut facts = Facts::default();
    let is_on = scene.config.is_on(&GATE);
    if let Happening::SettingsChanged(path) = &scene.input.happening {
        facts.reloading = Some(scene.relative(path));
    }
    if is_on && matches!(event.kind, Kind::Before(_)) {
        facts.attempts = attempts::of(scene);
        let any_change = scene.config.settings(&GATE).get(&ANY_CHANGE) > 0;
        facts.questioned =
            facts.attempts.iter().any(|it| any_change || !matches!(it, Attempt::Changes(_)));
        // A harmless edit of a loosened file must not pass for the user's saving it.
        facts.watched = watch::is_opaque(scene) || !facts.attempts.is_empty();
    }
    let is_open = !state.loosened.is_empty() && !matches!(event.kind, Kind::Command | Kind::Reset);
    if facts.watched || facts.reloading.is_some() || is_open || state.calls.one_ends(scene) {
        facts.loosened = look(scene, event).filter(|loosened| *loosened != state.loosened);
    }
    facts
}

fn look(scene: &Scene, event: &mut Event) -> Option<Vec<Loosened>> {
    let (files, vault) = (Files::new(scene.world), scene.world.vault());
    let set = Set::Settings(&files.all);
    let since = scene.session.integrity.settings.calls.since(scene);
    let since = since.filter(|_| !scene.session.ledger.is_lifted(GATE.id));
    let breaches = vault.look(set, since).map_err(|why| event.troubles.push(why)).ok()?.breaches;
    let judge = |breach: &Breach| {
        let path = scene.absolute(&breach.path);
        let how = files.loosenings(&path, &files.kept(breach), &Text::on_disk(scene, &path));
        (!how.is_empty()).then(|| Loosened { breach: breach.clone(), how })
    };
    let loosened: Vec<Loosened> = breaches.iter().filter_map(judge).collect();
    if loosened.len() < breaches.len() {
        vault.accept(set, &|breach| loosened.iter().all(|it| it.breach.path != breach.path));
    }
    Some(loosened)
}
