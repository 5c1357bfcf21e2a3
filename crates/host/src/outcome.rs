//! Runs a hook and reads its reply, as a host does.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use andon_core::record::Verdict;
use serde_json::Value;

/// What one or more hook calls did.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct HookOutcome {
    pub denied: bool,
    pub asked: bool,
    /// A stop was refused.
    pub sent_back: bool,
    pub ended_turn: bool,
    /// Why it was denied, asked about or sent back.
    pub reason: String,
    /// Context for the model.
    pub to_agent: String,
    pub to_user: String,
}

impl HookOutcome {
    /// Starts a hook on any bytes at all. A reply that a host would drop is an error.
    pub fn of(hook: &mut Command, event: &str, payload: &[u8]) -> io::Result<Self> {
        let mut hook = hook.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        // The hook may rightly stop reading a payload that is too large.
        _ = hook.stdin.take().map(|mut stdin| stdin.write_all(payload));
        Self::read(event, &hook.wait_with_output()?).map_err(io::Error::other)
    }

    fn read(event: &str, output: &Output) -> Result<Self, String> {
        if !output.status.success() {
            return Err(format!("{event}: the hook ended with {}", output.status));
        }
        if output.stdout.is_empty() {
            return Ok(Self::default());
        }
        let reply: Value = serde_json::from_slice(&output.stdout)
            .map_err(|error| format!("{event}: the reply is not one JSON object: {error}"))?;
        let specific = &reply["hookSpecificOutput"];
        let permission = specific["permissionDecision"].as_str();
        let misnamed = specific.is_object() && specific["hookEventName"] != event;
        if has_null(&reply) || misnamed || permission == Some("allow") {
            return Err(format!("{event}: the reply breaks the hook protocol: {reply}"));
        }
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (blocked, at_stop) = (reply["decision"] == "block", event.ends_with("Stop"));
        Ok(Self {
            denied: permission == Some("deny") || (blocked && !at_stop),
            asked: permission == Some("ask"),
            sent_back: at_stop && (blocked || specific["additionalContext"].is_string()),
            ended_turn: reply["continue"] == false,
            reason: text(&specific["permissionDecisionReason"]) + &text(&reply["reason"]),
            to_agent: text(&specific["additionalContext"]),
            to_user: join(text(&reply["systemMessage"]), text(&reply["stopReason"])),
        })
    }

    #[must_use]
    pub fn and(self, next: Self) -> Self {
        Self {
            denied: self.denied || next.denied,
            asked: self.asked || next.asked,
            sent_back: self.sent_back || next.sent_back,
            ended_turn: self.ended_turn || next.ended_turn,
            reason: join(self.reason, next.reason),
            to_agent: join(self.to_agent, next.to_agent),
            to_user: join(self.to_user, next.to_user),
        }
    }

    pub fn is_silent(&self) -> bool {
        *self == Self::default()
    }

    pub fn verdict(&self) -> Verdict {
        if self.denied || self.asked || self.sent_back || self.ended_turn {
            Verdict::Block
        } else if self.is_silent() {
            Verdict::Allow
        } else {
            Verdict::Warn
        }
    }
}

/// A whole environment, in which every home folder is under `scratch`.
pub fn scratch_env(scratch: &Path) -> Vec<(OsString, OsString)> {
    let kept =
        ["PATH", "PATHEXT", "SYSTEMROOT"].map(|name| Some((name.into(), std::env::var_os(name)?)));
    let mut env: Vec<(OsString, OsString)> = kept.into_iter().flatten().collect();
    env.extend(["HOME", "USERPROFILE"].map(|name| (name.into(), scratch.join("home").into())));
    env.extend(["TMPDIR", "TMP"].map(|name| (name.into(), scratch.into())));
    env.push(("ANDON_HOME".into(), scratch.join("andon").into()));
    env
}

fn has_null(value: &Value) -> bool {
    value.is_null() || value.as_object().is_some_and(|fields| fields.values().any(has_null))
}

fn join(first: String, second: String) -> String {
    let separator = if first.is_empty() || second.is_empty() { "" } else { "\n" };
    first + separator + &second
}
