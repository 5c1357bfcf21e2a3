//! Lessons and categories.

mod categories;
