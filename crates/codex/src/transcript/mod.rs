//! A session's transcript: its latest rows, its token usage, and all of it for a replay.

mod backwards;
mod files;
mod recording;
mod rows;
mod usage;

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use andon_store::file;

use crate::plan::{self, Offer, Plan, Since};
use backwards::rows_with;
pub use files::parent_of;
pub use recording::recording;
use rows::{Body, Item, Row, Session};
pub use usage::meter;

/// How the name of a transcript begins.
pub(crate) const PREFIX: &str = "rollout-";
const TURN_STARTED: &str = "\"task_started\"";
const PROMPTED: &str = "\"UserMessage\"";

pub(crate) fn is_named(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
}

/// A transcript that is being written. It is read from its end, and only as far as is needed. What
/// it does not have yet is unknown.
pub(crate) struct Transcript {
    file: Option<File>,
    /// The id of the turn that the hook is about.
    turn: Option<String>,
}

#[derive(Default)]
pub(crate) struct Turn {
    pub is_planning: bool,
    pub is_for_goal: bool,
    /// The plan that it has proposed since it was last sent back.
    pub plan: Option<Plan>,
    pub stops_refused: usize,
}

impl Transcript {
    pub(crate) fn open(path: Option<&Path>, turn: Option<String>) -> Self {
        Self { file: path.and_then(|path| Some(file::open(path).ok()?.0)), turn }
    }

    /// The rows that have any of these texts, the latest first.
    fn latest<'a>(&'a self, signs: &'a [&str]) -> impl Iterator<Item = Body> + 'a {
        let lines = self.file.iter().flat_map(|file| rows_with(file, signs));
        lines.filter_map(|line| Some(Row::read(&line).ok()?.payload))
    }

    pub(crate) fn is_unattended(&self) -> bool {
        self.file.as_ref().is_some_and(|file| Session::of(file).is_unattended())
    }

    /// A command's exit status, and its output.
    pub(crate) fn result_of(&self, call: &str) -> Option<(Option<i32>, String)> {
        let sign = format!("\"{call}\"");
        // Nothing older than the model's request for the call can be its result.
        self.latest(&[&sign]).take_while(|row| row.kind != "function_call").find_map(
            |row| match row.item? {
                Item::CommandExecution(ran) if ran.id == call => {
                    Some((ran.exit_code, ran.aggregated_output.unwrap_or_default()))
                }
                _ => None,
            },
        )
    }

    pub(crate) fn turn(&self) -> Turn {
        let mut turn = Turn::default();
        let rows = self.latest(&[TURN_STARTED, "\"Plan\"", "\"HookPrompt\""]);
        for row in rows
            .filter(|row| row.turn_id.is_some())
            .take_while(|row| self.turn.is_none() || row.turn_id == self.turn)
        {
            match row.item {
                Some(Item::Plan(plan)) if turn.stops_refused == 0 => {
                    _ = turn.plan.get_or_insert(plan)
                }
                Some(Item::HookPrompt {}) => turn.stops_refused += 1,
                None if row.starts_turn() => {
                    return Turn {
                        is_planning: row.is_planning(),
                        is_for_goal: row.is_for_goal(),
                        ..turn
                    };
                }
                _ => {}
            }
        }
        turn
    }

    /// The latest plan of an earlier turn, unless more than these prompts have followed it.
    pub(crate) fn offer(&self, at_most: Since) -> Option<Offer> {
        let (mut since, mut was_prompted) = (Since::None, false);
        let rows = self.latest(&[TURN_STARTED, "\"Plan\"", PROMPTED]);
        for row in rows.filter(|row| row.turn_id != self.turn) {
            match row.item {
                Some(Item::Plan(plan)) => return Some(Offer { plan, since }),
                Some(Item::UserMessage(_)) => was_prompted = true,
                None if row.starts_turn() && was_prompted => {
                    (since, was_prompted) = (since.and(row.is_planning()), false);
                    (since <= at_most).then_some(())?;
                }
                _ => {}
            }
        }
        None
    }

    /// Whether it is a subagent's that was named, or asked, to review a plan.
    pub(crate) fn is_reviewers(&self) -> bool {
        let session = self.file.as_ref().map(Session::of);
        match session.as_ref().and_then(Session::agent_name) {
            Some(name) if plan::is_review(name) => true,
            _ => self.latest(&[PROMPTED]).next().is_some_and(
                |row| matches!(row.item, Some(Item::UserMessage(task)) if plan::is_review(&task.text())),
            ),
        }
    }

    /// The ids of the subagents that it has dealt with.
    fn agents(&self) -> BTreeSet<String> {
        let rows = self.latest(&["\"SubAgentActivity\"", "\"CollabAgentToolCall\""]);
        let ids = |row: Body| match row.item {
            Some(Item::SubAgentActivity { agent_thread_id }) => vec![agent_thread_id],
            Some(Item::CollabAgentToolCall { receiver_thread_ids }) => receiver_thread_ids,
            _ => Vec::new(),
        };
        rows.flat_map(ids).collect()
    }
}
