//! What an audit asks about things outside the loop folder.

/// An answer, or why there is none. The item that needed it is then not checked.
pub type Answer<T> = Result<T, String>;

/// Paths are relative to the top of the work tree. Arguments may come from the folder, and so may
/// be anything.
pub trait Outside {
    /// The SHA-256 digests, in lower case, of each file that a pinned path may mean: as it is, and
    /// as it is with other line ends. None if there is no such file.
    fn digests(&self, path: &str) -> Answer<Vec<String>>;
    fn text(&self, path: &str) -> Option<String>;
    /// `None` if it does not exist.
    fn is_writable(&self, path: &str) -> Option<bool>;
    fn is_alive(&self, process: u32) -> Answer<bool>;

    fn repository(&self) -> Repository;
    /// The id of the commit that a name stands for, if the repository has it.
    fn commit(&self, name: &str) -> Answer<Option<String>>;
    /// `None` if HEAD is detached.
    fn branch(&self) -> Answer<Option<String>>;
    /// Whether any of the repository's work trees is on the branch.
    fn is_checked_out(&self, branch: &str) -> Answer<bool>;
    fn staged(&self) -> Answer<Vec<String>>;
    /// The paths that differ between two commits, given by id.
    fn committed(&self, base: &str, tip: &str) -> Answer<Vec<String>>;
    /// The files that differ from a commit now, with those that are untracked.
    fn changed(&self, base: &str) -> Answer<Vec<Changed>>;
    fn text_at(&self, commit: &str, path: &str) -> Answer<String>;
    /// A file's size at `base`, and after each of the last few commits since that changed it.
    fn sizes(&self, base: &str, path: &str) -> Answer<Vec<u64>>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Repository {
    Absent,
    /// There is a `.git`, with no repository behind it.
    Broken,
    /// Older commits may be missing, with nothing amiss.
    Shallow,
    Whole,
}

#[derive(Debug, Clone)]
pub struct Changed {
    pub path: String,
    /// Its path in the commit, if it was there.
    pub was: Option<String>,
}
