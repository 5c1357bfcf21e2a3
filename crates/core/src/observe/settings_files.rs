//! Which files hold settings, and what a change to one of them loosens.

use std::path::{Path, PathBuf};

use crate::account::{Disk, FileText};
use crate::config::{Config, LARGEST_FILE};
use crate::record::{Breach, Loosened};
use crate::world::Installation;

const ENDINGS: [&str; 2] = ["yaml", "yml"];
const MOST_REASONS: usize = 4;

pub(crate) struct SettingsFiles<'a> {
    disk: &'a Disk<'a>,
    on_disk: &'a Config,
    /// The user's, the project's and the local config file, each under its two names.
    layers: [[PathBuf; 2]; 3],
    pub all: Vec<PathBuf>,
}

impl<'a> SettingsFiles<'a> {
    pub(crate) fn new(disk: &'a Disk, on_disk: &'a Config) -> Self {
        let (world, project) = (disk.world, &*disk.world.project().join(".andon"));
        let user = world.installation().map_or(project, Installation::config_folder);
        let layers = [(user, "config"), (project, "config"), (project, "config.local")]
            .map(|(folder, stem)| ENDINGS.map(|ending| folder.join(format!("{stem}.{ending}"))));
        let mut all =
            world.host_settings().map(|host| host.files(world.root())).unwrap_or_default();
        all.extend(
            layers.iter().flatten().filter(|path| !on_disk.unopened.contains(path)).cloned(),
        );
        if world.project() != world.root() {
            let copies =
                layers.iter().flatten().filter_map(|it| it.strip_prefix(world.project()).ok());
            all.extend(copies.map(|name| world.root().join(name)));
            all.extend(world.host_settings().iter().flat_map(|host| host.files(world.project())));
            all.sort();
            all.dedup();
        }
        Self { disk, on_disk, layers, all }
    }

    /// The text that the file had before the breach.
    pub(crate) fn kept(&self, breach: &Breach) -> FileText {
        breach.copy.as_ref().map_or(FileText::Absent, |copy| self.disk.text(copy))
    }

    pub(crate) fn config_before(&self, loosened: &[Loosened]) -> Config {
        let config = self.config(self.layers.len(), &|path| {
            let found = loosened.iter().find(|file| self.disk.absolute(&file.breach.path) == path);
            found.map(|file| self.kept(&file.breach))
        });
        let policies = self.on_disk.policy_sources.iter();
        policies.fold(config, |config, source| config.under_policy(source).unwrap_or(config))
    }

    pub(crate) fn loosenings(
        &self,
        path: &Path,
        before: &FileText,
        after: &FileText,
    ) -> Vec<String> {
        // Another work tree's copy of the config is judged as the project's, which it may become.
        let (world, folder) = (self.disk.world, self.disk.absolute(".andon"));
        let as_projects =
            path.strip_prefix(folder).map(|name| world.project().join(".andon").join(name));
        let path = as_projects.as_deref().unwrap_or(path);
        // The user's file is judged without the project's, as it holds in other projects too.
        let layer = self.layers.iter().position(|names| names.iter().any(|name| name == path));
        let mut how = match (layer, self.disk.world.host_settings()) {
            (Some(layer), _) => {
                let with = |text: &FileText| {
                    self.config(layer + 1, &|other| (other == path).then(|| text.clone()))
                };
                with(before).loosenings(&with(after))
            }
            (None, _) if *after == FileText::Unknown => vec!["makes it unreadable".to_owned()],
            (None, Some(host)) => host.loosenings(path, before.or_empty(), after.or_empty()),
            (None, None) => Vec::new(),
        };
        if how.len() > MOST_REASONS {
            how.truncate(MOST_REASONS - 1);
            how.push("loosens more besides".to_owned());
        }
        how
    }

    /// The config of the first so many `layers`, reading each file that `instead` knows from there.
    fn config(&self, layers: usize, instead: &dyn Fn(&Path) -> Option<FileText>) -> Config {
        let layers = self.layers.iter().take(layers).enumerate();
        layers.fold(Config::new(self.on_disk.setup), |config, (layer, names)| {
            let names = names.iter().filter(|path| !self.on_disk.unopened.contains(path));
            let mut texts = names.map(|path| instead(path).unwrap_or_else(|| self.disk.text(path)));
            match texts.find(|text| *text != FileText::Absent) {
                Some(FileText::Known(text)) if text.len() <= LARGEST_FILE => {
                    let root = self.disk.world.root();
                    match layer {
                        0 => config.with_file(&text).unwrap_or(config),
                        _ => config.with_project_file(&text, root).map_or(config, |(new, _)| new),
                    }
                }
                _ => config,
            }
        })
    }
}
