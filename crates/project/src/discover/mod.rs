//! The checks that a project expects of a change.

use std::path::Path;

use andon_shell::checks::Check;

use crate::project::{Files, Project};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProjectCheck {
    /// What to type at the top of the work tree, such as `npm run lint` or `cd web && pnpm test`.
    pub command: String,
    /// The file that asks for it, relative to the work tree.
    pub source: String,
    /// What [`resolve`](crate::resolve) gives for the command. It is never empty.
    pub checks: Vec<Check>,
    /// It is owed only for changes that fit these [`Globs`](andon_text::Globs), if there are any.
    pub only_for: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Discovery {
    /// The most useful first.
    pub checks: Vec<ProjectCheck>,
    /// A sentence for each file that could not be parsed.
    pub unreadable: Vec<String>,
}

pub fn discover(root: &Path, files: &dyn Files) -> Discovery {
    Discovery { checks: Vec::new(), unreadable: Project::new(root, files).unreadable() }
}

/// Whether a change to this file, relative and with forward slashes, could change what is found.
pub fn is_source(path: &str) -> bool {
    path.starts_with(".github/")
}
