//! Files that the agent may not change: `protect`, and a loop's goal and its check.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;

use andon_shell::{Write, WriteKind};
use andon_text::{Globs, Phrases};
use glob::{MatchOptions, Pattern};

use super::Observer;
use crate::account::Account;
use crate::files;
use crate::record::{Event, EventKind, PinFacts, PinSurvey, Subject};
use crate::world::{Effect, FileSet, Inventory};

const MOST_LISTED: usize = 8;
/// Up to this many files are also inspected before a call, so the user's latest edit is kept.
const FEW: usize = 32;
static LOOP_FILES: Phrases = Phrases::new("goal.md, verify.sh");

fn in_force(observer: &Observer) -> Globs {
    let options = &observer.config.options;
    let planned = observer.session.plan.in_force.iter().map(|plan| &plan.outline.protect);
    let listed = planned.chain([&options.protect]).flat_map(Globs::patterns);
    let mut patterns: Vec<String> = listed.cloned().collect();
    if observer.world.is_folder(&observer.disk.absolute(&options.loop_folder)) {
        // Whoever sets up a loop has to be able to write these for the first time.
        let files = LOOP_FILES.iter().map(|name| format!("{}/{name}", options.loop_folder));
        let files = files.filter(|path| observer.world.exists(&observer.disk.absolute(path)));
        patterns.extend(files.map(|path| Pattern::escape(&path)));
    }
    Globs::built_in(&patterns.iter().map(String::as_str).collect::<Vec<_>>())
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
    let is_due = match event.kind {
        EventKind::SessionStart(_) | EventKind::Prompt(_) | EventKind::Stop(_) => true,
        _ => ends || is_forgiven || survey.is_none_or(|survey| survey.few && facts.watched),
    };
    let mut inventory = LazyCell::new(|| observer.world.inventory(FileSet::Pinned(&pins)));
    if is_due && let Some(inventory) = &mut *inventory {
        for breach in inventory.breaches().iter().filter(|_| is_forgiven) {
            inventory.accept(&breach.path);
        }
        let is_lifted = observer.judge(event).is_lifted(Subject::Pins);
        inventory.inspect(ledger.calls.since(observer.input).filter(|_| !is_lifted));
        if let Some(update) = inventory.take_update() {
            observer.ask_for(Effect::UpdateInventory(update));
        }
        if inventory.is_partial() {
            let trouble = "some pinned files are too many or too large to keep copies of, so a \
                           script's change to those goes unseen.";
            event.troubles.push(trouble.to_owned());
        }
        facts.survey = Some(PinSurvey { pins: key, few: inventory.size() <= FEW })
            .filter(|new| Some(*new) != survey);
        if ends || matches!(event.kind, EventKind::Stop(_)) {
            facts.breaches = inventory.breaches();
            facts.breaches.sort_by_key(|breach| std::cmp::Reverse(breach.found));
            facts.unlisted = facts.breaches.len().saturating_sub(MOST_LISTED);
            facts.breaches.truncate(MOST_LISTED);
        }
    }
    let writer = observer.upcoming().filter(|call| call.may_change_files());
    if let Some(call) = writer.filter(|_| !pins.is_empty()) {
        let threatened = threatened(observer, call, &pins, &|| inventory.as_deref());
        facts.threatened = threatened.into_iter().take(MOST_LISTED).collect();
    }
    facts
}

/// The pinned files that a call would change, by whatever name it reaches them.
fn threatened<'a>(
    observer: &Observer,
    call: &Account,
    pins: &Globs,
    inventory: &dyn Fn() -> Option<&'a (dyn Inventory + 'a)>,
) -> BTreeSet<String> {
    let (disk, covers) = (observer.disk, LazyCell::new(|| pins.matcher()));
    let is_pinned =
        |name: &String| !files::is_outside(name) && !files::is_cache(name) && covers(name);
    let kept = LazyCell::new(|| inventory().map(Inventory::files).unwrap_or_default());
    let breaches = LazyCell::new(|| inventory().map(Inventory::breaches).unwrap_or_default());
    let mut found = BTreeSet::new();
    let paths =
        call.targets.iter().flat_map(|target| target.paths().map(move |path| (target, path)));
    for (target, path) in paths {
        let (name, write) = (disk.relative(path), target.write.as_deref());
        let mut hits = Vec::new();
        if observer.world.is_folder(path) {
            if let Some(write) = write.filter(|write| write.recursive) {
                let reached = kept.iter().filter(|file| reaches(observer, write, path, file));
                hits.extend(reached.cloned());
            }
        } else if is_pinned(&name) {
            hits.push(name);
        } else if target.goes_through_links() {
            hits.extend(inventory().and_then(|inventory| inventory.twin(path)));
        }
        let undoes = |hit: &String| {
            let Some(write) = write.filter(|_| disk.absolute(hit) == path) else { return false };
            breaches.iter().any(|breach| breach.path == *hit && breach.is_undone_by(write))
        };
        found.extend(hits.into_iter().filter(|hit| !undoes(hit)));
    }
    // A `**` pattern is matched against the known pinned files, which saves walking the tree.
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    for write in call.writes.iter().filter(|write| write.glob) {
        let text = write.path.to_string_lossy();
        if let Some(pattern) = text.contains("**").then(|| Pattern::new(&text).ok()).flatten() {
            let matches = |file: &&String| pattern.matches_path_with(&disk.absolute(file), options);
            found.extend(kept.iter().filter(matches).cloned());
        }
    }
    found
}

/// Whether a write to a whole folder surely reaches this file.
fn reaches(observer: &Observer, write: &Write, folder: &Path, file: &str) -> bool {
    let file = observer.disk.absolute(file);
    let Ok(rest) = file.strip_prefix(folder) else { return false };
    match (write.kind, &write.source) {
        // A formatter may leave it as it is, and `git clean` spares tracked files.
        (WriteKind::Format | WriteKind::Clean, _) => false,
        (WriteKind::Replace, Some(source)) => observer.world.exists(&source.join(rest)),
        _ => true,
    }
}
