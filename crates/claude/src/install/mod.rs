//! Puts the plugin on disk, and tells Claude Code about it.

pub mod client;
mod files;
mod self_test;
mod wiring;

use std::path::PathBuf;

use andon_store::Homes;
pub use files::{binary_in, plugin_version, write_plugin, written};
pub use self_test::{Check, self_test};
pub use wiring::Wiring;

/// Where the plugin is installed. Claude Code runs it in place, so writing here is an upgrade.
pub fn folder(homes: &Homes) -> PathBuf {
    homes.data.join("plugin")
}
