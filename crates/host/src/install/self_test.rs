//! The result of pushing one event through an installed hook.

use std::io;

use serde::Serialize;

use crate::HookOutcome;

/// A plan that any install sends back.
pub const HASTY_PLAN: &str = "# Tidy up\n\n1. Add a migration that drops the `users` table.\n";

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub passed: bool,
    /// What went wrong, if anything did.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub detail: String,
}

pub fn check(
    name: &'static str,
    reply: io::Result<HookOutcome>,
    is_right: fn(&HookOutcome) -> bool,
) -> Check {
    let detail = match reply {
        Ok(reply) if is_right(&reply) => String::new(),
        Ok(reply) => format!("the hook answered {}. {}", reply.verdict().into_str(), reply.to_user),
        Err(error) => error.to_string(),
    };
    Check { name, passed: detail.is_empty(), detail }
}
