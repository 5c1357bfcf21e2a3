//! Each agent's latest calls: do they keep failing alike, repeat, or go round in a circle?

mod circuit;
mod error;
mod history;
mod observe;
mod state;
mod step;

pub use circuit::{Circuit, Limits, Phase, Reading};
pub use error::{Class, Error};
pub use history::{Cycle, History, Repeats};
pub(crate) use observe::observe;
pub use state::{Lane, State};
pub use step::{End, Manner, Step};
