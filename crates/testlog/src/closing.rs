//! A reading of the last lines, for tools that have no reader of their own.

use andon_text::{Phrases, listed};

use crate::TestResult::{self, Green, Red, Unknown};
use crate::counts::Counts;
use crate::template::{self, fits_any};
use crate::{jobs, runners, scan, screen};

/// npm's report of a failed script takes about ten lines.
const CLOSING_LINES: usize = 12;
/// A pass that more lines follow was that of some earlier step.
const MOST_LINES_AFTER_PASS: usize = 4;

/// What the programs that run a tool say when it fails.
const WRAPPER_FAILED: &[&str] = &[
    "{make|gmake|mingw32-make}{[1]|[2]|[3]|[4]|}: *** [{_}] {Error|Segmentation|Abort}{_}",
    "npm {ERR!|error} {Lifecycle script|code ELIFECYCLE|Test failed.|command failed}{_}",
    " {[|\u{2009}|}ELIFECYCLE{_}",
    " {[|\u{2009}|}ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL{_}",
    "error Command failed with exit code {n}.",
    "error: script \"{_}\" exited with code {n}{_}",
    "error: {R|r}ecipe `{_}` failed {_}with exit code {n}",
    "{mise |}ERROR task failed",
    "[{word}] ERROR task failed",
    "task: Failed to run task {_}",
    "ninja: build stopped: {_}",
    "rake aborted!",
    "[ERROR] {Failed to execute goal|[Help 1]} {_}",
    "Script {_} returned with error code {n}",
    " ERROR run failed: command exited ({n})",
    " {> |}NX {Running|Ran} target{_} failed",
    " evaluation failed :({_}",
];
const FAILED: &[&str] = &[
    "{[INFO] |[ERROR] |** |}{BUILD|Build|TEST|TESTS} {FAILED|FAILURE}{.|!| **|}",
    "BUILD FAILED in {_}",
    "{Build|Tests|Test|Some tests|Test run} failed{.|!|}",
    "{Result|RESULT}: {FAIL|FAILED}",
    "Some checks were not successful",
    "DO *NOT* COMMIT!",
];
const PASSED: &[&str] = &[
    "{[INFO] |** |}{BUILD|Build|TEST} {SUCCESS|SUCCESSFUL|SUCCEEDED|succeeded}{.|!| **|}",
    "BUILD SUCCESSFUL {in |(}{_}",
    "{All|ALL} {tests|checks|TESTS|CHECKS} {passed|PASSED|successful|were successful}{.|!|}",
    "{Result|RESULT}: {PASS|PASSED}",
    " {> |}NX Successfully ran target{_}",
    " congratulations :){_}",
];
/// Statistics that come after a verdict.
const TRAILERS: &[&str] = &[
    " {Run duration|Cache|Critical path|Recoverable time|Cached|Time}: {_}",
    "Output of {n} successful task{_}",
    "Nx read the output from the cache {_}",
];
/// In lower case. `Exit code 1`, with which a host starts a failed command's output, is not one.
const STATUS: &[&str] = &[
    "{exit|rc|exit code|exit_code|exitcode|exit-code|exit status|return code}{=|: |:| = }{line}",
    "{word}{ |_|-}{exit|rc|exit code|exit status}{=|: |:}{line}",
    "{exit|exit status} {line}",
];

/// What the last lines say of the whole command. Where they disagree, it is unknown.
pub fn closing(output: &str) -> TestResult {
    let text = screen::plain(output);
    let lines = last_lines(&text);
    let mut verdicts =
        lines.iter().enumerate().filter_map(|(after, line)| Some((after, verdict(line)?)));
    let table = jobs::overall(&text).or_else(|| mise_passed(&lines).then_some(Green));
    let result = match verdicts.next() {
        None => table.unwrap_or(Unknown),
        Some((after, Green)) => {
            static TROUBLE: Phrases = Phrases::new("rror, ERR, FAIL, ailed, Killed, Abort, panic");
            let is_last = after <= MOST_LINES_AFTER_PASS
                && !lines[..after].iter().any(|line| TROUBLE.occurs_in(line));
            let is_agreed = verdicts.all(|(_, verdict)| verdict == Green)
                && table.is_none_or(|table| table == Green);
            if is_last && is_agreed { Green } else { Unknown }
        }
        Some((_, result)) => result,
    };
    if result == Green && runners::doubts_a_pass(&text) { Unknown } else { result }
}

