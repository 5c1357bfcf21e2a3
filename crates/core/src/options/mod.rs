//! The values of config that a gate may read.

mod caps;
mod choice;
mod condition;
mod matching;
mod values;

pub use caps::{Cap, Gauge};
pub use choice::{Choice, Profile, Sessions, When};
pub(crate) use condition::compile;
pub use condition::{Condition, On, names_tool};

pub use values::{Budget, LessonOptions, Options, PlanOptions};
