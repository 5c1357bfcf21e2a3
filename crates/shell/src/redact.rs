//! Hides secrets in a command line, so that it can be kept in a journal.
//!
//! This works on the text, not the parse: secrets also stand in invalid lines, quoted JSON and URLs.

use std::borrow::Cow;

use crate::options::listed;

const HIDDEN: &str = "[redacted]";
const TOKEN_PREFIXES: &[&str] = &[
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "whsec_",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
    "ya29.",
    "npm_",
    "pypi-",
    "hf_",
    "dop_v1_",
    "SG.",
    "eyJ",
];

/// The line with its secrets replaced by `[redacted]` and its heredoc bodies left out.
pub fn redact(line: &str) -> Cow<'_, str> {
    let text = without_bodies(line);
    let mut safe = String::new();
    let (mut copied, mut at) = (0, 0);
    let mut clients = Clients::default();
    while let Some(start) =
        text.get(at..).and_then(|rest| rest.find(is_word_char)).map(|gap| at + gap)
    {
        let (before, rest) = text.split_at(start);
        let (word, after) = rest.split_at(rest.find(|c| !is_word_char(c)).unwrap_or(rest.len()));
        if before.get(at..).is_some_and(|gap| gap.contains([';', '|', '&'])) {
            clients = Clients::default();
        }
        clients.note(word);
        at = start + word.len();
        if let Some((from, length)) =
            secret(before, word, rest, after, clients).filter(|(_, length)| *length > 0)
        {
            let start = text.len() - from.len();
            safe.push_str(text.get(copied..start).unwrap_or_default());
            safe.push_str(HIDDEN);
            (copied, at) = (start + length, start + length);
        }
    }
    if copied == 0 {
        return text;
    }
    safe.push_str(text.get(copied..).unwrap_or_default());
    Cow::Owned(safe)
}

/// Programs met so far in this command whose short options take a secret.
#[derive(Clone, Copy, Default)]
struct Clients {
    http: bool,
    mysql: bool,
    password_option: Option<&'static str>,
}

impl Clients {
    fn note(&mut self, word: &str) {
        match word {
            "curl" => self.http = true,
            "mysql" | "mysqldump" | "mysqladmin" | "mariadb" => self.mysql = true,
            "sshpass" | "login" | "mongosh" => self.password_option = Some("-p"),
            "redis-cli" => self.password_option = Some("-a"),
            _ => {}
        }
    }
}

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// The secret that a word is or introduces: the text from its start on, and its length.
fn secret<'a>(
    before: &str,
    word: &str,
    rest: &'a str,
    after: &'a str,
    clients: Clients,
) -> Option<(&'a str, usize)> {
    if is_token(word) {
        return Some((rest, word.len()));
    }
    if word == "-----BEGIN" && after.get(..after.floor_char_boundary(32))?.contains("PRIVATE KEY") {
        let end = rest.find("-----END").map(|end| end + "-----END".len());
        let end = end.and_then(|end| Some(end + rest.get(end..)?.find("-----")? + "-----".len()));
        return Some((rest, end.unwrap_or(rest.len())));
    }
    if let Some(url) = after.strip_prefix("://") {
        let authority = url.split(|c: char| c.is_whitespace() || "/'\"".contains(c)).next()?;
        return Some((url, authority.rfind('@').filter(|_| !authority.starts_with("git@"))?));
    }
    if clients.mysql && word.len() > 1 && word.starts_with("-p") {
        return value(rest.get(2..)?);
    }
    let next = after.strip_prefix(' ').filter(|next| !next.starts_with('-'));
    if clients.http
        && word.starts_with('-')
        && (word.ends_with('u') && !word.starts_with("--") || listed("--user --proxy-user", word))
    {
        return value(next.or(after.strip_prefix('='))?);
    }
    if clients.http && word.starts_with("-u") && after.starts_with(':') {
        return value(rest.get(2..)?);
    }
    if clients.password_option == Some(word)
        || word == "Bearer" && next?.bytes().take_while(|b| *b > b'\'').take(16).count() == 16
    {
        return value(next?);
    }
    // A name in JSON or a dictionary has a closing quote before its colon.
    let unquoted = after.trim_start_matches(['\\', '"', '\'']);
    let assigned = after.strip_prefix('=').filter(|value| !value.starts_with(['=', '>']));
    let spaced = after.strip_prefix(" = ").filter(|value| value.starts_with(['"', '\'']));
    let labelled = unquoted.strip_prefix(':').map(|value| value.trim_start_matches(' '));
    let flagged =
        next.filter(|_| word.starts_with("--") || word.contains('_') && before.ends_with(" set "));
    let given = assigned.or(spaced).or(labelled).or(flagged).filter(|_| names_secret(word))?;
    if labelled.is_none() || given.starts_with(['\\', '"', '\'']) && unquoted.len() < after.len() {
        return value(given);
    }
    // A header runs to the end of its quotes. Elsewhere, `token: ...` is usually prose.
    if before.ends_with(['"', '\''])
        && given.len() < unquoted.len()
        && word.starts_with(|c: char| c.is_ascii_uppercase() || c == 'x' || c == 'a')
    {
        return Some((given, given.find(['"', '\'', '\\', '\n']).unwrap_or(given.len())));
    }
    value(given).filter(|_| {
        given.starts_with(['"', '\''])
            || given.bytes().take(64).take_while(|b| *b != b' ').any(|b| b.is_ascii_digit())
                && unquoted.starts_with(": ")
    })
}

