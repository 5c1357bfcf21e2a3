//! The work tree's files as one input finds them. Each is read at most once.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use andon_text::{Fingerprint, paths};

use crate::files::Unreadable;
use crate::world::World;

/// In bytes. A larger file is not compared.
pub(crate) const LARGEST_COMPARED: usize = 2 * 1024 * 1024;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum FileText {
    Known(Rc<str>),
    /// There is no such file.
    Absent,
    /// It cannot be read, or only a look afterwards can tell, as for most of `sed -i`.
    Unknown,
}

impl FileText {
    pub(crate) fn known(&self) -> Option<&str> {
        match self {
            Self::Known(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn or_empty(&self) -> &str {
        self.known().unwrap_or_default()
    }
}

pub(crate) struct Disk<'a> {
    pub world: &'a dyn World,
    pub cwd: &'a Path,
    texts: RefCell<BTreeMap<PathBuf, FileText>>,
}

impl<'a> Disk<'a> {
    pub(crate) fn new(world: &'a dyn World, cwd: &'a Path) -> Self {
        Self { world, cwd, texts: RefCell::default() }
    }

    /// `path` as events give it.
    pub(crate) fn relative(&self, path: &Path) -> String {
        paths::relative(self.world.root(), &self.locate(path))
    }

    /// The absolute form of a path that a call names, as the disk spells it.
    pub(crate) fn locate(&self, path: &Path) -> PathBuf {
        self.world.as_stored(paths::resolve(self.cwd, path))
    }

    /// The reverse of [`Self::relative`].
    pub(crate) fn absolute(&self, name: &str) -> PathBuf {
        self.world.root().join(name)
    }

    /// The text of a file, named as events name it or by its absolute path.
    pub(crate) fn text(&self, path: impl AsRef<Path>) -> FileText {
        let read = |path: &PathBuf| match self.world.read(path, LARGEST_COMPARED) {
            Ok(text) => FileText::Known(text.into()),
            Err(Unreadable::Missing) => FileText::Absent,
            Err(_) => FileText::Unknown,
        };
        self.texts.borrow_mut().entry(self.world.root().join(path)).or_insert_with_key(read).clone()
    }

    /// Identifies this work tree.
    pub(crate) fn tree(&self) -> Fingerprint {
        Fingerprint::of(&*self.world.root().to_string_lossy())
    }
}
