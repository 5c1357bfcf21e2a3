//! Lessons and categories.

mod categories;
mod failures;
mod folders;
mod import;
mod lessons;
mod lint;
mod outcomes;
mod recall;
