//! Reads the text that a command is given.

use std::io::Read;
use std::path::Path;

use andon_core::files::Unreadable;
use andon_store::file;
use andon_text as text;

use crate::failure::{Outcome, failure};

/// The text of a file, or of standard input for `-`.
pub(crate) fn read_input(path: &Path, limit: usize) -> Outcome<String> {
    let (name, text) = match path == Path::new("-") {
        true => ("standard input".into(), read_stream(std::io::stdin(), limit)),
        false => (path.to_string_lossy(), file::read_text(path, limit)),
    };
    text.map_err(|why| failure!("{name} {why}"))
}

fn read_stream(stream: impl Read, limit: usize) -> Result<String, Unreadable> {
    let mut bytes = Vec::new();
    match stream.take(limit as u64 + 1).read_to_end(&mut bytes) {
        Ok(length) if length > limit => Err(Unreadable::TooLarge { limit }),
        Ok(_) => Ok(text::decode(&bytes)),
        Err(error) => Err(Unreadable::Failed(error.to_string())),
    }
}
