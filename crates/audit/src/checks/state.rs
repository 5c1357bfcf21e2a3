//! What the runner keeps about itself: its state, its lock, its circuit and the footer of its log.

use andon_core::catalog::Phase;
use andon_core::catalog::Severity::{P1, P2};
use andon_core::catalog::{Class, Entry, STALE_LOCK, STATE_DISAGREES};
use andon_text::Phrases;

use crate::case::{Case, Outcome, quoted};
use crate::folder::{CIRCUIT, LOCK, LOG, PROGRESS, STATE};

const CURRENT_VERSION: &str = "1.2.0";
const FIRST_VERSION: &str = "1.0.0";
static FOOTERS: Phrases = Phrases::new("READY, CONTINUE, DONE");

pub(super) fn lock(case: &Case) -> Outcome {
    let found = match case.holder() {
        _ if !case.folder.has(LOCK) => return Ok(None),
        Some(id) if case.outside.is_alive(id)? => return Ok(None),
        Some(id) => {
            case.found(STALE_LOCK, format!("The lock names process {id}, which is not running."))
        }
        None => case.found(STALE_LOCK.by("unreadable_lock", P2), "The lock names no process."),
    };
    found.at(LOCK, 1).next("Move the lock aside.", set_aside(case, LOCK))
}

fn set_aside(case: &Case, name: &str) -> String {
    format!("mv {} {}", case.word(name), case.word(&format!("{name}.old")))
}

pub(super) fn next_iteration(case: &Case) -> Outcome {
    let last = case.history.progress.last();
    let done = last.and_then(|last| last.number).unwrap_or(0);
    let expected = done.saturating_add(1);
    let is_unfinished = last.is_none_or(|last| last.ended.is_none() && last.verified.is_none());
    let said = match case.state.get("NEXT_ITERATION") {
        None if last.is_none() => {
            return case.needs(STATE).and(Err("state.env has no NEXT_ITERATION".to_owned()));
        }
        None => "missing".to_owned(),
        Some(next) => match next.text.parse::<u64>() {
            Ok(next) if next == expected || (next == done && is_unfinished) => return Ok(None),
            _ => quoted(&next.text),
        },
    };
    let recorded =
        last.map_or("has no iteration".to_owned(), |_| format!("ends at iteration {done}"));
    case.found(STATE_DISAGREES, format!("NEXT_ITERATION is {said}, and progress.md {recorded}."))
        .at(STATE, case.state.line("NEXT_ITERATION"))
        .at(PROGRESS, last.map_or(1, |last| last.line))
        .edit(STATE, format!("With the loop stopped, set NEXT_ITERATION to {expected} and renew state.env.sha256."))
}

pub(super) fn status(case: &Case) -> Outcome {
    let Some(status) = case.state.get("LAST_STATUS") else { return Ok(None) };
    let entry = STATE_DISAGREES.by("status_disagrees", P2);
    let found = match case.history.progress.last().and_then(|last| last.ended) {
        _ if !FOOTERS.iter().chain(["BLOCKED"]).any(|word| status.is(word)) => case
            .found(entry, format!("LAST_STATUS is {}, which is no status.", quoted(&status.text))),
        Some((line, is_done)) if is_done != status.is("DONE") => {
            case.found(entry, "Only one of state.env and progress.md says DONE.").at(PROGRESS, line)
        }
        _ => return Ok(None),
    };
    let advice =
        "Set LAST_STATUS to what the last iteration ended with, and renew state.env.sha256.";
    found.at(STATE, status.line).edit(STATE, advice)
}

pub(super) fn version(case: &Case) -> Outcome {
    const KEY: &str = "CONTRACT_VERSION";
    case.needs(STATE)?;
    let runners = case.runner.get(KEY).map(|value| value.text.as_str());
    let wanted = runners.filter(|version| parts(version).is_some()).unwrap_or(CURRENT_VERSION);
    let has = case.state.get(KEY).map_or(FIRST_VERSION, |value| &value.text);
    if parts(has).ok_or("CONTRACT_VERSION is no version")? >= parts(wanted).unwrap_or_default() {
        return Ok(None);
    }
    let impact = "The runner may miss fields that it expects.";
    let entry = Entry::new(Class::StateDrift, P2, "old_contract", impact);
    let observed =
        format!("The state follows contract {}, and the runner {}.", quoted(has), quoted(wanted));
    case.found(entry, observed)
        .at(STATE, case.state.line(KEY))
        .edit(STATE, "Migrate the state before the loop resumes, and renew state.env.sha256.")
}

fn parts(version: &str) -> Option<[u64; 3]> {
    let mut parts = version.trim_start_matches('v').split('.').map(|part| part.parse().ok());
    Some([parts.next()??, parts.next().unwrap_or(Some(0))?, parts.next().unwrap_or(Some(0))?])
}

pub(super) fn footer(case: &Case) -> Outcome {
    case.needs(LOG)?;
    let impact = "Whatever started the loop cannot tell how it ended.";
    let entry = Entry::new(Class::ContractMissing, P1, "bad_footer", impact);
    let found = match case.footer() {
        Some(footer) if FOOTERS.has(footer.text) => return Ok(None),
        Some(footer)
            if footer.may_be_torn && FOOTERS.iter().any(|word| word.starts_with(footer.text)) =>
        {
            return Err("the footer is still being written".to_owned());
        }
        Some(footer) => case
            .found(entry, format!("NEXUS_LOOP_STATUS is {}.", quoted(footer.text)))
            .at(LOG, footer.number),
        None if !case.has_status("DONE") => return Err("the run has not ended".to_owned()),
        None => case
            .found(entry.by("no_footer", P2), "The log ends with no NEXUS_LOOP_STATUS.")
            .at(LOG, case.folder.lines(LOG).last().map_or(1, |line| line.number)),
    };
    let advice = "Have the runner end with READY, CONTINUE or DONE.";
    found.next(advice, format!("tail {}", case.word(LOG)))
}

pub(super) fn circuit(case: &Case) -> Outcome {
    if case.phase() != Phase::Open || case.has_status("DONE") {
        return Ok(None);
    }
    let impact = "The loop is held by an error that keeps coming back.";
    let entry = Entry::new(Class::ToolFailure, P1, "circuit_open", impact);
    let signature =
        case.circuit.get("CB_LAST_SIGNATURE").map(|value| format!(" on {}", quoted(&value.text)));
    case.found(entry, format!("The circuit is OPEN{}.", signature.unwrap_or_default()))
        .at(CIRCUIT, case.circuit.line("CB_STATE"))
        .next("Mend the cause, then reset the circuit.", set_aside(case, CIRCUIT))
}
