//! `andon diagnose`: what failed, how that compares with earlier runs, and whether to go on.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use andon_core::ledger::{Cause, FixLoop, Trend};
use andon_core::options::{Choice, Profile};
use andon_core::record::{CheckRun, CheckScope};
use andon_gates::fix_loop::{self, FixLimits};
use andon_store::Workspace;
use andon_testlog::{Report, TestResult};
use andon_text as text;
use clap::Args;
use serde::Serialize;

use crate::arguments::{Format, profile};
use crate::context;
use crate::failure::{Outcome, exit_code};
use crate::input::read_input;
use crate::output::{self, BAD, DOUBTFUL, GOOD, PLAIN, QUIET, say};

const LARGEST_OUTPUT: usize = 64 * 1024 * 1024;
const MOST_PRINTED: usize = 20;
const UNKNOWN: &str = "unknown: the text does not say how the tests came out";

#[derive(Args)]
#[command(after_help = "Examples:\n  cargo test 2>&1 | andon diagnose\n  \
                        andon diagnose third.log --previous first.log --previous second.log")]
pub(crate) struct Arguments {
    /// A test run's output. By default standard input or, with none, the session's latest run
    file: Option<PathBuf>,
    /// An earlier iteration's output. Repeat it, oldest first
    #[arg(long, value_name = "FILE")]
    previous: Vec<PathBuf>,
    /// Judge by this profile's limits: standard or strict
    #[arg(long, value_parser = profile)]
    profile: Option<Profile>,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Diagnosed {
    #[serde(flatten)]
    report: Report,
    #[serde(flatten)]
    judgement: Option<Judgement>,
    decision: &'static str,
}

/// What there is to say of a red run.
#[derive(Serialize)]
struct Judgement {
    iteration: u64,
    stalled_attempts: u64,
    trend: Trend,
    diagnosis: Cause,
    evidence: &'static str,
    /// Why to escalate.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    let mut workspace = context::workspace()?;
    workspace.config.profile = arguments.profile.unwrap_or(workspace.config.profile);
    let given = match &arguments.file {
        None if std::io::stdin().is_terminal() => String::new(),
        file => read_input(file.as_deref().unwrap_or(Path::new("-")), LARGEST_OUTPUT)?,
    };
    let from_session = arguments.file.is_none() && given.trim().is_empty();
    let (report, fixing) = match latest_loop(&workspace).filter(|_| from_session) {
        Some(fixing) => (recorded(&fixing), Some(fixing)),
        None => {
            let report = read(&given);
            let fixing = next(earlier(&workspace, &arguments.previous, &report)?, &report);
            (report, fixing)
        }
    };
    let limits =
        fix_loop::limits(|threshold| workspace.config.settings(&fix_loop::GATE).get(threshold));
    let judgement =
        fixing.filter(|_| report.result == TestResult::Red).map(|open| judge(&open, limits));
    let escalates = judgement.as_ref().is_some_and(|judgement| judgement.reason.is_some());
    let decision = if escalates { "escalate" } else { "continue" };
    let diagnosed = Diagnosed { report, judgement, decision };
    arguments.format.print(&diagnosed, || diagnosed.print(workspace.config.profile));
    Ok(exit_code(!escalates))
}

fn read(output: &str) -> Report {
    let report = andon_testlog::read(output);
    match andon_testlog::crash(output).filter(|_| report.result == TestResult::Unknown) {
        Some(crash) => Report { result: TestResult::Red, failures: vec![crash], ..report },
        None => report,
    }
}

fn latest_loop(workspace: &Workspace) -> Option<FixLoop> {
    workspace.current_session()?.1.fixing.loops.last().cloned()
}

/// A loop's latest run, as far as the journal has it.
fn recorded(fixing: &FixLoop) -> Report {
    let CheckRun { result, passed, failed, .. } = fixing.last;
    let failures = fixing.diagnosis.failure.iter().cloned().collect();
    Report { runner: None, result, passed, failed, failures, ..Report::default() }
}

/// The loop so far: from the files, each of which follows an edit, or else from this session.
fn earlier(workspace: &Workspace, files: &[PathBuf], now: &Report) -> Outcome<Option<FixLoop>> {
    if files.is_empty() && !workspace.journal.id.is_terminal() {
        let has_same_runner = |open: &FixLoop| open.last.scope.runner.as_deref() == now.runner;
        return Ok(latest_loop(workspace).filter(has_same_runner));
    }
    files.iter().try_fold(None, |fixing, file| {
        let mut fixing = next(fixing, &read(&read_input(file, LARGEST_OUTPUT)?));
        fixing.iter_mut().for_each(|open| open.edit(&[]));
        Ok(fixing)
    })
}

fn next(mut fixing: Option<FixLoop>, report: &Report) -> Option<FixLoop> {
    let run = CheckRun::new(CheckScope::default(), report);
    match (report.result, &mut fixing) {
        (TestResult::Green, _) => return None,
        (TestResult::Red, None) => return Some(FixLoop::begin(&run, 0)),
        (TestResult::Red, Some(fixing)) => fixing.add(&run),
        (TestResult::Unknown, _) => {}
    }
    fixing
}

fn judge(fixing: &FixLoop, limits: FixLimits) -> Judgement {
    Judgement {
        iteration: fixing.iteration,
        stalled_attempts: fixing.stalled,
        trend: fixing.trend,
        diagnosis: fixing.diagnosis.cause,
        evidence: fixing.diagnosis.evidence(),
        reason: limits.halt(fixing).map(|halt| format!("The run {halt}.")),
    }
}

impl Diagnosed {
    fn print(&self, profile: Profile) {
        let Report { runner, result, passed, failed, failures, .. } = &self.report;
        let (style, word) = match result {
            TestResult::Green => (GOOD, "green"),
            TestResult::Red => (BAD, "red"),
            TestResult::Unknown => (DOUBTFUL, UNKNOWN),
        };
        let counts = [(passed, "passed"), (failed, "failed")];
        let counts = counts.iter().filter_map(|(n, what)| Some(format!(", {} {what}", (**n)?)));
        let runner = runner.map(|name| format!(" ({name})")).unwrap_or_default();
        output::styled(&[(style, word), (PLAIN, &(counts.collect::<String>() + &runner))]);
        for failure in failures.iter().take(MOST_PRINTED) {
            let line = failure.line.map(|line| format!(":{line}")).unwrap_or_default();
            let place = failure.path.as_ref().map(|path| format!("{path}{line}"));
            let subject: Vec<String> = failure.name.iter().cloned().chain(place).collect();
            let kind = format!("{:?}", failure.kind).to_lowercase();
            say!("  {kind:<12}{}", subject.join(" at "));
            if !failure.message.is_empty() {
                say!(QUIET, "{:14}{}", "", text::excerpt(&failure.message, 200));
            }
        }
        if failures.len() > MOST_PRINTED {
            say!("  and {} more", failures.len() - MOST_PRINTED);
        }
        let Some(judgement) = &self.judgement else { return };
        say!("\nIteration {}: {}.", judgement.iteration, judgement.trend.words());
        say!("Diagnosis: {}: {}.", judgement.diagnosis.into_str(), judgement.evidence);
        let reason = judgement.reason.as_deref().unwrap_or_default();
        let decision = format!("Decision ({}): {}. {reason}", profile.word(), self.decision);
        output::line(decision.trim_end());
    }
}
