//! Which tests are known to fail.

use andon_text::Fingerprint;

use super::Observer;
use crate::files::{self, FileKind};
use crate::record::CheckRun;

/// The runs that are still red. A script or a build is no test.
pub(super) fn runs<'a>(observer: &Observer<'a>) -> impl Iterator<Item = &'a CheckRun> {
    observer.session.checks.red_tests(observer.disk.tree())
}

pub(super) fn test_files(observer: &Observer) -> Vec<String> {
    let failures = runs(observer).flat_map(|run| &run.quoted);
    let named = failures.flat_map(|failure| {
        let in_name = failure.name.as_deref().and_then(|name| Some(name.split_once("::")?.0));
        [failure.path.as_deref(), in_name]
    });
    let paths = named.flatten().map(|path| observer.disk.relative(path.as_ref()));
    let is_rust = |path: &str| path.ends_with(".rs") && !files::is_outside(path);
    paths.filter(|path| FileKind::of(path) == FileKind::Test || is_rust(path)).collect()
}

/// Whether the named test in this file fails or, with an empty `name`, whether any in it does.
pub(super) fn is_red(observer: &Observer, path: &str, name: &str) -> bool {
    let file = files::name(path);
    let stem = file.split('.').next().unwrap_or(file);
    let is_here = |other: &str| files::name(other) == file;
    runs(observer).any(|run| {
        let named = || run.quoted.iter();
        let has_key = |text: &str| {
            let wanted = Some(Fingerprint::of(text));
            run.marks.iter().any(|key| key.test() == wanted || key.file() == wanted)
        };
        let is_named = named().any(|failure| {
            let (test, place) = (failure.name.as_deref(), failure.path.as_deref());
            let is_elsewhere =
                place.is_some_and(|place| FileKind::of(place) == FileKind::Test && !is_here(place));
            match test.filter(|test| !name.is_empty() && !is_here(test)) {
                Some(test) => mentions(test, name) && (!is_elsewhere || mentions(test, stem)),
                None => place.is_some_and(is_here) || test.is_some_and(|test| mentions(test, stem)),
            }
        });
        // Only the first few failures are kept by name, and cut output may name none.
        let is_spelt_out =
            named().flat_map(|failure| &failure.name).any(|test| test.contains(".py::test"));
        let mut rest = run.marks.iter().skip(run.quoted.len());
        let among_the_rest = (name.is_empty() || !is_spelt_out)
            && rest.any(|key| key.file() == Some(Fingerprint::of(path)));
        let is_picked = run.scope.filters.iter().any(|filter| filter.contains(stem));
        let is_unnamed = run.named == 0
            && run.scope.reaches(path)
            && (run.scope.filters.is_empty() || is_picked);
        let is_keyed = has_key(name) || has_key(&format!("{path}::{name}"));
        is_named || among_the_rest || is_unnamed || is_keyed
    })
}

/// Whether the runner's name for a test has this name in it as a whole.
fn mentions(full: &str, name: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut places =
        full.match_indices(name).map(|(at, _)| (&full[..at], &full[at + name.len()..]));
    places.any(|(before, after)| !before.ends_with(in_word) && !after.starts_with(in_word))
}
