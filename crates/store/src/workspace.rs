//! The real world: one work tree, one user's files and one session.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use andon_core::config::{Config, Layer, Setup};
use andon_core::files::Unreadable;
use andon_core::ledger::Session;
use andon_core::record::PlanSummary;
use andon_core::spending::Meter;
use andon_core::world::{FileSet, Git, Heir, HostSettings, Installation, Inventory, Kept, World};
use andon_lessons::Library;
use andon_lessons::category::Category;
use andon_lessons::lesson::Card;
use andon_plan::evidence::{History, Tree};
use andon_text::Fingerprint;
use glob::MatchOptions;

use crate::lessons::{Shelf, Sources};
use crate::plans::{For, Plans};
use crate::search::WorkTree;
use crate::vault::Vault;
use crate::{Homes, Journal, Repo, SessionId, categories, config, file};

/// For checking all of one plan's evidence.
const EVIDENCE_BUDGET: Duration = Duration::from_secs(3);
const MOST_EXPANDED: usize = 1000;

pub struct Workspace {
    pub homes: Homes,
    pub repo: Repo,
    pub journal: Journal,
    pub config: Config,
    /// The files that `config` was made from.
    pub layers: Vec<Layer>,
    /// One sentence for each config file that was skipped.
    pub troubles: Vec<String>,
    /// Tells the host's process from others, as it outlives a cleared conversation.
    pub host_process: String,
    pub meter: Option<Box<dyn Meter>>,
    pub host_settings: Option<Box<dyn HostSettings>>,
    pub cwd: PathBuf,
    user_home: Option<PathBuf>,
    shelf: OnceCell<Shelf>,
}

impl Workspace {
    /// With no `session`, it is the work tree's terminal.
    pub fn new(
        setup: Setup,
        homes: Homes,
        cwd: &Path,
        project: Option<&Path>,
        session: Option<SessionId>,
    ) -> Self {
        let repo = Repo::discover(cwd, project);
        let config::Loaded { config, layers, troubles } =
            config::load(setup, &homes, &repo.root, session.as_ref());
        let journal = Journal::new(&homes, session.unwrap_or_else(|| SessionId::terminal(&repo)));
        let (cwd, user_home) = (cwd.to_owned(), std::env::home_dir());
        Self {
            homes,
            repo,
            journal,
            config,
            layers,
            troubles,
            host_process: String::new(),
            meter: None,
            host_settings: None,
            cwd,
            user_home,
            shelf: OnceCell::new(),
        }
    }

    /// The lessons that came up while there was still a design to choose: in this session or,
    /// from a terminal, in the work tree's latest.
    pub fn recalled_at_design_time(&self) -> Vec<Card> {
        let Some((journal, _)) = self.current_session() else { return Vec::new() };
        let recalls = journal.records().flat_map(|record| record.event.memory.recalls);
        recalls.filter(|recall| recall.cue.is_design_time()).map(|recall| recall.card).collect()
    }

    /// The session that a command is about: its own or, from a terminal, the work tree's latest.
    pub fn current_session(&self) -> Option<(Journal, Session)> {
        if !self.journal.id.is_terminal() {
            return Some((self.journal.clone(), self.journal.read().ok()?.session));
        }
        Journal::in_tree(&self.homes, &self.repo.root).find(|(it, _)| !it.id.is_terminal())
    }

    pub(crate) fn sources(&self) -> Sources {
        Sources::new(&self.homes, &self.repo, &self.config)
    }

    pub(crate) fn shelf(&self) -> &Shelf {
        self.shelf.get_or_init(|| Shelf::new(self.sources()))
    }

    pub fn plans(&self) -> Plans {
        Plans::new(&self.homes, &self.repo)
    }

    pub(crate) fn slot(&self, whom: Heir) -> For<'_> {
        match whom {
            Heir::NextSession => For::NextSession,
            Heir::ClearedContext => For::ClearedContext { host: &self.host_process },
        }
    }

    /// Tells a copy of this session's from another's.
    pub(crate) fn copy_key(&self, key: Fingerprint) -> Fingerprint {
        key.and(self.journal.id.to_string())
    }
}

impl World for Workspace {
    fn root(&self) -> &Path {
        &self.repo.root
    }

    fn branch(&self) -> Option<String> {
        self.cached_branch()
    }

    fn home(&self) -> Option<&Path> {
        self.user_home.as_deref()
    }

    fn read(&self, path: &Path, limit: usize) -> Result<String, Unreadable> {
        file::read_text(path, limit)
    }

    fn read_ends(&self, path: &Path, limit: usize) -> Result<String, Unreadable> {
        file::read_ends(path, limit)
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn follow_links(&self, path: &Path) -> PathBuf {
        file::follow_links(path)
    }

    fn expand(&self, pattern: &Path) -> Vec<PathBuf> {
        // To the shell `**` is `*`, and walking a whole tree would take too long anyway.
        let pattern = pattern.to_string_lossy().replace("**", "*");
        let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
        let paths = glob::glob_with(&pattern, options).into_iter().flatten().flatten();
        paths.take(MOST_EXPANDED).collect()
    }

    fn git(&self) -> Option<&dyn Git> {
        Some(self)
    }

    fn meter(&self) -> Option<&dyn Meter> {
        self.meter.as_deref()
    }

    fn host_settings(&self) -> Option<&dyn HostSettings> {
        self.host_settings.as_deref()
    }

    fn installation(&self) -> Option<&dyn Installation> {
        Some(self)
    }

    fn inventory<'a>(&'a self, set: FileSet<'a>) -> Option<Box<dyn Inventory + 'a>> {
        Some(Box::new(Vault::open(self, set)))
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(self.shelf())
    }

    fn categories(&self) -> (Vec<Category>, Vec<String>) {
        let loaded = categories::load(&self.homes, &self.repo);
        (loaded.categories, loaded.troubles)
    }

    fn tree(&self, plan: Option<&Path>) -> Box<dyn Tree + '_> {
        let tree = WorkTree::new(&self.repo.root, &self.cwd, EVIDENCE_BUDGET)
            .excluding_folders(self.config.options.plan.folders.clone());
        Box::new(match plan {
            Some(plan) => tree.excluding(plan),
            None => tree,
        })
    }

    fn history(&self) -> History {
        let mut history = History::default();
        self.journal.records().for_each(|record| record.event.add_to(&mut history));
        history
    }

    fn kept(&self, what: Kept) -> Option<String> {
        match what {
            Kept::Plan(id) => self.plans().text(id).ok(),
            Kept::Before(key) => crate::copies::read(&self.homes, self.copy_key(key)),
        }
    }

    fn waiting_plan(&self, whom: Heir) -> Option<PlanSummary> {
        self.plans().waiting(self.slot(whom))
    }
}

impl Installation for Workspace {
    fn config_folder(&self) -> &Path {
        &self.homes.config
    }

    fn own_folders(&self) -> Vec<PathBuf> {
        vec![self.homes.state.clone(), self.homes.data.join("plugin"), self.plans().folder]
    }
}
