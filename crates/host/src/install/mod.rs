//! Puts the plugin on disk, and tells a host about it by that host's own commands. andon never
//! edits a host's settings itself.

mod files;
mod program;
mod self_test;

use std::io;
use std::path::{Path, PathBuf};

use andon_core::host::Host;
use andon_store::{Homes, file};
use andon_text::paths;
pub use files::{binary_in, plugin_version, remove_plugin, write_plugin, written};
pub use program::{ClientError, QUESTION_DEADLINE, Step, version_of};
pub use self_test::{Check, HASTY_PLAN, check};

use crate::settings::HookSettings;

pub const MARKETPLACE: &str = "andon";
pub const PLUGIN: &str = "andon@andon";
/// What a client says when asked to remove what is not there.
const ABSENCES: [&str; 4] = ["not found", "not installed", "not declared", "not configured"];

/// For whom the plugin is enabled.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    User,
    /// Everyone who works in this folder, by way of its settings.
    Project(&'a Path),
}

impl Scope<'_> {
    /// A user's commands run in a folder of their own, so that they change no project's settings.
    fn run(self, step: &Step) -> Result<String, ClientError> {
        match self {
            Self::Project(root) => step.run_in(root),
            Self::User => step.run_in(tempfile::tempdir().map_err(|why| step.failure(why))?.path()),
        }
    }
}

/// Where a host gets the plugin from.
#[derive(PartialEq)]
pub enum Source {
    /// A folder on this machine.
    Folder(PathBuf),
    /// A git URL, or GitHub's `owner/repo`, with any `#branch`.
    Address(String),
}

/// One of andon's entries in a host's list of plugins.
#[derive(Debug)]
pub struct Listed {
    pub id: String,
    pub enabled: bool,
    /// The project that it is installed for, if it is not for the user.
    pub project: Option<PathBuf>,
    /// The folder that it runs from.
    pub folder: Option<PathBuf>,
}

/// The folder that the plugin runs from.
pub fn running_from(listed: &[Listed]) -> Option<PathBuf> {
    listed.iter().min_by_key(|plugin| !plugin.enabled)?.folder.clone()
}

/// A host's client, and the words that it has for its plugins.
pub struct Program {
    pub host: &'static Host,
    pub name: &'static str,
    /// The oldest version that andon has been run with.
    pub oldest: &'static str,
    /// The subcommands of `plugin` that switch one on, and remove one.
    pub enable: &'static str,
    pub remove: &'static str,
    /// How to renew a plugin that came from an address.
    pub renew: &'static str,
    /// What is left for the user to do once it is installed.
    pub then: &'static str,
}

impl Program {
    pub fn plugin_step<'a>(&'a self, words: impl IntoIterator<Item = &'a str>) -> Step {
        Step::new(self.name, ["plugin"].into_iter().chain(words))
    }

    /// What is wrong with this version, if anything, and the fix.
    pub fn too_old(&self, version: &str) -> Option<(String, String)> {
        let numbers = |version: &str| -> Vec<u64> {
            version.split(['.', '-', '+']).map_while(|part| part.parse().ok()).collect()
        };
        let Self { host, name, oldest, .. } = self;
        let why = "the oldest that andon has been run with, and may skip its hooks";
        let what = format!("{} {version} is older than {oldest}, {why}", host.name);
        (numbers(version) < numbers(oldest)).then(|| (what, format!("Run `{name} update`.")))
    }
}

pub trait Installer {
    fn program(&self) -> &'static Program;
    /// Where `andon install` writes the plugin.
    fn folder(&self, homes: &Homes) -> PathBuf;
    /// The source of andon's marketplace, if the host has one.
    fn known_source(&self) -> Option<Source>;
    /// Each of these is safe to repeat.
    fn registration(&self, source: &Source, scope: Scope) -> Vec<Step>;
    fn removal(&self, scope: Scope) -> Vec<Step>;
    fn listed(&self) -> Result<Vec<Listed>, ClientError>;
    fn hook_settings(&self, root: &Path) -> HookSettings;
    /// It runs in a scratch folder with a scratch home, so the user's config has no say in it.
    fn self_test(&self, plugin: &Path) -> io::Result<Vec<Check>>;

    /// Where hooks have to be trusted, how many of andon's the host would skip.
    fn untrusted_hooks(&self, _root: &Path) -> Option<Result<usize, ClientError>> {
        None
    }

    /// The entries that apply in this work tree.
    fn listed_in(&self, root: &Path) -> Result<Vec<Listed>, ClientError> {
        let mut listed = self.listed()?;
        listed.retain(|plugin| plugin.project.as_deref().is_none_or(|it| is_within(it, root)));
        Ok(listed)
    }

    fn register(&self, source: &Source, scope: Scope) -> Result<(), ClientError> {
        let register = |source, scope: Scope| {
            self.registration(source, scope).iter().try_for_each(|step| scope.run(step).map(drop))
        };
        let Some(known) = self.known_source().filter(|known| known != source) else {
            return register(source, scope);
        };
        // No client gives a marketplace a new source, and removing one uninstalls its plugin.
        let listed = self.listed()?;
        let is_renewed =
            |project: &Path| matches!(scope, Scope::Project(root) if is_within(project, root));
        let mut projects = listed.iter().filter_map(|plugin| plugin.project.as_deref());
        if let Some(project) = projects.find(|project| project.exists() && !is_renewed(project)) {
            return Err(ClientError::InUse { project: project.to_owned() });
        }
        let switch = |source, scopes: &[Scope]| {
            _ = Scope::User.run(&self.program().plugin_step([
                "marketplace",
                "remove",
                MARKETPLACE,
            ]));
            scopes.iter().try_for_each(|scope| register(source, *scope))
        };
        let scope_of = |plugin: &Listed| if plugin.project.is_some() { scope } else { Scope::User };
        let had = Vec::from_iter(listed.iter().map(scope_of));
        switch(source, &[&had[..], &[scope]].concat()).inspect_err(|_| _ = switch(&known, &had))
    }

    fn unregister(&self, scope: Scope) -> Result<(), ClientError> {
        let is_absent = |output: &str| ABSENCES.iter().any(|words| output.contains(words));
        self.removal(scope).iter().try_for_each(|step| match scope.run(step) {
            Err(ClientError::Failed { output, .. }) if is_absent(&output) => Ok(()),
            result => result.map(drop),
        })
    }
}

fn is_within(project: &Path, root: &Path) -> bool {
    paths::is_under(&file::follow_links(project), &file::follow_links(root))
}
