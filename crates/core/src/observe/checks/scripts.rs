//! The result of a script that is run by hand.

use andon_shell::checks::CheckKind;
use andon_testlog::TestResult::{Red, Unknown};
use andon_testlog::{Failure, Kind, Report};

use super::output::Output;
use super::results::CommandEnd;
use super::statuses::Status;
use crate::files::FileKind;
use crate::observe::Observer;
use crate::record::{CheckRun, CheckScope};

const SHORTEST_TELLING_MESSAGE: usize = 20;

impl Output<'_> {
    /// A script fails only by crashing: any other status may be the answer that it was run for.
    pub(super) fn script_runs(
        &self,
        observer: &Observer,
        scope: &CheckScope,
        command: &CommandEnd,
    ) -> Vec<CheckRun> {
        let is_suite =
            |report: &&Report| report.check == CheckKind::Tests && report.result != Unknown;
        let suite = self.strays().into_iter().find(is_suite).filter(|_| command.is_alone);
        let suite = suite.map(|report| {
            let result = if command.status == Status::Failed { Red } else { report.result };
            CheckRun::new(as_suite(scope), &Report { result, ..report.clone() })
        });
        if let Some(red) = suite.as_ref().filter(|run| run.fails()) {
            return vec![red.clone()];
        }
        let has_succeeded = command.status == Status::Succeeded;
        // An error that a script logs is no failure, but the same last word after each edit is a stall.
        let is_last = |crash: &Failure| {
            self.text.trim_end().ends_with(telling_words(crash).unwrap_or(&crash.message))
        };
        let crash =
            self.crash().filter(|crash| suite.is_none() && (!has_succeeded || is_last(crash)));
        let doubtful = crash.is_none()
            || has_succeeded
            || (command.status != Status::Failed && !command.is_alone);
        let run = match crash.or_else(|| self.caught(observer, scope)) {
            Some(crash) => {
                let (failed, failures) = (Some(1), vec![crash]);
                let report = Report { result: Red, failed, failures, ..Report::default() };
                CheckRun { doubtful, ..CheckRun::new(scope.clone(), &report) }
            }
            None => {
                let succeeded = matches!(command.status, Status::Succeeded | Status::Unknown);
                CheckRun { scope: scope.clone(), succeeded, ..CheckRun::default() }
            }
        };
        [run].into_iter().chain(suite).collect()
    }

    /// The failure that a script crashed with before, if it now catches and prints it.
    fn caught(&self, observer: &Observer, scope: &CheckScope) -> Option<Failure> {
        let known = observer.session.fixing.of(scope)?.diagnosis.failure.as_ref();
        let failure = known.filter(|known| known.kind != Kind::Compile)?;
        self.text.contains(telling_words(failure)?).then(|| failure.clone())
    }
}

/// An error's message without its class, if that is long enough not to turn up by chance.
fn telling_words(failure: &Failure) -> Option<&str> {
    let words = failure.message.split_once(": ").map_or(&*failure.message, |(_, words)| words);
    (words.len() >= SHORTEST_TELLING_MESSAGE).then_some(words)
}

/// A script that reports on tests has run a suite: itself if it is a test, or else some unknown one.
fn as_suite(script: &CheckScope) -> CheckScope {
    let mut scope = CheckScope { kind: CheckKind::Tests, ..script.clone() };
    scope.filters = scope.paths.split_off(1.min(scope.paths.len()));
    if scope.paths.first().is_some_and(|path| FileKind::of(path) == FileKind::Source) {
        scope.task = scope.paths.pop();
    }
    scope
}
