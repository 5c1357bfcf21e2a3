//! Matches a line against a template such as `{path}:{line}: error: {message}`.
//!
//! | In a template | Matches |
//! |---|---|
//! | a space | one or more blanks; at the start, any indent or none |
//! | two spaces | two or more blanks |
//! | `{a\|b}`, `{s\|}` | one of those texts |
//! | `{passed}`, `{failed}`, `{skipped}`, `{total}`, `{line}`, `{n}` | a number; `{n}` is dropped |
//! | `{counts}` | a list such as `3 tests, 1 failure` or `Passed: 2, Failed: 1` |
//! | `{path}`, `{word}` | a path or any text, with no blank in it; `{word}` is dropped |
//! | `{code}` | a rule's code, such as `F401`; it is dropped |
//! | `{title}` | letters and spaces, in any language; they are dropped |
//! | `{name}`, `{message}`, `{_}` | as little text as will do; `{_}` is dropped, and may be empty |

use crate::counts::Counts;
use crate::scan::{self, Place, is_in_hit};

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

    /// Fills in what this lacks, and adds the counts.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            counts: self.counts.plus(other.counts),
            name: self.name.or(other.name),
            message: self.message.or(other.message),
            path: self.path.or(other.path),
            line: self.line.or(other.line),
        }
    }

    fn with(mut self, hole: &str, text: &'a str) -> Option<Self> {
        match hole {
            "name" => self.name = Some(text),
            "message" => self.message = Some(text),
            "line" => self.line = scan::number(text),
            "path" if !text.contains(['.', '/']) || text.contains(['"', '\'', '`']) => return None,
            "path" if is_in_hit(text) => return None,
            "path" => self.path = Some(text.trim_start_matches("file://").trim_start_matches("./")),
            "counts" => self.counts = self.counts.plus(Counts::parse(text)?),
            "n" | "code" | "title" | "word" | "_" => {}
            outcome => self.counts.add(outcome, scan::number(text)?),
        }
        Some(self)
    }
}

/// Whether the line is from a diff, a comment, a string or a search.
fn is_quoted(line: &str) -> bool {
    let start = scan::first_word(line).0;
    let after_file = start.split_once(':').filter(|_| is_in_hit(start)).map(|(_, after)| after);
    start.starts_with(['+', '-', '#', '"', '\''])
        || start == "//"
        || after_file.is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit()))
}

pub(crate) fn fits(template: &str, line: &str) -> bool {
    find(template, line).is_some()
}

pub(crate) fn fits_any(templates: &[&str], line: &str) -> bool {
    templates.iter().any(|template| fits(template, line))
}

/// Of a template of several lines, only the first is looked at.
pub(crate) fn find<'a>(template: &str, line: &'a str) -> Option<Found<'a>> {
    let (template, line) = match template.strip_prefix(' ') {
        Some(template) => (template, line.trim_ascii_start()),
        None if line.starts_with([' ', '\t']) => return None,
        None => (template, line),
    };
    let is_open = ["{name}", "{word}", "{_}"].iter().any(|hole| template.starts_with(hole));
    if is_open && is_quoted(line) {
        return None;
    }
    let mut steps = STEPS_A_BYTE * (line.len() + template.len());
    walk(template, line, &mut steps)
}

/// How much of the text's start is a rule's code, such as `F401`.
pub(crate) fn code_length(text: &str) -> usize {
    let letters = text.bytes().take_while(u8::is_ascii_uppercase).count();
    let digits = text.bytes().skip(letters).take_while(u8::is_ascii_digit).count();
    if letters > 0 && digits > 0 { letters + digits } else { 0 }
}

fn walk<'a>(template: &str, line: &'a str, steps: &mut usize) -> Option<Found<'a>> {
    let (template, line) = after_literal(template, line)?;
    let Some((hole, rest)) = template.strip_prefix('{').and_then(|rest| rest.split_once('}'))
    else {
        return line.is_empty().then(Found::default);
    };
    if hole.contains('|') {
        let mut tails = hole.split('|').filter_map(|choice| after_literal(choice, line));
        return tails.find_map(|(_, line)| walk(rest, line, steps));
    }
    let is_number = matches!(hole, "n" | "line" | "passed" | "failed" | "skipped" | "total");
    let run = |goes_on: fn(&u8) -> bool| line.bytes().take_while(goes_on).count();
    let longest = match hole {
        _ if is_number => run(u8::is_ascii_digit),
        "path" if line.starts_with(['+', '-']) => return None,
        "path" => memchr::memchr2(b' ', b'\t', line.as_bytes()).unwrap_or(line.len()),
        "title" => run(|byte| byte.is_ascii_alphabetic() || *byte == b' ' || !byte.is_ascii()),
        "code" => code_length(line),
        "word" => run(|byte| !byte.is_ascii_whitespace()),
        _ => line.len(),
    };
    let shortest = if is_number || hole == "code" || rest.is_empty() { longest } else { 0 };
    let next = rest.bytes().next().filter(|byte| !b"{ \n".contains(byte));
    *steps = steps.checked_sub(longest / STEPS_A_BYTE)?;
    let mut end = shortest.max(usize::from(hole != "_"));
    loop {
        if let Some(next) = next {
            let last = line.len().min(longest + 1);
            end += memchr::memchr(next, line.as_bytes().get(end..last)?)?;
        }
        *steps = steps.checked_sub(1).filter(|_| end <= longest)?;
        if let Some((text, after)) = line.split_at_checked(end)
            && let Some(found) = walk(rest, after, steps)
        {
            *steps = steps.checked_sub(text.len())?;
            if let Some(found) = found.with(hole, text) {
                return Some(found);
            }
        }
        end += 1;
    }
}

/// The template from its first hole on, and what is left of the line by then.
fn after_literal<'t, 'a>(template: &'t str, line: &'a str) -> Option<(&'t str, &'a str)> {
    let (mut used, mut rest) = (0, line.as_bytes());
    let is_doubled = |index: usize| template.as_bytes().get(index + 1) == Some(&b' ');
    for byte in template.bytes().take_while(|byte| !matches!(byte, b'{' | b'\n')) {
        rest = match rest.split_first()? {
            (b' ' | b'\t', after) if byte == b' ' && !is_doubled(used) => after.trim_ascii_start(),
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
