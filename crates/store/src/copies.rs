//! The text of a file from just before a call until just after it.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use andon_text::Fingerprint;

use crate::{Homes, file};

/// A call that was refused never comes back for its copies.
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

fn folder(homes: &Homes) -> PathBuf {
    homes.state.join("copies")
}

/// Without the copy the change goes unjudged, which is no reason to trouble anyone.
pub fn set_aside(homes: &Homes, key: Fingerprint, text: &str) {
    let folder = folder(homes);
    for entry in fs::read_dir(&folder).into_iter().flatten().flatten().take(8) {
        let age =
            entry.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
        if age.is_some_and(|age| age > LIFETIME) {
            _ = fs::remove_file(entry.path());
        }
    }
    // It is wanted for a moment only, so is not worth a wait for the disk.
    _ = file::create_private_folder(&folder).and_then(|()| {
        let mut options = file::private_options();
        let mut copy =
            options.write(true).create(true).truncate(true).open(folder.join(key.to_string()))?;
        std::io::Write::write_all(&mut copy, text.as_bytes())
    });
}

pub(crate) fn read(homes: &Homes, key: Fingerprint) -> Option<String> {
    fs::read_to_string(folder(homes).join(key.to_string())).ok()
}

pub(crate) fn discard(homes: &Homes, key: Fingerprint) {
    _ = fs::remove_file(folder(homes).join(key.to_string()));
}
