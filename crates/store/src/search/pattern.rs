//! The patterns of grep, git grep and ripgrep as one regular expression.
//!
//! Where implementations of grep disagree, as they do over `\d`, the pattern is refused.

use std::iter::Peekable;
use std::str::Chars;

use andon_plan::tree::Looked;
use andon_shell::search::{Case, Query, Search, Syntax, Walk};
use andon_text::{decode, listed};
use memchr::{memchr_iter, memrchr};
use regex::bytes::{Regex, RegexBuilder};

const LARGEST_REGEX: usize = 2 << 20;

pub(super) struct Matcher {
    regex: Regex,
    walk: Walk,
}

/// Why a file's matches are not certain, worded to precede its name.
type Disputed = &'static str;

impl Matcher {
    /// `None` for a search by file name.
    pub(super) fn of(search: &Search) -> Looked<Option<Self>> {
        search.query.as_ref().map(|query| Self::new(query, search.scope.walk)).transpose()
    }

    fn new(query: &Query, walk: Walk) -> Looked<Self> {
        let unsupported = || "its pattern uses syntax that andon does not repeat".to_owned();
        let one = |pattern: &String| {
            let pattern = translate(pattern, query.syntax)?;
            // `a)(b` is an error alone, and must not be mended by the brackets put round it.
            let alone = || RegexBuilder::new(&pattern).size_limit(LARGEST_REGEX).build().is_ok();
            (!pattern.contains(')') || alone()).then(|| format!("(?:{pattern})"))
        };
        let choices: Option<Vec<String>> = query.patterns.iter().map(one).collect();
        let any = choices.ok_or_else(unsupported)?.join("|");
        let pattern = match (query.whole_line, query.whole_word) {
            (true, true) => return Err("programs differ over -x with -w".into()),
            (true, _) => format!("^(?:{any})$"),
            (_, true) => format!(r"\b{{start-half}}(?:{any})\b{{end-half}}"),
            _ => any,
        };
        let any_case = match query.case {
            Case::Smart => !query.patterns.iter().any(|pattern| has_capital(pattern, query.syntax)),
            case => case == Case::Insensitive,
        };
        let mut builder = RegexBuilder::new(&pattern);
        builder.multi_line(true).case_insensitive(any_case).size_limit(LARGEST_REGEX);
        builder.build().map(|regex| Self { regex, walk }).map_err(|_| unsupported())
    }

    /// [`Self::first_line`], if every program that goes by the search's name finds one or none.
    pub(super) fn sure_first_line(&self, bytes: &[u8]) -> Result<Option<usize>, Disputed> {
        let first = self.first_line(bytes);
        self.agreed(bytes, first.is_some(), |text| self.first_line(text).is_some())?;
        Ok(first)
    }

    /// How many lines match, if every such program gives that number.
    pub(super) fn count(&self, bytes: &[u8]) -> Result<usize, Disputed> {
        let count = |text: &[u8]| match self.first_line(text) {
            None => 0,
            Some(_) => {
                let lines = text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n');
                lines.filter(|line| self.regex.is_match(line)).count()
            }
        };
        self.agreed(bytes, count(bytes), count)
    }

    /// ugrep and ripgrep heed a byte order mark, and ugrep takes CRLF for the end of a line and
    /// skips what is not UTF-8. GNU grep and git read the bytes as they are.
    fn agreed<T: PartialEq + Default>(
        &self,
        bytes: &[u8],
        answer: T,
        ask: impl Fn(&[u8]) -> T,
    ) -> Result<T, Disputed> {
        let (is_grep, has_hit) = (self.walk == Walk::Grep, answer != T::default());
        let has_mark = bytes.starts_with(b"\xef\xbb\xbf") || matches!(bytes, [0xfe..=0xff, ..]);
        let minds_ends = is_grep && (has_hit || self.regex.as_str().contains('$'));
        let may_differ = has_mark && self.walk != Walk::Git || minds_ends && bytes.contains(&b'\r');
        if may_differ && ask(decode(bytes).as_bytes()) != answer {
            return Err("programs differ over the encoding or line ends of");
        }
        if is_grep && has_hit && !bytes.contains(&0) && str::from_utf8(bytes).is_err() {
            return Err("programs differ over the encoding of");
        }
        Ok(answer)
    }

    /// The number of the first line that matches.
    pub(super) fn first_line(&self, text: &[u8]) -> Option<usize> {
        if text.is_empty() {
            return None;
        }
        let text = text.strip_suffix(b"\n").unwrap_or(text);
        // A search of the whole file is fast, but may match across lines, so it only gives a start.
        let (before, _) = text.split_at_checked(self.regex.find(text)?.start())?;
        let (before, rest) =
            text.split_at_checked(memrchr(b'\n', before).map_or(0, |at| at + 1))?;
        let further =
            rest.split(|&byte| byte == b'\n').position(|line| self.regex.is_match(line))?;
        Some(memchr_iter(b'\n', before).count() + further + 1)
    }
}

