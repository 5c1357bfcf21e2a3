//! A plan's way to the user and back, as the calls by which another host would report it.

use andon_core::input::{Happening, Outcome, PlanText, Tool, ToolCall};
use andon_text::{Fingerprint, Phrases, Words};
use serde::Deserialize;

use crate::host::PLAN;

/// The prompts that Codex sends for a user who approves: to go on, and to start afresh with the
/// plan below.
static APPROVES: Phrases = Phrases::new("implement the plan");
static HANDS_OVER: Phrases = Phrases::new("a previous agent produced the plan below");
/// A prompt of nothing but these asks for nothing but the plan.
static ASSENT: Phrases = Phrases::new(
    "yes, yep, ok, okay, sure, please, thanks, good, great, looks, sounds, lgtm, approved, go, \
     ahead, do, proceed, implement, start, now, and, with, for, it, the, this, that, plan",
);
pub(crate) const NOT_APPROVED: &str = "the proposed plan is not in force, so its promises are not checked. To approve it, say \"Implement the plan\".";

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

/// What a prompt outside plan mode does with a plan that was proposed.
pub(crate) enum Answer {
    Approves(Happening),
    PassesOver,
}

/// `offered` gives the plan that awaits an answer or, for `true`, the latest one however old.
pub(crate) fn answer(prompt: &str, offered: impl FnOnce(bool) -> Option<Plan>) -> Option<Answer> {
    let (opening, rest) = prompt.trim_start().split_once("\n\n").unwrap_or((prompt, ""));
    let words = Words::new(&opening[..opening.floor_char_boundary(200)]);
    let is_assent = rest.is_empty() && !words.is_empty() && words.count_other_than(&ASSENT) == 0;
    let plan = match words.starts_with(&HANDS_OVER) {
        true => Plan { id: String::new(), text: rest.to_owned() },
        false => offered(is_assent && words.has(&APPROVES))?,
    };
    Some(match is_assent || words.starts_with(&APPROVES) || words.starts_with(&HANDS_OVER) {
        true => Answer::Approves(Happening::After(plan.call(), Outcome::default())),
        false => Answer::PassesOver,
    })
}

/// A plugin cannot add a kind of subagent, so the reviewer is known by the skill in its task or,
/// as some models encrypt that, by its name.
pub(crate) fn is_review(task_or_name: &str) -> bool {
    task_or_name.contains("andon:plan-reviewer") || task_or_name.starts_with("plan_review")
}
