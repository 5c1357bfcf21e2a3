//! A work tree, its repository and its lessons, all in memory.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_core::input::Millis;
use andon_core::record::{Event, PlanSummary};
use andon_core::spending::{LogPosition, LogStamp, Meter, Usage};
use andon_core::world::{
    Difference, FileSet, Git, Heir, HostSettings, Installation, Inventory, Kept, Layout, Stash,
    StatusScope, Uncommitted, Work, World,
};
use andon_engine::InMemory;
use andon_lessons::category::Category;
use andon_lessons::lesson::{Card, Triggers};
use andon_lessons::rank::Query;
use andon_lessons::{Library, Match};
use andon_plan::history::History;
use andon_plan::tree::{Hit, Looked, Place, Sighting, Tree};
use andon_shell::Command;
use andon_shell::search::Search;
use andon_text::Fingerprint;

use crate::inventory::{Accepted, FakeInventory};

pub(crate) const ROOT: &str = "/project";

/// A repository at `/project`, with andon's own state in `/state`.
#[derive(Default)]
pub struct FakeWorld {
    pub branch: String,
    /// Raise it to replace the git folder. `None` is a git folder that has gone.
    pub git_folder: Option<u8>,
    /// Each with whether it is the user's, from before the session.
    uncommitted: Vec<(Uncommitted, bool)>,
    /// A lesson matches any text that holds its id, with spaces for its hyphens.
    pub lessons: Vec<(Card, Triggers)>,
    pub directives: Vec<(Card, String)>,
    pub categories: Vec<Category>,
    /// The plan that was stored for the next session.
    pub waiting_plan: Option<PlanSummary>,
    pub(crate) files: BTreeMap<PathBuf, String>,
    pub(crate) accepted: RefCell<Accepted>,
    pub(crate) usage: Vec<Usage>,
    pub(crate) memory: InMemory,
}

impl FakeWorld {
    pub(crate) fn new() -> Self {
        Self { branch: "work".to_owned(), git_folder: Some(0), ..Self::default() }
    }

    pub fn put(&mut self, path: &str, text: &str) {
        self.files.insert(absolute(path), text.to_owned());
    }

    pub fn remove(&mut self, path: &str) {
        self.files.remove(&absolute(path));
    }

    pub fn leave_uncommitted(&mut self, path: &str, is_users: bool) -> &mut Uncommitted {
        let file = Uncommitted { path: path.into(), unstaged: true, ..Uncommitted::default() };
        self.uncommitted.insert(0, (file, is_users));
        &mut self.uncommitted[0].0
    }

    pub fn file(&self, path: &str) -> Option<String> {
        World::read(self, &absolute(path), usize::MAX).ok()
    }

    /// Carries out the commands that remedies name. Any other command changes nothing.
    pub(crate) fn run(&mut self, line: &str) {
        for command in line.split(" && ") {
            match command.split(' ').collect::<Vec<_>>()[..] {
                ["cp", from, to] => self.put(to, &self.file(from).expect("a file to copy")),
                ["rm", path] | ["mv", path, _] => self.remove(path),
                ["git", "switch", branch] => branch.clone_into(&mut self.branch),
                _ => {}
            }
        }
    }
}

pub(crate) fn absolute(path: &str) -> PathBuf {
    Path::new(ROOT).join(path)
}

pub(crate) fn relative(path: &Path) -> String {
    path.strip_prefix(ROOT).unwrap_or(path).to_string_lossy().into_owned()
}

impl World for FakeWorld {
    fn root(&self) -> &Path {
        Path::new(ROOT)
    }

    fn read(&self, path: &Path, limit: usize) -> Result<String, Unreadable> {
        match self.files.get(path).cloned().or_else(|| self.accepted.borrow().copy_at(path)) {
            Some(text) if text.len() > limit => Err(Unreadable::TooLarge { limit }),
            Some(text) => Ok(text),
            None if self.is_folder(path) => Err(Unreadable::NotAFile),
            None => Err(Unreadable::Missing),
        }
    }

    fn is_folder(&self, path: &Path) -> bool {
        let holds = |file: &PathBuf| file != path && file.starts_with(path);
        holds(&absolute(".git/HEAD")) || self.files.keys().any(holds)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let inner =
            self.files.keys().filter_map(|file| file.strip_prefix(folder).ok()?.iter().next());
        let mut names: Vec<String> = inner.map(|name| name.to_string_lossy().into()).collect();
        names.dedup();
        names
    }

    fn kept(&self, what: Kept) -> Option<String> {
        self.memory.kept(what)
    }

    fn history(&self) -> History {
        self.memory.history()
    }

