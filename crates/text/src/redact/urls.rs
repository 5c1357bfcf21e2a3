//! Secrets in a URL: before its host, in its path as with a webhook, or in its query.

use super::shapes::is_random;
use super::values::{is_reference, looks_made_up};
use super::{Span, runs};

pub(super) fn find(text: &str, spans: &mut Vec<Span>) {
    let mut passed = 0;
    for (at, mark) in text.match_indices("://") {
        let start = at + mark.len();
        let rest = &text[start..];
        if let Some(length) = login_length(rest) {
            spans.push(start..start + length);
        }
        if start >= passed {
            let url = rest.split(ends_url).next().unwrap_or(rest);
            passed = start + url.len();
            spans.extend(in_place(url).map(|span| start + span.start..start + span.end));
        }
    }
    // With no scheme, as in `user:x@tcp(host)/db`.
    for (at, _) in text.match_indices("@tcp(") {
        let login = text[..at].rsplit(|c| ends_url(c) || matches!(c, '=' | '(')).next();
        let password = login.and_then(|login| Some(login.split_once(':')?.1));
        spans.extend(password.filter(|it| !is_reference(it)).map(|it| at - it.len()..at));
    }
}

fn ends_url(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '\'' | '`' | '<' | '>' | '\\')
}

/// The length of the name and password at the start of what follows `://`.
fn login_length(rest: &str) -> Option<usize> {
    let authority = rest.split(|c| ends_url(c) || c == '/').next()?;
    let is_port = |text: &str| !text.starts_with(|c: char| c.is_alphabetic());
    let Some((login, _)) = authority.rsplit_once('@') else {
        let (_, password) = authority.split_once(':').filter(|(_, after)| !is_port(after))?;
        // The password has a slash in it, or was cut short with the host.
        let url = rest[..rest.floor_char_boundary(256)].split(ends_url).next()?;
        return url.find('@').or(password.ends_with('…').then_some(authority.len()));
    };
    let is_secret = match login.split_once(':') {
        Some((name, password)) => !is_reference(password) || is_random(name),
        None => !is_reference(login) && (looks_made_up(login) || login.len() >= 16),
    };
    is_secret.then_some(login.len())
}

/// The parts of a URL's path and query that may open something. `labels` finds the named ones.
fn in_place(url: &str) -> impl Iterator<Item = Span> {
    let path = url.find(['/', '?']).unwrap_or(url.len());
    let is_hook = url[..url.find('?').unwrap_or(url.len())].contains("hook");
    let in_part = |b: u8| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-' | b'%' | b'+');
    runs(url, in_part).filter(move |(at, _)| *at > path).filter_map(move |(at, part)| {
        let before = url[..at].strip_suffix('=');
        let name = before.and_then(|before| before.rsplit_once(['?', '&', '#'])).map(|it| it.1);
        let is_secret = match name {
            Some("key" | "sig" | "signature" | "pass" | "pw" | "pwd") => true,
            Some("code" | "k" | "appid" | "session" | "sid" | "ticket") => looks_made_up(part),
            // As in `/bot123:x/`, where the digits say whose it is.
            None if url[..at].ends_with(':') && url[..at].contains("/bot") => true,
            _ => is_random(part) || is_hook && part.len() >= 20 && looks_made_up(part),
        };
        (is_secret && !url[..at].ends_with('$')).then_some(at..at + part.len())
    })
}
