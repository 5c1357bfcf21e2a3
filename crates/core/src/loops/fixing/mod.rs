//! Edit, test, edit, test: is it getting anywhere?

mod attempts;
mod diagnosis;
mod limits;
mod observe;
mod run;
mod state;

pub use attempts::Loop;
pub use diagnosis::{Cause, Diagnosis, Trend};
pub use limits::{Halt, Limits};
pub(crate) use observe::observe;
pub use run::{Fact, Mark, Run, Scope};
pub use state::State;
