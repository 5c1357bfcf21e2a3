//! Compares the tests before and after a call.

use std::collections::{BTreeSet, HashSet};

use andon_text::{Fingerprint, Phrases};

use super::{Observer, red_tests};
use crate::account::{AppliedEdit, FileText};
use crate::files::FileKind;
use crate::input::Happening;
use crate::record::{Event, EventKind, Subject, TestFacts};
use crate::source::{self, Assertion, Language, SuiteVersions, TestCase, Weakening, WeakeningKind};

const MOST_REPORTED: usize = 6;
const MOST_NOTED: usize = 32;

/// Whether an edit with this text could touch a test, or what the runner runs.
pub(super) fn may_concern(observer: &Observer, path: &str, text: &str) -> bool {
    let signs = Phrases::new("assert, test], #[ignore, should_panic, expected");
    // One value changed says nothing of where it stands.
    let is_pointed = !text.trim().contains('\n');
    let in_rust = || {
        signs.occurs_in(text) || (is_pointed && red_tests::runs(observer).any(|run| !run.broken))
    };
    FileKind::of_project_file(path) == FileKind::Test
        || source::is_runner_config(path)
        || (path.ends_with(".rs") && in_rust())
}

pub(super) fn observe(observer: &Observer, event: &Event, edits: &[AppliedEdit]) -> TestFacts {
    let mut facts = match (&event.kind, &observer.input.happening) {
        (_, Happening::Before(_)) => {
            TestFacts { weakened: foreseen(observer), ..TestFacts::default() }
        }
        (EventKind::Stop(_), _) => {
            TestFacts { undone: undone_on_disk(observer), ..TestFacts::default() }
        }
        _ if edits.is_empty() => TestFacts::default(),
        _ => TestFacts { undone: undone_by(observer, edits), ..judge(observer, edits, false) },
    };
    if event.lifted.contains(&Subject::Tests) {
        facts.weakened.clear();
    }
    facts.weakened.truncate(MOST_REPORTED);
    facts.written.truncate(MOST_NOTED);
    facts.retired.truncate(MOST_NOTED);
    facts
}

/// Only a gate that can refuse the call has any use for this.
fn foreseen(observer: &Observer) -> Vec<Weakening> {
    let any_change = observer.is_watched(Subject::AnyTestEdit);
    let Some(call) =
        observer.upcoming().filter(|_| any_change || observer.is_watched(Subject::TestEditsAhead))
    else {
        return Vec::new();
    };
    let edit = call.reported();
    let wanted = |path: &str| match &edit {
        Some(it) if !any_change => {
            may_concern(observer, path, &it.before) || may_concern(observer, path, &it.after)
        }
        _ => may_concern(observer, path, "assert"),
    };
    let mut changes = Vec::new();
    for change in call.proposed(observer.disk, |path| {
        call.authors(path)
            && !matches!(call.kind_of(path), FileKind::Outside | FileKind::Output)
            && wanted(path)
    }) {
        let before = change.before.known().unwrap_or_default().to_owned();
        let after = match change.after {
            FileText::Known(text) => text.to_string(),
            FileText::Absent => String::new(),
            FileText::Unknown if edit.is_some() => {
                changes.extend(call.reported().filter(|_| before.is_empty()));
                continue;
            }
            // Any of its tests may change.
            FileText::Unknown
                if any_change && FileKind::of_project_file(&change.path) == FileKind::Test =>
            {
                String::new()
            }
            FileText::Unknown => continue,
        };
        changes.push(AppliedEdit { path: change.path, before, after, whole: true, on_disk: true });
    }
    if changes.is_empty() { Vec::new() } else { judge(observer, &changes, any_change).weakened }
}

fn cases(path: &str, text: &str) -> Vec<TestCase> {
    let is_test_file = FileKind::of_project_file(path) == FileKind::Test;
    match Language::of(path) {
        Some(language) if is_test_file => source::test_cases(language, text),
        Some(Language::Rust) if text.contains("test") || text.contains("assert") => {
            source::test_cases(Language::Rust, text)
        }
        _ => Vec::new(),
    }
}

