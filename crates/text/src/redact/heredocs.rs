//! Leaves out the bodies of heredocs, and of PowerShell's here-strings.

use std::borrow::Cow;

use super::is_name_byte;

pub(super) fn without_bodies(text: &str) -> Cow<'_, str> {
    if !text.contains('\n') || !["<<", "@'", "@\""].iter().any(|mark| text.contains(mark)) {
        return Cow::Borrowed(text);
    }
    let mut kept = String::new();
    let mut rows = text.split_inclusive('\n');
    while let Some(row) = rows.next() {
        kept.push_str(row);
        // Where a message quotes a command, the next line is more of the message.
        let unquoted = row.rsplit_once('`').map_or(row, |(_, rest)| rest);
        for delimiter in unquoted.split("<<").skip(1).filter_map(delimiter) {
            let closes = |row: &&str| {
                let rest = row.trim().strip_prefix(delimiter);
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([')', '"', '\'']))
            };
            kept.push_str(rows.find(closes).unwrap_or_default());
        }
        for (opening, closing) in [("@'", "'@"), ("@\"", "\"@")] {
            let before = row.trim_end().strip_suffix(opening);
            if before.is_some_and(|before| before.is_empty() || before.ends_with([' ', '=', '('])) {
                kept.push_str(rows.find(|row| row.starts_with(closing)).unwrap_or_default());
            }
        }
    }
    if kept.len() == text.len() { Cow::Borrowed(text) } else { Cow::Owned(kept) }
}

/// The delimiter that follows `<<`. Here-strings and shifts such as `1 << 4` have none.
fn delimiter(after: &str) -> Option<&str> {
    let after = after.strip_prefix('-').unwrap_or(after).trim_start_matches(' ');
    let name = match after.strip_prefix(['\'', '"']) {
        Some(quoted) => quoted.split(['\'', '"']).next()?,
        None => {
            let ends = |c: char| !u8::try_from(c).is_ok_and(is_name_byte);
            after.trim_start_matches('\\').split(ends).next()?
        }
    };
    name.starts_with(|c: char| !c.is_ascii_digit() && !c.is_whitespace()).then_some(name)
}
