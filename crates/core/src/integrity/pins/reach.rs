//! Which pinned files a call would change, by whatever name it reaches them.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use andon_shell::{Write, WriteKind};
use andon_text::Globs;
use glob::{MatchOptions, Pattern};

use super::is_cache;
use crate::files;
use crate::input::{Happening, Tool};
use crate::integrity::reach::{self, Target};
use crate::integrity::watch::Set;
use crate::observe::Scene;

pub(super) fn threatened(scene: &Scene, pins: &Globs) -> BTreeSet<String> {
    let Happening::Before(call) = &scene.input.happening else { return BTreeSet::new() };
    if scene.writes.is_empty() && !matches!(call.tool, Tool::Edit { .. } | Tool::Write { .. }) {
        return BTreeSet::new();
    }
    let (vault, set, covers) = (scene.world.vault(), Set::Pinned(pins), pins.matcher());
    let is_pinned = |name: &String| !files::is_outside(name) && !is_cache(name) && covers(name);
    let kept = LazyCell::new(|| vault.files(set));
    let breaches = LazyCell::new(|| vault.breaches(set));
    let mut found = BTreeSet::new();
    for Target { path, write } in reach::targets(scene) {
        let name = scene.relative(&path);
        let mut hits = Vec::new();
        if scene.world.is_folder(&path) {
            if let Some(write) = write.filter(|write| write.recursive) {
                hits.extend(kept.iter().filter(|it| inside(scene, write, &path, it)).cloned());
            }
        } else if is_pinned(&name) {
            hits.push(name);
        } else if write.is_none_or(reach::goes_through_links) {
            hits.extend(vault.twin(set, &path));
        }
        let undoes = |hit: &String| {
            let write = write.filter(|_| scene.absolute(hit) == path);
            write.is_some_and(|write| {
                breaches.iter().any(|breach| breach.path == *hit && breach.is_undone_by(write))
            })
        };
        found.extend(hits.into_iter().filter(|hit| !undoes(hit)));
    }
    // What `find` or git would match at any depth is looked up, and not walked for.
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    for write in scene.writes.iter().filter(|it| it.glob && reach::changes_text(it)) {
        let text = write.path.to_string_lossy();
        if let Some(pattern) = text.contains("**").then(|| Pattern::new(&text).ok()).flatten() {
            let matches = |it: &&String| pattern.matches_path_with(&scene.absolute(it), options);
            found.extend(kept.iter().filter(matches).cloned());
        }
    }
    found
}

/// Whether a write to a whole folder surely reaches this file.
fn inside(scene: &Scene, write: &Write, folder: &Path, file: &str) -> bool {
    let file: PathBuf = scene.absolute(file);
    let Ok(rest) = file.strip_prefix(folder) else { return false };
    match (write.kind, &write.source) {
        // A formatter may leave it as it is, and `git clean` spares tracked files.
        (WriteKind::Format | WriteKind::Clean, _) => false,
        (WriteKind::Replace, Some(source)) => scene.world.vault().exists(&source.join(rest)),
        _ => true,
    }
}