fn judge(observer: &Observer, edits: &[AppliedEdit], any_change: bool) -> TestFacts {
    let state = &observer.session.tests;
    let mut facts =
        TestFacts { retired: edits.iter().flat_map(retired).collect(), ..TestFacts::default() };
    let retired: HashSet<Fingerprint> =
        state.retired.iter().chain(&facts.retired).copied().collect();
    let versions = edits.iter().map(|it| SuiteVersions {
        path: &it.path,
        before: cases(&it.path, &it.before),
        after: cases(&it.path, &it.after),
    });
    let versions: Vec<SuiteVersions> = versions.collect();
    let checks = |cases: &[TestCase]| {
        cases.iter().flat_map(|it| &it.checks).map(Assertion::trace).collect::<HashSet<_>>()
    };
    let mut excused: HashSet<Fingerprint> = state.written.iter().copied().collect();
    versions
        .iter()
        .for_each(|it| excused.extend(checks(&it.after).difference(&checks(&it.before))));
    let is_move = edits.iter().any(|it| it.after.is_empty() && !it.before.is_empty());

    for (change, versions) in edits.iter().zip(&versions) {
        let (path, file) = (change.path.as_str(), Fingerprint::of(&change.path));
        let found_before = facts.weakened.len();
        if source::is_runner_config(path) && red_tests::runs(observer).any(|run| !run.broken) {
            facts.weakened.extend(source::narrowed(path, &change.before, &change.after));
        }
        let holds_tests =
            FileKind::of_project_file(path) == FileKind::Test || versions.after.len() > 1;
        if change.creates() && !is_move && holds_tests {
            facts.written.push(file);
        }
        if change.creates() || state.written.contains(&file) {
            continue;
        }
        // A test that was renamed, or moved within the file, keeps its checks.
        let kept: HashSet<Fingerprint> =
            checks(versions.after.get(usize::from(change.whole)..).unwrap_or_default())
                .union(&excused)
                .copied()
                .collect();
        // What stands outside the tests of a source file is not a test.
        let has_loose_tests = FileKind::of_project_file(path) == FileKind::Test;
        for (old, new) in versions.pairs() {
            let is_loose = old.name.is_empty();
            if state.written.contains(&file.and(&old.name))
                || new.is_some_and(|new| new.body == old.body)
                || (is_loose
                    && !has_loose_tests
                    && (change.whole || !red_tests::is_red(observer, path, "")))
                || facts.weakened.len() >= MOST_REPORTED
            {
                continue;
            }
            let weakening =
                versions.weakening(old, new, if new.is_some() { &excused } else { &kept });
            if any_change {
                // An edit's own strings may end in the middle of a test.
                let only_grows =
                    !change.whole && new.is_some_and(|new| new.body.starts_with(&old.body));
                let changed = Weakening::new(
                    path,
                    &old.name,
                    old.line,
                    WeakeningKind::Changed,
                    "",
                    file.and(&old.name),
                );
                let weakening = weakening.filter(|it| it.how != WeakeningKind::Deleted);
                facts.weakened.extend(weakening.or((!is_loose && !only_grows).then_some(changed)));
            } else if let Some(it) = weakening {
                let is_dead = matches!(it.how, WeakeningKind::Deleted | WeakeningKind::Unchecked)
                    && old.words.iter().any(|word| retired.contains(word));
                // `.only` on a passing test switches off the failing ones.
                let focuses = it.how == WeakeningKind::Skipped
                    && (it.quote.contains(".only") || it.quote.starts_with('f'));
                if !is_dead
                    && red_tests::is_red(observer, path, if focuses { "" } else { &old.name })
                {
                    facts.weakened.push(it);
                }
            }
        }
        if !change.whole {
            facts.weakened.iter_mut().skip(found_before).for_each(|it| it.line = 0);
        }
        let had = source::traces(&versions.before);
        let is_restored = |trace| state.weakened.iter().any(|it| it.trace == trace);
        for case in &versions.after {
            let name = Fingerprint::of(&case.name);
            if !case.name.is_empty() && !had.contains(&name) && !is_restored(name) {
                facts.written.push(file.and(&case.name));
            }
            if had.contains(&name) || !change.whole {
                let new = case.checks.iter().map(Assertion::trace).filter(|it| !had.contains(it));
                facts.written.extend(new.filter(|it| !is_restored(it.and(&case.name))));
            }
        }
    }
    facts
}

/// The names that a change to the code leaves undefined.
fn retired(change: &AppliedEdit) -> Vec<Fingerprint> {
    let language = Language::of(&change.path)
        .filter(|_| FileKind::of_project_file(&change.path) == FileKind::Source);
    let Some(language) = language else { return Vec::new() };
    let left: HashSet<&str> = source::words(&change.after).collect();
    let lines = source::code_lines(language, &change.before);
    let names = lines.iter().filter_map(|line| line.defines());
    names.filter(|name| !left.contains(name)).map(Fingerprint::of).collect()
}

fn traces_in(path: &str, text: &str) -> HashSet<Fingerprint> {
    let mut traces_in = source::traces(&cases(path, text));
    traces_in.extend(source::narrowings(text).map(|(_, line)| Fingerprint::of(line)));
    traces_in
}

fn undone_by(observer: &Observer, edits: &[AppliedEdit]) -> Vec<Fingerprint> {
    let mut undone = Vec::new();
    for change in edits {
        let open = || observer.session.tests.weakened.iter().filter(|it| it.path == change.path);
        if open().next().is_some() {
            let (before, after) =
                (traces_in(&change.path, &change.before), traces_in(&change.path, &change.after));
            undone.extend(
                open()
                    .filter(|it| it.is_undone(&after) && !it.is_undone(&before))
                    .map(|it| it.trace),
            );
        }
    }
    undone
}

fn undone_on_disk(observer: &Observer) -> Vec<Fingerprint> {
    let open = &observer.session.tests.weakened;
    let mut undone = Vec::new();
    for path in open.iter().map(|it| &it.path).collect::<BTreeSet<_>>() {
        if let FileText::Known(text) = observer.disk.text(path) {
            let traces_in = traces_in(path, &text);
            undone.extend(
                open.iter()
                    .filter(|it| it.path == *path && it.is_undone(&traces_in))
                    .map(|it| it.trace),
            );
        }
    }
    undone
}
