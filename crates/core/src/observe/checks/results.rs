//! The result of each check on a line: from its status, then its tool's summary, then its last lines.

use andon_shell::checks::{Check, CheckKind};
use andon_shell::{Command, Join, Script};
use andon_testlog::TestResult;
use andon_text::{Phrases, listed};

use super::output::Output;
use super::statuses::{self, Status};
use crate::account::{Account, LineChecks};
use crate::ledger::FixingLedger;
use crate::observe::Observer;
use crate::record::{CheckRun, CheckScope, UnknownRun};

static HOOK_RUNNERS: Phrases = Phrases::new("lint-staged, husky, lefthook, pre-commit, pre-push");

/// A command line that has ended.
pub(super) struct LineEnd<'a> {
    pub line: &'a str,
    pub script: &'a Script,
    pub checks: &'a LineChecks,
    /// All that its checks printed, where the host or the line saved that.
    pub output: &'a str,
    /// What the agent was shown.
    pub shown: &'a str,
    /// `None` if its status says nothing.
    pub succeeded: Option<bool>,
}

impl LineEnd<'_> {
    /// Each run with the place of its command, and what else may have been run.
    pub(super) fn read(&self, observer: &Observer) -> (Vec<(usize, CheckRun)>, Option<UnknownRun>) {
        let hooked = self.script.commands.iter().position(|command| {
            command.git().is_some_and(|git| listed("commit, push", git.subcommand))
        });
        if self.checks.known.is_empty() && self.checks.unknown.is_empty() && hooked.is_none() {
            return (Vec::new(), None);
        }
        let scopes: Vec<&CheckScope> = self.checks.known.iter().map(|check| &check.scope).collect();
        let output = Output::read(observer, self.output, &scopes);
        let says = |index| {
            let mut own = self.checks.at(index).filter(|check| !check.is_implied).peekable();
            own.peek()?;
            Some(output.verdict(own.map(|check| &check.scope)))
        };
        let statuses = statuses::of(self.script, self.succeeded, self.shown, says);
        let mut indices: Vec<usize> = self.checks.known.iter().map(|check| check.index).collect();
        indices.dedup();
        indices.retain(|index| statuses[*index] != Status::NotRun);
        let mut unknown = self.checks.unknown.clone();
        unknown.retain(|(index, _)| statuses[*index] != Status::NotRun);
        // Output that names none of the line's checks can be given to a command only if it is alone.
        let others = unknown.iter().filter(|(index, _)| !indices.contains(index)).count();
        let mut runs = Vec::new();
        for &index in &indices {
            let (checks, status) = (self.checks.at(index), statuses[index]);
            let is_alone = indices.len() + others == 1 || status == Status::Failed;
            let command = CommandEnd {
                status,
                is_alone,
                is_silent: self.is_silent(index),
                hides_status: self.prints_other_status(),
                is_cut: self.stages(index).any(|stage| !listed("tee, cat", &stage.program)),
                may_hide_failures: self
                    .stages(index)
                    .any(|stage| !listed("tail, tee, cat", &stage.program)),
            };
            let checks: Vec<_> = checks.map(|check| (&check.scope, check.is_implied)).collect();
            runs.extend(
                output.runs(observer, &checks, &command).into_iter().map(|run| (index, run)),
            );
        }
        let source = unknown.iter().rfind(|(index, _)| !indices.contains(index)).copied();
        if let Some((index, kind)) =
            source.filter(|_| indices.is_empty() || !output.strays().is_empty())
        {
            let scope = unknown_scope(observer, self.line, self.script, index);
            let found = output.unnamed_runs(scope, statuses[index], kind);
            runs.extend(found.into_iter().map(|run| (index, run)));
        }
        let went_well = |index: usize| match statuses[index] {
            Status::Succeeded => true,
            Status::Unknown => self.succeeded == Some(true) && !output.shows_failure(),
            _ => false,
        };
        let passed = unknown.iter().filter(|(index, _)| went_well(*index)).map(|(_, kind)| *kind);
        let ran_hooks = hooked.is_some_and(went_well) && self.shows_hooks(&output, indices.len());
        let hooks = match output.strays().iter().any(|report| report.check == CheckKind::Tests) {
            true => UnknownRun::Task,
            false => UnknownRun::Hooks,
        };
        (runs, passed.chain(ran_hooks.then_some(hooks)).max())
    }

    fn shows_hooks(&self, output: &Output, checks: usize) -> bool {
        // Git quotes the commit's subject in brackets, and lint-staged its own steps.
        let is_own_words = |line: &&str| line.starts_with(['[', ' ']) && !line.contains("STARTED");
        let mut lines = self.output.lines().filter(|line| !is_own_words(line));
        !output.strays().is_empty()
            || checks == 0 && (output.has_tasks() || lines.any(|line| HOOK_RUNNERS.occurs_in(line)))
    }

    /// The commands that its output is piped through.
    fn stages(&self, index: usize) -> impl Iterator<Item = &Command> {
        self.script.commands[index + 1..].iter().take_while(|next| next.join == Join::Pipe)
    }

    /// Whether the command has printed nothing, though nothing kept its output from being shown.
    fn is_silent(&self, index: usize) -> bool {
        let commands = &self.script.commands;

        let is_diverted = commands[index].redirects.iter().any(|it| it.target.text != "1");
        self.succeeded == Some(true)
            && self.script.surely_ran(index, true)
            && self.output.lines().all(|line| line.trim().is_empty() || self.echoes(line))
            && !is_diverted
            && !self.line.trim_end().ends_with('&')
            && self.stages(index).all(|stage| listed("head, tail, tee, cat", &stage.program))
    }

    /// Whether a line of the output is one that the command line itself prints.
    fn echoes(&self, line: &str) -> bool {
        let mut echoes = self.script.commands.iter().filter(|command| command.program == "echo");
        echoes.any(|echo| {
            let text = echo.words()[1..].join(" ");
            text.split_once("$?")
                .map_or(line == text, |(head, tail)| line == format!("{head}0{tail}"))
        })
    }

    /// `pytest | tail; echo "exit=$?"` prints the status of `tail`.
    fn prints_other_status(&self) -> bool {
        self.script.commands.iter().flat_map(|it| &it.args).any(|arg| arg.text.contains("$?"))
    }
}

