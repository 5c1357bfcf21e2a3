//! Secrets that their own shape gives away: vendors' tokens, JWTs, PEM blocks and random words.

use std::cell::LazyCell;

use super::values::{is_file, is_test};
use super::{Span, is_name_byte, runs};
use crate::Phrases;

static TOKEN_PREFIXES: Phrases = Phrases::new(
    "ghp_*, gho_*, ghu_*, ghs_*, ghr_*, github_pat_*, glpat-*, glrt-*, gldt-*, glsa_*, glc_*, sk-*,
    sk_*, rk_live_*, rk_test_*, whsec_*, xoxb-*, xoxp-*, xoxa-*, xoxs-*, xoxr-*, xoxe*, xapp-*,
    AKIA*, ASIA*, AIza*, GOCSPX-*, ya29.*, npm_*, pypi-*, rubygems_*, hf_*, gsk_*, r8_*, xai-*,
    pplx-*, dop_v1_*, doo_v1_*, dckr_pat_*, shpat_*, shpss_*, shpca_*, sq0atp-*, sq0csp-*, SG.*,
    hvs.*, hvb.*, dapi*, dp.pt.*, dp.st.*, lin_api_*, ntn_*, secret_*, sbp_*, sntrys_*, sntryu_*,
    pul-*, PMAK-*, NRAK-*, ATATT*, tskey-*, key-*, xkeysib-*, figd_*, nfp_*, pscale_*,
    AGE-SECRET-KEY-*, eyJ*",
);
static SUBJECTS: Phrases = Phrases::new("passw, secret, token, key, auth, login, credential");
const SHORTEST_TOKEN: usize = 20;
const SHORTEST_RANDOM: usize = 12;
/// With a slash in it, a shorter word is more likely a path.
const SHORTEST_BASE64: usize = 32;

pub(super) fn find(text: &str, spans: &mut Vec<Span>) {
    spans.extend(private_keys(text));
    spans.extend(scrambled_words(text));
    let in_word = |b: u8| is_name_byte(b) || matches!(b, b'/' | b'+' | b'\\' | b'~');
    for (start, word) in runs(text, in_word).filter(|(_, word)| word.len() >= SHORTEST_RANDOM) {
        let is_cut = text[start + word.len()..].starts_with('…');
        let word = word.trim_end_matches(['.', '\\']);
        let is_escape = |after: &str| after.starts_with(['n', 'r', 't']);
        let is_path =
            word.contains('/') || is_file(word) || !word.split('\\').skip(1).all(is_escape);
        if word.len() >= SHORTEST_BASE64 && !is_file(word) && is_random(word) {
            spans.push(start..start + word.len());
            continue;
        }
        for (at, name) in runs(word, is_name_byte) {
            // A random name in a path is a temporary folder's or a build product's.
            let has_random_part = || name.split(['_', '-', '.']).any(is_random) || is_random(name);
            if is_token(name, is_cut) || !is_path && !is_test(name) && has_random_part() {
                let option = if name.starts_with('-') { 2.min(name.len()) } else { 0 };
                spans.push(start + at + option..start + at + name.len());
            }
        }
    }
}

/// Words such as `s3cr3tw0rd`. They are too short to judge alone, so the text has to speak of
/// secrets, or give one to an option such as `-p`.
fn scrambled_words(text: &str) -> impl Iterator<Item = Span> {
    let speaks_of_secrets = LazyCell::new(|| SUBJECTS.occurs_in(&text.to_ascii_lowercase()));
    let words = runs(text, |b| is_name_byte(b) || b == b'/');
    words.filter_map(move |(start, word)| {
        let word = word.trim_end_matches('.');
        let changes = |pair: &&[u8]| pair[0].is_ascii_digit() != pair[1].is_ascii_digit();
        let is_scrambled = word.len() >= 8
            && word.bytes().all(|b| b.is_ascii_alphanumeric())
            && match word.trim_start_matches("0x").bytes().all(|b| b.is_ascii_hexdigit()) {
                // Many keys have this length, and no commit has.
                true => word.len() == 32,
                false => word.as_bytes().windows(2).filter(changes).count() * 3 >= word.len(),
            };
        let follows_option = || ["-p ", "-t ", "-k "].iter().any(|it| text[..start].ends_with(it));
        (is_scrambled && (follows_option() || *speaks_of_secrets))
            .then_some(start..start + word.len())
    })
}