fn has_capital(pattern: &str, syntax: Syntax) -> bool {
    let mut escaped = false;
    pattern.chars().any(|c| {
        let is_capital = c.is_uppercase() && !escaped;
        escaped = c == '\\' && !escaped && syntax != Syntax::Fixed;
        is_capital
    })
}

fn translate(pattern: &str, syntax: Syntax) -> Option<String> {
    let uses = |pieces: &[&str]| pieces.iter().any(|piece| pattern.contains(piece));
    match syntax {
        _ if pattern.contains('\n') => None,
        Syntax::Fixed => Some(regex::escape(pattern)),
        Syntax::Basic => posix(pattern, false),
        Syntax::Extended => posix(pattern, true),
        // These speak of more than one line.
        _ if uses(&[r"\A", r"\z", r"\n", "(?-m"]) => None,
        // These are valid in the regex crate, with another meaning.
        Syntax::Perl if uses(&[r"\<", r"\>", r"\v", "++", "*+", "?+", "}+", "&&", "--", "~~"]) => {
            None
        }
        Syntax::Perl | Syntax::Rust => Some(pattern.to_owned()),
    }
}

/// Basic and extended syntax differ in which of `(`, `|`, `+` and the like need a backslash.
fn posix(pattern: &str, extended: bool) -> Option<String> {
    let mut out = String::new();
    let mut characters = pattern.chars().peekable();
    // Whether nothing has been seen yet in this branch, and whether a repeat may come next.
    let (mut at_start, mut repeatable) = (true, false);
    while let Some(first) = characters.next() {
        let escaped = first == '\\';
        let c = if escaped { characters.next()? } else { first };
        let is_operator = "(){|+?".contains(c) && escaped != extended;
        let (mut opens_branch, mut is_atom) = (false, true);
        match c {
            '(' | '|' if is_operator => {
                out.push(c);
                (opens_branch, is_atom) = (true, false);
            }
            ')' if is_operator => out.push(c),
            '*' if !escaped && !repeatable && !extended && (at_start || out.ends_with('^')) => {
                out.push_str(r"\*")
            }
            _ if is_operator || c == '*' && !escaped => {
                if !repeatable {
                    return None;
                }
                out.push(c);
                if c == '{' {
                    interval(&mut characters, extended, &mut out)?;
                }
                is_atom = false;
            }
            '^' if !escaped && (extended || at_start) => {
                out.push(c);
                is_atom = false;
            }
            '$' if !escaped && (extended || ends_branch(characters.clone())) => {
                out.push(c);
                is_atom = false;
            }
            // Inside a pattern, these are anchors to ugrep and plain characters to GNU grep.
            '^' | '$' if !escaped => return None,
            '.' if !escaped => out.push(c),
            '[' if !escaped => bracket(&mut characters, &mut out)?,
            'w' | 'W' | 's' | 'S' | 'b' | 'B' | '<' | '>' if escaped => {
                out.extend(['\\', c]);
                is_atom = "wWsS".contains(c);
            }
            _ if escaped && (c.is_alphanumeric() || matches!(c, '`' | '\'')) => return None,
            _ => push_literal(c, &mut out),
        }
        (at_start, repeatable) = (opens_branch, is_atom);
    }
    Some(out)
}

fn push_literal(c: char, out: &mut String) {
    out.push_str(&regex::escape(c.encode_utf8(&mut [0; 4])));
}

fn ends_branch(mut rest: Peekable<Chars>) -> bool {
    matches!((rest.next(), rest.next()), (None, _) | (Some('\\'), Some(')' | '|')))
}

fn interval(characters: &mut Peekable<Chars>, extended: bool, out: &mut String) -> Option<()> {
    characters.peek().filter(|c| c.is_ascii_digit())?;
    while let Some(c) = characters.next_if(|c| c.is_ascii_digit() || *c == ',') {
        out.push(c);
    }
    if !extended {
        characters.next_if_eq(&'\\')?;
    }
    out.push(characters.next_if_eq(&'}')?);
    Some(())
}

fn bracket(characters: &mut Peekable<Chars>, out: &mut String) -> Option<()> {
    out.push('[');
    out.extend(characters.next_if_eq(&'^'));
    let mut is_first = true;
    loop {
        match (characters.next()?, characters.peek()) {
            (']', _) if !is_first => break,
            ('[', Some(':')) => {
                let name: String = characters.by_ref().take_while(|&c| c != ']').collect();
                let known = "alnum, alpha, blank, digit, lower, upper, punct, space, xdigit";
                name.strip_prefix(':')?.strip_suffix(':').filter(|class| listed(known, class))?;
                out.extend(["[", &name, "]"]);
            }
            // POSIX takes a backslash here literally, and ugrep does not.
            ('[', Some('.' | '=')) | ('\\', _) | ('-', Some('-')) => return None,
            (':', _) if is_first => return None,
            ('-', next) if !is_first && next != Some(&']') => out.push('-'),
            (c, _) => push_literal(c, out),
        }
        is_first = false;
    }
    out.push(']');
    Some(())
}