/// Passed and failed, where the last lines count tests.
pub fn closing_totals(output: &str) -> Option<(u32, u32)> {
    let text = screen::plain(output);
    let mut counted = last_lines(&text).into_iter().map(counts).skip_while(Option::is_none);
    let mut all = counted.next()??;
    // `Passed: 9` and `Failed: 1` may have a line each.
    for above in counted.map_while(|counts| counts) {
        if all.passed.and(above.passed).or(all.failed.and(above.failed)).is_some() {
            break;
        }
        all = Counts { total: all.total.or(above.total), ..all.plus(above) };
    }
    let (passed, failed) = (all.passes()?, all.failed.unwrap_or(0));
    let is_stated = all.failed.is_some() || judge(all) == Some(Green);
    (is_stated && (failed > 0 || !runners::doubts_a_pass(&text))).then_some((passed, failed))
}

/// Whether the line only passes on the status of a command that came before it.
pub(crate) fn is_status(line: &str) -> bool {
    fits_any(WRAPPER_FAILED, line) || status(line).is_some()
}

/// Last first. There are none if the end is cut off, or is that of a diff or a script.
fn last_lines(text: &str) -> Vec<&str> {
    let lines = scan::lines(text).rev().filter(|line| !line.is_empty());
    let is_diff = |line: &&str| line.starts_with([' ', '+', '-', '\\']);
    if lines.clone().find(|line| !is_diff(line)).is_some_and(|line| line.starts_with("@@ -")) {
        return Vec::new();
    }
    let lines = lines.take_while(|line| !scan::is_cut(line));
    let last: Vec<_> = lines.filter(|line| !fits_any(TRAILERS, line)).take(CLOSING_LINES).collect();
    let is_script = last.iter().any(|line| listed("#!*, fi, esac, set -e*, echo \"*", line));
    if is_script { Vec::new() } else { last }
}

/// After a failure mise gives its total time too, but then goes on to name the task.
fn mise_passed(last_lines: &[&str]) -> bool {
    let [total, task, ..] = last_lines else { return false };
    template::fits("Finished in {word}", total)
        && template::fits("[{word}] Finished in {word}", task)
}

fn verdict(line: &str) -> Option<TestResult> {
    if fits_any(WRAPPER_FAILED, line) || fits_any(FAILED, line) {
        Some(Red)
    } else if fits_any(PASSED, line) {
        Some(Green)
    } else if let Some(found) = template::find(" Tasks: {passed} successful, {total} total", line) {
        let Counts { passed, total, .. } = found.counts;
        Some(if passed == total && total > Some(0) { Green } else { Unknown })
    } else {
        status(line).or_else(|| judge(counts(line)?))
    }
}

/// An echo of `$?`.
fn status(line: &str) -> Option<TestResult> {
    let line = undecorated(line).to_ascii_lowercase();
    let code = STATUS.iter().find_map(|status| template::find(status, &line))?.line?;
    Some(match code {
        0 => Green,
        // It timed out, did not start or was killed, which says nothing of the code.
        124..=127 | 130 | 137 | 141 | 143 => Unknown,
        _ => Red,
    })
}

fn counts(line: &str) -> Option<Counts> {
    // Python's `pass` under its line number.
    if template::fits(" {n}  {_}", line) || line.contains('\t') {
        return None;
    }
    let line = undecorated(line.trim_ascii_start());
    let line = line.trim_start_matches(['✓', '✔', '✅', '✗', '✘', '✖', '❌', ' ']);
    Counts::parse(line).or_else(|| {
        // Any short title will do before a list that can only be of tests.
        let (title, list) = line.split_once(": ")?;
        let is_title = title.len() < 30 && title.chars().all(|c| c.is_alphabetic() || c == ' ');
        Counts::parse(list).filter(|counts| is_title && counts.passed.and(counts.failed).is_some())
    })
}

fn judge(counts: Counts) -> Option<TestResult> {
    match (counts.failed, counts.passed) {
        (Some(1..), _) => Some(Red),
        (None, None) => None,
        _ if counts.passes() == Some(0) || counts.leaves_some_out() => Some(Unknown),
        _ => Some(Green),
    }
}

/// `9 passed` from `=== 9 passed ===`.
fn undecorated(line: &str) -> &str {
    let is_rule = |c: char| "=-*#─ ".contains(c);
    let is_ruled = ["==", "---", "**", "──"].iter().any(|rule| line.starts_with(rule));
    if is_ruled { line.trim_matches(is_rule) } else { line }
}
