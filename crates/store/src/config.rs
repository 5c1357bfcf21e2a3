//! Finds the config files and lays them over one another.

use std::path::{Path, PathBuf};

use andon_core::config::{Config, LARGEST_FILE};
use andon_core::files;
use andon_core::world::Unreadable;

use crate::{Homes, file};

#[derive(Debug, Default)]
pub struct Loaded {
    pub config: Config,
    /// One sentence for each file that was skipped.
    pub troubles: Vec<String>,
}

pub fn load(homes: &Homes, root: &Path) -> Loaded {
    let mut loaded = Loaded::default();
    for folder in [homes.config.clone(), root.join(".andon")] {
        let Some((path, source)) = read_in(&folder) else { continue };
        let layered = source.map_err(|why| format!(" {why}")).and_then(|source| {
            loaded.config.with_file(&source).map_err(|problems| {
                let first = problems.first().map(|it| format!(":{}: {}", it.line, it.message));
                first.unwrap_or_default()
            })
        });
        match layered {
            Ok(config) => loaded.config = config,
            Err(why) => {
                let (name, stop) =
                    (files::relative(root, &path), if why.ends_with('?') { "" } else { "." });
                loaded
                    .troubles
                    .push(format!("{name}{why}{stop} The file is skipped until that is mended."));
            }
        }
    }
    loaded
}

fn read_in(folder: &Path) -> Option<(PathBuf, Result<String, Unreadable>)> {
    ["config.yaml", "config.yml"].into_iter().find_map(|name| {
        let path = folder.join(name);
        let source = file::read_text(&path, LARGEST_FILE);
        (source != Err(Unreadable::Missing)).then_some((path, source))
    })
}
