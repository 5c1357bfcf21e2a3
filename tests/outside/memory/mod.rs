//! Lessons and categories.

mod categories;
mod import;
mod lessons;
mod lint;
mod recall;
