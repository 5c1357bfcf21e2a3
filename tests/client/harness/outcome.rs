//! What the model and the user saw of a session.

use std::fmt;

use serde_json::Value;

use super::model::{Conversations, MAIN};

#[derive(Default)]
pub(crate) struct Outcome {
    pub session_id: String,
    /// The permission prompts put to the user, in order.
    pub asked: Vec<Question>,
    /// The notices shown to the user, such as a hook's `systemMessage`, in order.
    pub told: Vec<String>,
    /// The client's whole output, for whatever else a test needs.
    pub events: Vec<Value>,
    pub(super) shown: Conversations,
}

#[derive(Debug)]
pub(crate) struct Question {
    pub tool: String,
    pub input: Value,
    /// Why the user is asked: a hook's reason for `ask`, or the client's own. May be empty.
    pub reason: String,
}

/// What is new to the model in one request.
#[derive(Debug, Default)]
pub(crate) struct Shown {
    pub results: Vec<ToolResult>,
    /// Everything else: prompts, reminders and what hooks added.
    pub context: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct ToolResult {
    pub text: String,
    pub is_error: bool,
}

impl Outcome {
    /// What the model was shown before its first step.
    pub(crate) fn opening(&self) -> &Shown {
        &self.agent(MAIN)[0]
    }

    /// What the model was shown after this step of the script, counting from 0.
    #[track_caller]
    pub(crate) fn after(&self, step: usize) -> &Shown {
        let Some(shown) = self.agent(MAIN).get(step + 1) else {
            panic!("the model was not called again after step {step}")
        };
        shown
    }

    /// What the subagent with this prompt was shown: its opening, then one entry for each step.
    #[track_caller]
    pub(crate) fn agent(&self, prompt: &str) -> &[Shown] {
        self.shown.get(prompt).expect("that agent never called the model")
    }

    /// The tools that the user was asked about, in order.
    pub(crate) fn asked_about(&self) -> Vec<&str> {
        self.asked.iter().map(|question| question.tool.as_str()).collect()
    }

    /// The notices to the user that contain `text`.
    pub(crate) fn told_of(&self, text: &str) -> Vec<&str> {
        self.told.iter().map(String::as_str).filter(|notice| notice.contains(text)).collect()
    }
}

impl Shown {
    /// Results and context together: the client puts a hook's words in either.
    pub(crate) fn text(&self) -> String {
        let results = self.results.iter().map(|result| result.text.as_str());
        results.chain(self.context.iter().map(String::as_str)).collect::<Vec<_>>().join("\n")
    }

    /// Whether a call was denied or failed.
    pub(crate) fn is_error(&self) -> bool {
        self.results.iter().any(|result| result.is_error)
    }

    #[track_caller]
    pub(crate) fn assert_has(&self, text: &str) -> &Self {
        assert!(self.text().contains(text), "the model was not shown {text:?}, only:\n{self}");
        self
    }

    #[track_caller]
    pub(crate) fn assert_lacks(&self, text: &str) -> &Self {
        assert!(!self.text().contains(text), "the model was shown {text:?}:\n{self}");
        self
    }

    #[track_caller]
    pub(crate) fn assert_ran(&self) -> &Self {
        assert!(!self.results.is_empty() && !self.is_error(), "the call did not run:\n{self}");
        self
    }

    /// Asserts that a hook denied the call, with a reason that names `gate`.
    #[track_caller]
    pub(crate) fn assert_denied_by(&self, gate: &str) -> &Self {
        let denies = |result: &ToolResult| {
            result.is_error && result.text.contains("hook error") && result.text.contains(gate)
        };
        assert!(self.results.iter().any(denies), "{gate} did not deny the call:\n{self}");
        self
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for ToolResult { text, is_error } in &self.results {
            writeln!(f, "[{}] {text}", if *is_error { "error" } else { "result" })?;
        }
        // The client's own reminders run to pages.
        let paragraphs = self.context.iter().flat_map(|text| text.split("<system-reminder>"));
        paragraphs.filter(|text| !text.trim().is_empty()).try_for_each(|text| {
            let length = if text.contains("andon") { 10_000 } else { 100 };
            writeln!(f, "[context] {:.length$}", text.trim())
        })
    }
}
