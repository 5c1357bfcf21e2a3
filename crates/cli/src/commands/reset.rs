//! `andon reset`.

use andon_core::commands::LEFT_TO_HOOK;
use andon_core::input::{Happening, Input};
use andon_core::record::Wiring;
use andon_engine as engine;
use andon_store::Workspace;
use serde_json::json;

use crate::arguments::InSession;
use crate::client::Client;
use crate::failure::{DONE, Outcome, failure};
use crate::output;

pub(crate) fn run(arguments: &InSession) -> Outcome {
    let mut workspace = arguments.workspace()?;
    let reset = |workspace: &mut Workspace| {
        let input = Input::from_command(workspace.cwd.clone(), Happening::Reset);
        engine::handle(workspace, &input, &Wiring::default())
    };
    let result = match workspace.as_mut().map(reset) {
        None => "There is no session in this work tree, so there is nothing to clear.",
        Some(Ok(_)) => "The session's loops and circuits are cleared. Spending caps still hold.",
        // The host's sandbox. The hook, which is outside it, completes the command.
        Some(Err(_)) if Client::sessions().next().is_some() => {
            &format!("{LEFT_TO_HOOK} clear them.")
        }
        Some(Err(why)) => return Err(failure!("the journal cannot be written: {why}")),
    };
    let session = workspace.map(|workspace| workspace.journal.id.to_string());
    let json = json!({ "session": session, "result": result });
    arguments.format.print(&json, || output::line(result));
    DONE
}
