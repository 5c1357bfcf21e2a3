//! Lessons and categories.

mod categories;
mod recall;
