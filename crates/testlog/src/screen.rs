//! Undoes what a terminal does to a runner's output.

use std::borrow::Cow;

use andon_text::Phrases;

static ERASE_LINE: Phrases = Phrases::new("\x1b[K, \x1b[0K, \x1b[2K");

/// The text as a terminal would leave it: no escape codes, and no progress that was written over.
pub(crate) fn plain(output: &str) -> Cow<'_, str> {
    let output = output.trim_start_matches('\u{feff}');
    if memchr::memchr2(0x1b, b'\r', output.as_bytes()).is_none() {
        return output.into();
    }
    let mut text = String::with_capacity(output.len());
    for line in output.lines() {
        let start = text.len();
        for pass in line.rsplit('\r') {
            let mut pieces = pass.split('\x1b');
            text.extend(pieces.next());
            text.extend(pieces.map(after_escape));
            if text.len() > start || ERASE_LINE.occurs_in(pass) {
                break;
            }
        }
        text.push('\n');
    }
    text.into()
}

fn after_escape(piece: &str) -> &str {
    let mut rest = piece.chars();
    match rest.next() {
        Some('[') => _ = rest.find(|c| ('@'..='~').contains(c)),
        Some(']') => _ = rest.find(|c| *c == '\x07'),
        Some('(') => _ = rest.next(),
        _ => {}
    }
    rest.as_str()
}
