//! Repeats many searches together: each scope is walked once, and each file is read once.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::thread;

use andon_plan::tree::{Hit, Looked};
use andon_shell::search::{Binary, Scope, Search};

use super::listing::{self, Entry, Listing, Reached};
use super::pattern::Matcher;
use super::{WorkTree, read};

const MOST_THREADS: usize = 8;

/// One search, and what is known of it so far.
struct Job {
    matcher: Option<Matcher>,
    binary: Binary,
    /// The place in the reading order of the earliest certain hit, so that the hit reported does
    /// not depend on which thread came first.
    earliest: AtomicUsize,
    hit: Mutex<Option<Hit>>,
    doubt: Mutex<Option<(usize, String)>>,
}

pub(super) fn repeat(
    tree: &WorkTree,
    searches: &[Search],
    edited: &HashSet<String>,
) -> Vec<Looked<Option<Hit>>> {
    let mut listings: Vec<(&Scope, OnceLock<Looked<Listing>>)> = Vec::new();
    for search in searches {
        if listings.iter().all(|(scope, _)| **scope != search.scope) {
            listings.push((&search.scope, OnceLock::new()));
        }
    }
    in_parallel(&listings, |_, (scope, listing), _| _ = listing.set(listing::list(tree, scope)));
    let prepare = |search: &Search| -> Looked<(Job, &Listing)> {
        tree.in_time()?;
        let listing = listings.iter().find(|(scope, _)| **scope == search.scope);
        let listing = listing.and_then(|(_, listing)| listing.get());
        let listing = listing.ok_or("its files could not be listed")?.as_ref()?;
        Ok((Job::new(search, listing)?, listing))
    };
    let jobs: Vec<_> = searches.iter().map(prepare).collect();

    // Files that git ignores come last: they are often the most, and can only raise a doubt.
    let mut files: BTreeMap<(bool, &OsStr), Vec<(&Job, &Entry)>> = BTreeMap::new();
    for (job, listing) in jobs.iter().flatten() {
        for entry in &listing.entries {
            let order = (entry.reached == Reached::Ignored, entry.path.as_os_str());
            files.entry(order).or_default().push((job, entry));
        }
    }
    let files: Vec<_> = files.into_iter().collect();
    in_parallel(&files, |order, ((_, path), readers), bytes| {
        visit(tree, edited, order, Path::new(path), readers, bytes);
    });
    drop(files);
    jobs.into_iter().map(|job| job?.0.answer()).collect()
}

fn visit(
    tree: &WorkTree,
    edited: &HashSet<String>,
    order: usize,
    path: &Path,
    readers: &[(&Job, &Entry)],
    bytes: &mut Vec<u8>,
) {
    let mut was_read = None;
    for (job, entry) in readers {
        if job.earliest.load(Relaxed) < order {
            continue;
        }
        let found = match &job.matcher {
            None => tree.in_time().map(|()| Some(None)),
            Some(matcher) => was_read
                .get_or_insert_with(|| tree.in_time().and_then(|()| read(path, bytes)))
                .clone()
                .and_then(|()| {
                    let sure = matcher.sure_first_line(bytes);
                    Ok(sure.map_err(|why| format!("{why} {}", tree.relative(path)))?.map(Some))
                }),
        };
        let line = match found {
            Ok(None) => continue,
            Ok(Some(_)) if tree.is_excluded(path) => continue,
            Ok(Some(line)) => line,
            Err(why) => {
                job.doubt(order, why);
                continue;
            }
        };
        let path = tree.relative(path);
        let nul =
            line.and_then(|_| memchr::memchr(0, bytes)).filter(|_| job.binary != Binary::AsText);
        // Every program looks at least this far before it calls a file text.
        let is_binary = nul.is_some_and(|at| at < 8000);
        if is_binary && job.binary == Binary::Skipped && entry.reached != Reached::Named {
            continue;
        } else if nul.is_some() {
            job.doubt(order, format!("it matches only {path}, a binary file"));
        } else if let Some(why) = entry.reached.doubt() {
            job.doubt(order, format!("it matches only {path}, {why}"));
        } else if edited.contains(&path) {
            job.doubt(order, format!("it matches only {path}, which was edited in this session"));
        } else {
            job.found(order, Hit { path, line });
        }
    }
}

impl Job {
    fn new(search: &Search, listing: &Listing) -> Looked<Self> {
        Ok(Self {
            matcher: Matcher::of(search)?,
            binary: search.query.as_ref().map_or(Binary::AsText, |query| query.binary),
            earliest: AtomicUsize::new(usize::MAX),
            hit: Mutex::new(None),
            doubt: Mutex::new(listing.gap.clone().map(|why| (0, why))),
        })
    }

    fn found(&self, order: usize, hit: Hit) {
        if let Ok(mut best) = self.hit.lock()
            && self.earliest.fetch_min(order, Relaxed) > order
        {
            *best = Some(hit);
        }
    }

    fn doubt(&self, order: usize, why: String) {
        if let Ok(mut doubt) = self.doubt.lock()
            && doubt.as_ref().is_none_or(|(first, _)| *first > order)
        {
            *doubt = Some((order, why));
        }
    }

    fn answer(self) -> Looked<Option<Hit>> {
        match (self.hit.into_inner(), self.doubt.into_inner()) {
            (Ok(Some(hit)), _) => Ok(Some(hit)),
            (Ok(None), Ok(None)) => Ok(None),
            (_, Ok(Some((_, why)))) => Err(why),
            _ => Err("the search broke off".into()),
        }
    }
}

/// Calls `work` with each item's index, the item, and a buffer that belongs to the thread.
pub(super) fn in_parallel<T: Sync>(items: &[T], work: impl Fn(usize, &T, &mut Vec<u8>) + Sync) {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut buffer = Vec::with_capacity(64 << 10);
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(index) else { break };
            work(index, item, &mut buffer);
        }
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for _ in 1..cores.min(MOST_THREADS).min(items.len()) {
            // If no thread can be had, this one does all the work.
            thread::Builder::new().spawn_scoped(scope, worker).ok();
        }
        worker();
    });
}
