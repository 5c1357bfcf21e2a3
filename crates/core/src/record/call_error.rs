//! What a failed call said: is it the same error as before, and could waiting help?

use andon_text::{Fingerprint, Phrases, excerpt, listed, signature};
use serde::{Deserialize, Serialize};

/// Only the end of a longer output is compared.
const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 400;

static TRANSIENT: Phrases = Phrases::new(
    "timed out, etimedout, i/o timeout, deadline exceeded, econnreset, connection reset,
    could not resolve host, name resolution, name or service not known, no such host, enotfound,
    eai_again, too many requests, rate limit, bad gateway, service unavailable",
);

static UNAUTHORISED: Phrases = Phrases::new("unauthorized, forbidden, authentication failed");

static COMPLAINTS: Phrases =
    Phrases::new("error, fatal, fail, denied, not found, no such, cannot, could not, invalid");

static WAITING: Phrases =
    Phrases::new("pending, in progress, in_progress, queued, still running, not ready");

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct CallError {
    /// Its class, exit code and words, without times, addresses and temporary paths.
    pub signature: Fingerprint,
    pub class: ErrorClass,
    /// The line that says most, with its secrets hidden.
    pub excerpt: String,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorClass {
    /// A time-out, a DNS failure, or HTTP 429, 502 or 503.
    Transient,
    /// HTTP 401 or 403.
    Unauthorised,
    /// Exit 126 or 127.
    NotRunnable,
    /// The host turned the call down before any hook saw it.
    Invalid,
    #[default]
    Other,
}

impl CallError {
    pub(crate) fn read(code: Option<i32>, output: &str) -> Self {
        let lines = last_lines(output);
        let lower = lines.join("\n").to_ascii_lowercase();
        let is_transient = TRANSIENT.occurs_in(&lower) || has_status(&lower, "429, 502, 503");
        let is_unauthorised = UNAUTHORISED.occurs_in(&lower) || has_status(&lower, "401, 403");
        let class = match code {
            Some(124 | 137) => ErrorClass::Transient,
            Some(126 | 127) => ErrorClass::NotRunnable,
            _ if is_transient => ErrorClass::Transient,
            _ if is_unauthorised => ErrorClass::Unauthorised,
            _ => ErrorClass::Other,
        };
        let start = Fingerprint::of([class as u8]).and(code.unwrap_or(0).to_le_bytes());
        let signature = lines.iter().fold(start, |all, line| all.with(signature(line)));
        let complaint = lines.iter().find(|line| COMPLAINTS.occurs_in(&line.to_ascii_lowercase()));
        let excerpt = match complaint.or(lines.last()) {
            Some(line) => excerpt(line, 160),
            None => code.map_or("no message".to_owned(), |code| format!("exit code {code}")),
        };
        Self { signature, class, excerpt }
    }

    /// The error of a call that the host rejected. Lines after the first only quote the call.
    pub(crate) fn invalid(why: &str) -> Self {
        let first = why.trim_start().lines().next().unwrap_or_default();
        Self { class: ErrorClass::Invalid, ..Self::read(None, first) }
    }

    /// Ties the signature to a subject, for a message that does not name what failed.
    pub(crate) fn about(self, subject: Fingerprint) -> Self {
        Self { signature: self.signature.with(subject), ..self }
    }
}

/// Whether the output is that of a poll whose answer is "not yet".
pub(crate) fn says_pending(output: &str) -> bool {
    let lower = last_lines(output).join("\n").to_ascii_lowercase();
    WAITING.occurs_in(&lower) && !Phrases::new("error, fatal").occurs_in(&lower)
}

fn last_lines(output: &str) -> Vec<&str> {
    let lines = output.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let mut lines: Vec<&str> = lines.take(MOST_LINES).map(shortened).collect();
    lines.reverse();
    lines
}

fn shortened(line: &str) -> &str {
    line.char_indices().nth(LONGEST_LINE).and_then(|(end, _)| line.get(..end)).unwrap_or(line)
}

/// Whether one of the codes follows a word such as `HTTP`. A bare 503 could be a line number.
fn has_status(text: &str, codes: &str) -> bool {
    let words = text.split(|c: char| c.is_whitespace() || "\"'(),:=".contains(c));
    let words = words.filter(|word| !word.is_empty());
    words.clone().zip(words.skip(1)).any(|(before, word)| {
        listed(codes, word.trim_end_matches('.')) && listed("http*, status, code, error", before)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_classed() {
        for (code, output, class) in [
            (124, "", ErrorClass::Transient),
            (6, "curl: (6) Could not resolve host: example.com", ErrorClass::Transient),
            (22, "The requested URL returned error: 503", ErrorClass::Transient),
            (1, "HTTP/1.1 429", ErrorClass::Transient),
            (1, "gh: Bad credentials (HTTP 401)", ErrorClass::Unauthorised),
            (127, "bash: tsc: command not found", ErrorClass::NotRunnable),
            (1, "main.c:503: bad token at line 429", ErrorClass::Other),
        ] {
            assert_eq!(CallError::read(Some(code), output).class, class, "{output}");
        }
    }

    #[test]
    fn a_long_shared_preamble_does_not_make_errors_alike() {
        let preamble = "fetching one more of the many packages\n".repeat(100);
        let signature = |last| CallError::read(Some(1), &format!("{preamble}{last}")).signature;
        assert_ne!(signature("no space left"), signature("bad checksum"));
        assert_eq!(signature("gave up after 1.5s"), signature("gave up after 20ms"));
    }
}
