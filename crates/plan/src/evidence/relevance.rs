//! Whether what a plan shows has anything to do with the rest of it.

use std::collections::HashSet;

use super::claims::{Claim, Subject};
use super::layout::{Form, Line};
use super::quoted::after_prompt;
use crate::history::heads;
use crate::terms::{of_file, of_pattern, of_text};

/// The terms of a plan, less those of its quoted commands and their output.
pub(super) struct OwnTerms(HashSet<String>);

impl OwnTerms {
    pub(super) fn of(lines: &[Line], claims: &[Claim]) -> Self {
        let pasted: HashSet<usize> = claims.iter().map(|claim| claim.line).collect();
        let commands: HashSet<&str> =
            claims.iter().filter_map(|claim| Some(&*claim.command.as_ref()?.text)).collect();
        let is_own =
            |piece: &&str| after_prompt(piece).is_none() && !commands.contains(piece.trim());
        let own = lines.iter().filter(|line| {
            !claims.is_empty()
                && (!pasted.contains(&line.number)
                    || line.form == Form::Prose && line.text.contains('`'))
        });
        let pieces: HashSet<&str> = own
            .flat_map(|line| line.text.split('`'))
            .filter(is_own)
            .flat_map(str::split_whitespace)
            .collect();
        Self(pieces.into_iter().flat_map(of_text).collect())
    }

    pub(super) fn cover(&self, claim: &Claim) -> bool {
        let command = claim.command.as_deref();
        let sought =
            command.iter().flat_map(|command| command.patterns()).flat_map(|text| of_pattern(text));
        let mut terms: Vec<String> = sought.collect();
        match &claim.subject {
            Subject::Line { path, text, .. } => {
                terms.extend(of_file(path).into_iter().chain(of_text(text)))
            }
            Subject::File(path) | Subject::CountIn(path, _) => terms.extend(of_file(path)),
            Subject::Transcript(output) => terms.extend(of_text(output)),
            _ => {}
        }
        if command.is_some_and(|command| command.patterns().next().is_none()) {
            let commands = command.iter().flat_map(|command| &command.script).flat_map(heads);
            terms.extend(
                commands.flat_map(|command| &command.args).flat_map(|word| of_text(&word.text)),
            );
        }
        terms.iter().any(|term| self.0.contains(term))
    }
}
