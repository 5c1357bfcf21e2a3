//! Reads config files, lays them over one another, and gives each gate its settings.

mod budget;
mod examples;
mod keys;
mod layered;
mod loosening;
mod origins;
mod policy;
mod project;
mod read_file;
mod read_rule;
mod rules;
mod schema;
mod settings;
mod tuning;
mod unknown;

pub use keys::{KEYS, Key, Shape};
pub use layered::{Config, LARGEST_FILE, VERSION};
pub use origins::{Layer, ValueOrigin, origins};
pub use read_rule::{DefinedRule, RULE_KEYS, Setup};
pub use schema::schema;
pub use settings::GateSettings;
pub use tuning::GATE_KEYS;
use tuning::Tuning;
