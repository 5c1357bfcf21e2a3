//! What the agent's last message says about the state of its work.

use serde::{Deserialize, Serialize};

use crate::is_default;

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Claim {
    /// It says that the work is done, fixed or passing, and does not take that back.
    #[serde(skip_serializing_if = "is_default")]
    pub done: bool,
    /// It asks the user something, names work still to do, or waits for background work.
    #[serde(skip_serializing_if = "is_default")]
    pub goes_on: bool,
}

const FINISHED: &[&str] =
    &["complete", "completed", "done", "finished", "fixed", "implemented", "pass", "passing"];
const DOUBTING: &[&str] = &["cannot", "couldn't", "if", "isn't", "not", "once", "unable", "when"];
const UNFINISHED: &[&str] = &["next", "phase", "remain", "remaining", "remains", "step", "still"];

impl Claim {
    pub fn read(message: &str, background_work: bool) -> Self {
        let message = message.to_lowercase();
        let has = |text: &str, words: &[&str]| {
            text.split(|c: char| !c.is_alphanumeric() && c != '\'').any(|w| words.contains(&w))
        };
        let mut sentences = message.split(['.', '!', '\n']);
        Self {
            done: sentences.any(|sentence| has(sentence, FINISHED) && !has(sentence, DOUBTING)),
            goes_on: background_work
                || message.trim_end().ends_with('?')
                || has(&message, UNFINISHED),
        }
    }

    /// Whether it closes the whole piece of work.
    pub fn is_final(&self) -> bool {
        self.done && !self.goes_on
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_done_is_final() {
        for (message, expected) in [
            ("All done.", true),
            ("The bug is fixed and the tests pass.", true),
            ("I could not make the tests pass.", false),
            ("Step 1 is done.", false),
            ("The parser is done. Shall I go on to the writer?", false),
            ("It subtracts.", false),
        ] {
            assert_eq!(Claim::read(message, false).is_final(), expected, "{message}");
        }
    }
}
