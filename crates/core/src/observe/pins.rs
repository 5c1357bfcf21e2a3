//! Files that the agent may not change: `protect`, and a loop's goal and its check.

use std::cell::LazyCell;

use andon_text::{Globs, Phrases, excerpt};
use glob::Pattern;

use super::pin_threats::threatened;
use super::{Observer, blame};
use crate::account::Account;
use crate::config::Config;
use crate::record::{Event, EventKind, PinFacts, PinSurvey, Reach, Subject};
use crate::world::{Effect, FileSet, Inventory, World};

const MOST_LISTED: usize = 8;
/// Up to this many files are also inspected before any command, so the user's latest edit is kept.
const FEW: usize = 32;
static LOOP_FILES: Phrases = Phrases::new("goal.md, verify.sh");

/// What is pinned whatever the plan.
pub fn configured_pins(config: &Config, world: &dyn World) -> Globs {
    let (options, root) = (&config.options, world.root());
    let mut pins = options.protect.clone();
    if world.is_folder(&root.join(&options.loop_folder)) {
        // Whoever sets up a loop has to be able to write these for the first time.
        let files = LOOP_FILES.iter().map(|name| format!("{}/{name}", options.loop_folder));
        for path in files.filter(|path| world.exists(&root.join(path))) {
            pins.add(&Globs::built_in(&[&Pattern::escape(&path)]));
        }
    }
    pins
}

fn in_force(observer: &Observer) -> Globs {
    let mut pins = configured_pins(observer.config, observer.world);
    observer.session.plan.in_force.iter().for_each(|plan| pins.add(&plan.outline.protect));
    pins
}

pub(super) fn observe(observer: &Observer, event: &mut Event) -> PinFacts {
    let (ledger, mut facts) = (&observer.session.pins, PinFacts::default());
    let is_idle = observer.call.is_some_and(|call| call.is_read_only) || event.is_command();
    if is_idle || !observer.is_watched(Subject::Pins) {
        return facts;
    }
    let pins = in_force(observer);
    // A call may have taken away the last pinned file, and with it the pin.
    if pins.is_empty() && ledger.survey.is_none() {
        return facts;
    }
    let key = pins.patterns().iter().fold(observer.disk.tree(), |key, pattern| key.and(pattern));
    let survey = ledger.survey.filter(|survey| survey.pins == key);
    facts.watched = !pins.is_empty() && observer.upcoming().is_some_and(Account::is_opaque);
    let ends = ledger.calls.one_ends(observer.input);
    let is_forgiven = ledger.holding && event.lifted.contains(&Subject::Pins);
    let writer = observer.upcoming().filter(|call| call.may_change_files() && !pins.is_empty());
    let is_due = match event.kind {
        // A first survey may be slow, so it waits for a call that needs it.
        _ if survey.is_none() => facts.watched || ends,
        EventKind::SessionStart(_) | EventKind::Prompt(_) | EventKind::Stop(_) => true,
        _ => {
            let is_cheap = survey.is_some_and(|survey| survey.few);
            ends || is_forgiven
                || facts.watched && (is_cheap || event.work.reach == Reach::Anything)
        }
    };
    // Whatever a restoring overwrites must have been seen, and copied.
    let is_due = is_due || facts.watched && writer.is_some_and(|call| overwrites(call, &pins));
    let mut inventory = LazyCell::new(|| observer.world.inventory(FileSet::Pinned(&pins)));
    if is_due && let Some(inventory) = &mut *inventory {
        for breach in inventory.breaches().iter().filter(|_| is_forgiven) {
            inventory.accept(&breach.path);
        }
        let is_lifted = observer.judge(event).is_lifted(Subject::Pins);
        inventory.inspect(ledger.calls.since(observer.input).filter(|_| !is_lifted));
        blame::settle(observer, &ledger.calls, &mut **inventory);
        if ends || matches!(event.kind, EventKind::Stop(_)) {
            facts.breaches = inventory.breaches();
            // What may be the user's is said once, and then stands.
            for breach in facts.breaches.iter().filter(|breach| breach.doubtful) {
                if !ledger.calls.overlap() {
                    inventory.accept(&breach.path);
                }
            }
            facts.breaches.retain(|breach| ends || !breach.doubtful);
            facts.breaches.sort_by_key(|breach| std::cmp::Reverse(breach.found));
            facts.unlisted = facts.breaches.len().saturating_sub(MOST_LISTED);
            facts.breaches.truncate(MOST_LISTED);
        }
        if let Some(update) = inventory.take_update() {
            observer.ask_for(Effect::UpdateInventory(update));
        }
        event.troubles.extend(gaps(&**inventory));
        facts.survey = Some(PinSurvey { pins: key, few: inventory.size() <= FEW })
            .filter(|new| Some(*new) != survey);
    }
    if let Some(call) = writer {
        let threatened = threatened(observer, call, &pins, &|| inventory.as_deref());
        facts.threatened = threatened.into_iter().take(MOST_LISTED).collect();
    }
    facts
}

fn overwrites(call: &Account, pins: &Globs) -> bool {
    let covers = LazyCell::new(|| pins.matcher());
    call.targets.iter().any(|target| covers(&target.name))
}

fn gaps(inventory: &dyn Inventory) -> Vec<String> {
    let partial = "some pinned files are too many or too large to keep copies of, so a script's \
                   change to those goes unseen.";
    let outside = inventory.left_outside().map(|name| {
        let name = excerpt(&name, 120);
        format!("{name} is pinned but leads out of the work tree, so no copy of it is kept.")
    });
    inventory.is_partial().then(|| partial.to_owned()).into_iter().chain(outside).collect()
}
