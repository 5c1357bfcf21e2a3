//! Turns the text of a task into shell text.

use andon_shell::Word;
use andon_text::shell_word;

/// Stands for what cannot be known. To the shell it is a variable that has no known value.
pub(crate) const UNKNOWN: &str = "${UNKNOWN}";
/// Variables that name each other multiply text, so what they give is cut off here.
pub(crate) const LONGEST: usize = 64 * 1024;

/// The most places that are filled in one text, for the same reason.
pub(crate) const MOST_FILLED: usize = 64;

/// Replaces each `open … close` by the value of what it encloses.
pub(crate) fn fill(
    text: &str,
    (open, close): (&str, &str),
    mut value: impl FnMut(&str) -> Option<String>,
) -> String {
    let (mut filled, mut rest, mut count) = (String::new(), text, 0);
    while let Some((before, inside)) = rest.split_once(open)
        && let Some((name, after)) = inside.split_once(close)
    {
        count += 1;
        if filled.len() > LONGEST || count > MOST_FILLED {
            return UNKNOWN.to_owned();
        }
        filled += before;
        filled += value(name.trim()).as_deref().unwrap_or(UNKNOWN);
        rest = after;
    }
    filled + rest
}

/// Shell text that gives these words again.
pub(crate) fn typed(words: &[Word]) -> String {
    let one = |word: &Word| match word {
        Word { literal: false, text, .. } if text.starts_with('$') => format!("\"{text}\""),
        Word { literal: false, text, .. } => format!("{}{UNKNOWN}", shell_word(text)),
        Word { glob: true, text, .. } if !text.contains([' ', '\'', '"', '(', ';', '&', '|']) => {
            text.clone()
        }
        Word { text, .. } => shell_word(text),
    };
    words.iter().map(one).collect::<Vec<_>>().join(" ")
}

/// A task's body with more arguments at its end.
pub(crate) fn appended(body: &str, args: &[Word]) -> String {
    format!("{} {}", body.trim_end(), typed(args))
}

pub(crate) fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

/// Whether a name fits a pattern in which `*` stands for any text.
pub(crate) fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    let after = |text: &str, part| text.find(part).map(|at| at + str::len(part));
    inside.is_some_and(|inside| {
        middle.split('*').try_fold(inside, |text, part| text.get(after(text, part)?..)).is_some()
    })
}
