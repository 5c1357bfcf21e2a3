//! Small parsers for the pieces that all formats share.

use andon_text::{Phrases, listed};

/// Lines without the spaces at their ends.
pub(crate) fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.lines().map(str::trim_ascii_end)
}

/// Each line that `is_heading` accepts, with the text up to the next. The text before the first
/// comes with an empty heading.
pub(crate) fn sections(
    text: &str,
    is_heading: impl Fn(&str) -> bool,
) -> impl Iterator<Item = (&str, &str)> {
    let mut next = Some(("", text));
    std::iter::from_fn(move || {
        let (heading, rest) = next.take()?;
        let mut end = 0;
        for line in rest.split_inclusive('\n') {
            if is_heading(line.trim_ascii_end()) {
                next = Some((line.trim_ascii_end(), &rest[end + line.len()..]));
                break;
            }
            end += line.len();
        }
        Some((heading, &rest[..end]))
    })
}

pub(crate) fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

pub(crate) fn first_line(text: &str) -> &str {
    text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default()
}

pub(crate) fn indent(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

pub(crate) fn number(text: &str) -> Option<u32> {
    text.starts_with(|c: char| c.is_ascii_digit()).then(|| text.parse().ok())?
}

pub(crate) fn starts_with_number(text: &str) -> bool {
    number(first_word(text).0).is_some()
}

/// The sum of the numbers before any of `words`, in a text such as `3 failed, 2 passed`.
pub(crate) fn count(text: &str, words: &str) -> u32 {
    let parts = text.split([' ', ',', ';']);
    let pairs = parts.clone().zip(parts.skip(1));
    let counts =
        pairs.filter(|(_, word)| listed(words, word)).filter_map(|(count, _)| number(count));
    counts.fold(0, u32::saturating_add)
}

/// `name` from `name (12 ms)` or `name [0.12ms]`.
pub(crate) fn before_duration(text: &str) -> Option<&str> {
    let (name, duration) = text.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
    let unit = duration.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    (unit.len() < duration.len() && matches!(unit.trim(), "s" | "ms")).then(|| name.trim_end())
}

/// A note such as `... [120 characters truncated] ...`, left where text was taken out.
pub(crate) fn is_cut(line: &str) -> bool {
    let note = line.strip_prefix('[').unwrap_or(line);
    (note.starts_with("...") || note.starts_with('…'))
        && Phrases::new("truncated, * cut, omitted").occurs_in(line)
}

/// `a.md:3:b.c` is part of a hit of `grep`, but `C:\b.c` is a path.
pub(crate) fn is_in_hit(path: &str) -> bool {
    path.split_once(':').is_some_and(|(before, _)| before.contains('.'))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place<'a> {
    pub path: &'a str,
    pub line: u32,
}

impl<'a> Place<'a> {
    /// From `path:line` or `path:line:column`.
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let (rest, last) = text.rsplit_once(':')?;
        let last = number(last)?;
        let with_column =
            rest.rsplit_once(':').and_then(|(path, line)| Some((path, number(line)?)));
        let (path, line) = with_column.unwrap_or((rest, last));
        let path = path.trim_start_matches("file://").trim_start_matches("./");
        path.contains(['.', '/']).then_some(Self { path, line })
    }

    /// From `path:line: message`.
    pub(crate) fn leading(line: &'a str) -> Option<(Self, &'a str)> {
        let (first, message) = first_word(line);
        Some((Self::parse(first.strip_suffix(':')?)?, message))
    }

    /// Whether this is `file`, though either may be absolute.
    pub(crate) fn is_in(&self, file: &str) -> bool {
        let ends = |long: &str, short| {
            long.strip_suffix(short)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with(['/', '\\']))
        };
        ends(self.path, file) || ends(file, self.path)
    }

    /// Whether the project wrote it, rather than a dependency or the language.
    pub(crate) fn is_own(&self) -> bool {
        static FOREIGN: Phrases = Phrases::new(
            "node_modules, site-packages, dist-packages, /lib/python, /lib/ruby/, /gems/,
            /go/src/runtime/, /pkg/mod/, /.cargo/, /rustc/, /rustlib/, vendor/, /usr/share/, package:",
        );
        !listed("node:*, internal/modules/*, <*, bun:*", self.path) && !FOREIGN.occurs_in(self.path)
    }
}
