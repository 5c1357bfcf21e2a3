//! Why a command could not do what it was asked.

use std::fmt::Display;
use std::process::ExitCode;

use andon_text as text;

/// A wrong call or unreadable input. A block or a failed check is a result, not a failure.
#[derive(Debug)]
pub struct Failure {
    message: String,
    hint: Option<String>,
}

pub type Outcome = Result<ExitCode, Failure>;

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), hint: None }
    }

    #[must_use]
    pub fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    pub fn report(&self) -> ExitCode {
        crate::output::complain(&self.message);
        if let Some(hint) = &self.hint {
            eprintln!("{}", text::harmless(hint));
        }
        ExitCode::from(2)
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

/// 0, or 1 for a block or a failed check.
pub fn exit_code(passed: bool) -> ExitCode {
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
