//! Keeps the text that a file had before a call, until the call has ended.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use andon_text::Fingerprint;

use super::Workspace;
use crate::clock::DAY;
use crate::file;

/// How many copies are looked at for expiry each time that one is kept.
const MOST_TIDIED: usize = 8;

impl Workspace {
    /// A failure is not reported: it only means that the change is not judged.
    pub(super) fn keep_text_before(&self, key: Fingerprint, text: &str) {
        let (folder, path) = (self.copies_folder(), self.copy_path(key));
        // A call that was refused never ends, so its copies are left behind.
        let old = file::paths(&folder).take(MOST_TIDIED).filter(|old| file::age(old) > Some(DAY));
        old.for_each(|old| _ = fs::remove_file(old));
        // The copy is needed for a moment only, so it is not synced.
        _ = file::create_private_folder(&folder)
            .and_then(|()| file::create_private(&path)?.write_all(text.as_bytes()));
    }

    pub(super) fn text_before(&self, key: Fingerprint) -> Option<String> {
        fs::read_to_string(self.copy_path(key)).ok()
    }

    pub(super) fn copy_path(&self, key: Fingerprint) -> PathBuf {
        self.copies_folder().join(key.and(self.journal.id.to_string()).to_string())
    }

    fn copies_folder(&self) -> PathBuf {
        self.homes.state.join("copies")
    }
}
