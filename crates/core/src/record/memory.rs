//! What an event has to say about lessons.

use andon_lessons::lesson::Card;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::is_default;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct MemoryFacts {
    /// The categories and directives, for an agent whose context is new.
    pub push: String,
    /// The lessons that apply, best first.
    pub recalls: Vec<Recall>,
    /// The ids of lessons shown earlier that the call opens or names.
    pub opened: Vec<String>,
    pub occasion: Option<Occasion>,
}

/// Something that may be worth a new lesson.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    /// The user corrects how the agent works.
    Correction,
    /// The user says that they have said it before.
    Repetition,
    /// An issue was given this label.
    Incident(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recall {
    pub card: Card,
    pub cue: Cue,
    /// The call is refused once, so that the lesson is read first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub guard: bool,
}

impl Recall {
    /// The key under which the session remembers that this lesson was shown.
    pub fn key(lesson: &str, guard: bool) -> Fingerprint {
        Fingerprint::of(lesson).and([u8::from(guard)])
    }
}

/// What brought a lesson up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    Prompt,
    Issue,
    Plan,
    Path,
    Command,
    Error,
    /// A failure that keeps coming back.
    Failure,
}

impl Cue {
    /// Whether the lesson came up before the work began, while the design was still open.
    pub fn is_design_time(self) -> bool {
        matches!(self, Self::Prompt | Self::Issue | Self::Plan)
    }
}
