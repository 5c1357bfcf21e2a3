//! Tokens and their prices, and how to follow a host's record of them.

mod meter;
mod prices;
mod rate;
mod reading;
mod tokens;

pub use meter::{LogPosition, LogStamp, Meter, Usage};
pub use prices::{Price, Prices, dollars};
pub use rate::Pace;
pub(crate) use rate::Rate;
pub(crate) use reading::{MeterProgress, MeterReading};
pub use tokens::{Tokens, TokensByModel, abbreviate};
