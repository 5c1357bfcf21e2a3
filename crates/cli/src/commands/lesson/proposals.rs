//! Proposes triggers for a lesson from what has just failed in the session.

use andon_core::command_triggers;
use andon_core::record::{Access, Event, Group};
use andon_lessons::lesson::Lesson;
use andon_store::{Record, Workspace, clock};
use andon_testlog::Kind;
use andon_text::{REDACTED, shell_word};
use serde::Serialize;

/// In milliseconds. An older failure is taken to be another matter.
const JUST_NOW: u64 = 60 * 60 * 1000;
/// In characters. Shorter words turn up in other errors too.
const SHORTEST_ERROR: usize = 12;

#[derive(Default, Serialize)]
pub(crate) struct Proposal {
    commands: Vec<String>,
    errors: Vec<String>,
}

impl Proposal {
    /// Only kinds of trigger that the lesson lacks. A failure that a loop gate spoke of is preferred
    /// to a later one.
    pub(crate) fn for_lesson(workspace: &Workspace, lesson: &Lesson) -> Self {
        let Some((journal, _)) = workspace.current_session() else { return Self::default() };
        let since = clock::now().saturating_sub(JUST_NOW);
        let failure = |Record { event, decision, .. }| {
            let was_loop = decision.rulings.iter().any(|ruling| ruling.group == Group::Loops);
            Some((was_loop, Self::of(&event).filter(|_| event.at >= since)?))
        };
        let failures = journal.records().filter_map(failure);
        let mut proposal = failures.max_by_key(|(was_loop, _)| *was_loop).unwrap_or_default().1;
        proposal.commands.retain(|_| lesson.triggers.commands.is_empty());
        proposal.errors.retain(|_| lesson.triggers.errors.is_empty());
        proposal
    }

    fn of(event: &Event) -> Option<Self> {
        let (line, message) = match event.run().filter(|run| run.fails()) {
            // A failed assertion is worded like every other.
            Some(run) => {
                let failure = run.quoted.iter().find(|failure| failure.kind != Kind::Assertion);
                (&run.scope.command, failure.map(|failure| &failure.message))
            }
            None => {
                let mut acts = event.steps.iter().filter(|step| step.manner != Access::Reads);
                (&event.call()?.command, Some(&acts.find_map(|step| step.error())?.excerpt))
            }
        };
        let errors = message.and_then(|message| lasting_words(message)).into_iter().collect();
        let command = command_triggers::for_failure(line, message.map_or("", String::as_str));
        // A first try at recording the lesson may itself have failed.
        let is_own = command.as_ref().is_some_and(|command| command.starts_with("andon "));
        (!is_own).then(|| Self { commands: command.into_iter().collect(), errors })
    }

    pub(crate) fn note(&self, id: &str) -> Option<String> {
        let commands = self.commands.iter().map(|command| ("--command", command));
        let flags = commands.chain(self.errors.iter().map(|error| ("--error", error)));
        let flags: String =
            flags.map(|(flag, text)| format!(" {flag} {}", shell_word(text))).collect();
        (!flags.is_empty()).then(|| {
            format!(
                "If it is about what has just failed, that can bring it up next time: \
                 andon lesson confirm {}{flags}",
                shell_word(id)
            )
        })
    }
}

/// The longest run of words that would be the same next time: no paths, counts or times.
fn lasting_words(message: &str) -> Option<String> {
    let varies = |word: &&str| {
        let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
        let is_status =
            bare.len() == 3 && bare.starts_with(['4', '5']) && bare.parse::<u16>().is_ok();
        word.contains(['/', '\\', '…'])
            || word.contains(REDACTED)
            || bare.starts_with(|c: char| c.is_ascii_digit()) && !is_status
    };
    let words = Vec::from_iter(message.split(' '));
    let longest = words.split(varies).map(|run| run.join(" ")).max_by_key(String::len)?;
    let longest = longest.trim_end_matches([':', ',', '.', ' ']);
    (longest.chars().count() >= SHORTEST_ERROR).then(|| longest.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_proposed_without_what_would_differ_next_time() {
        for (message, expected) in [
            (
                "ModuleNotFoundError: No module named 'shop'",
                Some("ModuleNotFoundError: No module named 'shop'"),
            ),
            ("error: cannot lock /tmp/a1/db: held for 12s", Some("error: cannot lock")),
            (
                "npm error 403 Forbidden - PUT https://example.com/a",
                Some("npm error 403 Forbidden - PUT"),
            ),
            ("exit code 1", None),
        ] {
            assert_eq!(lasting_words(message).as_deref(), expected);
        }
    }
}
