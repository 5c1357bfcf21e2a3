//! `andon uninstall`.

use std::io::ErrorKind;
use std::process::ExitCode;

use andon_claude::install::client::{self, ClientError};
use andon_store::Homes;
use serde_json::json;

use super::Format;
use crate::failure::{Failure, Outcome};
use crate::output;

pub fn run(format: Format) -> Outcome {
    let homes = Homes::from_env()?;
    let folder = homes.plugin();
    let later = match client::unregister() {
        Ok(()) => Vec::new(),
        Err(ClientError::Missing) => client::removal(),
        // Removing the files now would leave Claude Code with hooks that it cannot start.
        Err(refusal) => {
            output::complain(format!("{refusal}\nNothing was removed."));
            return Ok(ExitCode::FAILURE);
        }
    };
    match std::fs::remove_dir_all(&folder) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            return Err(Failure::new(format!("{} cannot be removed: {error}", folder.display())));
        }
        _ => {}
    }
    let kept = [&homes.config, &homes.data, &homes.state].map(|path| path.to_string_lossy());
    if format.json {
        let later: Vec<String> = later.iter().map(|step| client::as_typed(step)).collect();
        output::json(
            &json!({ "unregistered": later.is_empty(), "run_later": later, "kept": kept }),
        );
        return Ok(ExitCode::SUCCESS);
    }
    output::line("The plugin is removed. Your config, lessons, plans and journals are kept in:");
    kept.iter().for_each(|path| output::line(format!("  {path}")));
    if !later.is_empty() {
        super::install::print_later(
            "`claude` is not on PATH, so it may still list the plugin.",
            &later,
        );
    }
    Ok(ExitCode::SUCCESS)
}
