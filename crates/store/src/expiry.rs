//! Turns old journals into totals, and removes what their sessions left behind.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use andon_text::Fingerprint;

use crate::totals::{self, Totals};
use crate::trees::{self, Trees};
use crate::{Homes, Journal, Workspace, config, file};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// What a sweep may read while a session waits for it.
const FEW_JOURNALS: usize = 8;
const SMALL_JOURNAL: u64 = 512 * 1024;
/// The marks of what the user was told name no session, so they go by age.
const TOLD_FOR: Duration = Duration::from_secs(30 * DAY.as_secs());

/// Expires every journal that is due, unless that was done within a day.
pub fn sweep(workspace: &Workspace) -> io::Result<()> {
    let homes = &workspace.homes;
    let lock = totals::lock_file(homes)?;
    lock.lock()?;
    let Some(now) = take_turn(&homes.state.join("swept"))? else { return Ok(()) };
    expire(workspace, &Journal::all(homes), now)?;
    trees::drop_stale_caches(homes);
    remove_in(&homes.state.join("told"), |path| {
        written(path).is_some_and(|at| at + TOLD_FOR < now)
    });
    Ok(())
}

/// For the start of a session, which waits: it looks at a few small journals, once a day.
pub fn at_session_start(workspace: &Workspace) -> io::Result<()> {
    trees::note(workspace);
    let (homes, lock) = (&workspace.homes, totals::lock_file(&workspace.homes)?);
    if lock.try_lock().is_err() || is_recent(&homes.state.join("swept")) {
        return Ok(());
    }
    let Some(now) = take_turn(&homes.state.join("swept-briefly"))? else { return Ok(()) };
    let mut idle = Journal::all(homes);
    idle.retain(|(_, at)| *at + DAY < now);
    // Each day starts elsewhere, so journals that are kept for ever cannot take every turn.
    let today = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() / DAY.as_secs();
    let start = (today as usize * FEW_JOURNALS).checked_rem(idle.len()).unwrap_or(0);
    idle.rotate_left(start);
    idle.truncate(FEW_JOURNALS);
    idle.retain(|(it, _)| fs::metadata(&it.path).is_ok_and(|it| it.len() <= SMALL_JOURNAL));
    expire(workspace, &idle, now)
}

fn written(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}

/// A mark from the far future is not recent: the clock has been put back.
fn is_recent(mark: &Path) -> bool {
    written(mark).is_some_and(|at| at.elapsed().unwrap_or_else(|ahead| ahead.duration()) < DAY)
}

/// If a sweep is due, the time to measure ages from. That is at most a day after the last sweep,
/// so a clock that leaps ahead does not make running sessions look old.
fn take_turn(mark: &Path) -> io::Result<Option<SystemTime>> {
    if is_recent(mark) {
        return Ok(None);
    }
    let (last, now) = (written(mark), SystemTime::now());
    file::private_options()
        .write(true)
        .create(true)
        .truncate(true)
        .open(mark)?
        .set_modified(now)?;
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
    for (journal, at) in journals.iter().filter(|(it, _)| it.id != workspace.journal.id) {
        let days = now.duration_since(*at).unwrap_or_default().as_secs() / DAY.as_secs();
        let Some(roots) = roots_if_due(journal, days, &mut trees) else { continue };
        if send_out(homes, journal, *at).unwrap_or(false) {
            roots.iter().for_each(|root| crate::vault::forget(homes, journal, Path::new(root)));
            _ = fs::remove_file(homes.state.join("baselines").join(format!("{}.json", journal.id)));
            expired.insert(journal.id.to_string());
        }
    }
    remove_in(&config::last_good_folder(homes), |path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.rsplit_once('-').is_some_and(|(session, _)| expired.contains(session))
    });
    totals.absorb(homes, &mut trees)
}

/// The work trees of a journal that each of them is done with.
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

/// Moves a journal out of its session's reach, unless the session has just woken.
fn send_out(homes: &Homes, journal: &Journal, at: SystemTime) -> io::Result<bool> {
    let held = File::open(&journal.path)?;
    if held.try_lock().is_err() || written(&journal.path) != Some(at) {
        return Ok(false);
    }
    // A resumed session may expire a second time, so the name holds more than its id.
    let stamp = Fingerprint::of(format!("{at:?} {:?}", SystemTime::now()));
    let folder = totals::outgoing_folder(homes);
    file::create_private_folder(&folder)?;
    fs::rename(&journal.path, folder.join(format!("{}-{stamp}", journal.id))).map(|()| true)
}

fn remove_in(folder: &Path, is_spent: impl Fn(&Path) -> bool) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| is_spent(path)).for_each(|path| _ = fs::remove_file(path));
}
