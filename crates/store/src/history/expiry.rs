//! Turns old journals into totals, and removes what their sessions left behind.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use andon_core::stats::period;
use andon_text::Fingerprint;

use super::totals::{self, Totals};
use super::trees::Trees;
use crate::clock::{self, DAY};
use crate::file::{self, written};
use crate::repo::note::Note;
use crate::{Homes, Journal, Workspace, config, repo, vault};

/// What a sweep may read while a session waits for it.
const FEW_JOURNALS: usize = 8;
const SMALL_JOURNAL: u64 = 512 * 1024;
/// How long the marks of `once` are kept. They name no session, so cannot expire with one.
const TOLD_FOR: Duration = Duration::from_hours(30 * 24);

/// Expires every journal that is due, unless that was done within a day.
pub fn sweep(workspace: &Workspace) -> io::Result<()> {
    let homes = &workspace.homes;
    let lock = totals::lock_file(homes)?;
    lock.lock()?;
    let Some(now) = mark_if_due(&homes.state.join("swept"))? else { return Ok(()) };
    expire(workspace, &Journal::all(homes), now)?;
    // The lesson indexes and cached keys of work trees that are gone.
    for note in Note::all(homes).filter(|note| !note.root.exists()) {
        let name = file::name_for(&file::follow_links(&note.root));
        _ = fs::remove_dir_all(homes.data.join("cache").join(name));
    }
    repo::drop_stale_keys(homes);
    let is_old = |mark: &Path| written(mark).is_some_and(|at| at + TOLD_FOR < now);
    file::remove_where(&homes.state.join("told"), is_old);
    Ok(())
}

/// A short sweep that a starting session can wait for: a few small journals, once a day.
pub fn at_session_start(workspace: &Workspace) -> io::Result<()> {
    let Workspace { homes, repo, config, .. } = workspace;
    let keep_days = config.options.keep_days;
    Note { root: repo.root.clone(), repo: repo.key(homes), keep_days }.save(homes);
    let lock = totals::lock_file(homes)?;
    if lock.try_lock().is_err() || is_recent(&homes.state.join("swept")) {
        return Ok(());
    }
    let Some(now) = mark_if_due(&homes.state.join("swept-briefly"))? else { return Ok(()) };
    let mut idle = Journal::all(homes);
    idle.retain(|(_, at)| *at + DAY < now);
    // Each day looks at other journals, or those that are kept for ever would hide the rest.
    let today = period::day(clock::millis(now));
    let start = (today as usize * FEW_JOURNALS).checked_rem(idle.len()).unwrap_or(0);
    idle.rotate_left(start);
    idle.truncate(FEW_JOURNALS);
    idle.retain(|(journal, _)| {
        journal.path.metadata().is_ok_and(|file| file.len() <= SMALL_JOURNAL)
    });
    expire(workspace, &idle, now)
}

/// A mark dated more than a day ahead is not recent, since the clock has been put back.
fn is_recent(mark: &Path) -> bool {
    written(mark).is_some_and(|at| at.elapsed().unwrap_or_else(|ahead| ahead.duration()) < DAY)
}

/// If a sweep is due, the time to measure ages from. That is at most a day after the last sweep,
/// so a clock that leaps ahead does not make running sessions look old.
fn mark_if_due(mark: &Path) -> io::Result<Option<SystemTime>> {
    if is_recent(mark) {
        return Ok(None);
    }
    let (last, now) = (written(mark), SystemTime::now());
    file::create_private(mark)?.set_modified(now)?;
    Ok(Some(last.map_or(now, |last| now.min(last + DAY))))
}

fn expire(
    workspace: &Workspace,
    journals: &[(Journal, SystemTime)],
    now: SystemTime,
) -> io::Result<()> {
    let (homes, mut trees) = (&workspace.homes, Trees::new(workspace));
    let totals = Totals::load(homes)?;
    let mut expired = HashSet::new();
    for (journal, at) in journals.iter().filter(|(other, _)| other.id != workspace.journal.id) {
        let days = now.duration_since(*at).unwrap_or_default().as_secs() / DAY.as_secs();
        let Some(roots) = roots_if_due(journal, days, &mut trees) else { continue };
        if move_to_outgoing(homes, journal, *at).unwrap_or(false) {
            roots.iter().for_each(|root| vault::forget(homes, journal, Path::new(root)));
            _ = fs::remove_file(workspace.baseline_path(journal));
            expired.insert(journal.id.to_string());
        }
    }
    file::remove_where(&config::last_good_folder(homes), |path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.rsplit_once('-').is_some_and(|(session, _)| expired.contains(session))
    });
    totals.absorb(homes, &mut trees)
}

/// The work trees that a journal names, if it is older than each one's `keep_days`.
fn roots_if_due(journal: &Journal, days: u64, trees: &mut Trees) -> Option<BTreeSet<String>> {
    let mut is_due = |root: &String| trees.keep_days(root).is_some_and(|keep| days >= keep);
    let folded = (days > 0).then(|| journal.read().ok())??;
    if folded.has_newer || !is_due(&folded.session.root) {
        return None;
    }
    let moves = journal.records_where(|line| memchr::memmem::find(line, b"\"root\":").is_some());
    let roots: BTreeSet<_> = moves.filter_map(|record| record.event.root).collect();
    roots.iter().all(is_due).then_some(roots)
}

/// Moves a journal to where it waits to be counted, unless its session has just become active.
fn move_to_outgoing(homes: &Homes, journal: &Journal, at: SystemTime) -> io::Result<bool> {
    let held = journal.lock_stand_in().map_or_else(|| File::open(&journal.path), Ok)?;
    if held.try_lock().is_err() || written(&journal.path) != Some(at) {
        return Ok(false);
    }
    // A resumed session may expire a second time, so the name holds more than its id.
    let stamp = Fingerprint::of(format!("{at:?} {:?}", SystemTime::now()));
    let folder = totals::outgoing_folder(homes);
    file::create_private_folder(&folder)?;
    fs::rename(&journal.path, folder.join(format!("{}-{stamp}", journal.id))).map(|()| true)
}
