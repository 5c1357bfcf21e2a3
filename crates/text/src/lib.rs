//! Text as people save it, and text as andon quotes it.

pub mod date;
mod decoding;
mod fingerprint;
mod globs;
mod markdown;
mod names;
pub mod paths;
mod phrases;
mod quoting;
mod redact;
mod signature;
pub mod yaml;

pub use decoding::{clean, decode};
pub use fingerprint::Fingerprint;
pub use globs::Globs;
pub use markdown::front_matter;
pub use names::{misspelt, name_words, same_name, suggestion};
pub use phrases::{Phrases, Words, any_listed, listed};
pub use quoting::{count, excerpt, harmless, list, list_some, one_line, shell_word};
pub use redact::{REDACTED, redact, redact_json};
pub use signature::signature;