/// What is known of how one command ended.
#[derive(Default)]
pub(super) struct CommandEnd {
    pub status: Status,
    /// No other command on the line could have printed a check's output.
    pub is_alone: bool,
    pub is_silent: bool,
    /// A status that the output ends with is some other command's.
    pub hides_status: bool,
    pub is_cut: bool,
    /// What is cut may be its last lines, or those that tell of failures.
    pub may_hide_failures: bool,
}

/// The runs of checks that were started together, and of which only the output and status are left.
pub(super) fn of_one_command(
    observer: &Observer,
    scopes: &[CheckScope],
    output: &str,
    succeeded: Option<bool>,
) -> Vec<CheckRun> {
    let status = match succeeded {
        Some(true) => Status::Succeeded,
        Some(false) => Status::Failed,
        None => Status::Unknown,
    };
    let command =
        CommandEnd { status, is_alone: true, hides_status: true, ..CommandEnd::default() };
    let checks: Vec<_> = scopes.iter().map(|scope| (scope, false)).collect();
    Output::read(observer, output, &Vec::from_iter(scopes)).runs(observer, &checks, &command)
}

/// The scope of a command that is known as a check only by its output.
fn unknown_scope(observer: &Observer, line: &str, script: &Script, index: usize) -> CheckScope {
    let command = &script.commands[index];
    let check = Check { cwd: command.cwd.clone(), ..Check::default() };
    observer.disk.scope(&check, observer.disk.as_typed(line, command))
}

/// The open loops whose command, which is known only by its output, the call is about to run again.
pub(super) fn unknown_scopes(
    observer: &Observer,
    call: &Account,
    fixing: &FixingLedger,
) -> Vec<CheckScope> {
    let Some((line, script)) = call.given.command().zip(call.script.as_ref()) else {
        return Vec::new();
    };
    let checks = call.checks(observer.disk);
    let scripts = checks.known.iter().filter(|check| check.scope.is_script());
    let indices = checks.unknown.iter().map(|(index, _)| *index).chain(scripts.map(|it| it.index));
    let commands: Vec<String> =
        indices.map(|index| unknown_scope(observer, line, script, index).command).collect();
    let scopes = fixing.loops.iter().map(|open| &open.last.scope);
    scopes.filter(|scope| commands.contains(&scope.command)).cloned().collect()
}

impl Status {
    pub(super) fn result(self) -> TestResult {
        match self {
            Self::Succeeded => TestResult::Green,
            Self::Failed | Self::Suspected => TestResult::Red,
            Self::Unknown | Self::NotRun => TestResult::Unknown,
        }
    }
}
