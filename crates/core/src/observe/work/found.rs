//! What has to be noted before a call, as the call will hide who last changed a file.

use std::cmp::Reverse;

use andon_shell::{Script, Write, WriteKind};
use andon_text::{Fingerprint, listed};

use crate::account::{Account, code_files};
use crate::ledger::FileVersions;
use crate::observe::Observer;
use crate::record::{FoundFile, Reach};

const MOST_FILES: usize = 24;

/// The files that the call may rewrite, and that are not as the agent left them.
pub(super) fn files(observer: &Observer, call: &Account, reach: Reach) -> Vec<FoundFile> {
    let disk = observer.disk;
    let changed_at = |path: &String| observer.world.changed_at(&disk.absolute(path));
    let mut paths = Vec::from_iter(call.written.iter().map(|file| file.path.clone()));
    // A new mode changes a file's time, too.
    let marks = call.commands().iter().filter(|it| listed("chmod, chown, touch", &it.program));
    let marked = marks.flat_map(|command| Script::of(command).changes().writes);
    paths.extend(marked.map(|write| disk.relative(&write.path)));
    let sweeps = || {
        call.writes.iter().any(|write| write.kind == WriteKind::Format)
            || call.checks(disk).known.iter().any(|check| check.fixes)
            || call.runs_script(disk)
    };
    if call.git.rewrites_tree || reach == Reach::Anything && sweeps() {
        let dated = code_files(disk, []).into_iter().map(|path| (Reverse(changed_at(&path)), path));
        let mut recent = Vec::from_iter(dated.filter(|(time, _)| time.0 > observer.session.began));
        recent.sort();
        paths.extend(recent.into_iter().map(|(_, path)| path));
    }
    let versions = observer.session.versions.of(disk.tree());
    let look = |path: String| {
        let content = Fingerprint::of(disk.text(&path).known()?);
        let left = versions.and_then(|tree| tree.file(&path)).and_then(FileVersions::latest);
        let changed = changed_at(&path).filter(|_| left != Some(content))?;
        Some(FoundFile { path, content, changed })
    };
    paths.into_iter().filter_map(look).take(MOST_FILES).collect()
}

pub(super) fn moves(observer: &Observer, call: &Account) -> Vec<(String, String)> {
    let moved = |write: &Write| {
        let source = write.source.as_ref()?;
        call.writes.iter().find(|it| it.kind == WriteKind::MoveAway && it.path == *source)?;
        Some((observer.disk.relative(source), observer.disk.relative(&write.path)))
    };
    call.writes.iter().take(2 * MOST_FILES).filter_map(|write| moved(write)).collect()
}
