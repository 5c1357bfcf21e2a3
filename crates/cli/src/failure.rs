//! Why a command could not do what it was asked.

use std::fmt::Display;
use std::process::ExitCode;

use andon_text as text;

/// A wrong call or unreadable input. A block or a failed check is a result, not a failure.
#[derive(Debug)]
pub(crate) struct Failure {
    message: String,
    hint: Option<String>,
}

pub(crate) type Outcome<T = ExitCode> = Result<T, Failure>;

/// The outcome of a command that has no check to fail.
pub(crate) const DONE: Outcome = Ok(ExitCode::SUCCESS);

/// A [`Failure`] with a message that is written as for `format!`.
macro_rules! failure {
    ($($message:tt)+) => { $crate::failure::Failure::new(format!($($message)+)) };
}
pub(crate) use failure;

impl Failure {
    pub(crate) fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), hint: None }
    }

    #[must_use]
    pub(crate) fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    pub(crate) fn report(&self) -> ExitCode {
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
pub(crate) fn exit_code(passed: bool) -> ExitCode {
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