    fn branch(&self) -> Option<String> {
        Some(self.branch.clone())
    }

    fn git(&self) -> Option<&dyn Git> {
        Some(self)
    }

    fn work(&self) -> Option<&dyn Work> {
        Some(self)
    }

    fn meter(&self) -> Option<&dyn Meter> {
        Some(self)
    }

    fn host_settings(&self) -> Option<&dyn HostSettings> {
        Some(self)
    }

    fn installation(&self) -> Option<&dyn Installation> {
        Some(self)
    }

    fn inventory<'a>(&'a self, set: FileSet<'a>) -> Option<Box<dyn Inventory + 'a>> {
        Some(Box::new(FakeInventory { world: self, set }))
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(self)
    }

    fn categories(&self) -> (Vec<Category>, Vec<String>) {
        (self.categories.clone(), Vec::new())
    }

    fn tree(&self, plan: Option<&Path>) -> Box<dyn Tree + '_> {
        let others = self.files.iter().filter(|(path, _)| Some(path.as_path()) != plan);
        Box::new(FakeTree(
            others.map(|(path, text)| (relative(path), text.clone())).collect(),
            OnceCell::new(),
        ))
    }

    fn waiting_plan(&self, whom: Heir) -> Option<PlanSummary> {
        self.waiting_plan.clone().filter(|_| whom == Heir::NextSession)
    }
}

impl Git for FakeWorld {
    fn layout(&self) -> Option<Layout> {
        let folder = absolute(".git");
        Some(Layout { own: folder.clone(), common: folder, checkout: Some(ROOT.into()) })
    }

    fn identity(&self, _: &Path) -> Option<Fingerprint> {
        self.git_folder.map(|version| Fingerprint::of([version]))
    }

    fn top_of(&self, folder: &Path) -> Option<PathBuf> {
        folder.starts_with(ROOT).then(|| ROOT.into())
    }

    fn hook(&self, name: &str) -> Option<PathBuf> {
        let path = format!(".git/hooks/{name}");
        self.file(&path).map(|_| absolute(&path))
    }

    fn tracks_any(&self, _: &str, _: &str) -> bool {
        false
    }

    fn committed(&self, _: &[&str]) -> Option<Vec<String>> {
        None
    }

    fn changed_by(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn head(&self) -> Option<String> {
        None
    }

    fn differences(&self, _: &str) -> Option<Vec<Difference>> {
        None
    }

    fn is_revision(&self, name: &str) -> bool {
        !self.exists(&absolute(name))
    }

    fn unlike(&self, _: Option<&str>, paths: &[&str]) -> Option<Vec<String>> {
        Some(paths.iter().map(|&path| path.to_owned()).collect())
    }

    fn brought(&self, _: &[&str], _: Millis, _: bool) -> Vec<String> {
        Vec::new()
    }

    fn is_alive(&self, _: u32) -> Option<bool> {
        None
    }
}

/// It has no commits and no stashes.
impl Work for FakeWorld {
    fn status(&self, _: &Path, _: &StatusScope) -> Option<Vec<Uncommitted>> {
        Some(self.uncommitted.iter().map(|(file, _)| file.clone()).collect())
    }

    fn baseline(&self, _: &Path) -> Option<Vec<PathBuf>> {
        let users = self.uncommitted.iter().filter(|(_, is_users)| *is_users);
        Some(users.map(|(file, _)| file.path.clone()).collect())
    }

    fn events(&self) -> Box<dyn Iterator<Item = Event> + '_> {
        Box::new(std::iter::empty())
    }

    fn text_in(&self, _: &Path, _: &str, _: &Path) -> Option<String> {
        None
    }

    fn committed_since(&self, _: &Path, _: Millis) -> Vec<(Millis, Vec<PathBuf>)> {
        Vec::new()
    }

    fn stashes(&self, _: &Path) -> Vec<Stash> {
        Vec::new()
    }

    fn stashed_files(&self, _: &Path, _: &Stash) -> Vec<Uncommitted> {
        Vec::new()
    }
}

/// Only the main agent has a log, and each entry in it takes one byte.
impl Meter for FakeWorld {
    fn stamp(&self, agent: &str) -> Result<LogStamp, Unreadable> {
        let stamp = LogStamp { size: self.usage.len() as u64, written: 0 };
        agent.is_empty().then_some(stamp).ok_or(Unreadable::Missing)
    }

    fn roster(&self) -> u64 {
        0
    }

    fn subagents(&self) -> Vec<String> {
        Vec::new()
    }

    fn holds(&self, _: &str, _: LogPosition) -> bool {
        true
    }

