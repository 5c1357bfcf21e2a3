//! Turns an input into an event. This is the only step that sees bodies or asks the world.

mod applied;
mod branch;
mod bypass;
mod checks;
mod claim;
mod delivery;
mod drift;
mod failing;
mod git_folder;
mod git_hooks;
mod goal;
mod input;
mod looking;
mod memory;
mod observer;
mod pin_threats;
mod pins;
mod plan;
mod removal;
mod rules;
mod settings;
mod settings_attempts;
mod settings_files;
mod special_cases;
mod spending;
mod task;

mod blame;
mod steps;
mod stubs;
mod suite_edits;
mod suite_versions;
mod versions;
mod work;
mod work_tree;

pub use checks::project_checks;
pub use claim::read_claim;
pub use input::{Observation, observe};
pub use memory::is_issue_url;
use observer::Observer;
pub use pins::configured_pins;
pub use rules::match_afresh;
pub use settings::config_in_force;
use settings_files::SettingsFiles;
pub use work_tree::other_tree;