/// A quoted or bare value. One that only names a variable or a command gives nothing away.
fn value(text: &str) -> Option<(&str, usize)> {
    let quote = ["\\\"", "\"", "'"].into_iter().find(|quote| text.starts_with(quote));
    let inside = text.get(quote.map_or(0, str::len)..)?;
    let names_variable = inside.strip_prefix('$').is_some_and(|name| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || "({".contains(c))
    });
    if names_variable && quote != Some("'") || quote.is_some() && inside.starts_with(' ') {
        return None;
    }
    let mut escaped = false;
    let end = match quote {
        Some("\"") => inside.find(|c| {
            let ends = c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            ends
        }),
        Some(quote) => inside.find(quote),
        None => inside.find(|c: char| c.is_whitespace() || "&;|)<>\"'".contains(c)),
    };
    Some((inside, end.unwrap_or(inside.len())))
}

fn is_token(word: &str) -> bool {
    word.len() >= 20
        && TOKEN_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
        && (word.bytes().skip(4).any(|b| b.is_ascii_uppercase())
            || word.bytes().filter(u8::is_ascii_digit).count() >= 6)
}

/// Judged by how the name ends, so `API_KEY` is one, and `KEY_FILE` and `max_tokens` are not.
fn names_secret(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let last = lower.rsplit(['_', '-', '.']).next().unwrap_or_default();
    let endings = [
        "token",
        "secret",
        "password",
        "passwd",
        "passphrase",
        "apikey",
        "accesskey",
        "secretkey",
        "privatekey",
    ];
    let is_variable = !name.bytes().any(|b| b.is_ascii_lowercase());
    let has_qualifier = last.len() < lower.trim_start_matches('-').len();
    endings.iter().any(|ending| last.ends_with(ending))
        || listed("authorization cookie credentials auth", last) && !lower.starts_with("--no-")
        || listed("key pass pat", last) && (has_qualifier || is_variable)
        || last == "pwd" && has_qualifier
        || lower.contains("secret_key")
}

/// Drops the lines between each heredoc's opening line and its delimiter.
fn without_bodies(line: &str) -> Cow<'_, str> {
    if !line.contains("<<") {
        return Cow::Borrowed(line);
    }
    let mut kept = String::new();
    let mut rows = line.split_inclusive('\n');
    while let Some(row) = rows.next() {
        kept.push_str(row);
        for delimiter in row.split("<<").skip(1).filter_map(delimiter) {
            let closes = |row: &&str| {
                row.trim()
                    .strip_prefix(delimiter)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(')'))
            };
            kept.push_str(rows.find(closes).unwrap_or_default());
        }
    }
    Cow::Owned(kept)
}

/// The delimiter that follows `<<`. Here-strings and shifts such as `1 << 4` have none.
fn delimiter(after: &str) -> Option<&str> {
    let after = after.strip_prefix('-').unwrap_or(after).trim_start_matches(' ');
    let name = match after.strip_prefix(['\'', '"']) {
        Some(quoted) => quoted.split(['\'', '"']).next()?,
        None => after.trim_start_matches('\\').split(|c| !is_word_char(c)).next()?,
    };
    name.starts_with(|c: char| !c.is_ascii_digit() && !c.is_whitespace()).then_some(name)
}
