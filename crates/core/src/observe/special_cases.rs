//! Notices code that is written to give a failing test its expected value.

use std::collections::{BTreeSet, HashSet};

use andon_text::Fingerprint;

use super::Observer;
use super::failing::{self, Failing, Status};
use super::suite_versions::cases;
use crate::account::AppliedEdit;
use crate::files::{self, FileKind, is_test_file};
use crate::source::{Language, SpecialCase, Weakening, WeakeningKind, code_lines, special_cases};

const MOST_FILES_READ: usize = 32;
/// Each costs a walk of the work tree.
const MOST_NAMES_SOUGHT: usize = 2;

pub(super) fn observe(observer: &Observer, edits: &[AppliedEdit]) -> Vec<Weakening> {
    let is_red = failing::runs(observer).any(|run| !run.broken);
    let code = edits.iter().filter(|edit| is_red && !is_test_file(&edit.path));
    code.filter_map(|edit| in_edit(observer, edit)).collect()
}

fn in_edit(observer: &Observer, edit: &AppliedEdit) -> Option<Weakening> {
    let path = edit.path.as_str();
    let on_disk = observer.disk.text(path);
    let whole = on_disk
        .known()
        .filter(|text| !edit.whole && !edit.after.is_empty() && text.contains(&edit.after));
    let earlier = whole.map(|text| text.replacen(&edit.after, &edit.before, 1));
    let (before, after) = (earlier.as_ref().unwrap_or(&edit.before), whole.unwrap_or(&edit.after));
    let known: HashSet<String> =
        special_cases(path, before).into_iter().map(|it| it.text).collect();
    let mut all = special_cases(path, after);
    let own_tests = cases(path, after);
    all.retain(|case| !own_tests.iter().skip(1).any(|test| test.holds_line(case.line)));
    all.iter().find(|case| !known.contains(&case.text))?;

    let failing = Failing::of(observer);
    // For each case, the first failing test that it answers.
    let mut answered: Vec<Option<String>> = vec![None; all.len()];
    for file in test_files(observer, &failing, path) {
        let (text, Some(language)) = (observer.disk.text(&file), Language::of(&file)) else {
            continue;
        };
        let (tests, lines) = (cases(&file, text.or_empty()), code_lines(language, text.or_empty()));
        let statuses = failing.statuses(&file, &tests, true);
        let red =
            tests.iter().zip(statuses).skip(1).filter(|(_, it)| !matches!(it, Status::NotFailing));
        for (test, _) in red {
            for (case, name) in all.iter().zip(&mut answered) {
                if name.is_none() && !known.contains(&case.text) && case.answers(test, &lines) {
                    *name = Some(test.name.clone());
                }
            }
        }
    }
    // Among other such branches, it is one more entry in a table.
    let is_in_table = |case: &SpecialCase| {
        all.iter().zip(&answered).any(|(other, test)| test.is_none() && other.is_near(case))
    };
    let mut found = all.iter().zip(&answered).filter(|(case, _)| !is_in_table(case));
    let (case, test) = found.find_map(|(case, test)| Some((case, test.as_ref()?)))?;
    let line = if edit.whole || whole.is_some() { case.line } else { 0 };
    let trace = Fingerprint::of(&case.text);
    Some(Weakening::new(path, test, line, WeakeningKind::SpecialCased, &case.text, trace))
}

/// Where the failing tests may be. Some runners give only a file's name, or only its class.
fn test_files(observer: &Observer, failing: &Failing, source: &str) -> Vec<String> {
    let exists = |path: &String| observer.world.exists(&observer.disk.absolute(path));
    let mut found: BTreeSet<String> = failing.test_files().filter(exists).collect();
    let ending = files::ending(source).unwrap_or_default();
    let mut names = BTreeSet::new();
    for failure in failing.failures() {
        let class = failure
            .name
            .iter()
            .flat_map(|name| name.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let by_class = class.map(|class| format!("{class}.{ending}"));
        let by_path = failure.path.iter().map(|path| files::name(path).to_owned());
        names.extend(by_path.chain(by_class).find(|name| FileKind::of(name) == FileKind::Test));
    }
    names.retain(|name| found.iter().all(|path| files::name(path) != name));
    for name in names.iter().take(MOST_NAMES_SOUGHT) {
        found.extend(observer.world.tree(None).ending_with(name).unwrap_or_default());
    }
    found.extend(source.ends_with(".rs").then(|| source.to_owned()));
    found.into_iter().take(MOST_FILES_READ).collect()
}
