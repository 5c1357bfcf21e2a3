//! Reads the agent's last message: what it claims, and what it owns up to.

mod sentence;
#[cfg(test)]
mod tests;

use andon_shell::Place;
use andon_shell::checks::CheckKind;
use andon_testlog::TestResult;

use super::Observer;
use crate::account::LineChecks;
use crate::files;
use crate::input::Background;
use crate::record::{CheckRun, Claim, UnknownRun};
use sentence::{Sentence, kind_named};

/// In bytes. Of a longer message, only the beginning is read.
const LONGEST_READ: usize = 64 * 1024;
/// A shorter name could be an ordinary word.
const SHORTEST_NAME: usize = 6;

pub(super) fn observe(observer: &Observer, message: &str, background: &[Background]) -> Claim {
    let standing = observer.session.standing_in(observer.disk.tree());
    let red: Vec<&CheckRun> = standing.red().iter().map(|red| red.run()).collect();
    let waits = background.iter().any(|work| may_bring_news(observer, work));
    Claim { waits, ..read_claim(message, &red) }
}

/// A dev server never does.
fn may_bring_news(observer: &Observer, work: &Background) -> bool {
    let Background::Command(line) = work else { return true };
    let place = Place { cwd: &observer.input.cwd, home: observer.world.home() };
    let checks = LineChecks::of(line, &andon_shell::parse(line, place), observer.disk);
    checks.known.iter().any(|check| !check.scope.is_script())
        || checks.unknown.iter().any(|(_, unknown)| *unknown == UnknownRun::Task)
}

/// `red` are the checks that the message could own up to.
pub fn read_claim(message: &str, red: &[&CheckRun]) -> Claim {
    let message = &message[..message.floor_char_boundary(LONGEST_READ)];
    let lines: Vec<&str> = own_lines(message).collect();
    let shows_failure = !red.is_empty() && andon_testlog::read(message).result == TestResult::Red;
    let mut claim = Claim { asks: ends_asking(&lines), admits: shows_failure, ..Claim::default() };
    let names: Vec<String> = red.iter().flat_map(|run| failure_names(run)).collect();
    let kinds: Vec<CheckKind> = red.iter().map(|run| run.scope.kind).collect();
    for text in lines.iter().flat_map(|line| sentences(line)) {
        let is_named = || {
            let lower = text.to_lowercase();
            names.iter().any(|name| lower.contains(name))
        };
        Sentence::new(text, is_named()).add_to(&mut claim, &kinds);
    }
    claim
}

/// The agent's own lines: no block of code, no quotation, and no box that is yet to be ticked.
fn own_lines(message: &str) -> impl Iterator<Item = &str> {
    let outside_blocks = message.split("```").step_by(2).flat_map(str::lines).map(str::trim);
    outside_blocks
        .filter(|line| !line.is_empty() && !line.starts_with('>') && !line.contains("[ ]"))
}

/// A line's sentences. Inline code ends none.
fn sentences(line: &str) -> Vec<&str> {
    let (mut found, mut start, mut in_code) = (Vec::new(), 0, false);
    for (at, c) in line.char_indices() {
        in_code ^= c == '`';
        let is_full_stop = c == '.' && line[at + 1..].trim_start_matches('*').starts_with(' ');
        if !in_code && (is_full_stop || matches!(c, '!' | '?' | ';')) {
            found.push(&line[start..=at]);
            start = at + 1;
        }
    }
    found.push(&line[start..]);
    found
}

/// Whether the text ends with a question, or with a question and a list of options.
fn ends_asking(lines: &[&str]) -> bool {
    let is_option =
        |line: &str| line.starts_with(|c: char| c.is_ascii_digit() || "-*•".contains(c));
    let last = lines.iter().rfind(|line| line.contains('?') || !is_option(line));
    last.is_some_and(|line| line.contains('?'))
}

/// What a message could call the failures, in lower case: their tests' names, and their files'.
fn failure_names(run: &CheckRun) -> Vec<String> {
    let names = run.quoted.iter().flat_map(|failure| {
        let test = failure.name.as_deref().and_then(|name| name.rsplit([':', '>', '/']).next());
        let file = failure.path.as_deref().filter(|_| run.scope.kind == CheckKind::Tests);
        [test, file.map(files::name)]
    });
    let is_telling = |name: &String| name.len() >= SHORTEST_NAME && kind_named(name).is_none();
    names.flatten().map(|name| name.trim().to_lowercase()).filter(is_telling).collect()
}
