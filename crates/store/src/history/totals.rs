//! Tallies by day and repository: those kept from expired journals, and those of the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_core::stats::{self, Counter, Tally};
use andon_lessons::lesson::{LARGEST_LESSON, Lesson, Origin};
use serde::{Deserialize, Serialize};

use super::trees::Trees;
use crate::lessons::Sources;
use crate::{Homes, Journal, Repo, SessionId, Workspace, config, file};

const VERSION: u32 = 1;
const LARGEST_FILE: usize = 256 << 20;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    v: u32,
    /// The expired journals that are counted in `days` but may not have been deleted yet.
    counted: BTreeSet<String>,
    /// By day from 1970, and then by the repository's key.
    pub days: BTreeMap<u32, BTreeMap<String, Tally>>,
}

fn path(homes: &Homes) -> PathBuf {
    homes.state.join("totals.json")
}

/// Where a journal waits between leaving the sessions and being counted.
pub(super) fn outgoing_folder(homes: &Homes) -> PathBuf {
    homes.state.join("expiring")
}

/// Whoever moves journals into the totals, or reads both, holds this file's lock.
pub(super) fn lock_file(homes: &Homes) -> io::Result<File> {
    file::create_private_folder(&homes.state)?;
    let path = homes.state.join("totals.lock");
    file::private_options().write(true).create(true).truncate(false).open(path)
}

impl Totals {
    /// The saved totals with every journal added, and a sentence on what had to be left out.
    pub fn gather(workspace: &Workspace) -> (Self, Option<String>) {
        let homes = &workspace.homes;
        // If the lock cannot be made, the state is read-only, so no sweep can be running.
        let _lock = lock_file(homes).inspect(|file| _ = file.lock());
        let kept = Self::load(homes);
        let trouble = kept.as_ref().err().map(|why| {
            format!("{why}. Its totals are left out, and no journal expires until it is mended.")
        });
        let (mut totals, mut trees) = (kept.unwrap_or_default(), Trees::new(workspace));
        totals.add_outgoing(homes, &mut trees);
        Journal::all(homes).iter().for_each(|(journal, _)| totals.add(journal, &mut trees));
        trees.repo(&workspace.repo.root.to_string_lossy());
        totals.add_gaps(workspace, &trees);
        totals.merge_former_keys(homes, &trees);
        (totals, trouble)
    }

    /// The tally of one session.
    pub fn of(workspace: &Workspace, journal: &Journal) -> Self {
        let mut totals = Self::default();
        totals.add(journal, &mut Trees::new(workspace));
        totals
    }

    pub(super) fn load(homes: &Homes) -> io::Result<Self> {
        let path = path(homes);
        let why = match file::read(&path, LARGEST_FILE).map(|json| serde_json::from_slice(&json)) {
            Err(Unreadable::Missing) => return Ok(Self { v: VERSION, ..Self::default() }),
            Ok(Ok(mut totals @ Self { v: VERSION, .. })) => {
                // Totals that name no host are the default one's.
                let tallies = totals.days.values_mut().flat_map(BTreeMap::values_mut);
                tallies.for_each(|tally| tally.credit(""));
                return Ok(totals);
            }
            Ok(Ok(_)) => "was written by a newer andon".to_owned(),
            Ok(Err(error)) => format!("cannot be read: {error}"),
            Err(why) => why.to_string(),
        };
        Err(io::Error::other(format!("{} {why}", path.display())))
    }

    /// Counts the outgoing journals and deletes them. The names of those counted are saved with
    /// the counts, so after a crash at any point each is still counted once.
    pub(super) fn absorb(mut self, homes: &Homes, trees: &mut Trees) -> io::Result<()> {
        self.add_outgoing(homes, trees);
        if self.counted.is_empty() {
            return Ok(());
        }
        file::write_private(&path(homes), &serde_json::to_vec(&self)?)?;
        // The new totals have to be on disk before the journals are deleted.
        _ = File::open(&homes.state).and_then(|folder| folder.sync_all());
        self.counted.iter().try_for_each(|name| fs::remove_file(outgoing_folder(homes).join(name)))
    }

    fn add_outgoing(&mut self, homes: &Homes, trees: &mut Trees) {
        let before = std::mem::take(&mut self.counted);
        for entry in file::entries(&outgoing_folder(homes)) {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !before.contains(&name) {
                self.add(&Journal { id: SessionId::new(&name), path: entry.path() }, trees);
            }
            self.counted.insert(name);
        }
    }

    fn add(&mut self, journal: &Journal, trees: &mut Trees) {
        let mut counter = Counter::default();
        for record in journal.records() {
            counter.add(&record.event, &record.decision, record.micros);
        }
        for ((day, root), tally) in counter.finish() {
            self.at(day, trees.repo(&root)).merge(&tally);
        }
    }

    fn at(&mut self, day: u32, repo: String) -> &mut Tally {
        self.days.entry(day).or_default().entry(repo).or_default()
    }

    /// Counts what was saved under a former key with the repository that had it, unless more than
    /// one repository claims that key.
    fn merge_former_keys(&mut self, homes: &Homes, trees: &Trees) {
        let mut claims: BTreeMap<String, BTreeSet<&String>> = BTreeMap::new();
        for (root, current) in trees.existing() {
            for key in Repo::discover(root, Some(root)).all_keys(homes) {
                claims.entry(key).or_default().insert(current);
            }
        }
        for (day, tallies) in std::mem::take(&mut self.days) {
            for (key, tally) in tallies {
                let only_claim = claims.get(&key).filter(|claims| claims.len() == 1);
                let owner = only_claim.and_then(|claims| claims.first().copied()).unwrap_or(&key);
                self.at(day, owner.clone()).merge(&tally);
            }
        }
    }

    /// Retrieval gaps are recorded in the lessons, so they are read from there and never saved.
    fn add_gaps(&mut self, workspace: &Workspace, trees: &Trees) {
        let homes = &workspace.homes;
        let mut by_lesson: BTreeMap<_, (&String, Vec<u32>)> = BTreeMap::new();
        let trees: BTreeMap<&Path, &String> = trees.existing().collect();
        for (root, repo) in trees {
            let config = config::load(workspace.config.setup, homes, root, None).config;
            let sources = Sources::new(homes, &Repo::discover(root, Some(root)), &config);
            let lessons = sources.all().lessons.into_iter();
            for Lesson { card, .. } in lessons.filter(|lesson| !lesson.incidents.is_empty()) {
                let text = file::read_text(&root.join(&card.path), LARGEST_LESSON);
                let gaps = stats::retrieval_gaps(&text.unwrap_or_default());
                let owner = (card.origin != Origin::User).then_some(repo);
                // Of the copies in several worktrees, the one with the most gaps counts.
                let known = by_lesson.entry((owner, card.id.clone())).or_insert((repo, Vec::new()));
                if gaps.len() > known.1.len() {
                    known.1 = gaps;
                }
            }
        }
        for (repo, days) in by_lesson.into_values() {
            days.into_iter().for_each(|day| self.at(day, repo.clone()).lessons.retrieval_gaps += 1);
        }
    }
}
