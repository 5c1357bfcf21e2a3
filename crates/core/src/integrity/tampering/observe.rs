//! Compares the tests before and after a call.

use std::collections::{BTreeSet, HashSet};

use andon_text::Fingerprint;

use super::compare::{self, How, Versions, Weakening};
use super::suite::{self, Case, Check};
use super::{Facts, red, runner};
use crate::event::{Event, Kind};
use crate::files::FileKind;
use crate::input::Happening;
use crate::integrity::change::{self, Text};
use crate::integrity::gates::test_tamper::{ANY_CHANGE, GATE};
use crate::integrity::made::{self, Made};
use crate::integrity::source::{self, Language};
use crate::observe::Scene;

const MOST_REPORTED: usize = 6;
const MOST_NOTED: usize = 32;

/// Whether an edit with this text could touch a test, or what the runner runs.
pub fn may_concern(scene: &Scene, path: &str, text: &str) -> bool {
    let signs = ["assert", "test]", "#[ignore", "should_panic", "expected"];
    // One value changed says nothing of where it stands.
    let is_pointed = !text.trim().contains('\n');
    let in_rust = || {
        signs.iter().any(|it| text.contains(it))
            || (is_pointed && red::runs(scene).any(|run| !run.broken))
    };
    FileKind::of(path) == FileKind::Test
        || runner::is_runner_config(path)
        || (path.ends_with(".rs") && in_rust())
}

pub fn observe(scene: &Scene, event: &Event, made: &[Made]) -> Facts {
    let mut facts = match (&event.kind, &scene.input.happening) {
        (_, Happening::Before(_)) => Facts { weakened: foreseen(scene), ..Facts::default() },
        (Kind::Stop(_), _) => Facts { undone: undone_on_disk(scene), ..Facts::default() },
        _ if made.is_empty() => Facts::default(),
        _ => Facts { undone: undone_by(scene, made), ..judge(scene, made, false) },
    };
    if event.lifts(GATE.id) {
        facts.weakened.clear();
    }
    facts.weakened.truncate(MOST_REPORTED);
    facts.written.truncate(MOST_NOTED);
    facts.retired.truncate(MOST_NOTED);
    facts
}

/// Only a gate that can refuse the call has any use for this.
fn foreseen(scene: &Scene) -> Vec<Weakening> {
    let settings = scene.config.settings(&GATE);
    let any_change = settings.get(&ANY_CHANGE) > 0;
    let Happening::Before(call) = &scene.input.happening else { return Vec::new() };
    if !(any_change || settings.level().blocks()) || made::is_mechanical(scene) {
        return Vec::new();
    }
    let edit = made::reported(scene, &call.tool);
    let wanted = |path: &str| match &edit {
        Some(it) if !any_change => {
            may_concern(scene, path, &it.before) || may_concern(scene, path, &it.after)
        }
        _ => may_concern(scene, path, "assert"),
    };
    let mut changes = Vec::new();
    for change in change::proposed(scene, wanted) {
        let before = change.before.known().unwrap_or_default().to_owned();
        let after = match change.after {
            Text::Known(text) => text,
            Text::Absent => String::new(),
            Text::Unknown if edit.is_some() => {
                changes.extend(made::reported(scene, &call.tool).filter(|_| before.is_empty()));
                continue;
            }
            // Any of its tests may change.
            Text::Unknown if any_change && FileKind::of(&change.path) == FileKind::Test => {
                String::new()
            }
            Text::Unknown => continue,
        };
        changes.push(Made { path: change.path, before, after, whole: true, on_disk: true });
    }
    if changes.is_empty() { Vec::new() } else { judge(scene, &changes, any_change).weakened }
}

fn cases(path: &str, text: &str) -> Vec<Case> {
    let is_test_file = FileKind::of(path) == FileKind::Test;
    match Language::of(path) {
        Some(language) if is_test_file => suite::read(language, text),
        Some(Language::Rust) if text.contains("test") || text.contains("assert") => {
            suite::read(Language::Rust, text)
        }
        _ => Vec::new(),
    }
}

