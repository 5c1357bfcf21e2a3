//! The world of a finished session. Today's files say nothing of it, so it answers only what the
//! transcript shows, and otherwise that it could not look. It writes nothing.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use andon_claude::{Settings, Spent, Step};
use andon_core::config::{Config, Layer};
use andon_core::event::{Event, Kind, Millis, Start};
use andon_core::integrity::repository::{Git, Layout, Reach, Uncommitted};
use andon_core::integrity::settings::HostSettings;
use andon_core::integrity::watch::{Breach, Look, Set, Vault};
use andon_core::loops::spending::Meter;
use andon_core::plan::Inherited;
use andon_core::world::{Unreadable, World};
use andon_lessons::Library;
use andon_lessons::category::Category;
use andon_plan::evidence::{History, Hit, Looked, Place, Tree};
use andon_shell::search::Search;
use andon_store::Site;
use andon_store::lessons::{Shelf, Sources};
use andon_text::Fingerprint;

const GONE: &str = "a replay cannot see the files as they were";

pub struct Past<'a> {
    /// Where lessons and categories come from.
    today: &'a Site,
    shelf: Shelf,
    settings: Settings,
    project: PathBuf,
    root: PathBuf,
    branch: String,
    file: Option<(PathBuf, Option<String>)>,
    spent: Spent,
    history: History,
    /// Plans, and files set aside.
    texts: RefCell<HashMap<Fingerprint, String>>,
}

impl<'a> Past<'a> {
    pub fn new(today: &'a Site, config: &Config, root: &Path, transcript: &Path) -> Self {
        Self {
            today,
            shelf: Shelf::read_only(Sources::new(&today.homes, &today.repo, config)),
            settings: Settings::from_env(),
            project: root.to_owned(),
            root: root.to_owned(),
            branch: String::new(),
            file: None,
            spent: Spent::new(transcript.to_owned()),
            history: History::default(),
            texts: RefCell::default(),
        }
    }

    pub fn move_to(&mut self, step: &Step) {
        step.worktree().unwrap_or(&self.project).clone_into(&mut self.root);
        self.branch.clone_from(&step.branch);
        self.file.clone_from(&step.file);
        self.spent.advance(step);
    }

    pub fn remember(&mut self, event: &Event) {
        self.history.ran.extend(&event.ran);
        if let Kind::After(call) = &event.kind {
            self.history.edited.extend(call.writes.iter().cloned());
        }
    }
}

impl World for Past<'_> {
    fn root(&self) -> &Path {
        &self.root
    }

    fn branch(&self) -> Option<String> {
        Some(self.branch.clone()).filter(|branch| !branch.is_empty())
    }

    fn layers(&self) -> &[Layer] {
        self.today.layers()
    }

    fn home(&self) -> Option<&Path> {
        self.today.home()
    }

    fn read(&self, path: &Path, limit: usize) -> Result<String, Unreadable> {
        match self.file.as_ref().filter(|(known, _)| known == path) {
            Some((_, Some(text))) if text.len() > limit => Err(Unreadable::TooLarge { limit }),
            Some((_, text)) => text.clone().ok_or(Unreadable::Missing),
            None => Err(Unreadable::Failed(GONE.to_owned())),
        }
    }

    fn read_ends(&self, path: &Path, limit: usize) -> Result<String, Unreadable> {
        self.read(path, limit)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.root.starts_with(path)
    }

    fn follow_links(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn expand(&self, _: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn git(&self) -> &dyn Git {
        &Gone
    }

    fn meter(&self) -> Option<&dyn Meter> {
        Some(&self.spent)
    }

    fn host_settings(&self) -> Option<&dyn HostSettings> {
        Some(&self.settings)
    }

    fn vault(&self) -> &dyn Vault {
        self
    }

    fn library(&self) -> &dyn Library {
        &self.shelf
    }

    fn share_lessons(&self) -> Result<(), String> {
        Ok(())
    }

    fn drop_merged_lessons(&self) {}

    fn categories(&self) -> (Vec<Category>, Vec<String>) {
        self.today.categories()
    }

    fn tree(&self, _: Option<&Path>) -> Box<dyn Tree + '_> {
        Box::new(Gone)
    }

    fn history(&self) -> History {
        self.history.clone()
    }

    fn keep_plan(&self, id: Fingerprint, text: &str) -> Result<(), String> {
        self.set_aside(id, text);
        Ok(())
    }

    fn kept_plan(&self, id: Fingerprint) -> Option<String> {
        self.texts.borrow().get(&id).cloned()
    }

    fn set_aside(&self, key: Fingerprint, text: &str) {
        self.texts.borrow_mut().insert(key, text.to_owned());
    }

    fn take_back(&self, key: Fingerprint) -> Option<String> {
        self.texts.borrow_mut().remove(&key)
    }

    fn take_plan(&self, _: Start) -> Option<Inherited> {
        None
    }
}

impl Vault for Past<'_> {
    fn look(&self, _: Set, _: Option<Millis>) -> Result<Look, String> {
        Ok(Look::default())
    }

    fn accept(&self, _: Set, _: &dyn Fn(&Breach) -> bool) {}

    fn breaches(&self, _: Set) -> Vec<Breach> {
        Vec::new()
    }

    fn files(&self, _: Set) -> Vec<String> {
        Vec::new()
    }

    fn twin(&self, _: Set, _: &Path) -> Option<String> {
        None
    }

    fn exists(&self, path: &Path) -> bool {
        self.read(path, 0) != Err(Unreadable::Missing)
    }

    fn config_folder(&self) -> &Path {
        self.today.config_folder()
    }

    fn own_folders(&self) -> Vec<PathBuf> {
        self.today.own_folders()
    }
}

/// The work tree and the repository as they were.
struct Gone;

impl Tree for Gone {
    fn places(&self, _: &Path, _: &str) -> Looked<Vec<Place>> {
        Err(GONE.to_owned())
    }

    fn ending_with(&self, _: &str) -> Looked<Vec<String>> {
        Err(GONE.to_owned())
    }

    fn text(&self, _: &str) -> Looked<String> {
        Err(GONE.to_owned())
    }

    fn repeat(&self, searches: &[Search], _: &HashSet<String>) -> Vec<Looked<Option<Hit>>> {
        searches.iter().map(|_| Err(GONE.to_owned())).collect()
    }
}

impl Git for Gone {
    fn layout(&self) -> Option<Layout> {
        None
    }

    fn identity(&self, _: &Path) -> Option<Fingerprint> {
        None
    }

    fn top_of(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn branch(&self) -> Option<String> {
        None
    }

    fn is_revision(&self, _: &str) -> bool {
        false
    }

    fn earlier_changes(&self, _: &Path, _: &Reach, _: Millis) -> Vec<Uncommitted> {
        Vec::new()
    }

    fn is_alive(&self, _: u32) -> Option<bool> {
        None
    }
}
