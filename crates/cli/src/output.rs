//! Printing: colour only for a terminal, no panic on a closed pipe, and users' text kept as text.

use std::fmt::Display;
use std::io::Write;

use andon_core::record::Verdict;
use andon_text as text;
use anstyle::{AnsiColor, Style};
use serde::Serialize;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const QUIET: Style = Style::new().dimmed();
pub const STRONG: Style = Style::new().bold();

pub fn line(text: impl Display) {
    styled(&[(Style::new(), &text.to_string())]);
}

/// One line made of differently styled parts.
pub fn styled(parts: &[(Style, &str)]) {
    let paint = |(style, part): &(Style, &str)| format!("{style}{}{style:#}", text::harmless(part));
    let line: String = parts.iter().map(paint).collect();
    _ = writeln!(anstream::stdout(), "{line}");
}

/// One line of a list of checks.
pub fn check(passed: bool, text: &str) {
    let mark = if passed { (GOOD, "ok     ") } else { (BAD, "FAILED ") };
    styled(&[mark, (Style::new(), text)]);
}

/// JSON escapes only some of the characters that a terminal obeys, so the rest are escaped here.
pub fn json(value: &impl Serialize) {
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

pub fn complain(message: impl Display) {
    _ = writeln!(std::io::stderr(), "andon: {}", text::harmless(&message.to_string()));
}

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Allow => GOOD,
        Verdict::Warn => DOUBTFUL,
        Verdict::Block => BAD,
    }
}
