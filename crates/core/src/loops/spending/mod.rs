//! What a session has spent, in tokens, dollars and time.

mod caps;
mod meter;
mod observe;
mod prices;
mod rate;
mod reading;
mod state;
mod tokens;

pub use caps::{Cap, Gauge, Summary};
pub use meter::{Meter, Place, Stamp, Usage};
pub use observe::Fact;
pub(super) use observe::observe;
pub use prices::{Price, Prices};
pub use rate::Pace;
pub use state::State;
pub use tokens::{Tokens, abbreviate};
