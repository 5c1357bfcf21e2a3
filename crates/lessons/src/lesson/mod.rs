//! One recorded failure, and what to do instead.

mod body;
mod front;
mod gist;
mod read;
mod settle;
#[cfg(test)]
mod tests;
mod write;

use andon_text::Globs;
pub use gist::Gist;
pub(crate) use read::file_stem;
pub use read::{NotALesson, is_index, parse};
use serde::{Deserialize, Serialize};
pub use settle::{id_key, in_effect};
pub use write::{Draft, Field, append, set, slug, with_tier};

/// The version of the lesson format. A lesson that names none is read as this one.
const VERSION: u64 = 1;
/// In bytes. Real lessons stay under 60 KB.
pub const LARGEST_LESSON: usize = 512 * 1024;

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Lesson {
    /// All that a message needs.
    pub card: Card,
    /// `surface_trigger_keywords`, with the tags of other tools' notes.
    pub keywords: Vec<String>,
    /// Requests that would lead to the failure, with other tools' `applies_when` and `symptoms`.
    pub situations: Vec<String>,
    pub triggers: Triggers,
    /// The one line that is pushed into every session, if the user has promoted the lesson.
    pub directive: Option<String>,
    /// The front matter states the preferred shape.
    pub states_remedy: bool,
    pub evidence: Option<Tier>,
    pub incidents: Vec<String>,
    /// The `type` of a note from a host's memory, in lower case: `feedback`, `project` and so on.
    pub kind: Option<String>,
    /// The Markdown below the front matter.
    pub body: String,
}

/// A lesson in short. Each text but the gist is one line.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Card {
    /// The file's name without its ending, unless the front matter gives an `id`.
    pub id: String,
    /// Relative to the work tree if inside it, and otherwise absolute. Empty for a starter lesson.
    pub path: String,
    pub origin: Origin,
    pub title: String,
    /// Its description, or else its opening.
    pub summary: String,
    pub gist: Gist,
    pub category: Option<String>,
    /// `anti_pattern_shape`, or what the body gives as the problem. May be empty.
    pub anti_pattern: String,
    /// `preferred_shape`, or what the body gives as the remedy. May be empty.
    pub preferred: String,
    /// The front matter states the anti-pattern, so it is a design's shape and not a guess.
    pub states_shape: bool,
    /// The day it was last confirmed, counted from 1970.
    pub confirmed: Option<u32>,
    /// `confirmed_recurrences`: how often it has happened again.
    pub recurrences: u32,
    #[serde(skip_serializing_if = "Standing::is_unstated")]
    pub standing: Standing,
}

/// When a lesson was last added or retired. Among the copies of one lesson the latest holds, so
/// neither an old branch nor an old clone can undo either.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Standing {
    /// In milliseconds from 1970.
    pub since: i64,
    pub retired: bool,
}

impl Standing {
    fn is_unstated(&self) -> bool {
        *self == Self::default()
    }
}

/// Where a lesson comes from. Of two with one id, the earlier here is used.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// A file of the work tree, or of a folder named in config.
    #[default]
    Project,
    /// Added in some worktree or clone of the repository, and not in this one yet.
    Shared,
    /// The user's own, for all projects.
    User,
    /// Ships with andon.
    Starter,
}

/// What brings a lesson up in the middle of work.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Triggers {
    pub paths: Globs,
    /// Each is matched against parsed commands: the program, then words that must follow in order.
    pub commands: Vec<String>,
    /// Each is a text to look for in a command's output, in any case.
    pub errors: Vec<String>,
    /// The first call that matches a path or a command is refused, so the lesson is read first.
    pub guard: bool,
}

impl Triggers {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.commands.is_empty() && self.errors.is_empty()
    }
}

/// How well a lesson is established.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Tier {
    Reproduced,
    Observed,
    Reported,
}

impl Tier {
    pub const ALL: [Self; 3] = [Self::Reproduced, Self::Observed, Self::Reported];

    /// The tier that a text opens with, as in "Reproduced on Linux".
    pub fn named(text: &str) -> Option<Self> {
        let word = text.split(|c: char| !c.is_alphabetic()).next()?;
        Self::ALL.into_iter().find(|tier| word.eq_ignore_ascii_case(tier.into_str()))
    }
}
