//! The settings that take one of a few words.

use andon_text::yaml::{Node, Problem};
use andon_text::{same_name, suggestion};

use crate::record::Level;

pub trait Choice: Copy + PartialEq + 'static {
    const WORDS: &'static [(&'static str, Self)];

    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(_, choice)| *choice == self).map_or("", |(word, _)| word)
    }

    fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.iter().find(|(known, _)| same_name(known, word)).map(|&(_, found)| found)
    }

    fn read(node: &Node) -> Result<Self, Problem> {
        let word = node.text().unwrap_or_default();
        Self::from_word(word).ok_or_else(|| {
            let words: Vec<&str> = Self::WORDS.iter().map(|(word, _)| *word).collect();
            let mut problem = node.unexpected(&format!("one of {}", words.join(", ")));
            problem.message += &suggestion(word, words);
            problem
        })
    }
}

/// When a gate may block. At other times it warns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum When {
    Always,
    Irreversible,
}

impl Choice for When {
    const WORDS: &'static [(&'static str, Self)] =
        &[("always", Self::Always), ("irreversible", Self::Irreversible)];
}

/// Which column of the gate table gives the levels and thresholds.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Profile {
    /// As `Standard`, but it records and says nothing.
    Observe,
    #[default]
    Standard,
    Strict,
}

impl Choice for Profile {
    const WORDS: &'static [(&'static str, Self)] =
        &[("observe", Self::Observe), ("standard", Self::Standard), ("strict", Self::Strict)];
}

/// The sessions in which a gate may block.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Sessions {
    #[default]
    All,
    Attended,
    Unattended,
}

impl Choice for Sessions {
    const WORDS: &'static [(&'static str, Self)] =
        &[("all", Self::All), ("attended", Self::Attended), ("unattended", Self::Unattended)];
}

impl Choice for Level {
    const WORDS: &'static [(&'static str, Self)] = &[
        ("off", Self::Off),
        ("observe", Self::Observe),
        ("warn", Self::Warn),
        ("pause", Self::Pause),
        ("escalate", Self::Escalate),
        ("block", Self::Block),
    ];
}
