//! `andon reset`.

use std::process::ExitCode;

use andon_core::commands::LEFT_TO_HOOK;
use andon_core::input::{Happening, Input};
use andon_core::record::Wiring;
use andon_engine as engine;
use serde_json::json;

use super::InSession;
use crate::failure::{Failure, Outcome};
use crate::output;

pub fn run(arguments: &InSession) -> Outcome {
    let (result, session) = match arguments.workspace()? {
        None => (
            "There is no session in this work tree, so there is nothing to clear.".to_owned(),
            None,
        ),
        Some(workspace) => {
            let input = Input::from_command(workspace.cwd.clone(), Happening::Reset);
            let result = match engine::handle(&workspace, &input, &Wiring::default()) {
                Ok(_) => "The session's loops and circuits are cleared. Spending caps still hold.",
                // Claude Code's sandbox. The hook, which is outside it, completes the command.
                Err(_) if andon_claude::env::session().is_some() => {
                    &format!("{LEFT_TO_HOOK} clear them.")
                }
                Err(why) => {
                    return Err(Failure::new(format!("the journal cannot be written: {why}")));
                }
            };
            (result.to_owned(), Some(workspace.journal.id.to_string()))
        }
    };
    match arguments.format.json {
        true => output::json(&json!({ "session": session, "result": result })),
        false => output::line(result),
    }
    Ok(ExitCode::SUCCESS)
}
