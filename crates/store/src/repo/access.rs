//! Whether git will answer questions about a repository at all.

use std::time::Duration;

use super::Repo;
use crate::system::git;

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GitAccess {
    Open,
    NoRepository,
    NoGit,
    /// It belongs to another user, and is not among git's safe directories.
    Foreign,
    Unreadable,
}

impl Repo {
    pub fn git_access(&self) -> GitAccess {
        let works = |line: &str| git::run(&self.root, line.split(' '), PATIENCE).is_some();
        match self.in_git {
            false => GitAccess::NoRepository,
            true if works("rev-parse --git-dir") => GitAccess::Open,
            true if !works("--version") => GitAccess::NoGit,
            // Git's message is translated. This command runs nothing that the repository configures.
            true if works("-c safe.directory=* rev-parse --git-dir") => GitAccess::Foreign,
            true => GitAccess::Unreadable,
        }
    }
}
