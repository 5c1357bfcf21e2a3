//! `andon uninstall`.

use std::process::ExitCode;

use andon_host::install::{ClientError, Scope, Step, remove_plugin};
use andon_store::{Homes, file};
use serde_json::json;

use super::install::{Placement, print_later};
use crate::context;
use crate::failure::{DONE, Outcome, failure};
use crate::output::{self, say};

pub(crate) fn run(placement: &Placement) -> Outcome {
    let (homes, root) = (Homes::from_env()?, context::root()?);
    let (scope, client) = (placement.scope(&root)?, placement.within.host.installer());
    let folder = client.folder(&homes);
    let later = match client.unregister(scope) {
        Ok(()) => Vec::new(),
        Err(ClientError::Missing(_)) => client.removal(scope),
        // Removing the files now would leave the host with hooks that it cannot start.
        Err(refusal) => {
            output::complain(format!("{refusal}\nNothing was removed."));
            return Ok(ExitCode::FAILURE);
        }
    };
    if matches!(scope, Scope::User) {
        remove_plugin(&homes, &folder)
            .map_err(|error| failure!("{} cannot be removed: {error}", folder.display()))?;
    }
    let kept = [&homes.config, &homes.data, &homes.state].map(|path| path.to_string_lossy());
    if placement.within.format.json {
        let later: Vec<String> = later.iter().map(Step::as_typed).collect();
        let json = json!({ "unregistered": later.is_empty(), "run_later": later, "kept": kept });
        output::json(&json);
        return DONE;
    }
    if matches!(scope, Scope::User) {
        say!("The plugin is removed. Your config, lessons, plans and journals are kept in:");
        kept.iter().for_each(|path| say!("  {path}"));
        if file::paths(&homes.retired()).next().is_some() {
            say!("Its binary is still running. Delete {} later.", homes.retired().display());
        }
    } else if later.is_empty() {
        say!("This project's settings no longer enable the plugin.");
    }
    if !later.is_empty() {
        let name = client.program().name;
        print_later(&format!("`{name}` is not on PATH, so it may still list the plugin."), &later);
    }
    DONE
}
