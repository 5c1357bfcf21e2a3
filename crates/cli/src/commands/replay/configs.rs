//! The config that each session is replayed under, and the candidate that is being tried.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use andon_core::config::Config;
use andon_core::options::{Choice, Profile};
use andon_store::config::{self, File};
use andon_store::{Homes, Workspace};
use andon_text::yaml::Problem;

use crate::client::Client;
use crate::context;
use crate::failure::{Failure, Outcome, failure};

pub(crate) struct Configs {
    pub homes: Homes,
    /// The work tree that the command runs in. It stands in for any that is gone.
    pub here: PathBuf,
    /// One sentence for each config file that was skipped.
    pub troubles: BTreeSet<String>,
    file: Option<File>,
    profile: Option<File>,
    loaded: HashMap<(PathBuf, Client), Rc<TreeConfig>>,
}

/// One work tree as it is today.
pub(crate) struct TreeConfig {
    pub workspace: Workspace,
    pub candidate: Option<Config>,
}

impl Configs {
    pub(crate) fn new(file: Option<&Path>, profile: Option<Profile>) -> Outcome<Self> {
        let (homes, here) = (Homes::from_env()?, context::root()?);
        let file = file.map(|path| File::read("project", false, path.to_owned()));
        if let Some(file) = &file {
            let name = file.path.display();
            file.source.as_ref().map_err(|why| failure!("{name} {why}"))?;
            file.over(&Config::new(context::setup()), &here).map_err(|problems| {
                let worded = |Problem { line, message }| format!("{name}:{line}: {message}");
                Failure::new(Vec::from_iter(problems.into_iter().map(worded)).join("\n"))
            })?;
        }
        let profile = profile.map(|profile| File {
            layer: "local",
            is_policy: false,
            path: "--profile".into(),
            source: Ok(format!("profile: {}", profile.word())),
        });
        Ok(Self { homes, here, troubles: BTreeSet::new(), file, profile, loaded: HashMap::new() })
    }

    pub(crate) fn has_candidate(&self) -> bool {
        self.file.is_some() || self.profile.is_some()
    }

    pub(crate) fn of(&mut self, root: &Path, client: Client) -> Rc<TreeConfig> {
        let root = if root.is_absolute() && root.is_dir() { root } else { &self.here };
        if let Some(tree) = self.loaded.get(&(root.to_owned(), client)) {
            return Rc::clone(tree);
        }
        // With no session named, no last good config is kept.
        let workspace = Workspace::new(client.setup(), self.homes.clone(), root, Some(root), None);
        self.troubles.extend(workspace.troubles.iter().cloned());
        let candidate = self.has_candidate().then(|| self.candidate(&workspace.repo.root, client));
        let tree = Rc::new(TreeConfig { workspace, candidate });
        self.loaded.insert((root.to_owned(), client), Rc::clone(&tree));
        tree
    }

    /// The candidate goes under the policies, as it would if it were adopted.
    fn candidate(&self, root: &Path, client: Client) -> Config {
        let (policies, mut files): (Vec<File>, Vec<File>) =
            config::files(&self.homes, root).into_iter().partition(|file| file.is_policy);
        files.retain(|file| self.file.is_none() || file.layer == "user");
        files.extend(self.file.iter().chain(&self.profile).cloned().chain(policies));
        config::layered(client.setup(), files, root, |_| None).config
    }
}
