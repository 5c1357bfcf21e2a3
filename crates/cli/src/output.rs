//! Printing: colour only for a terminal, no panic on a closed pipe, and users' text kept as text.

use std::fmt::Display;
use std::io::Write;

use andon_core::input::Millis;
use andon_core::record::Verdict;
use andon_text as text;
use andon_text::date;
use anstyle::{AnsiColor, Style};
use serde::Serialize;
use serde_json::Value;

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const QUIET: Style = Style::new().dimmed();
pub(crate) const STRONG: Style = Style::new().bold();

/// Prints a line that is written as for `format!`, with or without a style before it.
macro_rules! say {
    ($text:literal $($values:tt)*) => { $crate::output::line(format!($text $($values)*)) };
    ($style:expr, $($text:tt)+) => { $crate::output::styled(&[($style, &format!($($text)+))]) };
}
pub(crate) use say;

pub(crate) fn line(text: impl Display) {
    styled(&[(PLAIN, &text.to_string())]);
}

/// One line made of differently styled parts.
pub(crate) fn styled(parts: &[(Style, &str)]) {
    let paint = |(style, part): &(Style, &str)| format!("{style}{}{style:#}", text::harmless(part));
    let line: String = parts.iter().map(paint).collect();
    _ = writeln!(anstream::stdout(), "{line}");
}

/// One line of a list of checks.
pub(crate) fn check(passed: bool, text: &str) {
    let mark = if passed { (GOOD, "ok     ") } else { (BAD, "FAILED ") };
    styled(&[mark, (PLAIN, text)]);
}

/// JSON escapes only some of the characters that a terminal obeys, so the rest are escaped here.
pub(crate) fn json(value: &impl Serialize) {
    let json = serde_json::to_string_pretty(value).unwrap_or_default();
    let mut escaped = String::with_capacity(json.len());
    for (given, safe) in json.chars().zip(text::harmless(&json).chars()) {
        match given == safe {
            true => escaped.push(given),
            false => escaped += &format!("\\u{:04x}", u32::from(given)),
        }
    }
    _ = writeln!(std::io::stdout(), "{escaped}");
}

pub(crate) fn complain(message: impl Display) {
    _ = writeln!(std::io::stderr(), "andon: {}", text::harmless(&message.to_string()));
}

/// A JSON value as a person would write it: text has no quotation marks.
pub(crate) fn bare(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// `2026-03-09T14:05:00Z`.
pub(crate) fn time(at: Millis) -> String {
    date::moment_text(i64::try_from(at / 1000 * 1000).unwrap_or_default())
}

pub(crate) fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Allow => GOOD,
        Verdict::Warn => DOUBTFUL,
        Verdict::Block => BAD,
    }
}
