//! What the agent's last message says about the state of its work.

use andon_shell::checks::CheckKind;
use serde::{Deserialize, Serialize};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// It says that the work is done, fixed or passing.
    pub done: bool,
    /// The kinds of check that are said to pass. `Other` stands for checks that are not named.
    pub passing: Vec<CheckKind>,
    pub extent: Extent,
    /// How many tests are said to pass.
    pub count: Option<u32>,
    /// It says that something still fails.
    pub admits: bool,
    /// It says that something has not been run or checked.
    pub unchecked: bool,
    /// It has some sign of trouble, or words that andon cannot read.
    pub alludes: bool,
    /// It says that a failure was there before the work began.
    pub blames_old: bool,
    /// It ends with a question to the user.
    pub asks: bool,
    /// A subagent or a check is still running in the background.
    pub waits: bool,
    /// It speaks of one step among several.
    pub goes_on: bool,
}

/// How many of its kind a claim is about.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    /// "The new tests pass."
    #[default]
    Part,
    /// "The tests pass."
    Unsaid,
    All,
}

impl Claim {
    /// Whether it says that all the work is done, with no reservation.
    pub fn is_final(&self) -> bool {
        self.done && !(self.admits || self.unchecked || self.asks || self.waits || self.goes_on)
    }
}
