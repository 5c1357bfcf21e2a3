//! What a plan is going to write, which the work tree cannot yet be expected to hold.

use std::cmp::Reverse;
use std::collections::HashSet;

use andon_text::Phrases;

use super::claims::{Certainty, Claim};
use super::layout::{Form, Line};
use super::quoted::after_prompt;
use super::{output, wording};
use crate::terms;

/// The names that a plan uses outside its pasted commands and their output.
pub(super) fn own_names<'a>(lines: &[Line<'a>], claims: &[Claim]) -> HashSet<&'a str> {
    if claims.iter().all(|claim| claim.certainty != Certainty::UnlessPlanned) {
        return HashSet::new();
    }
    let pasted: HashSet<usize> = claims.iter().map(|claim| claim.line).collect();
    let is_own = |line: &&Line| !pasted.contains(&line.number) && after_prompt(line.text).is_none();
    lines.iter().filter(is_own).flat_map(|line| names(line.text)).collect()
}

/// Whether the plan names something in which `quoted` differs from the most similar line of `file`.
pub(super) fn explains(own_names: &HashSet<&str>, quoted: &str, file: &str) -> bool {
    let quoted: HashSet<&str> = names(quoted).collect();
    let related = file.lines().filter(|line| names(line).any(|name| quoted.contains(name)));
    let likeness = |real: &HashSet<&str>| (real.intersection(&quoted).count(), Reverse(real.len()));
    let real = related.map(|line| names(line).collect()).max_by_key(likeness).unwrap_or_default();
    quoted.symmetric_difference(&real).any(|name| own_names.contains(name))
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    terms::names(text).filter(|name| name.len() > 1)
}

/// Paths beside a word such as "new" or "create", or in a list under one.
pub(super) fn files_to_create<'a>(lines: &[Line<'a>]) -> HashSet<&'a str> {
    static CREATES: Phrases = Phrases::new("new, create, creates, created, creating, add, adds");
    static HEADS_NEW_FILES: Phrases = Phrases::new("new, create");
    let mut planned = HashSet::new();
    let mut under_new = false;
    for line in lines {
        if line.form == Form::Heading || line.form == Form::Prose && line.text.ends_with(':') {
            under_new = wording::mentions(line.text, &HEADS_NEW_FILES);
        }
        let tokens = line.text.split(|c: char| c.is_whitespace() || "`*|,;".contains(c));
        let tokens: Vec<&str> = tokens.filter(|token| !token.is_empty()).collect();
        let creates = |token: &&str| wording::mentions(token, &CREATES);
        for (index, token) in tokens.iter().enumerate() {
            let path = token.trim_end_matches([':', '.']).trim_start_matches("./");
            let near = tokens.iter().take(index + 2).skip(index.saturating_sub(2));
            let mut near = near.filter(|other| !output::is_path(other));
            if output::is_path(path) && (under_new || near.any(creates)) {
                planned.insert(path);
            }
        }
    }
    planned
}
