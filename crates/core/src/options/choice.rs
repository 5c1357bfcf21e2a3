//! The settings that take one of a few words.

use andon_text::yaml::{Node, Problem};
use andon_text::{same_name, suggestion};
use strum::{IntoStaticStr, VariantArray};

pub trait Choice: Copy + VariantArray + Into<&'static str> {
    fn word(self) -> &'static str {
        self.into()
    }

    fn words() -> Vec<&'static str> {
        Self::VARIANTS.iter().map(|choice| choice.word()).collect()
    }

    fn from_word(word: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|choice| same_name(choice.word(), word))
    }

    fn read(node: &Node) -> Result<Self, Problem> {
        let word = node.text().unwrap_or_default();
        Self::from_word(word).ok_or_else(|| {
            let mut problem = node.unexpected(&format!("one of {}", Self::words().join(", ")));
            problem.message += &suggestion(word, Self::words());
            problem
        })
    }
}

impl<T: Copy + VariantArray + Into<&'static str>> Choice for T {}

/// When a gate may block. At other times it warns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum When {
    Always,
    Irreversible,
}

/// Which column of the gate table gives the levels and thresholds.
#[derive(
    Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Profile {
    /// As `Standard`, but it records and says nothing.
    Observe,
    #[default]
    Standard,
    Strict,
}

/// The sessions in which a gate may block.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Sessions {
    #[default]
    All,
    Attended,
    Unattended,
}
