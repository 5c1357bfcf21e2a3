//! What has come of showing each lesson in one repository. It is the user's, and never committed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_lessons::lesson::{Card, id_key};
use andon_lessons::outcomes::{Outcomes, Usage};
use serde::{Deserialize, Serialize};

use super::Sources;
use crate::file;

const VERSION: u32 = 1;
const LARGEST_FILE: usize = 16 << 20;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Record {
    v: u32,
    /// By the key of the lesson's id.
    #[serde(default)]
    lessons: BTreeMap<String, Outcomes>,
}

impl Record {
    pub fn of(&self, card: &Card) -> Outcomes {
        self.lessons.get(&id_key(&card.id)).copied().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.lessons.is_empty()
    }

    fn read(path: &Path) -> Result<Self, String> {
        let why = match file::read(path, LARGEST_FILE).map(|json| serde_json::from_slice(&json)) {
            Err(Unreadable::Missing) => return Ok(Self::default()),
            Ok(Ok(record @ Self { v: VERSION, .. })) => return Ok(record),
            Ok(Ok(_)) => "was written by a newer andon".to_owned(),
            Ok(Err(error)) => format!("cannot be read: {error}"),
            Err(why) => why.to_string(),
        };
        Err(format!(
            "{} {why}. Lessons' outcomes count again once it is mended or removed.",
            path.display()
        ))
    }
}

impl Sources {
    /// Under the repository's key and its former ones, or a sentence on what is wrong.
    pub fn outcomes(&self) -> Result<Record, String> {
        let mut all = Record::default();
        for key in self.repo.all_keys(&self.homes) {
            for (id, outcomes) in Record::read(&self.outcomes_file(&key))?.lessons {
                all.lessons.entry(id).or_default().merge(outcomes);
            }
        }
        Ok(all)
    }

    /// A file that cannot be read is left as it is.
    pub fn count_usages(&self, usages: &[(String, Usage)]) -> Result<(), String> {
        let (_lock, path) = (self.writer(), self.outcomes_file(&self.repo.key(&self.homes)));
        let mut record = Record { v: VERSION, ..Record::read(&path)? };
        for (id, usage) in usages {
            record.lessons.entry(id_key(id)).or_default().add(*usage);
        }
        // No prompt should wait for the disk over one count.
        if let Err(error) = file::write_cache_json(&path, &record) {
            tracing::debug!("cannot save {}: {error}", path.display());
        }
        Ok(())
    }

    fn outcomes_file(&self, key: &str) -> PathBuf {
        self.homes.repo_folder(key).join("outcomes.json")
    }
}
