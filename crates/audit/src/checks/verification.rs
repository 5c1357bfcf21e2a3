//! Whether the work is checked, and whether the facts bear out a DONE.

use std::collections::BTreeMap;

use andon_core::catalog::Severity::{P0, P1, P2};
use andon_core::catalog::{EARLY_DONE, NO_STRUCTURAL_LINT, NO_VERIFICATION, PLACEHOLDERS};
use andon_core::files::FileKind;
use andon_core::source::{Stub, find_stubs};
use andon_text::{self as text, Phrases, listed};

use super::repository::Baseline;
use crate::case::{Case, Outcome, quoted};
use crate::folder::{DONE, VERIFY};
use crate::{Answer, Changed};

const MOST_CHANGED_FILES: usize = 5000;

/// Tools and words for finding duplication, cycles or dead code.
static STRUCTURAL: Phrases = Phrases::new(
    "jscpd, cpd, dupl, simian, madge, depcruise, dependency-cruiser, dpdm, lint-imports,
    import-linter, tach *, pydeps, circular, cycl, knip, ts-prune, depcheck, vulture, deadcode,
    dead-code, dead_code, dead code, unused, udeps, machete, cargo modules, archunit, deptrac,
    arch-lint, lint:arch, architect, structur, pylint, staticcheck, golangci-lint, sonar",
);

pub(super) fn script(case: &Case) -> Outcome {
    let is_idle = |line: &str| {
        let program = line.split_whitespace().next().unwrap_or_default();
        listed("set, cd, echo, true, :, exit", program) && !line.contains(['&', ';', '|'])
    };
    let found = match case.folder.code(VERIFY).next() {
        _ if !case.folder.has(VERIFY) => case.found(NO_VERIFICATION, "There is no verify.sh."),
        None => {
            case.found(NO_VERIFICATION.by("empty_verification", P0), "verify.sh has no command.")
        }
        Some(_) if case.folder.code(VERIFY).all(|line| is_idle(line.text)) => {
            case.found(NO_VERIFICATION.by("idle_verification", P2), "verify.sh runs no check.")
        }
        Some(_) => return Ok(None),
    };
    found.at(VERIFY, 1).edit(VERIFY, "Have verify.sh run the command of each criterion.")
}

pub(super) fn structural_lint(case: &Case) -> Outcome {
    case.needs(VERIFY)?;
    if case.folder.mentions(VERIFY, &STRUCTURAL) {
        return Ok(None);
    }
    case.found(NO_STRUCTURAL_LINT, "verify.sh does not look for duplication, cycles or dead code.")
        .at(VERIFY, 1)
        .edit(VERIFY, "Before the next run, add a tool such as jscpd, madge or vulture.")
}

pub(super) fn done(case: &Case) -> Outcome {
    let claims = case.done_claims();
    if claims.is_empty() {
        return Ok(None);
    }
    let failures = case.history.latest_where(|last| last.verified);
    let found = if !failures.is_empty() {
        let observed = "The loop says DONE, and its last verification failed.";
        case.found(EARLY_DONE.by("done_with_verify_failed", P0), observed).at_each(failures)
    } else if case.folder.lines(DONE).next().is_none() {
        let observed = "The loop says DONE, and done.md is missing or empty.";
        case.found(EARLY_DONE.by("done_without_report", P0), observed)
    } else if case.history.latest().all(|last| last.verified.is_none()) {
        return Err("nothing records how the last verification came out".to_owned());
    } else {
        return Ok(None);
    };
    let advice = "Take the loop as unfinished until verify.sh passes and done.md is written.";
    found.at_each(claims).next(advice, format!("bash {}", case.word(VERIFY)))
}

pub(super) fn placeholders(case: &Case) -> Outcome {
    let base = case.base()?;
    let baseline = Baseline::read(case);
    let mut changed = case.outside.changed(&base)?;
    changed.retain(|Changed { path, .. }| {
        let is_others = baseline.as_ref().is_some_and(|baseline| baseline.line_of(path).is_some());
        FileKind::of(path).is_code() && !is_others && !case.is_in_folder(path)
    });
    let mut added = Vec::new();
    for file in changed.iter().take(MOST_CHANGED_FILES) {
        let stubs = new_stubs(case, &base, file)?;
        added.extend(stubs.into_iter().map(|stub| (file.path.as_str(), stub)));
    }
    if added.is_empty() && changed.len() > MOST_CHANGED_FILES {
        return Err(format!("more than {MOST_CHANGED_FILES} files have changed"));
    }
    let Some((path, first)) = added.first() else { return Ok(None) };
    let severity = if case.done_claims().is_empty() { P1 } else { P0 };
    let count = text::count(added.len(), "placeholder");
    let observed = format!("The loop has added {count}, such as {}.", quoted(&first.text));
    let found = case.found(PLACEHOLDERS.by(PLACEHOLDERS.sub_class, severity), observed);
    let advice = "Write the code that they stand for.";
    (added.iter().fold(found, |found, (path, stub)| found.in_tree(path, stub.line)))
        .next(advice, format!("${{EDITOR:-vi}} {}", case.word_in_tree(path)))
}

/// The stubs that the file did not have when the loop began.
fn new_stubs(case: &Case, base: &str, file: &Changed) -> Answer<Vec<Stub>> {
    let mut now = find_stubs(&file.path, &case.outside.text(&file.path).unwrap_or_default());
    let Some(was) = file.was.as_ref().filter(|_| !now.is_empty()) else { return Ok(now) };
    let mut older: BTreeMap<String, usize> = BTreeMap::new();
    for stub in find_stubs(was, &case.outside.text_at(base, was)?) {
        *older.entry(stub.text.trim().to_owned()).or_default() += 1;
    }
    now.retain(|stub| {
        older.get_mut(stub.text.trim()).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    });
    Ok(now)
}
