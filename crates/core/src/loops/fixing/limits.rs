//! How far a loop may go.

use std::fmt;

use super::{Cause, Loop, Trend};

/// A limit of 0 is no limit.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub stalled_attempts: u64,
    pub failed_attempts: u64,
    pub unedited_runs: u64,
    pub iterations: u64,
    /// From this iteration on, the failures have to fall, and stay in their files.
    pub must_converge_from: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    Stalled(u64),
    Failed(u64),
    Unedited(u64),
    Iterations(u64),
    NewFiles,
    NotFalling,
    Architectural,
}

impl Limits {
    /// Why the loop has to stop, if it does.
    pub fn halt(&self, it: &Loop) -> Option<Halt> {
        let converging = reached(it.iteration, self.must_converge_from) && it.iteration > 1;
        if converging && it.trend == Trend::NewFailureNewFile {
            Some(Halt::NewFiles)
        } else if self.must_converge_from > 0
            && it.iteration > 0
            && it.diagnosis.cause == Cause::Architectural
        {
            Some(Halt::Architectural)
        } else if reached(it.iteration, self.iterations) {
            Some(Halt::Iterations(it.iteration))
        } else if converging && !it.fell {
            Some(Halt::NotFalling)
        } else {
            self.counted(it)
        }
    }

    /// The limit that one more red run could reach.
    pub fn warning(&self, it: &Loop) -> Option<Halt> {
        let is_near = |count: u64, limit: u64| count > 1 && reached(count + 1, limit);
        if is_near(it.unedited_runs, self.unedited_runs) {
            Some(Halt::Unedited(it.unedited_runs))
        } else {
            is_near(stalled(it), self.stalled_attempts).then_some(Halt::Stalled(it.stalled))
        }
    }

    fn counted(&self, it: &Loop) -> Option<Halt> {
        let counts = [
            (stalled(it), self.stalled_attempts, Halt::Stalled(it.stalled)),
            (it.unedited_runs, self.unedited_runs, Halt::Unedited(it.unedited_runs)),
            (it.failed_attempts, self.failed_attempts, Halt::Failed(it.failed_attempts)),
        ];
        counts.into_iter().find(|(count, limit, _)| reached(*count, *limit)).map(|it| it.2)
    }
}

/// Work is not interrupted at the very moment that its total of failures falls.
fn stalled(it: &Loop) -> u64 {
    if it.fell && it.last.failed.is_some() { 0 } else { it.stalled }
}

fn reached(count: u64, limit: u64) -> bool {
    limit > 0 && count >= limit
}

/// Worded to follow the command.
impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stalled(n) => write!(f, "is still red after {n} attempts that made no progress"),
            Self::Failed(n) => write!(f, "is still red after {n} attempts with no fewer failures"),
            Self::Unedited(n) => write!(f, "has been red {n} times with no edit between"),
            Self::Iterations(n) => write!(f, "is still red at iteration {n}"),
            Self::NewFiles => f.write_str("now fails in a file that did not fail before"),
            Self::NotFalling => f.write_str("has no fewer failures after the last edit"),
            Self::Architectural => f.write_str("fails for a reason that lies in the design"),
        }
    }
}
