//! What a plan promised and the session has not done.

use andon_shell::checks::{CheckKind, Role};
use andon_text::Fingerprint;

use crate::assessment::{Outline, PromisedFile};
use crate::document::{file_name, is_test_file, language_of};
use crate::evidence::parse_quoted;
use crate::history::{History, heads};
use crate::terms::of_file;
use crate::tree::ends_with;

/// What is at a path now.
pub enum Content {
    Missing,
    Text(String),
    Unreadable,
}

/// The promised files that are as they were, less those that seem to have come under another name.
pub fn untouched(
    outline: &Outline,
    history: &History,
    read: impl Fn(&str) -> Content,
) -> Vec<String> {
    let mut promised = outline.promises.files.clone();
    // A bare name could be anywhere in the tree.
    let tests = outline.test_files.iter().filter(|path| path.contains('/') && !path.contains('*'));
    for path in
        tests.filter(|path| !outline.promises.files.iter().any(|file| ends_with(&file.path, path)))
    {
        promised.push(PromisedFile { path: path.clone(), was: None });
    }
    let others = Vec::from_iter(
        history.edited.iter().filter(|path| promised.iter().all(|file| file.path != **path)),
    );
    let is_untouched = |file: &&PromisedFile| match (read(&file.path), file.was) {
        (Content::Text(now), Some(was)) => Fingerprint::of(now) == was,
        (Content::Missing, None) => !others.iter().any(|other| stands_for(other, &file.path)),
        _ => false,
    };
    promised.iter().filter(is_untouched).map(|file| file.path.clone()).collect()
}

/// Whether a file that the plan did not name may be the one that it called `promised`.
fn stands_for(other: &str, promised: &str) -> bool {
    let is_namesake = file_name(other) == file_name(promised);
    let is_alike = language_of(other) == language_of(promised)
        && is_test_file(other) == is_test_file(promised);
    is_namesake || is_alike && of_file(other).iter().any(|term| of_file(promised).contains(term))
}

/// The verification commands of which nothing like them has run. `has_run` knows of the checks
/// that ran by way of a task.
pub fn never_run(
    outline: &Outline,
    history: &History,
    has_run: impl Fn(CheckKind) -> bool,
) -> Vec<String> {
    let is_open = |line: &&String| {
        let script = parse_quoted(line);
        heads(&script).next().is_some_and(|command| match command.role() {
            Role::Checks(checks) => {
                history.lacks(command, 1) && !checks.iter().any(|check| has_run(check.kind))
            }
            // A task may have been run by its own body.
            _ => {
                history.lacks(command, 3)
                    && !command.words().into_iter().skip(1).filter_map(kind_of_task).any(&has_run)
            }
        })
    };
    outline.promises.commands.iter().filter(is_open).cloned().collect()
}

fn kind_of_task(name: &str) -> Option<CheckKind> {
    [
        ("test", CheckKind::Tests),
        ("lint", CheckKind::Lint),
        ("type", CheckKind::Types),
        ("tsc", CheckKind::Types),
        ("format", CheckKind::Format),
    ]
    .into_iter()
    .find_map(|(start, kind)| name.starts_with(start).then_some(kind))
}
