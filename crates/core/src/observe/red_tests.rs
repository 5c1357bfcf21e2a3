//! Which tests are known to fail.

use andon_text::Fingerprint;

use super::Observer;
use crate::files::{self, FileKind};
use crate::record::CheckRun;

/// The runs that are still red. A script or a build is no test.
pub(super) fn runs<'a>(observer: &Observer<'a>) -> impl Iterator<Item = &'a CheckRun> {
    observer.session.checks.red_in(observer.disk.tree())
}

pub(super) fn failing_files(observer: &Observer) -> Vec<String> {
    let failures = runs(observer).flat_map(|run| observer.session.checks.named_in(run));
    let named = failures.flat_map(|it| {
        [it.path.as_deref(), it.name.as_deref().and_then(|name| Some(name.split_once("::")?.0))]
    });
    let paths = named.flatten().map(|path| observer.disk.relative(path.as_ref()));
    paths
        .filter(|path| {
            FileKind::of(path) == FileKind::Test
                || (path.ends_with(".rs") && !files::is_outside(path))
        })
        .collect()
}

/// With no `name`, whether any test in the file fails.
pub(super) fn is_red(observer: &Observer, path: &str, name: &str) -> bool {
    let file = path.rsplit('/').next().unwrap_or(path);
    let stem = file.split('.').next().unwrap_or(file);
    let is_here = |other: &str| other.rsplit('/').next() == Some(file);
    runs(observer).any(|run| {
        let is_marked = |text: &str| {
            run.marks.iter().any(|it| [it.test(), it.file()].contains(&Some(Fingerprint::of(text))))
        };
        let is_named = observer.session.checks.named_in(run).any(|failure| {
            let (test, place) = (failure.name.as_deref(), failure.path.as_deref());
            let is_elsewhere =
                place.is_some_and(|it| FileKind::of(it) == FileKind::Test && !is_here(it));
            match test.filter(|test| !name.is_empty() && !is_here(test)) {
                Some(test) => mentions(test, name) && (!is_elsewhere || mentions(test, stem)),
                None => place.is_some_and(is_here) || test.is_some_and(|it| mentions(it, stem)),
            }
        });
        // Only the first few failures are kept by name, and cut output may name none.
        let is_spelt_out = observer
            .session
            .checks
            .named_in(run)
            .any(|it| it.name.as_ref().is_some_and(|it| it.contains(".py::test")));
        let among_the_rest = (name.is_empty() || !is_spelt_out)
            && run.marks.iter().any(|mark| {
                mark.file() == Some(Fingerprint::of(path))
                    && observer.session.checks.named_in(run).all(|it| it.test != mark.test())
            });
        let is_unnamed = run.named == 0
            && (run.scope.selectors.is_empty()
                || run
                    .scope
                    .selectors
                    .iter()
                    .any(|it| it.contains(stem) || path.starts_with(it.as_str())));
        is_named
            || among_the_rest
            || is_unnamed
            || is_marked(name)
            || is_marked(&format!("{path}::{name}"))
    })
}

/// Whether the runner's name for a test has this name in it as a whole.
fn mentions(full: &str, name: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    full.match_indices(name).any(|(at, _)| {
        !full.get(..at).is_some_and(|it| it.ends_with(in_word))
            && !full.get(at + name.len()..).is_some_and(|it| it.starts_with(in_word))
    })
}
