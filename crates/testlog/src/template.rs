//! Matches a line against a template such as `{path}:{line}: error: {message}`.
//!
//! | In a template | Matches |
//! |---|---|
//! | a space | one or more blanks; at the start, any indent or none |
//! | `{a\|b}`, `{s\|}` | one of those texts |
//! | `{passed}`, `{failed}`, `{skipped}`, `{total}`, `{line}`, `{n}` | a number; `{n}` is dropped |
//! | `{counts}` | a list such as `3 tests, 1 failure` or `Passed: 2, Failed: 1` |
//! | `{path}`, `{word}` | a path or any text, with no blank in it; `{word}` is dropped |
//! | `{name}`, `{message}`, `{_}` | as little text as will do; `{_}` is dropped, and may be empty |

use crate::counts::Counts;
use crate::scan::{self, Place};

/// How often each byte of a line may be looked at, which keeps backtracking linear.
const STEPS_A_BYTE: usize = 8;

#[derive(Default, Clone, Copy)]
pub(crate) struct Found<'a> {
    pub counts: Counts,
    pub name: Option<&'a str>,
    pub message: Option<&'a str>,
    pub path: Option<&'a str>,
    pub line: Option<u32>,
}

impl<'a> Found<'a> {
    pub(crate) fn place(&self) -> Option<Place<'a>> {
        Some(Place { path: self.path?, line: self.line? })
    }

    fn with(mut self, hole: &str, text: &'a str) -> Option<Self> {
        match hole {
            "name" => self.name = Some(text),
            "message" => self.message = Some(text),
            "line" => self.line = scan::number(text),
            "path" if !text.contains(['.', '/']) => return None,
            "path" => self.path = Some(text.trim_start_matches("file://").trim_start_matches("./")),
            "counts" => self.counts = self.counts.plus(Counts::parse(text)?),
            "n" | "word" | "_" => {}
            outcome => self.counts.add(outcome, scan::number(text)?),
        }
        Some(self)
    }
}

pub(crate) fn fits(template: &str, line: &str) -> bool {
    find(template, line).is_some()
}

pub(crate) fn fits_any(templates: &[&str], line: &str) -> bool {
    templates.iter().any(|template| fits(template, line))
}

pub(crate) fn find<'a>(template: &str, line: &'a str) -> Option<Found<'a>> {
    find_more(template, line, Found::default())
}

/// Adds to what earlier lines gave.
pub(crate) fn find_more<'a>(template: &str, line: &'a str, found: Found<'a>) -> Option<Found<'a>> {
    let (template, line) = match template.strip_prefix(' ') {
        Some(template) => (template, line.trim_ascii_start()),
        None if line.starts_with([' ', '\t']) => return None,
        None => (template, line),
    };
    let mut steps = STEPS_A_BYTE * (line.len() + template.len());
    walk(template, line, &found, &mut steps)
}

fn walk<'a>(
    template: &str,
    line: &'a str,
    found: &Found<'a>,
    steps: &mut usize,
) -> Option<Found<'a>> {
    let (template, line) = after_literal(template, line)?;
    let Some((hole, rest)) = template.strip_prefix('{').and_then(|rest| rest.split_once('}'))
    else {
        return line.is_empty().then_some(*found);
    };
    if hole.contains('|') {
        let mut tails = hole.split('|').filter_map(|choice| after_literal(choice, line));
        return tails.find_map(|(_, line)| walk(rest, line, found, steps));
    }
    let is_number = matches!(hole, "n" | "line" | "passed" | "failed" | "skipped" | "total");
    let run = |goes_on: fn(&u8) -> bool| line.bytes().take_while(goes_on).count();
    let longest = match hole {
        _ if is_number => run(u8::is_ascii_digit),
        // A diff's sign or a quotation mark shows that the line is only being quoted.
        "path" if line.starts_with(['+', '-']) => return None,
        "path" => run(|byte| !matches!(byte, b' ' | b'\t' | b'"' | b'\'' | b'`')),
        "word" => run(|byte| !byte.is_ascii_whitespace()),
        _ => line.len(),
    };
    let shortest = if is_number || rest.is_empty() { longest } else { 0 };
    let next = rest.bytes().next().filter(|byte| !b"{ ".contains(byte));
    *steps = steps.checked_sub(longest / STEPS_A_BYTE)?;
    for end in shortest.max(usize::from(hole != "_"))..=longest {
        *steps = steps.checked_sub(1)?;
        if next.is_some_and(|next| line.as_bytes().get(end) != Some(&next)) {
            continue;
        }
        if let Some((text, after)) = line.split_at_checked(end)
            && let Some(found) = walk(rest, after, found, steps)
        {
            *steps = steps.checked_sub(text.len())?;
            if let Some(found) = found.with(hole, text) {
                return Some(found);
            }
        }
    }
    None
}

/// The template from its first hole on, and what is left of the line by then.
fn after_literal<'t, 'a>(template: &'t str, line: &'a str) -> Option<(&'t str, &'a str)> {
    let (mut used, mut rest) = (0, line.as_bytes());
    for byte in template.bytes().take_while(|byte| *byte != b'{') {
        rest = match rest.split_first()? {
            (b' ' | b'\t', after) if byte == b' ' => after.trim_ascii_start(),
            (first, after) if *first == byte => after,
            _ => return None,
        };
        used += 1;
    }
    Some((template.get(used..)?, line.get(line.len() - rest.len()..)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_take_their_parts() {
        let template = "{path}:{line}: {fatal |}error: {message}";
        let found = find(template, r"C:\a.c:3: fatal  error: no: b").expect("a match");
        assert_eq!(found.place(), Some(Place { path: r"C:\a.c", line: 3 }));
        assert_eq!(found.message, Some("no: b"));
        for quoted in ["+a.c:3: error: no", " a.c:3: error: no", "\"a.c:3: error: no"] {
            assert!(!fits(template, quoted), "{quoted}");
        }
    }

    #[test]
    fn backtracking_gives_up() {
        assert!(!fits("{_}a{_}a{_}a{_}b", &"a".repeat(100_000)));
    }
}
