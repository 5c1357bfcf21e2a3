//! What an event has to say about spending.

use serde::{Deserialize, Serialize};

use crate::spending::MeterReading;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SpendingFacts {
    pub(crate) reading: Option<MeterReading>,
    /// A halt would stop this call, as it does more than read.
    pub works: bool,
    /// This reply ended with a halt already outstanding.
    pub(crate) halted: bool,
}
