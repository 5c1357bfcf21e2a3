//! One call, reduced to what is compared in order to find repeats and runs of errors.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::CallError;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct CallStep {
    /// What it asks for, without what cannot change the answer, such as a pause before it.
    pub input: Fingerprint,
    /// What variants of the call have in common: its programs and first operands, or else the tool.
    pub family: Fingerprint,
    /// The tool and its file. Empty for a command, which the event already quotes.
    pub name: String,
    pub manner: Access,
    pub end: StepResult,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// It is known only to read or search.
    Reads,
    /// It may only be polling for a change: a status command, or a tool andon does not know.
    Polls,
    /// It sleeps, or is the first call after a sleep.
    Waits,
    /// It runs a check that passes, which may be run again to be sure.
    Passes,
    #[default]
    Acts,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepResult {
    /// It is about to run.
    #[default]
    NotYet,
    /// It gave this output.
    Gave(Fingerprint),
    Failed(CallError),
    /// A red test run or a crash, which counts as fixing and not as an error.
    Red,
}

impl CallStep {
    /// Whether it does nothing but sleep.
    pub(crate) fn only_sleeps(&self) -> bool {
        self.manner == Access::Waits && self.input == Fingerprint::default()
    }

    pub fn error(&self) -> Option<&CallError> {
        match &self.end {
            StepResult::Failed(error) => Some(error),
            _ => None,
        }
    }
}
