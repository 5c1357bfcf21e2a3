//! The answers that the real work tree and the user's files give to `observe`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use andon_core::files::Unreadable;
use andon_core::input::Millis;
use andon_core::record::PlanSummary;
use andon_core::spending::Meter;
use andon_core::world::{
    FileSet, Git, Heir, HostSettings, Installation, Inventory, Kept, Work, World,
};
use andon_lessons::Library;
use andon_lessons::category::Category;
use andon_plan::history::History;
use andon_plan::tree::Tree;
use andon_shell::listing::Lookup;
use andon_text::paths;
use glob::MatchOptions;

use super::Workspace;
use crate::file;
use crate::search::WorkTree;
use crate::vault::Vault;

/// For checking all of one plan's evidence.
const EVIDENCE_BUDGET: Duration = Duration::from_secs(3);
const MOST_EXPANDED: usize = 1000;

impl World for Workspace {
    fn root(&self) -> &Path {
        &self.repo.root
    }

    fn project(&self) -> &Path {
        &self.configured
    }

    fn left_tree(&self) -> Option<&Path> {
        self.left.as_deref()
    }

    fn has_other_trees(&self) -> bool {
        self.may_reach_other_trees()
    }

    fn tree_holding(&self, path: &Path) -> Option<PathBuf> {
        self.own_tree_holding(path)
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

    fn as_stored(&self, path: PathBuf) -> PathBuf {
        file::as_stored(path)
    }

    fn expand(&self, pattern: &Path) -> Vec<PathBuf> {
        // To the shell `**` is `*`, and walking a whole tree would take too long anyway.
        let pattern = pattern.to_string_lossy().replace("**", "*");
        let options = MatchOptions { require_literal_leading_dot: true, ..paths::WILDCARDS };
        let paths = glob::glob_with(&pattern, options).into_iter().flatten().flatten();
        paths.take(MOST_EXPANDED).collect()
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let names = file::entries(folder).filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<String> = names.take(MOST_EXPANDED).collect();
        names.sort();
        names
    }

    fn lookup(&self) -> Option<&dyn Lookup> {
        Some(self)
    }

    fn git(&self) -> Option<&dyn Git> {
        Some(self)
    }

    fn work(&self) -> Option<&dyn Work> {
        Some(self)
    }

    fn changed_at(&self, path: &Path) -> Option<Millis> {
        file::changed_at(path)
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
        Some(Box::new(Vault::open(&self.homes, &self.journal, &self.repo.root, set)))
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(self.lesson_index())
    }

    fn categories(&self) -> (Vec<Category>, Vec<String>) {
        let loaded = self.load_categories();
        (loaded.categories, loaded.troubles)
    }

    fn category_troubles(&self) -> Vec<String> {
        crate::categories::troubles(&self.homes, &self.repo)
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
            Kept::Before(key) | Kept::Failures(key) => self.text_before(key),
        }
    }

    fn waiting_plan(&self, heir: Heir) -> Option<PlanSummary> {
        self.plans().waiting(heir)
    }
}

impl Installation for Workspace {
    fn config_folder(&self) -> &Path {
        &self.homes.config
    }

    fn own_folders(&self) -> Vec<PathBuf> {
        let homes = &self.homes;
        vec![homes.state.clone(), homes.plugin(), homes.plugin_to_copy(), self.plans().folder()]
    }
}
