//! The world of a finished session. Today's files say nothing of it, so it answers only what the
//! transcript shows, and otherwise that it could not look. It writes nothing.

use std::path::{Path, PathBuf};

use andon_core::config::Config;
use andon_core::files::Unreadable;
use andon_core::record::PlanSummary;
use andon_core::spending::Meter;
use andon_core::world::{Heir, HostSettings, Installation, Kept, World};
use andon_engine::InMemory;
use andon_host::logs::{RecordedMeter, Step};
use andon_lessons::Library;
use andon_lessons::category::Category;
use andon_plan::history::History;
use andon_store::Workspace;
use andon_store::lessons::{LessonIndex, Sources};

use crate::client::{AllSettings, Client};

const GONE: &str = "a replay cannot see the files as they were";

pub(crate) struct PastWorld<'a> {
    /// Where lessons and categories come from.
    today: &'a Workspace,
    lesson_index: LessonIndex,
    settings: AllSettings,
    project: PathBuf,
    root: PathBuf,
    branch: String,
    file: Option<(PathBuf, Option<String>)>,
    meter: RecordedMeter,
    pub memory: InMemory,
    /// The plan that awaited approval when the context was cleared.
    pub pending_plan: Option<PlanSummary>,
}

impl<'a> PastWorld<'a> {
    pub(crate) fn new(
        today: &'a Workspace,
        config: &Config,
        root: &Path,
        client: Client,
        transcript: &Path,
    ) -> Self {
        let transcript = transcript.to_owned();
        Self {
            today,
            lesson_index: LessonIndex::read_only(Sources::new(&today.homes, &today.repo, config)),
            settings: AllSettings::from_env(),
            project: root.to_owned(),
            root: root.to_owned(),
            branch: String::new(),
            file: None,
            meter: RecordedMeter::new(move || client.meter(&transcript, None)),
            memory: InMemory::default(),
            pending_plan: None,
        }
    }

    pub(crate) fn move_to(&mut self, step: &Step) {
        step.worktree.as_ref().unwrap_or(&self.project).clone_into(&mut self.root);
        self.branch.clone_from(&step.branch);
        self.file.clone_from(&step.file);
        self.meter.advance(step);
    }
}

impl World for PastWorld<'_> {
    fn root(&self) -> &Path {
        &self.root
    }

    fn branch(&self) -> Option<String> {
        Some(self.branch.clone()).filter(|branch| !branch.is_empty())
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

    fn is_folder(&self, path: &Path) -> bool {
        self.root.starts_with(path)
    }

    fn meter(&self) -> Option<&dyn Meter> {
        Some(&self.meter)
    }

    fn host_settings(&self) -> Option<&dyn HostSettings> {
        Some(&self.settings)
    }

    fn installation(&self) -> Option<&dyn Installation> {
        Some(self.today)
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(&self.lesson_index)
    }

    fn categories(&self) -> (Vec<Category>, Vec<String>) {
        self.today.categories()
    }

    fn history(&self) -> History {
        self.memory.history()
    }

    fn kept(&self, what: Kept) -> Option<String> {
        self.memory.kept(what)
    }

    fn waiting_plan(&self, heir: Heir) -> Option<PlanSummary> {
        self.pending_plan.clone().filter(|_| heir == Heir::ClearedContext)
    }
}
