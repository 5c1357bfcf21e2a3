//! How far a repository's own files may reach. A clone can hold a link to anywhere.

use std::fs;
use std::path::{Path, PathBuf};

use andon_core::files;
use andon_text::paths;

use crate::file;

/// As on Linux.
const MOST_LINKS: usize = 40;

/// A work tree, and the folders elsewhere that the user has named.
#[derive(Debug, Clone)]
pub struct Bounds {
    /// With its links followed.
    root: PathBuf,
    trusted: Vec<PathBuf>,
}

impl Bounds {
    pub fn of(root: &Path) -> Self {
        Self { root: file::follow_links(root), trusted: Vec::new() }
    }

    pub(crate) fn trusting(self, trusted: Vec<PathBuf>) -> Self {
        Self { trusted, ..self }
    }

    /// Whether the path stays within bounds, wherever its links lead. It need not exist.
    pub fn holds(&self, path: &Path) -> bool {
        let real = destination(path);
        // The links in a folder of the user's are the user's too.
        let is_trusted = |folder: &PathBuf| {
            path.starts_with(folder) && !path.starts_with(&self.root)
                || real.starts_with(file::follow_links(folder))
        };
        files::is_within(&self.root, &real) || self.trusted.iter().any(is_trusted)
    }
}

/// Where a write to the path would land, even through a link to what does not exist yet.
fn destination(path: &Path) -> PathBuf {
    let mut path = file::follow_links(path);
    for _ in 0..MOST_LINKS {
        let through = |link: &Path| {
            let target = link.parent()?.join(fs::read_link(link).ok()?);
            Some(target.join(path.strip_prefix(link).ok()?))
        };
        let Some(next) = path.ancestors().find_map(through) else { break };
        path = file::follow_links(&next);
    }
    paths::normalise(&path)
}
