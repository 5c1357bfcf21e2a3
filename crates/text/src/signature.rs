//! Recognises an error that has happened before.

use crate::{Fingerprint, Phrases, listed};

static TEMPORARY_FOLDERS: Phrases = Phrases::new(r"/tmp/, /var/folders/, \Temp\");

/// What stays the same when an error happens again: its words without times, addresses, ids and
/// temporary paths.
pub fn signature(message: &str) -> Fingerprint {
    let varies = |part: &str| {
        let digits = part.bytes().filter(u8::is_ascii_digit).count();
        let is_hex =
            part.trim_start_matches("0x").bytes().all(|b| b.is_ascii_hexdigit() || b == b'-');
        let bare = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let is_duration = listed("s, ms, µs, ns", bare);
        let is_time = part.matches(':').count() >= 2 && digits >= 6;
        digits > 0
            && (is_duration
                || is_time
                || (is_hex && part.len() >= 6 && digits < part.len())
                || digits >= 9)
    };
    let words = message.split_whitespace().filter(|word| !TEMPORARY_FOLDERS.occurs_in(word));
    let parts = words.flat_map(|word| word.split(|c| "()[]<>{},;='\"".contains(c)));
    let parts = parts.map(|part| part.trim_end_matches(['.', ':'])).filter(|part| !varies(part));
    parts.take(200).fold(Fingerprint::default(), Fingerprint::and)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_ignores_what_changes_from_run_to_run() {
        let error = |time, place| signature(&format!("{time} cannot open <File at {place}>: 404"));
        assert_eq!(error("12:00:01", "0x7f3a9c"), error("12:30:59", "0x55aa01"));
        assert_eq!(error("1.5s", "/tmp/a1/x"), error("20ms", "/tmp/b2/x"));
        assert_ne!(signature("expected 115"), signature("expected 116"));
    }
}
