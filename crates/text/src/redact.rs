//! Hides secrets in a command line, so that it can be kept in a journal.
//!
//! This works on the text, not the parse: secrets also stand in invalid lines, quoted JSON and URLs.

use std::borrow::Cow;

use crate::{Phrases, listed};

const HIDDEN: &str = "[redacted]";
static TOKEN_PREFIXES: Phrases = Phrases::new(
    "ghp_*, gho_*, ghu_*, ghs_*, ghr_*, github_pat_*, glpat-*, sk-*, sk_live_*, sk_test_*,
    rk_live_*, whsec_*, xoxb-*, xoxp-*, xoxa-*, xapp-*, AKIA*, ASIA*, AIza*, ya29.*, npm_*,
    pypi-*, hf_*, dop_v1_*, SG.*, eyJ*",
);
static SECRET_ENDINGS: Phrases = Phrases::new(
    "token, secret, password, passwd, passphrase, apikey, accesskey, secretkey, privatekey",
);

/// The line with its secrets replaced by `[redacted]` and its heredoc bodies left out.
pub fn redact(line: &str) -> Cow<'_, str> {
    let text = without_heredoc_bodies(line);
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
        let secret = by_shape(word, rest)
            .or_else(|| by_option(word, rest, clients))
            .or_else(|| by_name(before, word, after));
        if let Some((from, length)) = secret.filter(|(_, length)| *length > 0) {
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
        self.http |= word == "curl";
        self.mysql |= listed("mysql, mysqldump, mysqladmin, mariadb", word);
        if listed("sshpass, login, mongosh", word) {
            self.password_option = Some("-p");
        } else if word == "redis-cli" {
            self.password_option = Some("-a");
        }
    }
}

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// A secret, as the text from its start onwards and its length.
type Secret<'a> = Option<(&'a str, usize)>;

/// A secret that its own shape gives away. `rest` starts with `word`.
fn by_shape<'a>(word: &str, rest: &'a str) -> Secret<'a> {
    let after = rest.get(word.len()..)?;
    if is_token(word) {
        return Some((rest, word.len()));
    }
    if word == "-----BEGIN" && after.get(..after.floor_char_boundary(32))?.contains("PRIVATE KEY") {
        let trailer = rest.split_once("-----END").and_then(|(_, label)| label.split_once("-----"));
        return Some((rest, rest.len() - trailer.map_or(0, |(_, following)| following.len())));
    }
    if word == "Bearer" {
        let is_long =
            |next: &&str| next.chars().take(16).filter(|c| is_word_char(*c)).count() == 16;
        return secret_value(after.strip_prefix(' ').filter(is_long)?);
    }
    let url = after.strip_prefix("://").filter(|url| !url.starts_with("git@"))?;
    let authority = url.split(|c: char| c.is_whitespace() || "/'\"".contains(c)).next()?;
    Some((url, authority.rfind('@')?))
}

/// A secret given to an option of a known client, such as `curl -u`. `rest` starts with `word`.
fn by_option<'a>(word: &str, rest: &'a str, clients: Clients) -> Secret<'a> {
    let (letters, after) = (word.strip_prefix('-')?, rest.get(word.len()..)?);
    let attached_password = clients.mysql && letters.starts_with('p');
    let attached_user = clients.http && letters.starts_with('u') && after.starts_with(':');
    if attached_password || attached_user {
        return secret_value(rest.get(2..)?);
    }
    let names_user = letters.ends_with('u') || listed("--user, --proxy-user", word);
    let takes_secret = clients.http && names_user || clients.password_option == Some(word);
    secret_value(
        after.strip_prefix([' ', '=']).filter(|next| takes_secret && !next.starts_with('-'))?,
    )
}

/// A secret given a telling name: in an assignment, a long option, a header or JSON.
fn by_name<'a>(before: &str, name: &str, after: &'a str) -> Secret<'a> {
    const QUOTES: [char; 3] = ['\\', '"', '\''];
    let assigned = after.strip_prefix('=').filter(|given| !given.starts_with(['=', '>']));
    let in_code = after.strip_prefix(" = ").filter(|given| given.starts_with(QUOTES));
    let is_option = name.starts_with("--") || name.contains('_') && before.ends_with(" set ");
    let in_option = after.strip_prefix(' ').filter(|given| is_option && !given.starts_with('-'));
    if let Some(given) = assigned.or(in_code).or(in_option) {
        return names_secret(name).then(|| secret_value(given))?;
    }
    let label = after.trim_start_matches(QUOTES).strip_prefix(':');
    let given = label
        .filter(|given| !given.starts_with(':') && names_secret(name))?
        .trim_start_matches(' ');
    let is_header =
        name.contains('-') || listed("authorization, cookie", &name.to_ascii_lowercase());
    if is_header && before.ends_with(QUOTES) && after.starts_with(':') {
        return Some((
            given,
            given.find(|c| QUOTES.contains(&c) || c == '\n').unwrap_or(given.len()),
        ));
    }
    // A bare word after `token:` is usually prose, unless it has a digit.
    let has_digit = given.bytes().take(64).take_while(|b| *b != b' ').any(|b| b.is_ascii_digit());
    (given.starts_with(QUOTES) || after.starts_with(": ") && has_digit)
        .then(|| secret_value(given))?
}

/// A quoted or bare value. One that only names a variable or a command gives nothing away.
fn secret_value(text: &str) -> Secret<'_> {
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
        && TOKEN_PREFIXES.has(word)
        && (word.bytes().skip(4).any(|b| b.is_ascii_uppercase())
            || word.bytes().filter(u8::is_ascii_digit).count() >= 6)
}

/// Whether a name is that of a secret. Its ending decides: `API_KEY` is, and `KEY_FILE` is not.
fn names_secret(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let last = lower.rsplit(['_', '-', '.']).next().unwrap_or_default();
    let is_variable = !name.bytes().any(|b| b.is_ascii_lowercase());
    let has_qualifier = last.len() < lower.trim_start_matches('-').len();
    SECRET_ENDINGS.iter().any(|ending| last.ends_with(ending))
        || listed("authorization, cookie, credentials, auth", last) && !lower.starts_with("--no-")
        || listed("key, pass, pat", last) && (has_qualifier || is_variable)
        || last == "pwd" && has_qualifier
        || lower.contains("secret_key")
}

/// Drops the lines between each heredoc's opening line and its delimiter.
fn without_heredoc_bodies(line: &str) -> Cow<'_, str> {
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
