use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use andon_core::config::Config;
use tempfile::TempDir;

use super::*;
use crate::{Homes, Repo};

const LOCKS: &str = "---\npaths: [db/**]\n---\n# Indexing locks the table\nUse Postgres with care.";
const ROUNDING: &str = "# Prices were rounded twice\nKeep invoice amounts in cents.";

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        fs::create_dir_all(project.lesson("")).unwrap();
        project.write("locks.md", LOCKS);
        project.write("rounding.md", ROUNDING);
        project
    }

    fn lesson(&self, name: &str) -> PathBuf {
        self.0.path().join("tree/.andon/lessons").join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.lesson(name), text).unwrap();
    }

    fn index(&self) -> LessonIndex {
        let homes = Homes::under(self.0.path().join("home"));
        let repo = Repo::discover(&self.0.path().join("tree"), None);
        LessonIndex::new(Sources::new(&homes, &repo, &Config::new(andon_testkit::NO_GATES)))
    }

    fn cache(&self, name: &str) -> PathBuf {
        self.index().sources.cache_folder().join(name)
    }

    /// Indexes the files once their stamps can be trusted.
    fn settle(&self) {
        std::thread::sleep(Duration::from_millis(30));
        self.index().refresh();
    }

    fn find(&self, text: &str) -> Vec<String> {
        self.index().query(text.into()).into_iter().map(|found| found.card.id).collect()
    }

    fn triggered(&self) -> Vec<String> {
        self.index().triggers().into_iter().map(|(id, _)| id).collect()
    }
}

#[test]
fn an_edit_of_the_same_size_is_seen_at_once() {
    let project = Project::new();
    for word in ["walrus", "badger", "gibbon"] {
        project.write("rounding.md", &ROUNDING.replace("Prices", word));
        assert_eq!(project.find(word), ["rounding"]);
    }
    assert!(project.find("walrus").is_empty());
}

#[test]
fn an_updated_index_answers_as_a_new_one_does() {
    let project = Project::new();
    project.settle();
    fs::remove_file(project.lesson("locks.md")).unwrap();
    project.write("taxes.md", "# Invoice taxes are in cents\nRound each line.");
    let updated = project.index().query("round the invoice to cents".into());
    assert_eq!(updated.len(), 2);
    assert!(project.find("postgres locks").is_empty());
    fs::remove_file(project.cache(INDEX_FILE)).unwrap();
    assert_eq!(project.index().query("round the invoice to cents".into()), updated);
}

#[test]
fn only_a_changed_file_is_read_again() {
    let project = Project::new();
    project.settle();
    project.write("rounding.md", "# Taxes differ\nBy region.");
    let index = project.index();
    let old = Stored::new(Blocks::open(&project.cache(INDEX_FILE)).unwrap()).contents().unwrap();
    let listing = Listing::take(&index.sources);
    fs::remove_file(project.lesson("locks.md")).unwrap();
    let titles: Vec<_> = listing.index(old).entries.into_iter().map(|e| e.card.title).collect();
    assert_eq!(titles[..2], ["Indexing locks the table", "Taxes differ"]);
}

#[test]
fn damage_anywhere_in_the_index_changes_no_answer() {
    let project = Project::new();
    project.settle();
    let expected = project.index().query("postgres locks".into());
    assert_eq!(expected.len(), 1);
    let good = fs::read(project.cache(INDEX_FILE)).unwrap();
    for at in (0..good.len()).step_by(good.len() / 40) {
        let mut garbled = good.clone();
        garbled[at..].iter_mut().take(good.len() / 40).for_each(|byte| *byte ^= 0x55);
        for bytes in [&garbled, &good[..at]] {
            fs::write(project.cache(INDEX_FILE), bytes).unwrap();
            assert_eq!(project.index().query("postgres locks".into()), expected, "{at}");
        }
    }
}

#[test]
fn the_answers_are_the_same_where_no_cache_can_be_written() {
    let project = Project::new();
    fs::write(project.0.path().join("home"), "not a folder").unwrap();
    assert_eq!(project.find("postgres locks"), ["locks"]);
    assert_eq!(project.triggered(), ["locks"]);
}

#[test]
fn a_bad_file_is_reported_every_time_and_hides_nothing() {
    let project = Project::new();
    project.write("empty.md", "");
    project.settle();
    for index in [project.index(), project.index()] {
        assert_eq!(index.query("postgres locks".into()).len(), 1);
        assert!(matches!(&index.troubles()[..], [only] if only.contains("empty.md")));
    }
}

#[test]
fn triggers_are_as_of_the_last_query() {
    let project = Project::new();
    assert_eq!(project.triggered(), ["locks"]);
    project.write("more.md", &LOCKS.replace("Indexing", "Altering"));
    assert_eq!(project.triggered(), ["locks"]);
    project.find("anything");
    assert_eq!(project.triggered(), ["locks", "more"]);
    fs::write(project.cache(TRIGGERS_FILE), "[[").unwrap();
    assert_eq!(project.triggered(), ["locks", "more"]);
}

#[test]
fn an_overridden_lesson_comes_back_when_the_other_goes() {
    let project = Project::new();
    let users = project.index().sources.user_folder();
    fs::create_dir_all(&users).unwrap();
    fs::write(users.join("locks.md"), "---\ndirective: Oil it.\n---\n# Padlocks rust\nOil.")
        .unwrap();
    project.settle();
    assert!(project.find("padlocks rust").is_empty() && project.index().directives().is_empty());
    assert_eq!(project.index().card("LOCKS").unwrap().title, "Indexing locks the table");
    fs::remove_file(project.lesson("locks.md")).unwrap();
    assert_eq!(project.find("a rusted padlock"), ["locks"]);
    assert_eq!(project.index().directives()[0].1, "Oil it.");
}
