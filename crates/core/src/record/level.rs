//! How far a gate goes, and which group it is in.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// How far a gate goes, weakest first.
#[derive(
    Debug,
    Default,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Level {
    #[default]
    Off,
    /// Records what it would have done, and says nothing.
    Observe,
    Warn,
    /// Refuses once, and lets the same call through when it is made again.
    Pause,
    /// Blocks, and the user can lift it on the spot.
    Escalate,
    Block,
}

impl Level {
    /// Whether only the user, or the remedy, gets the agent past it.
    pub fn blocks(self) -> bool {
        self >= Self::Escalate
    }

    /// Whether it stops a call, if only once.
    pub fn refuses(self) -> bool {
        self >= Self::Pause
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Group {
    Plan,
    Memory,
    Loops,
    Integrity,
    /// The rules in config, but for those on plans.
    Rules,
}

impl Group {
    /// The groups of built-in gates.
    pub const ALL: [Self; 4] = [Self::Plan, Self::Memory, Self::Loops, Self::Integrity];

    /// The name of every group, that of the rules included.
    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        Self::ALL.into_iter().chain([Self::Rules]).map(<&str>::from)
    }
}
