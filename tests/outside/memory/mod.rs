//! Lessons and categories.

mod categories;
mod import;
mod lint;
mod recall;
