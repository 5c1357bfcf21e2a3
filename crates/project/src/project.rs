//! The files of one work tree, each read and parsed at most once.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use andon_text::paths::normalise;
use andon_text::{clean, excerpt};

use crate::data::Data;

/// The most files and folders that one question may open.
const MOST_OPENED: usize = 2000;

/// The most steps that all the commands of one question may take to follow.
const MOST_STEPS: usize = 20_000;

/// A way to read the work tree. Paths are absolute.
pub trait Files {
    /// The decoded text, or `None` if the file is missing, too large or not text.
    fn read(&self, path: &Path) -> Option<String>;
    /// The names of a folder's entries, in any order.
    fn list(&self, folder: &Path) -> Vec<String>;
}

type Cache<T> = RefCell<BTreeMap<PathBuf, T>>;

pub(crate) struct Project<'a> {
    pub root: &'a Path,
    files: &'a dyn Files,
    texts: Cache<Option<Rc<str>>>,
    listings: Cache<Rc<[String]>>,
    parsed: Cache<Result<Rc<Data>, String>>,
    steps: Cell<usize>,
}

impl<'a> Project<'a> {
    pub(crate) fn new(root: &'a Path, files: &'a dyn Files) -> Self {
        let (texts, listings, parsed, steps) = Default::default();
        Self { root, files, texts, listings, parsed, steps }
    }

    pub(crate) fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps);
    }

    pub(crate) fn has_time(&self) -> bool {
        self.steps.get() < MOST_STEPS
    }

    pub(crate) fn text(&self, path: &Path) -> Option<Rc<str>> {
        self.open(&self.texts, path, |path| Some(clean(&self.files.read(path)?).into()))
    }

    /// A folder's entries, sorted.
    pub(crate) fn list(&self, folder: &Path) -> Rc<[String]> {
        self.open(&self.listings, folder, |folder| {
            let mut names = self.files.list(folder);
            names.sort();
            names.into()
        })
    }

    fn open<T: Clone + Default>(
        &self,
        cache: &Cache<T>,
        path: &Path,
        get: impl Fn(&Path) -> T,
    ) -> T {
        let (path, mut cache) = (normalise(path), cache.borrow_mut());
        if !path.starts_with(self.root) || cache.len() >= MOST_OPENED {
            return cache.get(&path).cloned().unwrap_or_default();
        }
        cache.entry(path).or_insert_with_key(|path| get(path)).clone()
    }

    pub(crate) fn has(&self, folder: &Path, name: &str) -> bool {
        self.list(folder).iter().any(|entry| entry == name)
    }

    /// A JSON, TOML or YAML file. It is empty if it is missing or broken.
    pub(crate) fn data(&self, path: &Path) -> Rc<Data> {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("json" | "jsonc") => self.parsed(path, Data::json),
            Some("toml") => self.parsed(path, Data::toml),
            _ => self.parsed(path, Data::yaml),
        }
    }

    pub(crate) fn parsed(&self, path: &Path, parse: fn(&str) -> Result<Data, String>) -> Rc<Data> {
        let Some(text) = self.text(path) else { return Rc::default() };
        let mut parsed = self.parsed.borrow_mut();
        let result = parsed.entry(normalise(path)).or_insert_with(|| parse(&text).map(Rc::new));
        result.clone().unwrap_or_default()
    }

    /// The first of these files that the folder has.
    pub(crate) fn first(&self, folder: &Path, names: &[&str]) -> Option<PathBuf> {
        names.iter().map(|name| folder.join(name)).find(|path| self.text(path).is_some())
    }

    /// The nearest folder, from `cwd` upwards, that has one of these files, and that file.
    pub(crate) fn nearest(&self, cwd: Option<&Path>, names: &[&str]) -> Option<(PathBuf, PathBuf)> {
        for folder in cwd?.ancestors() {
            if let Some(file) = self.first(folder, names) {
                return Some((folder.to_owned(), file));
            }
            // A folder that cannot be seen may have such a file of its own.
            if self.list(folder).is_empty() {
                break;
            }
        }
        None
    }

    /// The path from the top of the work tree, with forward slashes.
    pub(crate) fn relative(&self, path: &Path) -> Option<String> {
        let path = normalise(path);
        let parts = path.strip_prefix(self.root).ok()?.iter().map(|part| part.to_string_lossy());
        Some(parts.collect::<Vec<_>>().join("/"))
    }

    /// A sentence for each file that could not be parsed.
    pub(crate) fn unreadable(&self) -> Vec<String> {
        let sentence = |(path, result): (&PathBuf, &Result<_, String>)| {
            let cause = excerpt(result.as_ref().err()?, 200);
            Some(format!(
                "{} cannot be read: {}.",
                self.relative(path)?,
                cause.trim_end_matches('.')
            ))
        };
        self.parsed.borrow().iter().filter_map(sentence).collect()
    }
}
