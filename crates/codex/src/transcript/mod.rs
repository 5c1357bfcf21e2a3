//! A session's transcript: its latest rows, its token usage, and all of it for a replay.

mod backwards;
mod recording;
mod rows;
mod usage;

use std::fs::File;
use std::path::Path;

use andon_store::file;

use crate::plan::Plan;
use backwards::rows_with;
pub use recording::Recording;
use rows::{Body, Item, Row, Session};
pub use usage::meter;

/// How the name of a transcript begins.
pub(crate) const PREFIX: &str = "rollout-";
const TURN_STARTED: &str = "\"task_started\"";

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
                    return Turn { is_planning: row.is_planning(), ..turn };
                }
                _ => {}
            }
        }
        turn
    }

    pub(crate) fn last_turns_plan(&self) -> Option<Plan> {
        let earlier =
            self.latest(&[TURN_STARTED, "\"Plan\""]).filter(|row| row.turn_id != self.turn);
        earlier.take_while(|row| !row.starts_turn()).find_map(|row| match row.item? {
            Item::Plan(plan) => Some(plan),
            _ => None,
        })
    }

    /// The latest prompt.
    pub(crate) fn task(&self) -> Option<String> {
        self.latest(&["\"UserMessage\""]).find_map(|row| match row.item? {
            Item::UserMessage(message) => Some(message.text()),
            _ => None,
        })
    }
}
