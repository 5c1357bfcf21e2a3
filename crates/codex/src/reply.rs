//! Fits a reply to what Codex can do. It lets a call run if the reply asks the user or ends the turn.

use std::path::Path;

use andon_core::decide::{Reply, Response};
use andon_host::Payload;
use andon_host::reply::{self, Room};
use andon_text::{paths, shell_word};

use crate::transcript::Transcript;

/// Longer context is cut, by an estimate of its tokens.
const ROOM: Room = Room { most: 9_500, size_of: char::len_utf8 };
/// How the id of a call begins that the model's own script makes.
const IN_SCRIPT: &str = "exec-";

/// The JSON to print, or `None` if there is nothing to say. `program` is this binary.
pub fn render(payload: &Payload, mut reply: Reply, program: Option<&Path>) -> Option<String> {
    let Reply { response, reason, to_agent, to_user, awaits_user } = &mut reply;
    // No hook can end a goal, which would meet the refusal again in turn after turn.
    if *awaits_user && Transcript::open(payload.transcript.as_deref(), None).turn().is_for_goal {
        *reason = joined(reason, "If the goal cannot go on without this, mark it as blocked.");
        *to_user = joined(
            to_user,
            "andon: the goal goes on using tokens while this is refused. Pause the goal, or lift the block.",
        );
    }
    let mut tell_user = |text: &str| *to_user = joined(to_user, text);
    *response = match (&*payload.event, *response) {
        (_, Response::None) => Response::None,
        ("PreToolUse", _) => {
            // A script that catches the refusal hides its reason from the model.
            if payload
                .input
                .happening
                .call()
                .is_some_and(|(call, _)| call.id.starts_with(IN_SCRIPT))
            {
                *to_agent = joined(to_agent, reason);
            }
            Response::Refuse
        }
        ("Stop" | "SubagentStop", Response::Refuse) if !payload.is_last_stop => Response::Refuse,
        // Ending the turn is how a plan is put to the user.
        ("Stop" | "SubagentStop", Response::Ask) => {
            tell_user(reason);
            Response::None
        }
        ("Stop" | "SubagentStop", _) => {
            tell_user(&format!("andon has let the turn end, though this still stands.\n{reason}"));
            Response::None
        }
        // A refusal here would drop the prompt, or take the place of the call's output.
        _ => {
            tell_user(reason);
            *to_agent = joined(to_agent, reason);
            Response::None
        }
    };
    // The plugin's `bin` is on nobody's PATH.
    if let Some(program) = program {
        let spelled = format!("`{} ", shell_word(&paths::shown(program)));
        for text in [reason, to_agent, to_user] {
            *text = text.replace("`andon ", &spelled);
        }
    }
    reply::render(&payload.event, &reply, ROOM)
}

fn joined(text: &str, more: &str) -> String {
    match text {
        "" => more.to_owned(),
        _ if text.contains(more) => text.to_owned(),
        _ => format!("{text}\n{more}"),
    }
}
