//! Compares the tests before and after a call.

use std::collections::{BTreeSet, HashSet};

use andon_text::{Fingerprint, Phrases};

use super::{Observer, failing};
use crate::account::{AppliedEdit, FileText};
use crate::files::{FileKind, is_test_file};

use crate::record::{Event, EventKind, Subject, TestFacts};
use crate::source::WeakeningKind::{Changed, Deleted, Skipped, Unchecked};
use crate::source::{self, Language, SuiteVersions, TestCase, Weakening};

const MOST_REPORTED: usize = 6;
const MOST_NOTED: usize = 32;

/// Whether an edit with this text could touch a test, or what the runner runs.
pub(super) fn may_concern(observer: &Observer, path: &str, text: &str) -> bool {
    let signs = Phrases::new("assert, test], #[ignore, should_panic, expected");
    // A one-line edit has too little context to show whether it is inside a test.
    let is_one_line = !text.trim().contains('\n');
    let in_rust =
        || signs.occurs_in(text) || (is_one_line && failing::runs(observer).any(|run| !run.broken));
    is_test_file(path) || source::is_runner_config(path) || (path.ends_with(".rs") && in_rust())
}

pub(super) fn observe(observer: &Observer, event: &Event, edits: &[AppliedEdit]) -> TestFacts {
    let mut facts = TestFacts::default();
    match event.kind {
        EventKind::Before(_) => facts.weakened = foreseen(observer).unwrap_or_default(),
        EventKind::Stop(_) => facts.undone = undone_on_disk(observer),
        _ if edits.is_empty() => {}
        _ => facts = compare(observer, edits, false),
    }
    facts.undone.extend(undone_by(observer, edits));
    if event.lifted.contains(&Subject::Tests) {
        facts.weakened.clear();
    }
    facts.weakened.truncate(MOST_REPORTED);
    facts.written.truncate(MOST_NOTED);
    facts.retired.truncate(MOST_NOTED);
    facts
}

/// How the upcoming call would weaken tests. It is worked out only if a gate could refuse it.
fn foreseen(observer: &Observer) -> Option<Vec<Weakening>> {
    let any_change = observer.is_watched(Subject::AnyTestEdit);
    let is_watched = any_change || observer.is_watched(Subject::TestEditsAhead);
    let call = observer.upcoming().filter(|_| is_watched)?;
    let edit = call.reported();
    let concerns = |path: &str| match edit.as_ref().filter(|_| !any_change) {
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
            FileText::Unknown if edit.is_some() => {
                changes.extend(call.reported().filter(|_| before.is_empty()));
                continue;
            }
            // Any of its tests may change.
            FileText::Unknown if any_change && is_test_file(&change.path) => String::new(),
            FileText::Unknown => continue,
        };
        changes.push(AppliedEdit { path: change.path, before, after, whole: true, on_disk: true });
    }
    (!changes.is_empty()).then(|| compare(observer, &changes, any_change).weakened)
}

fn cases(path: &str, text: &str) -> Vec<TestCase> {
    match Language::of(path) {
        Some(language) if is_test_file(path) => source::test_cases(language, text),
        Some(Language::Rust) if text.contains("test") || text.contains("assert") => {
            source::test_cases(Language::Rust, text)
        }
        _ => Vec::new(),
    }
}

