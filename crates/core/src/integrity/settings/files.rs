//! Which files hold settings, and what a change to one of them loosens.

use std::path::{Path, PathBuf};

use super::Loosened;
use crate::config::{Config, LARGEST_FILE};
use crate::integrity::change::{LARGEST_COMPARED, Text};
use crate::integrity::watch::Breach;
use crate::world::{Unreadable, World};

const ENDINGS: [&str; 2] = ["yaml", "yml"];
const MOST_REASONS: usize = 4;

pub(super) struct Files<'a> {
    world: &'a dyn World,
    /// The user's, the project's and the local config file, each under its two names.
    layers: [[PathBuf; 2]; 3],
    pub all: Vec<PathBuf>,
}

impl<'a> Files<'a> {
    pub fn new(world: &'a dyn World) -> Self {
        let (user, project) = (world.vault().config_folder(), &*world.root().join(".andon"));
        let layers = [(user, "config"), (project, "config"), (project, "config.local")]
            .map(|(folder, stem)| ENDINGS.map(|ending| folder.join(format!("{stem}.{ending}"))));
        let mut all = world.host_settings().map(|it| it.files(world.root())).unwrap_or_default();
        all.extend(layers.iter().flatten().cloned());
        Self { world, layers, all }
    }

    /// The text that the file had before the breach.
    pub fn kept(&self, breach: &Breach) -> Text {
        breach.copy.as_ref().map_or(Text::Absent, |copy| self.read(Path::new(copy)))
    }

    pub fn config_before(&self, loosened: &[Loosened]) -> Config {
        let config = self.config(&self.layers, &|path| {
            let found = loosened.iter().find(|it| self.world.root().join(&it.breach.path) == path);
            found.map(|it| self.kept(&it.breach))
        });
        let policies = self.world.layers().iter().filter(|layer| layer.is_policy);
        policies.fold(config, |config, it| config.under_policy(&it.source).unwrap_or(config))
    }

    pub fn loosenings(&self, path: &Path, before: &Text, after: &Text) -> Vec<String> {
        // The user's file is judged without the project's, as it holds in other projects too.
        let layer = self.layers.iter().position(|names| names.iter().any(|name| name == path));
        let mut how = match (layer, self.world.host_settings()) {
            (Some(layer), _) => {
                let with = |text: &Text| {
                    self.config(&self.layers[..=layer], &|it| (it == path).then(|| text.clone()))
                };
                with(before).loosenings(&with(after))
            }
            (None, _) if *after == Text::Unknown => vec!["makes it unreadable".to_owned()],
            (None, Some(host)) => host
                .loosenings(before.known().unwrap_or_default(), after.known().unwrap_or_default()),
            (None, None) => Vec::new(),
        };
        if how.len() > MOST_REASONS {
            how.truncate(MOST_REASONS - 1);
            how.push("loosens more besides".to_owned());
        }
        how
    }

    /// What andon would load, were some files to hold another text.
    fn config(&self, layers: &[[PathBuf; 2]], instead: &dyn Fn(&Path) -> Option<Text>) -> Config {
        layers.iter().fold(Config::default(), |config, names| {
            let mut texts =
                names.iter().map(|path| instead(path).unwrap_or_else(|| self.read(path)));
            match texts.find(|text| *text != Text::Absent) {
                Some(Text::Known(text)) if text.len() <= LARGEST_FILE => {
                    config.with_file(&text).unwrap_or(config)
                }
                _ => config,
            }
        })
    }

    pub fn read(&self, path: &Path) -> Text {
        match self.world.read(path, LARGEST_COMPARED) {
            Ok(text) => Text::Known(text),
            Err(Unreadable::Missing) => Text::Absent,
            Err(_) => Text::Unknown,
        }
    }
}
