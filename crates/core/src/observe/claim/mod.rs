//! Reads the agent's last message: what it claims, and what it owns up to.

mod admissions;
mod assertions;
mod clause;
#[cfg(test)]
mod tests;

use andon_shell::Place;
use andon_shell::checks::CheckKind;
use andon_testlog::TestResult;

use super::Observer;
use super::checks::asks_ci;
use crate::account::{LineCheck, LineChecks};
use crate::commands::does_work;
use crate::files;
use crate::input::Background;
use crate::record::{CheckRun, Claim, UnknownRun};
use admissions::Failures;
pub(super) use clause::kind_named;

/// In bytes. Of a longer message, only the beginning is read.
const LONGEST_READ: usize = 64 * 1024;
/// A shorter name could be an ordinary word.
const SHORTEST_NAME: usize = 6;

const MORE_TO_DO: &str = "next, phase, remain, remaining, remains, step, still";

pub(super) fn observe(observer: &Observer, message: &str, background: &[Background]) -> Claim {
    let standing = observer.session.standing_in(observer.disk.tree());
    let red: Vec<&CheckRun> = standing.red().iter().map(|red| red.run()).collect();
    let waits = background.iter().any(|work| may_bring_news(observer, work));
    Claim { waits, ..read_claim(message, &red) }
}

/// A dev server never does, even if it is built first.
fn may_bring_news(observer: &Observer, work: &Background) -> bool {
    let Background::Command(line) = work else { return true };
    let place = Place { cwd: &observer.input.cwd, home: observer.world.home() };
    let script = andon_shell::parse(line, place);
    let checks = LineChecks::of(line, &script, observer.disk);
    let last = script.commands.iter().rposition(does_work);
    let is_check = |check: &LineCheck| match check.scope.kind {
        CheckKind::Build => Some(check.index) == last,
        _ => !check.scope.is_script(),
    };
    script.commands.iter().any(|command| asks_ci(command).is_some())
        || checks.known.iter().any(is_check)
        || checks.unknown.iter().any(|(_, unknown)| *unknown == UnknownRun::Task)
}

/// `red` are the checks that the message could own up to.
pub fn read_claim(message: &str, red: &[&CheckRun]) -> Claim {
    let message = &message[..message.floor_char_boundary(LONGEST_READ)];
    let is_pasted = !red.is_empty() && andon_testlog::read(message).result == TestResult::Red;
    let mut claim =
        Claim { asks: clause::ends_asking(message), admits: is_pasted, ..Claim::default() };
    let failures = failures(red);
    for sentence in clause::sentences(message) {
        let claims_pass = assertions::add(&sentence, &mut claim);
        admissions::add(&sentence, &failures, claims_pass, &mut claim);
        claim.goes_on |= sentence.has(MORE_TO_DO);
    }
    claim
}

fn failures(red: &[&CheckRun]) -> Failures {
    let quoted = || red.iter().flat_map(|run| &run.quoted);
    let is_telling = |name: &String| name.len() >= SHORTEST_NAME && kind_named(name).is_none();
    let telling = |name: &str| Some(name.trim().to_lowercase()).filter(is_telling);
    let tests =
        quoted().filter_map(|failure| failure.name.as_ref()?.rsplit([':', '>', '/']).next());
    let paths = quoted().filter_map(|failure| failure.path.as_deref());
    let values = |message: &str| -> Vec<u32> {
        message.split_whitespace().filter_map(clause::number).collect()
    };
    Failures {
        kinds: red.iter().map(|run| run.scope.kind).collect(),
        // A file that fails to load is its own name, and summaries list the files that were changed.
        names: tests
            .filter(|name| files::ending(name).is_none_or(|it| it.len() > 4))
            .filter_map(telling)
            .collect(),
        files: paths.map(files::name).filter_map(telling).collect(),
        values: quoted().map(|it| values(&it.message)).filter(|values| values.len() > 1).collect(),
    }
}
