//! What has been checked since the code last changed.

mod observe;
mod state;

pub(crate) use observe::{observe, runs_all};
use serde::{Deserialize, Serialize};
pub use state::{Seen, State};

use andon_text::Fingerprint;

use crate::is_default;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// The call changed code, and did more than tidy up.
    #[serde(skip_serializing_if = "is_default")]
    pub edits_code: bool,
    /// Each required command that the call ran, and whether it passed.
    #[serde(skip_serializing_if = "is_default")]
    pub checks: Vec<(Fingerprint, bool)>,
    /// At a stop, the test files that the plan names and that do not exist.
    #[serde(skip_serializing_if = "is_default")]
    pub undelivered: Vec<String>,
}
