//! Cuts text into commands, however broken it is, and finds the text that is fed to them.

use super::names::{Secrecy, secrecy};
use super::values::is_reference;
use super::{Span, clients};

/// How far `ssh host "bash -c '...'"` is followed.
const DEEPEST: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    /// Without the quotes around it.
    pub text: &'a str,
    pub start: usize,
    quote: &'a str,
}

impl<'a> Word<'a> {
    /// The word from this byte on, unless that only names a variable or a command.
    pub(super) fn secret_from(&self, at: usize) -> Option<Span> {
        let rest = self.text.get(at..)?;
        let value = rest.trim_matches(['"', '\'']);
        let start = self.start + at + rest.len() - rest.trim_start_matches(['"', '\'']).len();
        (self.quote == "'" || !is_reference(value)).then_some(start..start + value.len())
    }

    /// As the name of a program: without its folder or `.exe`.
    pub(super) fn program(&self) -> &'a str {
        self.text.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".exe")
    }

    fn is(&self, operator: &str) -> bool {
        self.quote.is_empty() && self.text == operator
    }
}

pub(super) fn find(text: &str, spans: &mut Vec<Span>) {
    find_within(text, 0, 0, spans);
}

fn find_within(text: &str, offset: usize, depth: usize, spans: &mut Vec<Span>) {
    if !text.contains([' ', '\t', '<']) {
        return;
    }
    let words = words(text, offset);
    let ends_pipeline = |word: &Word| ["&", ";", "||", "\n", "`"].iter().any(|it| word.is(it));
    for pipeline in words.split(ends_pipeline) {
        let commands: Vec<&[Word]> = pipeline.split(|word| word.is("|")).collect();
        let last_taker = commands.iter().rposition(|command| !only_filters(command));
        for (place, command) in commands.iter().enumerate() {
            clients::find(command, spans);
            let is_taken = last_taker.is_some_and(|last| last > place);
            if is_taken || pipeline.len() < 64 && saves_secret(pipeline) {
                spans.extend(printed(command).iter().filter_map(|word| word.secret_from(0)));
            }
            let fed = command.windows(2).filter(|pair| pair[0].is("<<<"));
            spans.extend(fed.filter_map(|pair| pair[1].secret_from(0)));
            for (at, _) in command.iter().enumerate().filter(|(_, word)| word.is("<(")) {
                let words = printed(&command[at + 1..command.len().min(at + 8)]);
                spans.extend(words.iter().filter_map(|word| word.secret_from(0)));
            }
        }
    }
    for word in words.iter().filter(|word| depth < DEEPEST && word.text.contains(' ')) {
        find_within(word.text, word.start, depth + 1, spans);
    }
}

/// The text that a command only prints: what `echo` is given, or a string alone in PowerShell.
fn printed<'a>(command: &'a [Word<'a>]) -> &'a [Word<'a>] {
    let prints = |word: &Word| matches!(word.text, "echo" | "printf" | "Write-Output");
    let given = match (command, command.iter().position(prints)) {
        ([only], _) if !only.quote.is_empty() => return command,
        ([first, rest @ ..], _) if first.is("yes") => rest,
        (_, Some(at)) => &command[at + 1..],
        _ => return &[],
    };
    let is_manner = |word: &&Word| {
        matches!(word.text, "-n" | "-e" | "-ne" | "-en" | "%s" | "%s\\n" | "y" | "yes" | "n")
    };
    let given = &given[given.iter().take_while(is_manner).count()..];
    given.split(|word| word.is(">") || word.is(")")).next().unwrap_or_default()
}

/// Whether it passes text on to be read, and so is not what a secret is piped to.
fn only_filters(command: &[Word]) -> bool {
    command.first().is_none_or(|first| {
        matches!(first.program(), "cat" | "grep" | "rg" | "sed" | "awk" | "tr" | "cut" | "jq")
            || matches!(first.program(), "head" | "tail" | "sort" | "uniq" | "wc" | "bc" | "tee")
    })
}

/// Whether it writes to a file whose name says that it holds secrets.
fn saves_secret(pipeline: &[Word]) -> bool {
    let is_private = |file: &Word| {
        file.text.contains("secret")
            || file.program().split('.').any(|part| {
                matches!(part, "pgpass" | "netrc" | "npmrc" | "pypirc" | "htpasswd" | "pem")
                    || secrecy(part) != Secrecy::None
            })
    };
    let writes = |word: &Word| word.is(">") || word.is("tee") || word.is("-a");
    pipeline.windows(2).any(|pair| writes(&pair[0]) && is_private(&pair[1]))
}

/// The words and operators. An operator that is doubled, as `&&` and `>>` are, comes twice.
fn words(text: &str, offset: usize) -> Vec<Word<'_>> {
    let (bytes, mut words, mut at) = (text.as_bytes(), Vec::new(), 0);
    while at < bytes.len() {
        let length = match &bytes[at..] {
            [b' ' | b'\t' | b'\r', ..] | [b'\\', b'\n', ..] => {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
                continue;
            }
            [b'<', b'<', b'<', ..] => 3,
            [b'|', b'|', ..] | [b'<', b'(', ..] | [b'>', b'&', ..] => 2,
            [first, ..] if is_operator(*first) => 1,
            rest => word_length(rest),
        };
        let end = text.ceil_char_boundary(at + length);
        let whole = &text[at..end];
        let quote = ["\\\"", "\"", "'"].into_iter().find(|quote| whole.starts_with(quote));
        let quote = quote.unwrap_or_default();
        let inside = &whole[quote.len()..];
        let inside = inside.strip_suffix(quote).unwrap_or(inside);
        words.push(Word { text: inside, start: offset + at + quote.len(), quote });
        at = end;
    }
    words
}

fn is_operator(byte: u8) -> bool {
    matches!(byte, b'|' | b'&' | b';' | b'\n' | b'`' | b'<' | b'>' | b'(' | b')')
}

/// A quote that is never closed ends where the text was cut, or with the text.
fn word_length(bytes: &[u8]) -> usize {
    let (mut at, mut open): (usize, &[u8]) = (0, b"");
    while let Some(rest @ [first, ..]) = bytes.get(at..) {
        let is_apostrophe =
            || at > 0 && bytes[..at].iter().all(u8::is_ascii_alphabetic) && bytes[0] != b'-';
        if !open.is_empty() {
            if rest.starts_with("…".as_bytes()) {
                return at;
            } else if rest.starts_with(open) {
                at += std::mem::take(&mut open).len();
                continue;
            }
        } else if rest.starts_with(b"$(") {
            return at + 2;
        } else if first.is_ascii_whitespace() || is_operator(*first) {
            break;
        } else if rest.starts_with(b"\\\"") {
            open = &rest[..2];
        } else if *first == b'"' || *first == b'\'' && !is_apostrophe() {
            open = &rest[..1];
        }
        at += if *first == b'\\' && open != b"'" { 2 } else { 1 };
    }
    at.clamp(1, bytes.len())
}
