//! Cuts PowerShell into words and operators. What is in brackets is kept, to be cut in turn.

use crate::{Join, RedirectKind};

pub(crate) enum Token<'a> {
    /// `;`, a new line, `&&`, `||` or `|`.
    Join(Join),
    /// `&` or `.` before a program.
    Call,
    /// `$name =` at the start of a statement. After `+=` and the like, the value is not known.
    Assign {
        name: &'a str,
        replaces: bool,
    },
    /// The next word is its target. With no `fd` it is `*>`, for every stream.
    Redirect {
        fd: Option<u32>,
        kind: RedirectKind,
    },
    Word(Vec<Piece<'a>>),
}

#[derive(Clone)]
pub(crate) enum Piece<'a> {
    Bare(String),
    Quoted(String),
    Variable(&'a str),
    /// `(...)`, `$(...)` or `@(...)`.
    Group(&'a str),
    /// `{...}`.
    Block(&'a str),
    /// `@{...}`.
    Table(&'a str),
}

/// `None` if a quote or a bracket is left open.
pub(crate) fn read(text: &str) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
        let at_start = matches!(tokens.last(), None | Some(Token::Join(_) | Token::Assign { .. }));
        // A line that ends in an operator goes on.
        let continues = at_start && !matches!(tokens.last(), Some(Token::Join(Join::Sequence)));
        let (token, length) = match rest.as_bytes() {
            [] => return Some(tokens),
            [b'`', b'\n', ..] => (None, 2),
            [b'`', b'\r', b'\n', ..] => (None, 3),
            [b'#', ..] => (None, rest.find('\n').unwrap_or(rest.len())),
            [b'<', b'#', ..] => (None, rest.find("#>")? + 2),
            [b'\n', ..] if continues => (None, 1),
            [b'&', b'&', ..] => (Some(Token::Join(Join::And)), 2),
            [b'|', b'|', ..] => (Some(Token::Join(Join::Or)), 2),
            [b'|', ..] => (Some(Token::Join(Join::Pipe)), 1),
            [b'&', ..] | [b'.', b' ', ..] if at_start => (Some(Token::Call), 1),
            [b';' | b'\n' | b'&', ..] => (Some(Token::Join(Join::Sequence)), 1),
            [b'>', ..] | [b'1'..=b'6' | b'*', b'>', ..] => redirect(rest),
            _ => match assignment(rest).filter(|_| at_start) {
                Some((token, length)) => (Some(token), length),
                None => {
                    tokens.push(Token::Word(word(&mut rest)?));
                    continue;
                }
            },
        };
        tokens.extend(token);
        rest = rest.get(length..)?;
    }
}

fn redirect(text: &str) -> (Option<Token<'_>>, usize) {
    let start = usize::from(!text.starts_with('>'));
    let fd = if start == 0 { Some(1) } else { text[..1].parse().ok() };
    let (kind, length) = match text.as_bytes().get(start + 1) {
        Some(b'>') => (RedirectKind::Append, 2),
        Some(b'&') => (RedirectKind::Duplicate, 2),
        _ => (RedirectKind::Write, 1),
    };
    (Some(Token::Redirect { fd, kind }), start + length)
}

fn assignment(text: &str) -> Option<(Token<'_>, usize)> {
    let mut rest = text;
    let name = variable(&mut rest)?;
    let operator = rest.trim_start_matches(' ');
    let after = operator.strip_prefix(['+', '-', '*']).unwrap_or(operator);
    let replaces = after.len() == operator.len();
    Some((Token::Assign { name, replaces }, text.len() - after.strip_prefix('=')?.len()))
}

/// Takes `$name`, `$env:NAME`, `${name}` or `$?` from the start of the text.
fn variable<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let text = rest.strip_prefix('$')?;
    let (name, after) = match text.as_bytes().first()? {
        b'{' => text[1..].split_once('}')?,
        b'?' => text.split_at(1),
        _ => {
            let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
            let end = text.find(|c| !is_name(c)).unwrap_or(text.len());
            text.split_at(text[..end].trim_end_matches(':').len())
        }
    };
    (!name.is_empty()).then(|| {
        *rest = after;
        name
    })
}

