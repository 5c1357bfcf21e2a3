//! `andon reset`.

use std::process::ExitCode;

use andon_core::input::{Happening, Input};
use serde_json::json;

use super::InSession;
use crate::failure::{Failure, Outcome};
use crate::{engine, output};

pub fn run(arguments: &InSession) -> Outcome {
    let (result, session) = match arguments.site()? {
        None => ("There is no session in this work tree, so there is nothing to clear.", None),
        Some(site) => {
            let input = Input::from_command(site.cwd.clone(), Happening::Reset);
            let result = match engine::handle(&site, &input, &|_| false) {
                Ok(_) => "The session's loops and circuits are cleared. Spending caps still hold.",
                // Claude Code's sandbox. The hook, which is outside it, completes the command.
                Err(_) if andon_claude::env::session().is_some() => "andon's hook will clear them.",
                Err(why) => {
                    return Err(Failure::new(format!("the journal cannot be written: {why}")));
                }
            };
            (result, Some(site.journal.id.to_string()))
        }
    };
    match arguments.format.json {
        true => output::json(&json!({ "session": session, "result": result })),
        false => output::line(result),
    }
    Ok(ExitCode::SUCCESS)
}
