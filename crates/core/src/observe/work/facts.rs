//! What the journal keeps of the course that a line's changes take.

use std::collections::BTreeSet;
use std::path::Path;

use andon_text::paths;

use super::course::{Change, Course};
use crate::files::{self, FileKind};
use crate::observe::Observer;
use crate::record::{Loss, OwnFiles, SomeFiles, SweptChanges};

/// A remedy names all of the agent's files, or none.
const MOST_NAMED: usize = 24;

pub(super) struct Facts<'a> {
    pub observer: &'a Observer<'a>,
    pub top: &'a Path,
    pub course: &'a Course,
}

impl Facts<'_> {
    pub(super) fn loss(&self) -> Option<Loss> {
        let Course { discarded, dropped, drops_unapplied, .. } = self.course;
        let loss = Loss {
            files: self.users(discarded),
            mixed: self.mixed(discarded),
            // Git makes no stash during a conflict.
            own: match discarded.iter().any(|change| change.file.unmerged) {
                true => OwnFiles::default(),
                false => OwnFiles {
                    tracked: self.own(discarded, |change| !change.file.untracked),
                    untracked: self.own(discarded, |change| change.file.untracked),
                },
            },
            elsewhere: self.elsewhere(),
            stashed: self.names(dropped, |_| true),
            failed_to_apply: *drops_unapplied,
        };
        (loss.files.count + loss.stashed.count > 0).then_some(loss)
    }

    pub(super) fn swept(&self) -> Option<SweptChanges> {
        let taken = &self.course.taken;
        let SomeFiles { files, count } = Some(self.users(taken)).filter(|users| users.count > 0)?;
        let mut own = Vec::from_iter(taken.iter().filter(|it| !it.owner.is_users()).cloned());
        let edited = self.course.left.iter().filter(|it| it.owner.is_agents && !it.file.untracked);
        own.extend(edited.cloned());
        let text = |change: &Change| self.observer.disk.text(self.top.join(&change.file.path));
        let texts = Vec::from_iter(own.iter().take(MOST_NAMED).map(text));
        let is_needed = |name: &&String| texts.iter().any(|text| refers_to(text.or_empty(), name));
        let belongs = |change: &&Change| {
            let name = paths::relative(self.top, &self.top.join(&change.file.path));
            // Scratch files lie at the top, and nothing refers to them.
            let is_filed = name.contains('/') && FileKind::of(&name) != FileKind::Output;
            !change.owner.is_users() && change.owner.is_agents && is_filed || is_needed(&&name)
        };
        own.extend(self.course.left.iter().filter(belongs).cloned());
        Some(SweptChanges {
            needed: files.iter().filter(is_needed).cloned().collect(),
            files,
            count,
            mixed: self.mixed(taken),
            commits: self.course.commits,
            staged: taken.iter().any(|change| change.owner.is_users() && change.was_staged),
            gone: self.own(&own, |change| change.file.removed && change.was_staged),
            own: self.own(&own, |_| true),
            elsewhere: self.elsewhere(),
            latest: taken.iter().filter_map(|change| change.owner.user).max().unwrap_or_default(),
        })
    }

    fn elsewhere(&self) -> Option<String> {
        let top_of = |folder| self.observer.world.git()?.top_of(folder);
        let is_here = top_of(self.observer.disk.cwd).as_deref() == Some(self.top);
        (!is_here).then(|| self.top.to_string_lossy().into_owned())
    }

    pub(super) fn users(&self, changes: &[Change]) -> SomeFiles {
        self.names(changes, |change| change.owner.is_users())
    }

    fn mixed(&self, changes: &[Change]) -> Vec<String> {
        self.names(changes, |change| change.owner.is_mixed()).files
    }

    fn names(&self, changes: &[Change], wanted: impl Fn(&Change) -> bool) -> SomeFiles {
        let name = |change: &Change| self.observer.disk.relative(&self.top.join(&change.file.path));
        let names = changes.iter().filter(|change| wanted(change)).map(name);
        BTreeSet::from_iter(names).into_iter().collect()
    }

    fn own(&self, changes: &[Change], wanted: impl Fn(&Change) -> bool) -> Vec<String> {
        let own = changes.iter().filter(|change| !change.owner.is_users() && wanted(change));
        let paths =
            own.filter(|change| !change.file.ignored).map(|it| self.top.join(&it.file.path));
        let from = if self.elsewhere().is_some() { self.top } else { self.observer.disk.cwd };
        let names = BTreeSet::from_iter(paths.map(|path| paths::relative(from, &path)));
        if names.len() <= MOST_NAMED { Vec::from_iter(names) } else { Vec::new() }
    }
}

/// Whether a text has the file's name or, for code, has its stem on a line that imports.
fn refers_to(text: &str, path: &str) -> bool {
    let name = files::name(path);
    let stem = name.split('.').next().unwrap_or(name);
    let imports_it = |line: &str| {
        let mut words = line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
        let is_import =
            |word| andon_text::listed("import, from, use, using, mod, require*, include", word);
        words.clone().any(is_import) && words.any(|word| word == stem)
    };
    FileKind::of(path).is_code() && (text.contains(name) || text.lines().any(imports_it))
}
