//! A plan's way to the user and back, as the calls by which another host would report it.

use andon_core::input::{Happening, Outcome, PlanText, Tool, ToolCall};
use andon_text::Fingerprint;
use serde::Deserialize;

use crate::host::{HOST, PLAN};

/// The prompts that Codex sends for a user who approves: to go on, and to start afresh with the
/// plan below.
const APPROVES: &str = "Implement the plan";
const HANDS_OVER: &str = "A previous agent produced the plan below";

#[derive(Clone, Deserialize)]
pub(crate) struct Plan {
    id: String,
    text: String,
}

impl Plan {
    pub(crate) fn submission(self) -> Happening {
        Happening::Before(self.call())
    }

    fn call(self) -> ToolCall {
        let input = Fingerprint::of(&self.text);
        let tool = Tool::SubmitPlan(PlanText { text: self.text, path: None });
        ToolCall { id: self.id, name: PLAN.to_owned(), tool, input }
    }
}

/// The approval that a prompt outside plan mode stands for. `proposed` is the last turn's plan.
pub(crate) fn approval(prompt: &str, proposed: impl FnOnce() -> Option<Plan>) -> Option<Happening> {
    let opens_with = |words: &str| {
        prompt.trim_start().get(..words.len()).is_some_and(|it| it.eq_ignore_ascii_case(words))
    };
    let plan = match prompt.split_once("\n\n") {
        Some((_, text)) if opens_with(HANDS_OVER) => {
            Plan { id: String::new(), text: text.to_owned() }
        }
        _ => opens_with(APPROVES).then(proposed)??,
    };
    Some(Happening::After(plan.call(), Outcome::default()))
}

/// A plugin cannot add a kind of subagent, so the reviewer is known by the skill in its task.
pub(crate) fn is_review(task: &str) -> bool {
    task.contains(HOST.plan_reviewer)
}
