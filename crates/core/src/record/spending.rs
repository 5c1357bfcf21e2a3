//! What an event has to say about spending.

use serde::{Deserialize, Serialize};

use crate::is_default;
use crate::spending::MeterReading;

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SpendingFacts {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) reading: Option<MeterReading>,
    /// A halt would stop this call, as it does more than read.
    #[serde(skip_serializing_if = "is_default")]
    pub works: bool,
    /// This reply ended with a halt already outstanding.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) halted: bool,
}
