//! `andon uninstall`.

use std::io::ErrorKind;
use std::process::ExitCode;

use andon_claude::install::client::{self, ClientError};
use andon_store::Homes;
use serde_json::json;

use crate::arguments::Format;
use crate::failure::{DONE, Outcome, failure};
use crate::output::{self, say};

pub(crate) fn run(format: Format) -> Outcome {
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
    if let Err(error) = std::fs::remove_dir_all(&folder)
        && error.kind() != ErrorKind::NotFound
    {
        return Err(failure!("{} cannot be removed: {error}", folder.display()));
    }
    let kept = [&homes.config, &homes.data, &homes.state].map(|path| path.to_string_lossy());
    if format.json {
        let later: Vec<String> = later.iter().map(|step| client::as_typed(step)).collect();
        let json = json!({ "unregistered": later.is_empty(), "run_later": later, "kept": kept });
        output::json(&json);
        return DONE;
    }
    say!("The plugin is removed. Your config, lessons, plans and journals are kept in:");
    kept.iter().for_each(|path| say!("  {path}"));
    if !later.is_empty() {
        let why = "`claude` is not on PATH, so it may still list the plugin.";
        super::install::print_later(why, &later);
    }
    DONE
}
