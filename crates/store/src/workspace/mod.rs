//! The real world: one work tree, one user's files and one session.

mod baseline;
mod before;
mod commits;
mod effects;
mod git;
mod lookup;
mod loosened;
mod status;
mod trees;
mod work;
mod world;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use andon_core::config::{Config, Layer, Setup};
use andon_core::ledger::Session;
use andon_core::spending::Meter;
use andon_core::world::HostSettings;
use andon_lessons::lesson::Card;

use crate::lessons::{LessonIndex, Sources};
use crate::plans::Plans;
use crate::{Homes, Journal, Repo, SessionId, categories, config, file};

pub struct Workspace {
    pub homes: Homes,
    pub repo: Repo,
    pub journal: Journal,
    pub config: Config,
    /// The files that `config` was made from.
    pub layers: Vec<Layer>,
    /// One sentence for each config file that was skipped.
    pub troubles: Vec<String>,
    /// The id of the host's process, which stays the same when the conversation is cleared.
    pub host_process: String,
    pub meter: Option<Box<dyn Meter>>,
    pub host_settings: Option<Box<dyn HostSettings>>,
    pub cwd: PathBuf,
    /// The work tree in which the session began.
    began_in: Repo,
    /// The one that `config` was read from.
    configured: PathBuf,
    /// The work tree of `cwd`, once `repo` is another.
    left: Option<PathBuf>,
    user_home: Option<PathBuf>,
    lesson_index: OnceCell<LessonIndex>,
}

impl Workspace {
    /// With no `session`, the journal is the one for commands run from a terminal.
    pub fn new(
        setup: Setup,
        homes: Homes,
        cwd: &Path,
        project: Option<&Path>,
        session: Option<SessionId>,
    ) -> Self {
        let cwd = file::as_stored(cwd.to_owned());
        let project = project.map(|project| file::as_stored(project.to_owned()));
        let (repo, began_in) = trees::discover(&cwd, project.as_deref());
        let configured = trees::configuring(&repo, &began_in).unwrap_or(&repo.root).to_owned();
        let config::Loaded { config, layers, troubles } =
            config::load(setup, &homes, &configured, session.as_ref());
        let journal = Journal::new(&homes, session.unwrap_or_else(|| SessionId::terminal(&repo)));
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
            began_in,
            configured,
            left: None,
            user_home: std::env::home_dir(),
            lesson_index: OnceCell::new(),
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
        let mut sessions = Journal::in_tree(&self.homes, &self.repo.root);
        sessions.find(|(journal, _)| !journal.id.is_terminal())
    }

    pub fn load_categories(&self) -> categories::Loaded {
        categories::load(&self.homes, &self.repo)
    }

    pub fn sources(&self) -> Sources {
        Sources::new(&self.homes, &self.repo, &self.config)
    }

    pub fn lesson_index(&self) -> &LessonIndex {
        self.lesson_index.get_or_init(|| LessonIndex::new(self.sources()))
    }

    pub fn plans(&self) -> Plans<'_> {
        Plans { homes: &self.homes, repo: &self.repo, host_process: &self.host_process }
    }
}
