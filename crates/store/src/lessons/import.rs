//! Works out what to do with each file in some folders of memories, and copies the lessons.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use andon_lessons::duplicates::Kept;
use andon_lessons::lesson::{self, Field, LARGEST_LESSON, Lesson, Origin, id_key};
use serde::Serialize;

use super::Sources;
use super::scan::Scan;
use crate::file;

/// One file, and what becomes of it.
#[derive(Debug, Serialize)]
pub struct Memory {
    pub path: String,
    /// The index of its folder among those given.
    #[serde(skip)]
    pub store: usize,
    #[serde(flatten)]
    pub fate: Fate,
}

#[derive(Debug, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Fate {
    Imported {
        id: String,
        to: Origin,
        #[serde(skip)]
        text: String,
    },
    Duplicate {
        of: String,
    },
    /// A note of another `type`, an `index`, or `untyped`.
    Left {
        kind: String,
    },
    Failed {
        why: String,
    },
}

struct Candidate {
    path: String,
    store: usize,
    to: Origin,
    text: String,
    lesson: Lesson,
}

/// A folder of memories, and where its lessons belong: [`Origin::Project`] or [`Origin::User`].
pub type Store = (PathBuf, Origin);

/// What an import would do with each file. Nothing is written.
pub fn sort_out(sources: &Sources, stores: &[Store]) -> Vec<Memory> {
    let (mut memories, mut candidates) = (Vec::new(), Vec::new());
    for (store, &(ref folder, to)) in stores.iter().enumerate() {
        for file in markdown_in(folder) {
            let path = file.to_string_lossy().into_owned();
            match read(&file) {
                Ok((text, lesson)) => candidates.push(Candidate { path, store, to, text, lesson }),
                Err(fate) => memories.push(Memory { path, store, fate }),
            }
        }
    }
    // The project's come first, so that no other project's wording takes their place in it.
    candidates.sort_by_key(|candidate| (candidate.to, Reverse(candidate.lesson.body.len())));
    let mut known = Known::of(sources);
    for candidate in candidates {
        let fate = known.decide(&candidate);
        memories.push(Memory { path: candidate.path, store: candidate.store, fate });
    }
    memories.sort_by(|a, b| (a.store, &a.path).cmp(&(b.store, &b.path)));
    memories
}

/// Sorts the memories out and writes the new lessons, with no other writer in between. Also gives
/// the reason why other worktrees do not have them yet, if there is one.
pub fn carry_out(sources: &Sources, stores: &[Store]) -> (Vec<Memory>, Option<io::Error>) {
    let writer = sources.writer();
    let (mut memories, mut unshared) = (sort_out(sources, stores), None);
    for memory in &mut memories {
        let Fate::Imported { id, to, text } = &memory.fate else { continue };
        match writer.put(&writer.place(id, *to), *to, text) {
            Ok(saved) => unshared = unshared.or(saved.unshared),
            Err(why) => memory.fate = Fate::Failed { why: format!("was not copied: {why}") },
        }
    }
    (memories, unshared)
}

/// The lesson files, and the indexes that a scan for lessons passes over.
fn markdown_in(folder: &Path) -> Vec<PathBuf> {
    let mut scan = Scan::default();
    scan.folder(folder, Origin::User);
    let is_index = |path: &PathBuf| path.is_file() && lesson::is_index(&path.to_string_lossy());
    let indexes = file::paths(folder).filter(is_index);
    scan.sorted().into_iter().map(|file| file.path).chain(indexes).collect()
}

fn read(path: &Path) -> Result<(String, Lesson), Fate> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let left = |kind: &str| Fate::Left { kind: kind.to_owned() };
    let failed = |why: &dyn ToString| Fate::Failed { why: why.to_string() };
    if lesson::is_index(&name) {
        return Err(left("index"));
    }
    let text = file::read_text(path, LARGEST_LESSON).map_err(|why| failed(&why))?;
    let lesson = lesson::parse(&name, Origin::User, &text).map_err(|why| failed(&why))?;
    match lesson.kind.as_deref() {
        Some("feedback") => Ok((text, lesson)),
        None if name.to_lowercase().starts_with("feedback") => Ok((text, lesson)),
        kind => Err(left(kind.unwrap_or("untyped"))),
    }
}

/// The lessons that there are, and those that the import has taken so far.
#[derive(Default)]
struct Known {
    kept: Kept,
    /// The keys of the ids and file names in use.
    taken: HashSet<String>,
    /// The last number that was given to each id.
    numbers: HashMap<String, usize>,
    /// The id's key and the title of each retired lesson, whose text may be gone.
    retired: HashSet<(String, String)>,
}

impl Known {
    fn of(sources: &Sources) -> Self {
        let mut known = Self::default();
        let stem = |path: PathBuf| Some(id_key(&path.file_stem()?.to_string_lossy()));
        known.taken.extend(sources.scan().into_iter().filter_map(|file| stem(file.path)));
        for lesson in sources.copies().lessons {
            let key = id_key(&lesson.card.id);
            known.kept.insert(&lesson.card.id, &lesson);
            if lesson.card.standing.retired {
                known.retired.insert((key.clone(), lesson.card.title));
            }
            known.taken.insert(key);
        }
        known
    }

    fn decide(&mut self, Candidate { lesson, text, to, .. }: &Candidate) -> Fate {
        let card = &lesson.card;
        let is_retired = self.retired.contains(&(id_key(&card.id), card.title.clone()));
        if let Some(of) = self.kept.covering(lesson).or(is_retired.then_some(&card.id)) {
            return Fate::Duplicate { of: of.to_owned() };
        }
        let id = self.free_id(&card.id);
        self.kept.insert(&id, lesson);
        // An `id` in the front matter would overrule the new name.
        let read_back = lesson::parse(&format!("{id}.md"), *to, text);
        let text = match read_back.is_ok_and(|copy| copy.card.id == id) {
            true => text.clone(),
            false => lesson::set(text, "id", Field::Text(&id)),
        };
        Fate::Imported { id, to: *to, text }
    }

    /// Its own id where that can be a file's name, so that other lessons' citations still hold.
    fn free_id(&mut self, wanted: &str) -> String {
        let is_plain = wanted.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
        let mut base =
            if is_plain && wanted.len() <= 200 { wanted.into() } else { lesson::slug(wanted) };
        if base.is_empty() || lesson::is_index(&base) {
            base.insert_str(0, "imported");
        }
        let number = self.numbers.entry(id_key(&base)).or_insert(1);
        let mut id = base.clone();
        while !self.taken.insert(id_key(&id)) {
            *number += 1;
            id = format!("{base}-{number}");
        }
        id
    }
}