fn is_token(word: &str, is_cut: bool) -> bool {
    let is_mixed = |part: &str| {
        let count = |test: fn(&u8) -> bool| part.bytes().filter(test).count();
        let (digits, capitals) = (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase));
        part.len() >= 8 && (digits >= 2 || capitals >= 3)
    };
    word.len() >= if is_cut { SHORTEST_RANDOM } else { SHORTEST_TOKEN }
        && TOKEN_PREFIXES.has(word)
        && word.split(['_', '-', '.']).any(is_mixed)
}

/// Each PEM block of a private key, to the end of the text if it is not closed.
fn private_keys(text: &str) -> impl Iterator<Item = Span> {
    let mut passed = 0;
    text.match_indices("-----BEGIN").filter_map(move |(start, _)| {
        let rest = &text[start..];
        if start < passed || !rest[..rest.floor_char_boundary(48)].contains("PRIVATE KEY") {
            return None;
        }
        let trailer = rest.split_once("-----END").and_then(|(_, label)| label.split_once("-----"));
        passed = text.len() - trailer.map_or(0, |(_, following)| following.len());
        Some(start..passed)
    })
}

/// Whether it changes between capitals, small letters and digits too often to be made of words.
/// Hexadecimal never counts, as commits, checksums and UUIDs are written in it.
pub(super) fn is_random(word: &str) -> bool {
    if word.len() < SHORTEST_RANDOM || word.contains("..") {
        return false;
    }
    let Makeup { capitals, small, digits, pieces, in_words } = Makeup::of(word.as_bytes());
    let length = capitals + small + digits;
    let signs = word.len() - length;
    let beyond_hex = word.bytes().filter(|b| b.is_ascii_alphabetic() && !b.is_ascii_hexdigit());
    if signs * 8 > word.len() || length < SHORTEST_RANDOM || beyond_hex.count() * 4 < length {
        return false;
    }
    if capitals >= 2 && small >= 2 {
        let (has_digits, is_long) = (digits > 0, length >= 24);
        return match (has_digits, is_long) {
            (true, true) => pieces * 3 >= length && in_words * 5 < length * 3,
            (true, false) => pieces * 5 >= length * 2 && in_words * 5 < length * 2,
            (false, _) => length >= 16 && pieces * 5 >= length * 2 && in_words * 3 < length,
        };
    }
    length >= 20 && signs == 0 && pieces * 10 >= length * 3
}

#[derive(Default)]
struct Makeup {
    capitals: usize,
    small: usize,
    digits: usize,
    /// Runs of digits, of capitals, or of small letters with the capital before them.
    pieces: usize,
    /// How many of the letters are in pieces that can be pronounced.
    in_words: usize,
}

impl Makeup {
    fn of(mut rest: &[u8]) -> Self {
        let mut makeup = Self::default();
        let run =
            |bytes: &[u8], test: fn(&u8) -> bool| bytes.iter().take_while(|b| test(b)).count();
        while !rest.is_empty() {
            let (digits, capitals) =
                (run(rest, u8::is_ascii_digit), run(rest, u8::is_ascii_uppercase));
            let small = run(&rest[capitals..], u8::is_ascii_lowercase);
            // The last of several capitals begins the word that follows.
            let (capitals, small) =
                if capitals > 1 && small > 0 { (capitals - 1, 0) } else { (capitals, small) };
            let (piece, after) = rest.split_at((digits + capitals + small).max(1));
            let is_vowel = |b: &u8| b"aeiouy".contains(&b.to_ascii_lowercase());
            let is_word = (small >= 2 && piece.len() >= 3 || capitals >= 5)
                && piece.iter().filter(|b| is_vowel(b)).count() * 5 >= piece.len();
            makeup.pieces += usize::from(digits + capitals + small > 0);
            makeup.in_words += if is_word { piece.len() } else { 0 };
            makeup.capitals += capitals;
            makeup.small += small;
            makeup.digits += digits;
            rest = after;
        }
        makeup
    }
}
