//! A plan's way to the user and back, as the calls by which another host would report it.

use andon_core::input::{Happening, Outcome, PlanText, Tool, ToolCall};
use andon_text::{Fingerprint, Phrases, Words, excerpt};
use serde::Deserialize;

use crate::host::PLAN;

/// The prompts that Codex sends for a user who approves: to go on, and to start afresh with the
/// plan below.
static APPROVES: Phrases = Phrases::new("implement the plan");
static HANDS_OVER: Phrases = Phrases::new("a previous agent produced the plan below");
/// A clause of nothing but these asks for nothing but the plan.
static ASSENT: Phrases = Phrases::new(
    "y, yes, yeah, yep, ok, okay, sure, please, thanks, good, great, looks, sounds, lgtm, approved, \
     let, lets, s, to, me, go, ahead, do, proceed, implement, now, with, for, it, the, this, that, plan",
);
/// What makes that an order, whatever follows it, and what is an answer only on its own.
static GO: Phrases = Phrases::new("go ahead, go for it, do it, proceed, implement");
static YES: Phrases = Phrases::new("y, yes, yeah, yep, ok, okay, sure, go, good, lgtm, approved");

#[derive(Clone, Deserialize)]
pub(crate) struct Plan {
    id: String,
    text: String,
}

impl Plan {
    pub(crate) fn submission(self) -> Happening {
        Happening::Before(self.call())
    }

    pub(crate) fn approval(self) -> Happening {
        Happening::After(self.call(), Outcome::default())
    }

    fn call(self) -> ToolCall {
        let input = Fingerprint::of(&self.text);
        let tool = Tool::SubmitPlan(PlanText { text: self.text, path: None });
        ToolCall { id: self.id, name: PLAN.to_owned(), tool, input }
    }
}

/// A plan that an earlier turn proposed.
#[derive(Clone)]
pub(crate) struct Offer {
    pub plan: Plan,
    pub since: Since,
}

/// The prompts that have followed a plan.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Since {
    None,
    InPlanMode,
    Others,
}

impl Since {
    pub(crate) fn and(self, is_planning: bool) -> Self {
        self.max(if is_planning { Self::InPlanMode } else { Self::Others })
    }
}

/// What a prompt outside plan mode does with a plan that was proposed.
pub(crate) enum Answer {
    Approves(Plan),
    /// With what the user is told.
    PassesOver(String),
}

/// `latest` gives the latest plan, unless more than these prompts have followed it.
pub(crate) fn answer(
    prompt: &str,
    is_planning: bool,
    latest: impl FnOnce(Since) -> Option<Offer>,
) -> Option<Answer> {
    if is_planning {
        return None;
    }
    let opening = prompt[..prompt.floor_char_boundary(200)].replace(" and ", ",");
    if Words::new(&opening).starts_with(&HANDS_OVER) {
        let text = prompt.trim_start().split_once("\n\n")?.1.to_owned();
        return Some(Answer::Approves(Plan { id: String::new(), text }));
    }
    let clauses = Vec::from_iter(opening.split_inclusive([',', '.', ';', ':', '!', '?', '\n']));
    let assents = |clause: &&&str| {
        !clause.ends_with('?') && Words::new(clause).count_other_than(&ASSENT) == 0
    };
    let lead = Vec::from_iter(clauses.iter().take_while(assents).map(|clause| Words::new(clause)));
    let has = |phrases| lead.iter().any(|clause| clause.has(phrases));
    let Offer { plan, since } =
        latest(if has(&APPROVES) { Since::Others } else { Since::InPlanMode })?;
    // After another prompt, a mere yes may answer something else.
    let is_yes = since == Since::None && (has(&GO) || has(&YES) && lead.len() == clauses.len());
    if is_yes || has(&APPROVES) {
        return Some(Answer::Approves(plan));
    }
    let title = excerpt(plan.text.trim_start_matches(['#', ' ', '\n']).lines().next()?, 60);
    Some(Answer::PassesOver(format!(
        "the plan \"{title}\" is not in force, so its promises are not checked. To approve it, say \"Implement the plan\"."
    )))
}

/// A plugin cannot add a kind of subagent, so the reviewer is known by the skill in its task or,
/// as some models encrypt that, by its name.
pub(crate) fn is_review(task_or_name: &str) -> bool {
    task_or_name.contains("andon:plan-reviewer") || task_or_name.starts_with("plan_review")
}
