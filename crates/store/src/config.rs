//! Finds the config files and lays them over one another.

use std::path::{Path, PathBuf};

use andon_core::config::{Config, LARGEST_FILE, Layer, Setup};
use andon_core::files::Unreadable;
use andon_text::paths;
use andon_text::yaml::Problem;

use crate::{Bounds, Homes, SessionId, file, platform};

/// The layer of the user's own file. The others that are no policy are the project's.
pub(crate) const USER: &str = "user";

/// A config file that exists, or that should.
#[derive(Debug, Clone)]
pub struct File {
    pub layer: &'static str,
    pub is_policy: bool,
    pub path: PathBuf,
    pub source: Result<String, Unreadable>,
}

#[derive(Debug)]
pub struct Loaded {
    pub config: Config,
    /// The files that were taken, weakest first.
    pub layers: Vec<Layer>,
    /// One sentence for each file that was not.
    pub troubles: Vec<String>,
}

/// The files of each layer, weakest first.
pub fn files(homes: &Homes, root: &Path) -> Vec<File> {
    let project = root.join(".andon");
    let find = |layer, is_policy, folder: &Path, stem: &str| {
        ["yaml", "yml"].into_iter().find_map(|ending| {
            let path = folder.join(format!("{stem}.{ending}"));
            // Only a link can lead outside, and looking for one costs less than following it.
            let is_linked = folder == project
                && (path.symlink_metadata().ok()?.is_symlink() || project.is_symlink());
            let file = match is_linked && !Bounds::of(root).holds(&path) {
                true => File { layer, is_policy, path, source: Err(Unreadable::Outside) },
                false => File::read(layer, is_policy, path),
            };
            (file.source != Err(Unreadable::Missing)).then_some(file)
        })
    };
    let named = std::env::var_os("ANDON_POLICY").filter(|path| !path.is_empty());
    let layers = [
        find(USER, false, &homes.config, "config"),
        find("project", false, &project, "config"),
        find("local", false, &project, "config.local"),
        named.map(|path| File::read("ANDON_POLICY", true, path.into())),
        // The managed policy is last, so that `ANDON_POLICY` can add to it and never overrule it.
        find("managed", true, &platform::policy_folder(), "policy"),
    ];
    layers.into_iter().flatten().collect()
}

impl File {
    pub fn read(layer: &'static str, is_policy: bool, path: PathBuf) -> Self {
        Self { layer, is_policy, source: file::read_text(&path, LARGEST_FILE), path }
    }

    /// `config` with this file laid over it, and what was skipped as it leads out of `root`.
    pub fn over(
        &self,
        config: &Config,
        root: &Path,
    ) -> Result<(Config, Vec<String>), Vec<Problem>> {
        let unreadable = |why| vec![Problem { line: 1, message: format!("the file {why}") }];
        match self.source.as_ref().map_err(unreadable)? {
            source if self.is_policy => Ok((config.under_policy(source)?, Vec::new())),
            source if self.layer == USER => Ok((config.with_file(source)?, Vec::new())),
            source => config.with_project_file(source, root),
        }
    }
}

/// If a file breaks during a session, the last version of it that worked is used.
pub(crate) fn load(
    setup: Setup,
    homes: &Homes,
    root: &Path,
    session: Option<&SessionId>,
) -> Loaded {
    layered(setup, files(homes, root), root, |path| {
        Some(last_good_folder(homes).join(format!("{}-{}.yaml", session?, file::name_for(path))))
    })
}

pub(crate) fn last_good_folder(homes: &Homes) -> PathBuf {
    homes.state.join("last-good-config")
}

/// `last_good` says where a working copy of a file is kept, if one is.
pub fn layered(
    setup: Setup,
    files: Vec<File>,
    root: &Path,
    last_good: impl Fn(&Path) -> Option<PathBuf>,
) -> Loaded {
    let mut loaded =
        Loaded { config: Config::new(setup), layers: Vec::new(), troubles: Vec::new() };
    for file in files {
        if file.source == Err(Unreadable::Outside) {
            loaded.troubles.push(format!(
                "{} leads outside the work tree, so it is skipped. Settings that are kept \
                 elsewhere belong in your own config.",
                paths::relative(root, &file.path)
            ));
            loaded.config.unopened.push(file.path);
            continue;
        }
        let kept = last_good(&file.path).map(|path| File::read(file.layer, file.is_policy, path));
        match (loaded.take(&file, root), kept) {
            (Ok(source), Some(kept)) if kept.source != file.source => {
                // If it cannot be kept, the only loss is the fallback.
                _ = file::write_private(&kept.path, source.as_bytes());
            }
            (Ok(_), _) => {}
            (Err(Problem { line, message }), kept) => {
                let result = match kept.is_some_and(|kept| loaded.take(&kept, root).is_ok()) {
                    true => "Its last good version is used",
                    false => "The file is skipped",
                };
                let name = paths::relative(root, &file.path);
                let stop = if message.ends_with('?') { "" } else { "." };
                let trouble =
                    format!("{name}:{line}: {message}{stop} {result} until that is mended.");
                loaded.troubles.push(trouble);
            }
        }
    }
    loaded
}

impl Loaded {
    fn take<'a>(&mut self, file: &'a File, root: &Path) -> Result<&'a str, Problem> {
        let layered = file.over(&self.config, root);
        let (config, skipped) = layered.map_err(|mut problems| problems.swap_remove(0))?;
        self.config = config;
        let told = |what| format!("{}: {what}", paths::relative(root, &file.path));
        self.troubles.extend(skipped.into_iter().map(told));
        let (name, source) = (file.layer, file.source.as_deref().unwrap_or_default());
        self.layers.push(Layer { name, is_policy: file.is_policy, source: source.into() });
        Ok(source)
    }
}
