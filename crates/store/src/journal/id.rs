//! A session's id, made safe to name a file.

use std::fmt;

use andon_text::Fingerprint;

use crate::Repo;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionId(String);

const TERMINAL: &str = "terminal-";

impl SessionId {
    /// An id that could reach outside the journal folder is replaced by its fingerprint.
    pub fn new(id: &str) -> Self {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        match (1..=100).contains(&id.len()) && id.bytes().all(plain) {
            true => Self(id.to_owned()),
            false => Self(format!("odd-{}", Fingerprint::of(id))),
        }
    }

    /// The id for the commands that a person runs in this work tree, outside any session.
    pub(crate) fn terminal(repo: &Repo) -> Self {
        Self(format!("{TERMINAL}{}", repo.tree_key()))
    }

    pub fn is_terminal(&self) -> bool {
        self.0.starts_with(TERMINAL)
    }
}

impl fmt::Display for SessionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
