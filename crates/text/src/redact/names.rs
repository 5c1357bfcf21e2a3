//! Whether the name of a variable, an option or a field says that its value is secret.

const ENDINGS: [&str; 21] = [
    "token",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "accountkey",
    "masterkey",
    "authkey",
    "storepass",
    "keypass",
    "requirepass",
    "sshpass",
    "dbpass",
    "masterauth",
    "sessionid",
    "credential",
];
/// These are kinds of key that open nothing.
const PLAIN_KEYS: [&str; 14] = [
    "primary",
    "foreign",
    "sort",
    "partition",
    "cache",
    "public",
    "unique",
    "row",
    "hash",
    "group",
    "object",
    "index",
    "map",
    "by",
];
const LONGEST_NAME: usize = 96;

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Secrecy {
    None,
    /// Such as `key`, whose value is a secret only if it looks like one.
    Possible,
    Certain,
}

/// The name's ending decides: `API_KEY` is secret, and `KEY_FILE` is not.
pub(super) fn secrecy(name: &str) -> Secrecy {
    let name = name.trim_start_matches('-');
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '_' | '.'));
    if name.len() < 2 || name.len() > LONGEST_NAME {
        return Secrecy::None;
    }
    let (rest, last) = split_last(name);
    let mut lower = [0; LONGEST_NAME];
    let last = lower_case(last, &mut lower);
    let is_variable = || !name.bytes().any(|b| b.is_ascii_lowercase());
    let qualifier = || split_last(rest).1;
    let found = match last {
        "key" if PLAIN_KEYS.iter().any(|it| it.eq_ignore_ascii_case(qualifier())) => Secrecy::None,
        "key" | "pass" | "pat" | "pw" if !rest.is_empty() || is_variable() => Secrecy::Certain,
        "salt" if is_variable() => Secrecy::Certain,
        "pwd" | "pin" | "otp" | "webhook" | "salt" if !rest.is_empty() => Secrecy::Certain,
        "authorization" | "cookie" | "credentials" | "creds" | "auth" | "psk" | "jwt" => {
            Secrecy::Certain
        }
        "key" | "keys" | "pass" | "pat" | "pw" | "pwd" | "otp" | "sig" | "signature"
        | "secrets" | "bearer" | "passin" | "passout" => Secrecy::Possible,
        // As in `SECRET_KEY_BASE` and `TOKEN_PROD`.
        "base" | "value" | "string" | "data" | "text" | "hash" | "b" | "prod" | "production"
        | "staging" | "dev" | "live" | "old" | "new" | "confirmation" => secrecy(rest),
        _ if ENDINGS.iter().any(|ending| last.ends_with(ending)) => Secrecy::Certain,
        // As in `TOKEN_GITHUB`.
        _ if is_variable() && name.contains('_') && secrecy(rest) == Secrecy::Certain => {
            Secrecy::Possible
        }
        _ => Secrecy::None,
    };
    let asks_or_tests = || {
        let starts = ["no-", "ask-", "with-", "use-", "skip-", "has_", "is_"];
        starts.iter().any(|start| name.starts_with(start)) || super::values::is_test(name)
    };
    if found != Secrecy::None && asks_or_tests() { Secrecy::None } else { found }
}

/// A name less its last word, and that word, in snake, kebab, dotted or camel case.
fn split_last(name: &str) -> (&str, &str) {
    let bytes = name.as_bytes();
    let begins_word = |&at: &usize| {
        matches!(bytes[at - 1], b'_' | b'-' | b'.')
            || bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase()
    };
    let (rest, last) = name.split_at((1..bytes.len()).rev().find(begins_word).unwrap_or(0));
    (rest.trim_end_matches(['_', '-', '.']), last)
}

/// With no allocation, as every word of every record passes through here. Empty if it is too long.
pub(super) fn lower_case<'a>(word: &str, room: &'a mut [u8]) -> &'a str {
    let Some(room) = room.get_mut(..word.len()) else { return "" };
    room.copy_from_slice(word.as_bytes());
    room.make_ascii_lowercase();
    str::from_utf8(room).unwrap_or_default()
}
