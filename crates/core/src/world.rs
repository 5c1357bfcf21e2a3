//! The questions that the core may ask of the outside.

use std::path::{Path, PathBuf};

use andon_lessons::Library;
use andon_lessons::category::Category;
use andon_plan::evidence::{History, Tree};
use andon_text::Fingerprint;

use crate::config::Layer;
use crate::event::Start;
use crate::integrity::repository::Git;
use crate::integrity::settings::HostSettings;
use crate::integrity::watch::Vault;
use crate::loops::spending::Meter;
use crate::plan::Inherited;

/// Only [`observe`](crate::observe) holds a `World`. Its answers become part of the event, so the
/// gates give the same findings when a journal is replayed.
pub trait World {
    /// The top of the work tree.
    fn root(&self) -> &Path;
    fn branch(&self) -> Option<String>;
    /// The config files in force, weakest first.
    fn layers(&self) -> &[Layer];
    fn home(&self) -> Option<&Path>;
    /// A regular file's decoded text, if it has at most `limit` bytes.
    fn read(&self, path: &Path, limit: usize) -> Result<String, Unreadable>;
    /// The same, but of a longer file its two ends.
    fn read_ends(&self, path: &Path, limit: usize) -> Result<String, Unreadable>;
    fn is_folder(&self, path: &Path) -> bool;
    /// The path with its links followed, as far as it exists.
    fn follow_links(&self, path: &Path) -> PathBuf;
    /// The paths that a shell pattern stands for.
    fn expand(&self, pattern: &Path) -> Vec<PathBuf>;

    fn git(&self) -> &dyn Git;

    /// The host's record of the tokens that the session has used.
    fn meter(&self) -> Option<&dyn Meter>;
    fn host_settings(&self) -> Option<&dyn HostSettings>;
    fn vault(&self) -> &dyn Vault;

    fn library(&self) -> &dyn Library;
    /// Completes the sharing that an `andon lesson` command in the host's sandbox could not do.
    fn share_lessons(&self) -> Result<(), String>;
    /// Lets go of the shared copies of lessons that have since been merged.
    fn drop_merged_lessons(&self);
    /// The failure categories in effect, and one sentence for each file that could not be read.
    fn categories(&self) -> (Vec<Category>, Vec<String>);

    /// The work tree as a plan's evidence is checked against it: without the plan itself.
    fn tree(&self, plan: Option<&Path>) -> Box<dyn Tree + '_>;
    /// What has run and been edited in the whole session.
    fn history(&self) -> History;
    /// Keeps a plan's text for `andon plan show`.
    fn keep_plan(&self, id: Fingerprint, text: &str) -> Result<(), String>;
    fn kept_plan(&self, id: Fingerprint) -> Option<String>;
    /// Keeps a file's text, outside the journal, until the call that may change it has ended.
    fn set_aside(&self, key: Fingerprint, text: &str);
    fn take_back(&self, key: Fingerprint) -> Option<String>;
    /// Takes the plan left for a session that starts in this way.
    fn take_plan(&self, start: Start) -> Option<Inherited>;
}

/// Worded to follow the file's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("does not exist")]
    Missing,
    #[error("is not a regular file")]
    NotAFile,
    #[error("is larger than the limit of {} KB", limit / 1024)]
    TooLarge { limit: usize },
    #[error("cannot be read: {0}")]
    Failed(String),
}
