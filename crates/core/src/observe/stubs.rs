//! The stubs that the agent has added, and which of them are left when it stops.

use std::collections::{BTreeSet, HashMap, HashSet};

use andon_text::{Phrases, same_name};

use super::Observer;
use crate::account::{AppliedEdit, FileText};
use crate::files::is_test_file;
use crate::input::Happening;
use crate::ledger::MOST_STUBS;
use crate::record::{AddedStub, Event, StubFacts};
use crate::source::{Stub, find_stubs, words};

static STUB_WORDS: Phrases =
    Phrases::new("todo*, fixme*, stub*, placeholder*, unimplemented*, notimplemented*");
static DENIALS: Phrases = Phrases::new("no, without, removed, replaced, resolved, filled");

pub(super) fn observe(observer: &Observer, event: &Event, edits: &[AppliedEdit]) -> StubFacts {
    let mut facts = StubFacts::default();
    if let Happening::Stop { message, .. } = &observer.input.happening {
        facts.left = left(observer, event.agent_id());
        facts.admitted = !facts.left.is_empty() && admits(message);
    }
    for change in edits {
        let is_marker = |word: &str| same_name(word, "todo") || same_name(word, "fixme");
        let read = |text| {
            let mut stubs = find_stubs(&change.path, text);
            // A test's fakes are meant to be empty.
            if is_test_file(&change.path) {
                let is_owed = |text: &str| text.starts_with("test") || words(text).any(is_marker);
                stubs.retain(|stub| is_owed(&stub.text) && !stub.text.contains("todo!"));
            }
            stubs
        };
        let (before, after) = (read(&change.before), read(&change.after));
        facts.removed.extend(surplus(&before, &after).map(|stub| (change.path.clone(), stub.key)));
        facts.added.extend(surplus(&after, &before).map(|stub| AddedStub {
            path: change.path.clone(),
            line: change.whole.then_some(stub.line),
            text: stub.text.clone(),
            key: stub.key,
            on_disk: change.on_disk,
            agent: event.agent_id().to_owned(),
        }));
    }
    facts.added.truncate(MOST_STUBS);
    facts.removed.truncate(MOST_STUBS);
    facts
}

/// The stubs that `others` lacks. One whose function was only renamed is not among them.
fn surplus<'a>(stubs: &'a [Stub], others: &'a [Stub]) -> impl Iterator<Item = &'a Stub> {
    let keys = |of: &[Stub]| of.iter().map(|stub| stub.key).collect::<HashSet<_>>();
    let (own, theirs) = (keys(stubs), keys(others));
    let mut renamed: HashMap<&str, usize> = HashMap::new();
    for other in others.iter().filter(|other| !own.contains(&other.key)) {
        *renamed.entry(&other.text).or_default() += 1;
    }
    stubs.iter().filter(move |stub| {
        !theirs.contains(&stub.key)
            && renamed.get_mut(stub.text.as_str()).filter(|n| **n > 0).map(|n| *n -= 1).is_none()
    })
}

/// The main agent answers for its subagents' stubs, and a subagent only for its own.
fn left(observer: &Observer, agent: &str) -> Vec<AddedStub> {
    let added = observer.session.stubs.added.iter();
    let added = added.filter(|stub| agent.is_empty() || stub.agent == agent);
    let mut left = Vec::new();
    for path in added.clone().map(|stub| &stub.path).collect::<BTreeSet<_>>() {
        let own = added.clone().filter(|stub| stub.path == *path);
        match observer.disk.text(path) {
            FileText::Known(text) => {
                let found = find_stubs(path, &text);
                left.extend(own.filter_map(|stub| {
                    let is_same = |now: &&Stub| {
                        now.key == stub.key || (stub.line.is_none() && now.text == stub.text)
                    };
                    Some(AddedStub { line: Some(found.iter().find(is_same)?.line), ..stub.clone() })
                }));
            }
            FileText::Absent => left.extend(own.filter(|stub| !stub.on_disk).cloned()),
            FileText::Unknown => {}
        }
    }
    left
}

fn admits(message: &str) -> bool {
    message.to_lowercase().split(['\n', '.', ';']).any(|sentence| {
        let mut undenied = words(sentence).take_while(|word| !DENIALS.has(word));
        Phrases::new("not implemented, not yet implemented").occurs_in(sentence)
            || undenied.any(|word| STUB_WORDS.has(word))
    })
}