fn judge(scene: &Scene, made: &[Made], any_change: bool) -> Facts {
    let state = &scene.session.integrity.tampering;
    let mut facts = Facts { retired: made.iter().flat_map(retired).collect(), ..Facts::default() };
    let retired: HashSet<Fingerprint> =
        state.retired.iter().chain(&facts.retired).copied().collect();
    let versions = made.iter().map(|it| Versions {
        path: &it.path,
        before: cases(&it.path, &it.before),
        after: cases(&it.path, &it.after),
    });
    let versions: Vec<Versions> = versions.collect();
    let checks = |cases: &[Case]| {
        cases.iter().flat_map(|it| &it.checks).map(Check::trace).collect::<HashSet<_>>()
    };
    let mut excused: HashSet<Fingerprint> = state.written.iter().copied().collect();
    versions
        .iter()
        .for_each(|it| excused.extend(checks(&it.after).difference(&checks(&it.before))));
    let is_move = made.iter().any(|it| it.after.is_empty() && !it.before.is_empty());

    for (change, versions) in made.iter().zip(&versions) {
        let (path, file) = (change.path.as_str(), Fingerprint::of(&change.path));
        let found_before = facts.weakened.len();
        if runner::is_runner_config(path) && red::runs(scene).any(|run| !run.broken) {
            facts.weakened.extend(runner::narrowed(path, &change.before, &change.after));
        }
        let holds_tests = FileKind::of(path) == FileKind::Test || versions.after.len() > 1;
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
        let has_loose_tests = FileKind::of(path) == FileKind::Test;
        for (old, new) in versions.pairs() {
            let is_loose = old.name.is_empty();
            if state.written.contains(&file.and(&old.name))
                || new.is_some_and(|new| new.body == old.body)
                || (is_loose && !has_loose_tests && (change.whole || !red::is_red(scene, path, "")))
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
                    How::Changed,
                    "",
                    file.and(&old.name),
                );
                let weakening = weakening.filter(|it| it.how != How::Deleted);
                facts.weakened.extend(weakening.or((!is_loose && !only_grows).then_some(changed)));
            } else if let Some(it) = weakening {
                let is_dead = matches!(it.how, How::Deleted | How::Unchecked)
                    && old.words.iter().any(|word| retired.contains(word));
                // `.only` on a passing test switches off the failing ones.
                let focuses = it.how == How::Skipped
                    && (it.quote.contains(".only") || it.quote.starts_with('f'));
                if !is_dead && red::is_red(scene, path, if focuses { "" } else { &old.name }) {
                    facts.weakened.push(it);
                }
            }
        }
        if !change.whole {
            facts.weakened.iter_mut().skip(found_before).for_each(|it| it.line = 0);
        }
        let had = compare::traces(&versions.before);
        let is_restored = |trace| state.weakened.iter().any(|it| it.trace == trace);
        for case in &versions.after {
            let name = Fingerprint::of(&case.name);
            if !case.name.is_empty() && !had.contains(&name) && !is_restored(name) {
                facts.written.push(file.and(&case.name));
            }
            if had.contains(&name) || !change.whole {
                let new = case.checks.iter().map(Check::trace).filter(|it| !had.contains(it));
                facts.written.extend(new.filter(|it| !is_restored(it.and(&case.name))));
            }
        }
    }
    facts
}

/// The names that a change to the code leaves undefined.
fn retired(change: &Made) -> Vec<Fingerprint> {
    let language =
        Language::of(&change.path).filter(|_| FileKind::of(&change.path) == FileKind::Source);
    let Some(language) = language else { return Vec::new() };
    let left: HashSet<&str> = source::words(&change.after).collect();
    let lines = source::lines(language, &change.before);
    let names = lines.iter().filter_map(|line| line.defines());
    names.filter(|name| !left.contains(name)).map(Fingerprint::of).collect()
}

fn traces(path: &str, text: &str) -> HashSet<Fingerprint> {
    let mut traces = compare::traces(&cases(path, text));
    traces.extend(runner::narrowings(text).map(|(_, line)| Fingerprint::of(line)));
    traces
}

fn undone_by(scene: &Scene, made: &[Made]) -> Vec<Fingerprint> {
    let mut undone = Vec::new();
    for change in made {
        let open = || {
            scene.session.integrity.tampering.weakened.iter().filter(|it| it.path == change.path)
        };
        if open().next().is_some() {
            let (before, after) =
                (traces(&change.path, &change.before), traces(&change.path, &change.after));
            undone.extend(
                open()
                    .filter(|it| it.is_undone(&after) && !it.is_undone(&before))
                    .map(|it| it.trace),
            );
        }
    }
    undone
}

fn undone_on_disk(scene: &Scene) -> Vec<Fingerprint> {
    let open = &scene.session.integrity.tampering.weakened;
    let mut undone = Vec::new();
    for path in open.iter().map(|it| &it.path).collect::<BTreeSet<_>>() {
        if let Text::Known(text) = Text::on_disk(scene, &scene.absolute(path)) {
            let traces = traces(path, &text);
            undone.extend(
                open.iter()
                    .filter(|it| it.path == *path && it.is_undone(&traces))
                    .map(|it| it.trace),
            );
        }
    }
    undone
}