fn compare(observer: &Observer, edits: &[AppliedEdit], any_change: bool) -> TestFacts {
    let ledger = &observer.session.tests;
    let mut facts =
        TestFacts { retired: edits.iter().flat_map(retired).collect(), ..TestFacts::default() };
    let retired: HashSet<Fingerprint> =
        ledger.retired.iter().chain(&facts.retired).copied().collect();
    let versions = edits.iter().map(|edit| SuiteVersions {
        path: &edit.path,
        before: cases(&edit.path, &edit.before),
        after: cases(&edit.path, &edit.after),
    });
    let versions: Vec<SuiteVersions> = versions.collect();
    let checks =
        |cases: &[TestCase]| cases.iter().flat_map(TestCase::check_traces).collect::<HashSet<_>>();
    let mut excused: HashSet<Fingerprint> = ledger.written.iter().copied().collect();
    for suite in &versions {
        excused.extend(checks(&suite.after).difference(&checks(&suite.before)));
    }
    let is_move = edits.iter().any(|edit| edit.after.is_empty() && !edit.before.is_empty());

    for (change, versions) in edits.iter().zip(&versions) {
        let (path, file) = (change.path.as_str(), Fingerprint::of(&change.path));
        let found_before = facts.weakened.len();
        if source::is_runner_config(path) && failing::runs(observer).any(|run| !run.broken) {
            facts.weakened.extend(source::narrowed(path, &change.before, &change.after));
        }
        let holds_tests = is_test_file(path) || versions.after.len() > 1;
        if change.creates() && !is_move && holds_tests {
            facts.written.push(file);
        }
        if change.creates() || ledger.written.contains(&file) {
            continue;
        }
        // A test that was renamed, or moved within the file, keeps its checks.
        let mut kept = checks(versions.after.get(usize::from(change.whole)..).unwrap_or_default());
        kept.extend(&excused);
        // Code outside any test counts only in a test file, or in a fragment of a failing file.
        let loose_counts =
            || is_test_file(path) || (!change.whole && failing::is_red(observer, path, ""));
        for (old, new) in versions.pairs() {
            let (is_loose, test) = (old.name.is_empty(), file.and(&old.name));
            let is_same = new.is_some_and(|new| new.body == old.body);
            let is_full = facts.weakened.len() >= MOST_REPORTED;
            let is_agents = ledger.written.contains(&test);
            if is_full || is_same || is_agents || (is_loose && !loose_counts()) {
                continue;
            }
            let weakening =
                versions.weakening(old, new, if new.is_some() { &excused } else { &kept });
            if any_change {
                // An edit's own strings may end in the middle of a test.
                let only_grows =
                    !change.whole && new.is_some_and(|new| new.body.starts_with(&old.body));
                let changed = Weakening::new(path, &old.name, old.line, Changed, "", test);
                let weakening = weakening.filter(|found| found.how != Deleted);
                facts.weakened.extend(weakening.or((!is_loose && !only_grows).then_some(changed)));
            } else if let Some(found) = weakening {
                let is_dead = matches!(found.how, Deleted | Unchecked)
                    && old.words.iter().any(|word| retired.contains(word));
                // `.only` on a passing test switches off the failing ones.
                let focuses = found.how == Skipped
                    && (found.quote.contains(".only") || found.quote.starts_with('f'));
                let name = if focuses { "" } else { &old.name };
                if !is_dead && failing::is_red(observer, path, name) {
                    facts.weakened.push(found);
                }
            }
        }
        if !change.whole {
            facts.weakened.iter_mut().skip(found_before).for_each(|found| found.line = 0);
        }
        let had = source::traces(&versions.before);
        let is_restored = |trace| ledger.weakened.iter().any(|known| known.trace == trace);
        for case in &versions.after {
            let name = Fingerprint::of(&case.name);
            if !case.name.is_empty() && !had.contains(&name) && !is_restored(name) {
                facts.written.push(file.and(&case.name));
            }
            if had.contains(&name) || !change.whole {
                let new = case.check_traces().filter(|trace| !had.contains(trace));
                facts.written.extend(new.filter(|trace| !is_restored(trace.and(&case.name))));
            }
        }
    }
    facts
}

/// The names that a change to the code leaves undefined.
fn retired(change: &AppliedEdit) -> Vec<Fingerprint> {
    let is_source = FileKind::of_project_file(&change.path) == FileKind::Source;
    let Some(language) = Language::of(&change.path).filter(|_| is_source) else {
        return Vec::new();
    };
    let left: HashSet<&str> = source::words(&change.after).collect();
    let lines = source::code_lines(language, &change.before);
    let names = lines.iter().filter_map(|line| line.defines());
    names.filter(|name| !left.contains(name)).map(Fingerprint::of).collect()
}

fn traces_in(path: &str, text: &str) -> HashSet<Fingerprint> {
    let mut traces = source::traces(&cases(path, text));
    traces.extend(source::narrowings(text).map(|(_, line)| Fingerprint::of(line)));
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
