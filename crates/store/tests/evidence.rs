//! Plans and searches against a small real repository.

mod with_git;