fn word<'a>(rest: &mut &'a str) -> Option<Vec<Piece<'a>>> {
    let mut pieces = Vec::new();
    loop {
        match rest.as_bytes() {
            [] | [b';' | b'|' | b'&', ..] | [b'`', b'\r' | b'\n', ..] if !pieces.is_empty() => {
                break;
            }
            _ if rest.starts_with(char::is_whitespace) => break,
            [b')' | b'}', ..] => return None,
            [b'@', b'\'' | b'"', b'\r' | b'\n', ..] => {
                let (string, after) = rest.split_at(here_string(rest)?);
                let body = string.get(2..string.len() - 3)?.trim_start_matches('\r');
                let body = body.strip_prefix('\n').unwrap_or(body).trim_end_matches('\r');
                if string.starts_with("@'") {
                    pieces.push(Piece::Quoted(body.to_owned()));
                } else {
                    expandable(&mut { body }, None, &mut pieces)?;
                }
                *rest = after;
            }
            [b'\'', ..] => {
                let (text, after) = rest[1..].split_once('\'')?;
                let doubled = if after.starts_with('\'') { "'" } else { "" };
                pieces.push(Piece::Quoted([text, doubled].concat()));
                *rest = after;
            }
            [b'"', ..] => {
                *rest = &rest[1..];
                expandable(rest, Some('"'), &mut pieces)?;
            }
            [b'(', ..] => pieces.push(Piece::Group(bracketed(rest, 0)?)),
            [b'$' | b'@', b'(', ..] => pieces.push(Piece::Group(bracketed(rest, 1)?)),
            [b'{', ..] => pieces.push(Piece::Block(bracketed(rest, 0)?)),
            [b'@', b'{', ..] => pieces.push(Piece::Table(bracketed(rest, 1)?)),
            _ => match variable(rest) {
                Some(name) => pieces.push(Piece::Variable(name)),
                None => match (character(rest)?, pieces.last_mut()) {
                    (c, Some(Piece::Bare(text))) => text.push(c),
                    (c, _) => pieces.push(Piece::Bare(c.into())),
                },
            },
        }
    }
    Some(pieces)
}

/// Takes one character, which a backtick may escape.
fn character(rest: &mut &str) -> Option<char> {
    let mut chars = rest.chars();
    let c = match chars.next()? {
        '`' => match chars.next()? {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            escaped => escaped,
        },
        plain => plain,
    };
    *rest = chars.as_str();
    Some(c)
}

/// Takes text in which variables are expanded, up to its closing quote or else to its end.
fn expandable<'a>(
    rest: &mut &'a str,
    quote: Option<char>,
    pieces: &mut Vec<Piece<'a>>,
) -> Option<()> {
    pieces.push(Piece::Quoted(String::new()));
    while quote.is_some() || !rest.is_empty() {
        if let Some(after) = quote.and_then(|quote| rest.strip_prefix(quote)) {
            *rest = after;
            if !after.starts_with('"') {
                break;
            }
        }
        if rest.starts_with("$(") {
            pieces.push(Piece::Group(bracketed(rest, 1)?));
        } else if let Some(name) = variable(rest) {
            pieces.push(Piece::Variable(name));
        } else {
            match (character(rest)?, pieces.last_mut()) {
                (c, Some(Piece::Quoted(text))) => text.push(c),
                (c, _) => pieces.push(Piece::Quoted(c.into())),
            }
        }
    }
    Some(())
}

/// The length of the here-string that the text starts with.
fn here_string(text: &str) -> Option<usize> {
    Some(text.find(if text.starts_with("@'") { "\n'@" } else { "\n\"@" })? + 3)
}

/// Takes the bracket at `start` and all up to its partner, and gives what is between them.
fn bracketed<'a>(rest: &mut &'a str, start: usize) -> Option<&'a str> {
    let (text, mut at) = (*rest, start);
    let mut awaited = Vec::new();
    loop {
        let in_string = awaited.last() == Some(&b'"');
        let follows_space =
            text.as_bytes().get(at.wrapping_sub(1)).is_some_and(u8::is_ascii_whitespace);
        match text.as_bytes().get(at..)? {
            [] => return None,
            [b'`', ..] => at += 1,
            [c, ..] if awaited.last() == Some(c) => drop(awaited.pop()),
            [b'$', b'(', ..] => {
                awaited.push(b')');
                at += 1;
            }
            _ if in_string => {}
            [b'@', b'\'' | b'"', b'\r' | b'\n', ..] => at += here_string(&text[at..])? - 1,
            [b'\'', ..] => at += text[at + 1..].find('\'')? + 1,
            [b'#', ..] if follows_space => at += text[at..].find('\n')?,
            [b'"', ..] => awaited.push(b'"'),
            [b'(', ..] => awaited.push(b')'),
            [b'{', ..] => awaited.push(b'}'),
            _ => {}
        }
        at += 1;
        if awaited.is_empty() {
            *rest = text.get(at..)?;
            return text.get(start + 1..at - 1);
        }
    }
}
