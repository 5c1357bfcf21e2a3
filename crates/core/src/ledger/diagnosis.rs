//! How a run compares with the one before, and the one thing that this says about the cause.

use std::fmt;

use andon_testlog::{Failure, Kind as FailureKind};
use andon_text::{Fingerprint, Phrases};
use serde::{Deserialize, Serialize};

use crate::record::{CheckRun, FailureKey};

/// From the least worrying to the most.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    #[default]
    First,
    /// The output names no failure to compare.
    Unknown,
    SameFailure,
    SameTestNewError,
    NewFailureSameFile,
    NewFailureNewFile,
}

impl Trend {
    /// The most worrying change, and the index of the failure that shows it.
    /// `files` are those that have had a failure in any earlier run.
    pub(crate) fn between(
        before: &CheckRun,
        files: &[Fingerprint],
        now: &CheckRun,
    ) -> (Self, usize) {
        // A failure may have been there before, in output that was cut or never reached the tests.
        let was_partial =
            before.marks.is_empty() || !before.names_all() || before.broken != now.broken;
        let is_new_file = |file| !files.is_empty() && !files.contains(&file);
        let of = |key: &FailureKey| match before.marks.iter().find(|old| old.test() == key.test()) {
            Some(old) if old.agrees_with(*key) => Self::SameFailure,
            Some(_) => Self::SameTestNewError,
            None if was_partial => Self::Unknown,
            None if key.file().is_some_and(is_new_file) => Self::NewFailureNewFile,
            None => Self::NewFailureSameFile,
        };
        let trends = now.marks.iter().map(of).zip(0..);
        trends.min_by_key(|(trend, _)| std::cmp::Reverse(*trend)).unwrap_or((Self::Unknown, 0))
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::First => "the first red run",
            Self::Unknown => "nothing to compare with the run before",
            Self::SameFailure => "the same failure in the same place",
            Self::SameTestNewError => "the same test with a new error",
            Self::NewFailureSameFile => "a new failure in the same file",
            Self::NewFailureNewFile => "a new failure in a new file",
        }
    }
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diagnosis {
    pub cause: Cause,
    /// The failure that shows it.
    pub failure: Option<Failure>,
    trend: Trend,
}

#[derive(
    Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Cause {
    /// A change to the code can mend it.
    #[default]
    Fixable,
    /// The set-up is at fault, not the code.
    Environmental,
    /// The design is at fault, and more attempts will not mend it.
    Architectural,
}

impl Diagnosis {
    pub(crate) fn of(run: &CheckRun, trend: Trend, index: usize) -> Self {
        let missing = run.quoted.iter().find(|failure| failure.kind == FailureKind::Environment);
        let cycle = run.quoted.iter().find(|failure| is_cycle(failure));
        let (cause, failure) = if cycle.is_some() {
            (Cause::Architectural, cycle)
        } else if run.broken && missing.is_some() {
            (Cause::Environmental, missing)
        } else if trend == Trend::NewFailureNewFile && !run.broken {
            (Cause::Architectural, run.quoted.get(index))
        } else {
            (Cause::Fixable, run.quoted.get(index).or(run.quoted.first()))
        };
        Self { cause, failure: failure.cloned(), trend }
    }

    /// What the cause is inferred from.
    pub fn evidence(&self) -> &'static str {
        let failure = self.failure.as_ref();
        let is_compile_error = failure.is_some_and(|failure| failure.kind == FailureKind::Compile);
        match (self.cause, self.trend) {
            (Cause::Architectural, _) if failure.is_some_and(is_cycle) => {
                "modules depend on each other in a cycle"
            }
            (Cause::Architectural, _) => "the failures have spread to a file that had none",
            (Cause::Environmental, _) => "something that the tests need is missing or unreachable",
            _ if is_compile_error => "the code does not compile",
            (_, Trend::SameFailure) => {
                "the failure has not changed, so its cause has not been touched"
            }
            (_, Trend::SameTestNewError) => {
                "the error has changed, so the edits do reach its cause"
            }
            (_, Trend::NewFailureSameFile) => "another test in the same file now fails",
            _ => "nothing points outside the code under test",
        }
    }

    /// The failure in one line, if the output named one.
    pub fn quote(&self) -> Option<String> {
        let Failure { name, path, line, message, .. } = self.failure.as_ref()?;
        // pytest's names begin with their file.
        let adds = |path: &&String| {
            line.is_some() || name.as_ref().is_none_or(|name| !name.contains(*path))
        };
        let place = path.as_ref().filter(adds).map(|path| match line {
            Some(line) => format!("{path}:{line}"),
            None => path.clone(),
        });
        let subject = name.iter().cloned().chain(place).collect::<Vec<_>>().join(" at ");
        let joint = if subject.is_empty() || message.is_empty() { "" } else { ": " };
        Some(format!("{subject}{joint}{message}"))
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.cause.into_str(), self.evidence())
    }
}

static CYCLE_SIGNS: Phrases = Phrases::new(
    "circular import, circular dependenc, import cycle, cyclic dependenc,
    cyclic package dependency, partially initialized module",
);

fn is_cycle(failure: &Failure) -> bool {
    CYCLE_SIGNS.occurs_in(&failure.message.to_ascii_lowercase())
}
