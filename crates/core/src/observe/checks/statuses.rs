//! How each command of a line ended, as far as the line's own status and its output show.

use andon_shell::{Command, Join, Script};
use andon_testlog::TestResult;
use andon_text::listed;

/// These are hardly ever why a line fails.
const SELDOM_FAIL: &str = "echo, printf, cd, pushd, popd, export, set, source, ., true, sleep, pwd,
    mkdir, touch, tail, head, tee, cat, sort, wc, cut, tr, sed";
/// A host may take their status 1 for an answer, and report the line as a success.
const ANSWER_BY_STATUS: &str = "grep, egrep, rg, diff, test, [";

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    #[default]
    Unknown,
    Succeeded,
    Failed,
    /// It is one of several checks, of which one failed.
    Suspected,
    NotRun,
}

/// `says` gives what the output says of a command's checks, or `None` if it runs none.
pub(super) fn of(
    script: &Script,
    succeeded: Option<bool>,
    shown: &str,
    says: impl Fn(usize) -> Option<TestResult>,
) -> Vec<Status> {
    let commands = &script.commands;
    let mut statuses: Vec<Status> =
        (0..commands.len()).map(|at| echoed(script, at, shown)).collect();
    let is_answer = commands.last().is_some_and(|last| listed(ANSWER_BY_STATUS, &last.program));
    let deciding = (0..commands.len()).filter(|index| script.proves_success(*index));
    match succeeded {
        Some(true) if !is_answer => deciding.for_each(|at| statuses[at] = Status::Succeeded),
        Some(false) => {
            let may_fail = |index: &usize| !listed(SELDOM_FAIL, &commands[*index].program);
            blame(&mut statuses, &deciding.filter(may_fail).collect::<Vec<_>>(), &says);
        }
        _ => {}
    }
    // What follows `&&` has not run after a failure.
    let mut has_failed = false;
    for (index, command) in commands.iter().enumerate() {
        let is_piped = commands.get(index + 1).is_some_and(|next| next.join == Join::Pipe);
        if has_failed && matches!(command.join, Join::And | Join::Pipe) {
            statuses[index] = Status::NotRun;
        } else {
            let is_red = statuses[index] == Status::Unknown && says(index) == Some(TestResult::Red);
            let next_ran = says(index + 1).is_some_and(|result| result != TestResult::Unknown);
            has_failed = !is_piped && (statuses[index] == Status::Failed || is_red && !next_ran);
        }
    }
    statuses
}

/// Finds which command of a failed `&&` chain it was.
fn blame(statuses: &mut [Status], chain: &[usize], says: impl Fn(usize) -> Option<TestResult>) {
    let has = |result| chain.iter().map(|index| says(*index) == Some(result)).collect::<Vec<_>>();
    let reds = has(TestResult::Red);
    let suspects = match (reds.iter().position(|is| *is), reds.iter().rposition(|is| *is)) {
        (Some(first), Some(last)) => first..last + 1,
        // A failing status beats green totals, so the last command is always a suspect.
        _ => {
            let passed = has(TestResult::Green).iter().rposition(|is| *is).map_or(0, |at| at + 1);
            passed.min(chain.len().saturating_sub(1))..chain.len()
        }
    };
    chain[..suspects.start].iter().for_each(|index| statuses[*index] = Status::Succeeded);
    match &chain[suspects] {
        [only] => statuses[*only] = Status::Failed,
        several if several.iter().all(|index| says(*index).is_some()) => {
            several.iter().for_each(|index| statuses[*index] = Status::Suspected);
        }
        _ => {}
    }
}

/// The status that the line itself prints, as `npm test; echo "exit=$?"` and `tsc && echo OK` do.
fn echoed(script: &Script, index: usize, shown: &str) -> Status {
    let later = &script.commands[index + 1..];
    let stages = later.iter().take_while(|next| next.join == Join::Pipe).count();
    let Some(echo) = later.get(stages).filter(|next| is_shown_echo(next)) else {
        return Status::Unknown;
    };
    let text = echo.words()[1..].join(" ");
    let starts_pipeline = script.commands[index].join != Join::Pipe;
    let marks = [("$?", stages == 0), ("${PIPESTATUS[0]}", starts_pipeline)];
    let mut marks = marks.into_iter().filter(|(_, is_own)| *is_own);
    if let Some((head, tail)) = marks.find_map(|(mark, _)| text.split_once(mark)) {
        let code = |line: &str| line.strip_prefix(head)?.strip_suffix(tail)?.parse::<u8>().ok();
        let codes: Vec<u8> = shown.lines().filter_map(code).collect();
        return match codes[..] {
            [_, ..] if codes.iter().all(|code| *code == 0) => Status::Succeeded,
            [1..124] => Status::Failed,
            _ => Status::Unknown,
        };
    }
    let is_printed = |echo: &Command| {
        let text = echo.words()[1..].join(" ");
        let is_unique = script.commands.iter().filter(|other| other.args == echo.args).count() == 1;
        stages == 0 && is_unique && !text.is_empty() && shown.lines().any(|line| line == text)
    };
    let otherwise = later.get(usize::from(echo.join == Join::And));
    let otherwise = otherwise.filter(|next| next.join == Join::Or && is_shown_echo(next));
    // After `a && b || echo`, it is not known which of the two failed.
    let is_first = index == 0
        || script.commands[index].join != Join::And
        || script.commands[index - 1].program == "cd";
    match otherwise {
        _ if echo.join == Join::And && is_printed(echo) => Status::Succeeded,
        Some(otherwise) if is_first && is_printed(otherwise) => Status::Failed,
        _ => Status::Unknown,
    }
}

fn is_shown_echo(command: &Command) -> bool {
    command.program == "echo" && command.redirects.is_empty() && !command.captured
}
