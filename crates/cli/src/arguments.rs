//! The arguments that several commands take.

use andon_core::options::{Choice, Profile};
use andon_store::Workspace;
use clap::Args;
use serde::Serialize;

use crate::client::Client;
use crate::failure::Outcome;
use crate::{context, output};

/// The flag that every command which reports takes.
#[derive(Args, Clone, Copy)]
pub(crate) struct Format {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl Format {
    /// Prints `value` if JSON was asked for, and otherwise calls `as_text`.
    pub(crate) fn print(self, value: &impl Serialize, as_text: impl FnOnce()) {
        if self.json { output::json(value) } else { as_text() }
    }
}

/// The arguments of a command that is about the plugin in one host.
#[derive(Args)]
pub(crate) struct InHost {
    /// Claude Code, or Codex CLI
    #[arg(long, value_enum, default_value = "claude", ignore_case = true)]
    pub host: Client,
    #[command(flatten)]
    pub format: Format,
}

/// The arguments of a command that is about one session.
#[derive(Args)]
pub(crate) struct InSession {
    /// By default the session that this runs in, or else the work tree's latest
    #[arg(long, value_name = "ID")]
    pub session: Option<String>,
    #[command(flatten)]
    pub format: Format,
}

impl InSession {
    /// `None` if the work tree has had no session.
    pub(crate) fn workspace(&self) -> Outcome<Option<Workspace>> {
        let mut workspace = context::workspace()?;
        if let Some(id) = &self.session {
            workspace.journal = context::journal(&workspace.homes, id)?;
        } else if workspace.journal.id.is_terminal() {
            let Some((latest, _)) = workspace.current_session() else { return Ok(None) };
            workspace.journal = latest;
        }
        Ok(Some(workspace))
    }
}

pub(crate) fn profile(word: &str) -> Result<Profile, &'static str> {
    Profile::from_word(word).ok_or("expected observe, standard or strict")
}
