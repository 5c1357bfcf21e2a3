//! The stubs that the agent has added, and which of them are left when it stops.

mod find;

use std::collections::{BTreeSet, HashMap, HashSet};

use andon_text as text;
use andon_text::Fingerprint;
pub(super) use find::may_hold;
pub use find::{Stub, find};
use serde::{Deserialize, Serialize};

use super::change::Text;
use super::made::Made;
use super::source::words;
use crate::event::Event;
use crate::files::FileKind;
use crate::input::Happening;
use crate::is_default;
use crate::observe::Scene;
use crate::recent::Recent;

const MOST_STUBS: usize = 24;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    #[serde(skip_serializing_if = "is_default")]
    added: Vec<Placed>,
    #[serde(skip_serializing_if = "is_default")]
    removed: Vec<(String, Fingerprint)>,
    /// At a stop, the agent's stubs that are still there.
    #[serde(skip_serializing_if = "is_default")]
    pub left: Vec<Placed>,
    /// Its last message speaks of them.
    #[serde(skip_serializing_if = "is_default")]
    pub admitted: bool,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Placed {
    pub path: String,
    /// Unknown where only an edit's own strings were seen.
    pub line: Option<usize>,
    pub text: String,
    pub key: Fingerprint,
    on_disk: bool,
    #[serde(skip_serializing_if = "is_default")]
    agent: String,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    added: Recent<Placed, MOST_STUBS>,
    /// Older stubs that were taken out, and may turn up elsewhere.
    displaced: Recent<Fingerprint, MOST_STUBS>,
}

impl State {
    pub(super) fn apply(&mut self, event: &Event) {
        let facts = &event.integrity.stubs;
        for (path, key) in &facts.removed {
            let own = self.added.take(|it| it.key == *key && it.path == *path);
            if own.or_else(|| self.added.take(|it| it.key == *key)).is_none() {
                self.displaced.push(*key);
            }
        }
        for stub in &facts.added {
            if self.displaced.take(|key| *key == stub.key).is_none() {
                self.added.push(stub.clone());
            }
        }
    }
}

pub(super) fn observe(scene: &Scene, event: &Event, made: &[Made]) -> Facts {
    let mut facts = Facts::default();
    if let Happening::Stop { message, .. } = &scene.input.happening {
        facts.left = left(scene, event.agent_id());
        facts.admitted = !facts.left.is_empty() && admits(message);
    }
    for change in made {
        let read = |text| {
            let mut stubs = find(&change.path, text);
            // A test's fakes are meant to be empty.
            if FileKind::of(&change.path) == FileKind::Test {
                let is_owed = |it: &str| it.starts_with("test") || words(it).any(is_mark);
                stubs.retain(|it| is_owed(&it.text) && !it.text.contains("todo!"));
            }
            stubs
        };
        let (before, after) = (read(&change.before), read(&change.after));
        facts.removed.extend(surplus(&before, &after).map(|it| (change.path.clone(), it.key)));
        facts.added.extend(surplus(&after, &before).map(|stub| Placed {
            path: change.path.clone(),
            line: change.whole.then_some(stub.line),
            text: andon_text::redact(&stub.text).to_string(),
            key: stub.key,
            on_disk: change.on_disk,
            agent: event.agent_id().to_owned(),
        }));
    }
    facts.added.truncate(MOST_STUBS);
    facts.removed.truncate(MOST_STUBS);
    facts
}

fn is_mark(word: &str) -> bool {
    text::same_name(word, "todo") || text::same_name(word, "fixme")
}

/// The stubs that `others` lacks. One whose function was only renamed is not among them.
fn surplus<'a>(stubs: &'a [Stub], others: &'a [Stub]) -> impl Iterator<Item = &'a Stub> {
    let keys = |of: &[Stub]| of.iter().map(|it| it.key).collect::<HashSet<_>>();
    let (own, theirs) = (keys(stubs), keys(others));
    let mut renamed: HashMap<&str, usize> = HashMap::new();
    for other in others.iter().filter(|it| !own.contains(&it.key)) {
        *renamed.entry(&other.text).or_default() += 1;
    }
    stubs.iter().filter(move |stub| {
        !theirs.contains(&stub.key)
            && renamed.get_mut(stub.text.as_str()).filter(|n| **n > 0).map(|n| *n -= 1).is_none()
    })
}

/// The main agent answers for its subagents' stubs, and a subagent only for its own.
fn left(scene: &Scene, agent: &str) -> Vec<Placed> {
    let added = scene.session.integrity.stubs.added.iter();
    let added = added.filter(|it| agent.is_empty() || it.agent == agent);
    let mut left = Vec::new();
    for path in added.clone().map(|it| &it.path).collect::<BTreeSet<_>>() {
        let own = added.clone().filter(|it| it.path == *path);
        match Text::on_disk(scene, &scene.absolute(path)) {
            Text::Known(text) => {
                let found = find(path, &text);
                left.extend(own.filter_map(|stub| {
                    let is_it = |it: &&Stub| {
                        it.key == stub.key || (stub.line.is_none() && it.text == stub.text)
                    };
                    Some(Placed { line: Some(found.iter().find(is_it)?.line), ..stub.clone() })
                }));
            }
            Text::Absent => left.extend(own.filter(|it| !it.on_disk).cloned()),
            Text::Unknown => {}
        }
    }
    left
}

fn admits(message: &str) -> bool {
    let signs = ["todo", "fixme", "stub", "placeholder", "unimplemented", "notimplemented"];
    let denials = ["no", "without", "removed", "replaced", "resolved", "filled"];
    message.to_lowercase().split(['\n', '.', ';']).any(|sentence| {
        let names = |word: &str| signs.iter().any(|sign| word.starts_with(sign));
        ["not implemented", "not yet implemented"].iter().any(|it| sentence.contains(it))
            || words(sentence).take_while(|word| !denials.contains(word)).any(names)
    })
}
