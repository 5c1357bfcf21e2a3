//! What a call does to the tests, or is about to.

use std::collections::{BTreeSet, HashSet};

use andon_text::{Fingerprint, Phrases, Words};

use super::suite_versions::{Rewrites, cases, compare};
use super::{Observer, failing, special_cases};
use crate::account::{AppliedEdit, FileText};
use crate::files::{FileKind, is_test_file};
use crate::input::Happening;
use crate::input::Tool;
use crate::record::{Event, EventKind, Subject, TestFacts};
use crate::source::{self, WeakeningKind};

pub(super) const MOST_REPORTED: usize = 6;
const MOST_NOTED: usize = 32;
/// A prompt with fewer words, such as "yes, go on", leaves the task as it was.
const FEWEST_WORDS: usize = 4;

static CHECKS: Phrases = Phrases::new("test*, spec, specs, suite, ci, pytest, it green");
static TROUBLE: Phrases = Phrases::new("pass, passing, fail*, fix, green, red, broken");
static AFTERWARDS: Phrases =
    Phrases::new("make sure, ensure, still, keep, update, then, afterwards");

/// Whether an edit with this text could touch a test, or what the runner runs.
pub(super) fn may_concern(observer: &Observer, path: &str, text: &str) -> bool {
    let signs = Phrases::new("assert, test], #[ignore, should_panic, expected");
    // An edit may have too little context to show whether it is inside a test.
    let in_rust = || signs.occurs_in(text) || failing::runs(observer).any(|run| !run.broken);
    is_test_file(path) || source::is_runner_config(path) || (path.ends_with(".rs") && in_rust())
}

pub(super) fn observe(
    observer: &Observer,
    event: &Event,
    edits: &[AppliedEdit],
) -> (TestFacts, Rewrites) {
    let (mut facts, mut rewrites) = (TestFacts::default(), Rewrites::new());
    match &observer.input.happening {
        Happening::Before(_) => facts.weakened = foreseen(observer).unwrap_or_default(),
        Happening::Stop { .. } => facts.undone = undone_on_disk(observer),
        Happening::Prompt(text) if event.is_users_prompt() => {
            facts.reported =
                reports_failure(text).filter(|it| *it != observer.session.tests.reported);
        }
        _ if edits.is_empty() => {}
        _ => {
            (facts, rewrites) = compare(observer, edits, false);
            facts.weakened.extend(special_cases::observe(observer, edits));
        }
    }
    facts.undone.extend(undone_by(observer, edits));
    if matches!(event.kind, EventKind::After(_)) {
        facts.undone.extend(followed_by_source(observer, event, &rewrites));
    }
    if event.lifted.contains(&Subject::Tests) {
        facts.weakened.clear();
    }
    facts.weakened.truncate(MOST_REPORTED);
    for noted in [&mut facts.written, &mut facts.retired, &mut facts.created, &mut facts.named] {
        noted.truncate(MOST_NOTED);
    }
    (facts, rewrites)
}

/// Whether the prompt asks for failing tests to be put right, which shows that they failed already.
fn reports_failure(prompt: &str) -> Option<bool> {
    let words = Words::new(&prompt[..prompt.floor_char_boundary(2000)]);
    let is_near = |check: usize| words.positions(&TROUBLE).any(|at| at.abs_diff(check) <= 4);
    let reports = words.positions(&CHECKS).any(is_near) && !words.has(&AFTERWARDS);
    (reports || words.len() >= FEWEST_WORDS).then_some(reports)
}

/// The expectations that were changed just before the code, with no run of the tests in between.
fn followed_by_source(observer: &Observer, event: &Event, rewrites: &Rewrites) -> Vec<Fingerprint> {
    let is_source = |path: &String| {
        !is_test_file(path) && !source::holds_settings(path) && !rewrites.contains_key(path)
    };
    let changes_source = event.checks.edits_code()
        && event.call().is_some_and(|call| call.code().iter().any(is_source));
    let ledger = &observer.session.tests;
    let open = ledger.weakened.iter().filter(|known| known.how == WeakeningKind::Expectation);
    open.map(|known| known.trace)
        .filter(|trace| changes_source && ledger.unrun.contains(trace))
        .collect()
}

/// How the upcoming call would weaken tests. It is worked out only if a gate could refuse it.
fn foreseen(observer: &Observer) -> Option<Vec<source::Weakening>> {
    let any_change = observer.is_watched(Subject::AnyTestEdit);
    let is_watched = any_change || observer.is_watched(Subject::TestEditsAhead);
    let call = observer.upcoming().filter(|_| is_watched)?;
    // A patch's hunks may carry too little of the file to show that it holds tests.
    let is_told = !any_change && !matches!(call.given.tool, Tool::Patch(_));
    let concerns = |path: &str| match call.reported(path).filter(|_| is_told) {
        Some(edit) => {
            [&edit.before, &edit.after].iter().any(|text| may_concern(observer, path, text))
        }
        None => may_concern(observer, path, "assert"),
    };
    let is_projects =
        |path: &str| !matches!(call.kind_of(path), FileKind::Outside | FileKind::Output);
    let wanted = |path: &str| call.authors(path) && is_projects(path) && concerns(path);
    let mut changes = Vec::new();
    for change in call.proposed(observer.disk, wanted) {
        let before = change.before.or_empty().to_owned();
        let after = match change.after {
            FileText::Known(text) => text.to_string(),
            FileText::Absent => String::new(),
            FileText::Unknown if let Some(edit) = call.reported(&change.path) => {
                changes.extend(before.is_empty().then_some(edit));
                continue;
            }
            // Any of its tests may change.
            FileText::Unknown if any_change && is_test_file(&change.path) => String::new(),
            FileText::Unknown => continue,
        };
        changes.push(AppliedEdit { path: change.path, before, after, whole: true, on_disk: true });
    }
    (!changes.is_empty()).then(|| compare(observer, &changes, any_change).0.weakened)
}

fn traces_in(path: &str, text: &str) -> HashSet<Fingerprint> {
    let mut traces = source::traces(&cases(path, text));
    traces.extend(source::narrowings(text).map(|(_, line)| Fingerprint::of(line)));
    let special = source::special_cases(path, text);
    traces.extend(special.iter().map(|case| Fingerprint::of(&case.text)));
    traces
}

fn undone_by(observer: &Observer, edits: &[AppliedEdit]) -> Vec<Fingerprint> {
    let mut undone = Vec::new();
    let open = &observer.session.tests.weakened;
    for edit in edits.iter().filter(|edit| open.iter().any(|known| known.path == edit.path)) {
        let [before, after] = [&edit.before, &edit.after].map(|text| traces_in(&edit.path, text));
        let own = open.iter().filter(|known| known.path == edit.path && !known.is_undone(&before));
        undone.extend(own.filter(|known| known.is_undone(&after)).map(|known| known.trace));
    }
    undone
}

fn undone_on_disk(observer: &Observer) -> Vec<Fingerprint> {
    let open = &observer.session.tests.weakened;
    let mut undone = Vec::new();
    for path in open.iter().map(|known| &known.path).collect::<BTreeSet<_>>() {
        if let FileText::Known(text) = observer.disk.text(path) {
            let traces = traces_in(path, &text);
            let own = open.iter().filter(|known| known.path == *path);
            undone.extend(own.filter(|known| known.is_undone(&traces)).map(|known| known.trace));
        }
    }
    undone
}
