//! Writes a reply as hosts read it. One `null` or misplaced field would void all of it.

use andon_core::decide::{Reply, Response};
use andon_text as text;
use serde::Serialize;

/// How long a message may be for a host to pass it on whole.
#[derive(Clone, Copy)]
pub struct Room {
    pub most: usize,
    /// How much of that a character takes.
    pub size_of: fn(char) -> usize,
}

#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Wire<'a> {
    #[serde(rename = "continue", skip_serializing_if = "Option::is_none")]
    goes_on: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    system_message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hook_specific_output: Option<Specific<'a>>,
}

#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Specific<'a> {
    hook_event_name: &'a str,
    /// Never "allow", which would skip the user's own permission prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_context: Option<String>,
}

/// The JSON to print for `event`, or `None` if there is nothing to say.
pub fn render(event: &str, reply: &Reply, room: Room) -> Option<String> {
    let fitted = |message: &str| fitted(message, room);
    let mut wire = Wire { system_message: fitted(&reply.to_user), ..Wire::default() };
    let mut specific = Specific { hook_event_name: event, ..Specific::default() };
    if takes_context(event) {
        specific.additional_context = fitted(&reply.to_agent);
    }
    match (event, reply.response) {
        (_, Response::None) => {}
        ("PreToolUse", response) => {
            specific.permission_decision =
                Some(if response == Response::Ask { "ask" } else { "deny" });
            specific.permission_decision_reason = fitted(&reply.reason);
        }
        ("Stop" | "SubagentStop" | "ConfigChange" | "UserPromptExpansion", _) => {
            (wire.decision, wire.reason) = (Some("block"), fitted(&reply.reason));
        }
        _ => {}
    }
    if reply.response == Response::RefuseAndEndTurn {
        let why = "andon ended the turn, as the agent kept running into this.";
        (wire.goes_on, wire.stop_reason) =
            (Some(false), fitted(&format!("{why}\n{}", reply.reason)));
    }
    if specific.permission_decision.is_some() || specific.additional_context.is_some() {
        wire.hook_specific_output = Some(specific);
    }
    (wire != Wire::default()).then(|| serde_json::to_string(&wire).ok()).flatten()
}

/// Context at Stop would restart the turn, or void the reply.
fn takes_context(event: &str) -> bool {
    event.starts_with("PostTool")
        || matches!(event, "PreToolUse" | "UserPromptSubmit" | "SessionStart" | "SubagentStart")
}

/// A message as the host will pass it on whole, or `None` if it is empty.
fn fitted(message: &str, Room { most: mut room, size_of }: Room) -> Option<String> {
    let fits = |c: &char| room.checked_sub(size_of(*c)).map(|left| room = left).is_some();
    (!message.is_empty()).then(|| text::harmless(message).chars().take_while(fits).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOM: Room = Room { most: 200, size_of: char::len_utf16 };

    fn render(event: &str, reply: &Reply) -> Option<String> {
        super::render(event, reply, ROOM)
    }

    fn reply(response: Response, reason: &str, to_agent: &str) -> Reply {
        Reply { response, reason: reason.into(), to_agent: to_agent.into(), ..Reply::default() }
    }

    #[test]
    fn a_warning_leaves_the_permission_flow_alone() {
        assert_eq!(render("PreToolUse", &Reply::default()), None);
        assert_eq!(
            render("PreToolUse", &reply(Response::None, "", "mind")).unwrap(),
            r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":"mind"}}"#
        );
    }

    #[test]
    fn a_stop_gets_no_context() {
        assert_eq!(render("Stop", &reply(Response::None, "", "mind")), None);
        assert_eq!(
            render("Stop", &reply(Response::Refuse, "red", "")).unwrap(),
            r#"{"decision":"block","reason":"red"}"#
        );
    }

    #[test]
    fn ending_the_turn_also_denies_the_call() {
        let json = render("PreToolUse", &reply(Response::RefuseAndEndTurn, "stuck", "")).unwrap();
        assert!(
            json.contains(r#""continue":false"#) && json.contains(r#""permissionDecision":"deny""#)
        );
    }

    #[test]
    fn context_stays_within_what_the_host_passes_whole() {
        assert_eq!(fitted(&"😀".repeat(600), ROOM).unwrap().encode_utf16().count(), ROOM.most);
    }
}