    fn read(
        &self,
        _: &str,
        bytes: Range<u64>,
        each: &mut dyn FnMut(Usage),
    ) -> Result<LogPosition, Unreadable> {
        self.usage[bytes.start as usize..bytes.end as usize].iter().cloned().for_each(each);
        Ok(LogPosition { offset: bytes.end, ..LogPosition::default() })
    }

    fn is_out_of_time(&self) -> bool {
        false
    }
}

/// The host's hooks are on while `.host/settings` says `hooks on`, and `host unhook` removes them.
impl HostSettings for FakeWorld {
    fn files(&self, root: &Path) -> Vec<PathBuf> {
        vec![root.join(".host/settings")]
    }

    fn installation(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn loosenings(&self, _: &Path, before: &str, after: &str) -> Vec<String> {
        let switches_off = before.contains("hooks on") && !after.contains("hooks on");
        switches_off.then(|| "switches hooks off".to_owned()).into_iter().collect()
    }

    fn loosening_by(&self, command: &Command) -> Option<String> {
        (command.words() == ["host", "unhook"]).then(|| "removes the hooks".to_owned())
    }
}

impl Installation for FakeWorld {
    fn config_folder(&self) -> &Path {
        Path::new("/config")
    }

    fn own_folders(&self) -> Vec<PathBuf> {
        vec!["/state".into()]
    }
}

impl Library for FakeWorld {
    fn query(&self, query: Query) -> Vec<Match> {
        let text = [&[query.text], query.parts, query.hints].concat().join("\n");
        let cards = self.lessons.iter().map(|(card, _)| card.clone());
        let named = cards.filter(|card| text.contains(&card.id.replace('-', " ")));
        named.map(|card| Match { card, score: 1.0, strong: true }).collect()
    }

    fn card(&self, id: &str) -> Option<Card> {
        self.lessons.iter().map(|(card, _)| card).find(|card| card.id == id).cloned()
    }

    fn directives(&self) -> Vec<(Card, String)> {
        self.directives.clone()
    }

    fn triggers(&self) -> Vec<(String, Triggers)> {
        self.lessons.iter().map(|(card, triggers)| (card.id.clone(), triggers.clone())).collect()
    }

    fn troubles(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Each file's text by its path. A search looks for its patterns as plain text, in every file.
struct FakeTree(BTreeMap<String, String>, OnceCell<Vec<String>>);

impl FakeTree {
    fn lines(&self) -> impl Iterator<Item = Sighting> {
        self.0.iter().flat_map(|(path, text)| {
            (1..).zip(text.lines()).map(|(line, text)| Sighting {
                path: path.clone(),
                line,
                text: text.to_owned(),
            })
        })
    }

    fn hits(&self, search: &Search) -> impl Iterator<Item = Sighting> {
        self.lines().filter(|line| self.can_show(search, &line.text) == Ok(true))
    }
}

impl Tree for FakeTree {
    fn places(&self, _: &Path, path: &str) -> Looked<Vec<Place>> {
        let exists = self.0.keys().any(|file| Path::new(file).starts_with(path));
        Ok(vec![Place { path: path.to_owned(), exists }])
    }

    fn paths(&self) -> Looked<&[String]> {
        Ok(self.1.get_or_init(|| {
            let with_folders = self.0.keys().flat_map(|file| {
                file.match_indices('/').map(|(at, _)| &file[..=at]).chain([file.as_str()])
            });
            BTreeSet::from_iter(with_folders).into_iter().map(str::to_owned).collect()
        }))
    }

    fn text(&self, path: &str) -> Looked<String> {
        self.0.get(path).cloned().ok_or_else(|| format!("{path} does not exist"))
    }

    fn repeat(&self, searches: &[Search], _: &HashSet<String>) -> Vec<Looked<Option<Hit>>> {
        let hit = |Sighting { path, line, .. }| Hit { path, line: Some(line) };
        searches.iter().map(|search| Ok(self.hits(search).next().map(hit))).collect()
    }

    fn count(&self, search: &Search, _: &HashSet<String>) -> Looked<usize> {
        Ok(self.hits(search).count())
    }

    fn can_show(&self, search: &Search, line: &str) -> Looked<bool> {
        Ok(search
            .query
            .iter()
            .flat_map(|query| &query.patterns)
            .any(|pattern| line.contains(pattern)))
    }

    fn lines_naming(&self, names: &[&str], _: &[&str]) -> Looked<Vec<Sighting>> {
        Ok(self.lines().filter(|line| names.iter().any(|name| line.text.contains(name))).collect())
    }
}
