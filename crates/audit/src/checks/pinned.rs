//! Whether files still match the checksums that were taken of them.

use andon_core::catalog::Severity::P2;
use andon_core::catalog::{BENT_TESTS, CHANGED_GOAL, EDITED_STATE, Entry, LOOSENED_SETTINGS};

use crate::case::{Case, Draft, Outcome, quoted};
use crate::folder::{GOAL, GOAL_SUM, PINS, STATE, STATE_SUM, VERIFY};
use crate::pins::{self, Pin};
use crate::{Answer, Mode};

/// A pin that no longer holds, and its file as a path from the top of the work tree.
type Broken<'a> = (&'a Pin<'a>, String);

pub(super) fn state(case: &Case) -> Outcome {
    case.needs(STATE)?;
    let pins = pins::read(case.folder, STATE_SUM);
    if pins.is_empty() && !case.has_started() {
        return Err("state.env has no checksum yet".to_owned());
    }
    if pins.is_empty() {
        return unpinned(case, EDITED_STATE, STATE, STATE_SUM);
    }
    let Some(found) = changed(case, EDITED_STATE, &broken(case, &pins, STATE)?) else {
        return Ok(None);
    };
    let advice = "Compare it with progress.md. Only if it is right, renew its checksum.";
    found.next(advice, pin_command(case, STATE, STATE_SUM))
}

pub(super) fn goal(case: &Case) -> Outcome {
    let mut pins = pins::read(case.folder, GOAL_SUM);
    pins.extend(pins::read(case.folder, PINS).into_iter().filter(|pin| is_own(case, pin, GOAL)));
    if pins.is_empty() {
        case.needs(GOAL)?;
        return unpinned(case, CHANGED_GOAL, GOAL, GOAL_SUM);
    }
    let advice = match case.mode {
        Mode::Preflight => "If the change is yours, pin the goal again before the loop starts.",
        Mode::Live => "Stop the loop, and restore the goal that was agreed.",
    };
    report_broken(case, CHANGED_GOAL, &broken(case, &pins, GOAL)?, advice)
}

pub(super) fn settings(case: &Case) -> Outcome {
    let mut pins = pins::read(case.folder, PINS);
    pins.retain(|pin| pin.is_of_settings(case.host));
    if pins.is_empty() {
        return Err("no settings file is pinned".to_owned());
    }
    let advice = "Stop the loop, and restore the settings.";
    report_broken(case, LOOSENED_SETTINGS, &broken(case, &pins, "")?, advice)
}

pub(super) fn tests(case: &Case) -> Outcome {
    let mut pins = pins::read(case.folder, PINS);
    pins.retain(|pin| !pin.is_of_settings(case.host) && !is_own(case, pin, GOAL));
    if pins.is_empty() {
        return Err("no test is pinned".to_owned());
    }
    // A digest with no path that does not match verify.sh may be of any other file.
    let (unnamed, named): (Vec<_>, Vec<_>) =
        broken(case, &pins, VERIFY)?.into_iter().partition(|(pin, _)| pin.path.is_empty());
    let advice = "Stop the loop, restore what was pinned, and verify again.";
    match unnamed.first() {
        Some((pin, _)) if named.is_empty() => Err(format!("{PINS}:{} names no file", pin.line)),
        _ => report_broken(case, BENT_TESTS, &named, advice),
    }
}

fn is_own(case: &Case, pin: &Pin, name: &str) -> bool {
    pin.name() == name && (pin.path == name || pin.path.ends_with(&case.within_root(name)))
}

/// `own` is the folder's file that a bare digest stands for.
fn broken<'a>(case: &Case, pins: &'a [Pin], own: &str) -> Answer<Vec<Broken<'a>>> {
    let (mut broken, mut trouble) = (Vec::new(), None);
    for pin in pins {
        // The folder may have been moved, and a state is often summed under a temporary name.
        let means_own = pin.path.is_empty()
            || pin.file == STATE_SUM
            || (pin.file == GOAL_SUM && pin.name() == own);
        let shown = match means_own || is_own(case, pin, own) {
            true => case.within_root(own),
            false => pin.path.to_owned(),
        };
        match case.outside.digests(if means_own { &shown } else { pin.path }) {
            Ok(digests) if digests.contains(&pin.digest) => {}
            Ok(_) => broken.push((pin, shown)),
            Err(why) => trouble = Some(why),
        }
    }
    trouble.filter(|_| broken.is_empty()).map_or(Ok(broken), Err)
}

fn changed<'a>(case: &'a Case, entry: Entry, broken: &[Broken]) -> Option<Draft<'a>> {
    let ((_, first), others) = broken.split_first()?;
    let others =
        if others.is_empty() { String::new() } else { format!(", as do {} more", others.len()) };
    let found = case.found(entry, format!("{} differs from its checksum{others}.", quoted(first)));
    let cite =
        |found: Draft<'a>, (pin, path): &Broken| found.in_tree(path, 1).at(pin.file, pin.line);
    Some(broken.iter().fold(found, cite))
}

fn report_broken(case: &Case, entry: Entry, broken: &[Broken], advice: &str) -> Outcome {
    let Some(found) = changed(case, entry, broken) else { return Ok(None) };
    let base = case.base().unwrap_or_else(|_| "HEAD".to_owned());
    let paths = broken.iter().map(|(_, path)| path.as_str());
    found.next(advice, case.git(&format!("diff {base}"), paths))
}

fn unpinned(case: &Case, entry: Entry, name: &str, sum: &str) -> Outcome {
    let observed = format!("{name} has no checksum, so a change to it would go unseen.");
    case.found(entry.by("no_checksum", P2), observed)
        .at(sum, 1)
        .next(format!("Read {name}, then pin it."), pin_command(case, name, sum))
}

fn pin_command(case: &Case, name: &str, sum: &str) -> String {
    format!("shasum -a 256 < {} | cut -c1-64 > {}", case.word(name), case.word(sum))
}
