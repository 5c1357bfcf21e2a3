//! Remembers that the user was told something, when there is no journal to remember it in.

use std::io::ErrorKind;
use std::path::Path;

use andon_text::Fingerprint;

use crate::{Homes, file};

/// Whether this is the first call with this key, or `None` if nothing at all can be written.
pub fn first_time(key: Fingerprint) -> Option<bool> {
    let mark = |folder: &Path| {
        file::create_private_folder(folder).ok()?;
        let path = folder.join(format!("andon-told-{key}"));
        match file::private_options().write(true).create_new(true).open(path) {
            Ok(_) => Some(true),
            Err(error) => (error.kind() == ErrorKind::AlreadyExists).then_some(false),
        }
    };
    let in_state = Homes::from_env().ok().and_then(|homes| mark(&homes.state.join("told")));
    in_state.or_else(|| mark(&std::env::temp_dir()))
}
