//! Files that the agent may not change: `protect`, and a loop's goal and its check.

mod reach;

use andon_text::{Fingerprint, Globs};
use serde::{Deserialize, Serialize};

use super::gates::pinned_files::GATE;
use super::watch::{self, Breach, Calls, Set};
use crate::config::Config;
use crate::event::{Event, Kind};
use crate::input::Happening;
use crate::is_default;
use crate::observe::Scene;

const MOST_LISTED: usize = 8;
/// So few files are checked before a call as well, which keeps the user's very latest edit.
const FEW: usize = 32;
const LOOP_FILES: [&str; 2] = ["goal.md", "verify.sh"];
const CACHES: [&str; 6] =
    ["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".DS_Store", "node_modules"];

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// The pinned files that the call would change.
    #[serde(skip_serializing_if = "is_default")]
    pub threatened: Vec<String>,
    /// The first few that have been changed and not put back.
    #[serde(skip_serializing_if = "is_default")]
    pub breaches: Vec<Breach>,
    #[serde(skip_serializing_if = "is_default")]
    pub unlisted: usize,
    #[serde(skip_serializing_if = "is_default")]
    watched: bool,
    #[serde(skip_serializing_if = "is_default")]
    survey: Option<Survey>,
}

/// Which pins the vault has taken in.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Survey {
    pins: Fingerprint,
    few: bool,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    #[serde(skip_serializing_if = "is_default")]
    calls: Calls,
    #[serde(skip_serializing_if = "is_default")]
    survey: Option<Survey>,
    /// The gate's latest word was on a breach, and not on a call.
    #[serde(skip_serializing_if = "is_default")]
    holding: bool,
}

impl State {
    pub(super) fn apply(&mut self, event: &Event) {
        let facts = &event.integrity.pins;
        let spoke = !facts.threatened.is_empty();
        self.calls.apply(event, facts.watched, spoke);
        self.survey = facts.survey.or(self.survey);
        match event.kind {
            Kind::Stop(_) => self.holding = !facts.breaches.is_empty(),
            _ => self.holding &= !spoke,
        }
    }
}

/// What tools leave in a pinned folder is not pinned with it.
pub fn is_cache(path: &str) -> bool {
    path.split('/').any(|part| CACHES.contains(&part))
}

fn in_force(scene: &Scene, config: &Config) -> Globs {
    let planned = scene.session.plan.in_force.iter().map(|plan| &plan.outline.protect);
    let listed = planned.chain([&config.protect]).flat_map(Globs::patterns);
    let mut patterns: Vec<String> = listed.cloned().collect();
    if scene.world.is_folder(&scene.absolute(config.loop_folder())) {
        // Whoever sets up a loop has to be able to write these for the first time.
        let files = LOOP_FILES.iter().map(|name| format!("{}/{name}", config.loop_folder()));
        let files = files.filter(|path| scene.world.vault().exists(&scene.absolute(path)));
        patterns.extend(files.map(|path| glob::Pattern::escape(&path)));
    }
    Globs::built_in(&patterns.iter().map(String::as_str).collect::<Vec<_>>())
}

pub(super) fn observe(scene: &Scene, config: &Config, event: &mut Event) -> Facts {
    let (state, vault) = (&scene.session.integrity.pins, scene.world.vault());
    let mut facts = Facts::default();
    let is_idle = scene.script.is_some_and(|script| script.changes().read_only);
    if is_idle || !config.is_on(&GATE) || matches!(event.kind, Kind::Command | Kind::Reset) {
        return facts;
    }
    let pins = in_force(scene, config);
    // A call may have taken away the last pinned file, and with it the pin.
    if pins.is_empty() && state.survey.is_none() {
        return facts;
    }
    let set = Set::Pinned(&pins);
    if state.holding && event.lifts(GATE.id) {
        vault.accept(set, &|_| true);
    }
    let root = Fingerprint::of(scene.world.root().to_string_lossy().as_bytes());
    let key = pins.patterns().iter().fold(root, |key, pattern| key.and(pattern));
    let survey = state.survey.filter(|survey| survey.pins == key);
    facts.watched = !pins.is_empty() && watch::is_opaque(scene);
    let ends = state.calls.one_ends(scene);
    let is_due = match scene.input.happening {
        Happening::SessionStart(_) | Happening::Prompt(_) | Happening::Stop { .. } => true,
        _ => ends || survey.is_none_or(|survey| survey.few && facts.watched),
    };
    if is_due {
        let since = state.calls.since(scene).filter(|_| !scene.session.ledger.is_lifted(GATE.id));
        let look = vault.look(set, since).map_err(|why| event.troubles.push(why));
        let mut look = look.unwrap_or_default();
        if look.partial {
            let trouble = "some pinned files are too many or too large to keep copies of, so a \
                           script's change to those goes unseen.";
            event.troubles.push(trouble.to_owned());
        }
        facts.survey =
            Some(Survey { pins: key, few: look.size <= FEW }).filter(|it| Some(*it) != survey);
        if ends || matches!(event.kind, Kind::Stop(_)) {
            look.breaches.sort_by_key(|breach| std::cmp::Reverse(breach.found));
            facts.unlisted = look.breaches.len().saturating_sub(MOST_LISTED);
            facts.breaches = look.breaches.into_iter().take(MOST_LISTED).collect();
        }
    }
    if !pins.is_empty() {
        facts.threatened = reach::threatened(scene, &pins).into_iter().take(MOST_LISTED).collect();
    }
    facts
}
