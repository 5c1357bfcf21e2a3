//! Puts the plugin on disk, and tells Claude Code about it.

pub mod client;
mod files;
mod hook_settings;
mod self_test;

pub use files::{binary_in, plugin_version, remove_plugin, write_plugin, written};
pub use hook_settings::HookSettings;
pub use self_test::{Check, self_test};
