//! The files of the work tree, by name.

use std::collections::HashMap;

use crate::document::{file_name, is_code_file};
use crate::tree::ends_with;

pub(super) struct Index<'a> {
    /// In order. A folder ends with a slash.
    paths: &'a [String],
    by_name: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Index<'a> {
    pub(super) fn new(paths: &'a [String]) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for path in paths.iter().filter(|path| !path.ends_with('/')) {
            by_name.entry(file_name(path)).or_default().push(path.as_str());
        }
        Self { paths, by_name }
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.paths.iter().map(String::as_str).filter(|path| !path.ends_with('/'))
    }

    pub(super) fn code(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.files().filter(|path| is_code_file(path))
    }

    fn named(&self, name: &str) -> &[&'a str] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The file at this path, or else each one that it would name from some sub-folder.
    pub(super) fn meant_by(&self, path: &str) -> Vec<&'a str> {
        let same_name = self.named(file_name(path)).iter().copied();
        match same_name.clone().find(|file| *file == path) {
            Some(file) if path.contains('/') => vec![file],
            _ => same_name.filter(|file| ends_with(file, path)).collect(),
        }
    }

    pub(super) fn has_folder(&self, folder: &str) -> bool {
        self.paths.binary_search(&format!("{folder}/")).is_ok()
    }

    /// The file that a path which names none was most likely meant for.
    pub(super) fn nearest(&self, path: &str) -> Option<&'a str> {
        let shared = |file: &&str| {
            file.split('/').filter(|part| path.split('/').any(|own| own == *part)).count()
        };
        let same_name = self.named(file_name(path));
        let best = same_name.iter().map(shared).max();
        let mut closest = same_name.iter().filter(|file| Some(shared(file)) == best);
        if let (Some(file), None) = (closest.next(), closest.next()) {
            return Some(file);
        }
        let folder = path.strip_suffix(file_name(path)).unwrap_or_default();
        // With no folder to go by, another ending makes it another file.
        let ending = path.find('.').map_or("", |at| &path[at..]);
        let is_beside = |file: &&str| match folder {
            "" => file.ends_with(ending),
            _ => file.strip_suffix(file_name(file)) == Some(folder),
        };
        let beside = || self.files().filter(is_beside);
        let meant = andon_text::misspelt(file_name(path), beside().map(file_name))?;
        beside().find(|file| file_name(file) == meant)
    }
}
