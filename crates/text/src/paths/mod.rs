//! Paths as each system spells them. The functions here are `PlainPath`'s, for this system.

mod in_prose;
mod plain;

use std::path::{Path, PathBuf};

use glob::MatchOptions;
pub use in_prose::with_forward_slashes;
use plain::PlainPath;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    /// Or any other Unix.
    Linux,
    MacOs,
    Windows,
}

impl System {
    pub const HERE: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };

    /// As its disks do, unless they were set up not to.
    pub const fn ignores_case(self) -> bool {
        !matches!(self, Self::Linux)
    }

    pub fn separators(self) -> &'static [char] {
        if self == Self::Windows { &['/', '\\'] } else { &['/'] }
    }

    fn is_same_name(self, one: &str, other: &str) -> bool {
        one == other || self.ignores_case() && one.to_lowercase() == other.to_lowercase()
    }
}

/// How a command's wildcards match a path. Those of Windows's own shells ignore case.
pub const WILDCARDS: MatchOptions = MatchOptions {
    case_sensitive: !matches!(System::HERE, System::Windows),
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

fn plain(path: &Path) -> PlainPath {
    PlainPath::new(System::HERE, &path.to_string_lossy())
}

/// A path as messages and commands give it, which every shell of the system can read.
pub fn shown(path: &Path) -> String {
    plain(path).into()
}

/// Removes `.` and `..` without looking at the disk, so links are not followed.
pub fn normalise(path: &Path) -> PathBuf {
    resolve(Path::new(""), path)
}

/// Where `path` leads from `folder`, normalised. A name that is not text is kept as it is.
pub fn resolve(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    match (folder.to_str(), path.as_ref().to_str()) {
        (Some(folder), Some(path)) => {
            String::from(PlainPath::new(System::HERE, folder).join(path)).into()
        }
        _ => folder.join(path),
    }
}

pub fn is_absolute(path: &str) -> bool {
    PlainPath::new(System::HERE, path).is_absolute()
}

/// Whether `path` is `folder` or lies in it.
pub fn is_under(path: &Path, folder: &Path) -> bool {
    plain(path).within(&plain(folder)).is_some()
}

pub fn is_same(one: &Path, other: &Path) -> bool {
    plain(one).within(&plain(other)) == Some("")
}

/// `path` as events give it: relative to `root` if inside it, and with forward slashes.
pub fn relative(root: &Path, path: &Path) -> String {
    let path = plain(path);
    let name = path.within(&plain(root)).map(str::to_owned).unwrap_or_else(|| path.into());
    if name.is_empty() { ".".to_owned() } else { name }
}

/// Takes the case of its names from `stored`, the same path as the disk has it.
pub fn spelled_as(path: &Path, stored: &Path) -> PathBuf {
    String::from(plain(path).spelled_as(&plain(stored))).into()
}
