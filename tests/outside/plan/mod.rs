//! The plan gates.

mod battery;
mod commands;
mod lifecycle;
mod required;

use serde_json::Value;

use crate::host::Host;

/// Irreversible, and true of the project that every host starts with.
pub(crate) const GROUNDED: &str = include_str!("../../../crates/cli/src/commands/demo/plan.md");
pub(crate) const HASTY_MIGRATION: &str =
    "# Cursor\n\n1. Add a migration that drops the `jobs` table.\n";
pub(crate) const HASTY_RENAME: &str =
    "# Rename\n\n1. Rename `add` to `append` in every exporter under `src/`.\n";

/// What `andon plan show` says inside the session.
pub(crate) fn shown(host: &Host) -> Value {
    host.cli_in_session(&["plan", "show", "--json"]).json()
}

pub(crate) fn has_plan(host: &Host) -> bool {
    shown(host)["state"] == "in_force"
}

/// The grounded plan, less one section.
pub(crate) fn without(heading: &str) -> String {
    let kept: Vec<&str> =
        GROUNDED.split("\n## ").filter(|section| !section.starts_with(heading)).collect();
    assert!(GROUNDED.contains(&format!("\n## {heading}")));
    kept.join("\n## ")
}
