//! Turns the parts of a word into arguments, following any substitutions on the way.

use brush_parser::ast::CompoundList;

use super::{Context, Walked, Walker, braces};
use crate::syntax::{Part, is_name};
use crate::{Join, Word};

/// An expanded part, and what the shell still does to it.
enum Piece {
    /// Typed without quotes: braces and globs are live.
    Bare(String),
    /// An unquoted expansion: it is split at blanks, and globs are live.
    Split(String),
    Fixed(Word),
}

impl Piece {
    fn text(&self) -> &str {
        match self {
            Self::Bare(text) | Self::Split(text) | Self::Fixed(Word { text, .. }) => text,
        }
    }
}

impl Walker {
    /// Expands a word where the shell does not split it: an assignment or a heredoc.
    pub(super) fn joined(&mut self, parts: &[Part], context: Context) -> Walked<Word> {
        let mut word = Word::plain("");
        for piece in self.pieces(parts, context)? {
            word.text.push_str(piece.text());
            word.literal &= !matches!(piece, Piece::Fixed(Word { literal: false, .. }));
        }
        Ok(word)
    }

    /// Expands a word into the arguments it gives, which may be none or several.
    pub(super) fn fields(
        &mut self,
        parts: &[Part],
        fields: &mut Vec<Word>,
        context: Context,
    ) -> Walked {
        let mut pieces = self.pieces(parts, context)?;
        let has_braces = |piece: &Piece| matches!(piece, Piece::Bare(text) if text.contains('{'));
        let braced = pieces.iter().position(has_braces);
        let Some((at, piece)) = braced.and_then(|at| Some((at, pieces.get_mut(at)?))) else {
            return self.split(&pieces, fields);
        };
        let choices = match braces::expand(piece.text()) {
            Some(choices) => choices.into_iter().map(Piece::Bare).collect(),
            None => vec![Piece::Fixed(Word::unknown(piece.text()))],
        };
        // Braces cost far more than their length, whether or not they could be followed.
        self.spend(piece.text().len().min(1024) * braces::MAX_WORDS)?;
        for choice in choices {
            pieces.splice(at..=at, [choice]);
            self.split(&pieces, fields)?;
        }
        Ok(())
    }

    fn split(&mut self, pieces: &[Piece], fields: &mut Vec<Word>) -> Walked {
        let mut field: Option<Word> = None;
        let mut bracket_open = false;
        for piece in pieces {
            self.spend(piece.text().len())?;
            let splits = matches!(piece, Piece::Split(_));
            for (index, text) in
                piece.text().split(|c| splits && matches!(c, ' ' | '\t' | '\n')).enumerate()
            {
                if index > 0 {
                    self.spend(0)?;
                    fields.extend(field.take());
                }
                if text.is_empty() && !matches!(piece, Piece::Fixed(_)) {
                    continue;
                }
                let field = field.get_or_insert_with(|| Word::plain(""));
                field.text.push_str(text);
                if let Piece::Fixed(word) = piece {
                    field.literal &= word.literal;
                    field.glob |= word.glob;
                } else {
                    bracket_open |= text.contains('[');
                    field.glob |= text.contains(['*', '?']) || bracket_open && text.contains(']');
                }
            }
        }
        fields.extend(field);
        Ok(())
    }

    fn pieces(&mut self, parts: &[Part], context: Context) -> Walked<Vec<Piece>> {
        let expanded = |word: Word, quoted: bool| {
            if quoted || !word.literal { Piece::Fixed(word) } else { Piece::Split(word.text) }
        };
        let mut pieces = Vec::with_capacity(parts.len());
        for part in parts {
            let piece = match part {
                Part::Text { text, quoted: true } => Piece::Fixed(Word::plain(text)),
                Part::Text { text, .. } if pieces.is_empty() => self.tilde(text, &mut pieces),
                Part::Text { text, .. } => Piece::Bare(text.clone()),
                Part::Variable { name, quoted } => expanded(
                    self.scope.get(name).unwrap_or_else(|| Word::unknown(["$", name].concat())),
                    *quoted,
                ),
                Part::Output { lists, typed, quoted } => {
                    let output = self.substitution(lists, context)?;
                    expanded(output.unwrap_or_else(|| Word::unknown(typed)), *quoted)
                }
                Part::Opaque { inner, typed } => {
                    self.pieces(inner, context)?;
                    Piece::Fixed(Word::unknown(typed))
                }
            };
            self.spend(piece.text().len())?;
            pieces.push(piece);
        }
        Ok(pieces)
    }

    /// Expands a `~` that starts a word or follows `name=`, and gives the rest of the text.
    fn tilde(&self, text: &str, pieces: &mut Vec<Piece>) -> Piece {
        let starts =
            |before: &str| before.is_empty() || before.strip_suffix('=').is_some_and(is_name);
        let Some((before, after)) = text.split_once('~').filter(|(before, _)| starts(before))
        else {
            return Piece::Bare(text.to_owned());
        };
        let home = self.scope.get("HOME").filter(|_| after.is_empty() || after.starts_with('/'));
        pieces.push(Piece::Bare(before.to_owned()));
        pieces.push(Piece::Fixed(home.unwrap_or_else(|| Word::unknown("~"))));
        Piece::Bare(after.to_owned())
    }

    /// Follows a substitution, and gives what it prints if that is known.
    fn substitution(&mut self, lists: &[CompoundList], outer: Context) -> Walked<Option<Word>> {
        let context = Context { captured: true, reads_pipe: false, ..outer.deeper()? };
        let (join, piped) = (self.join, self.piped.take());
        if join == Join::Pipe {
            self.join = Join::Sequence;
        }
        let count = self.script.commands.len();
        self.subshell(|walker| lists.iter().try_for_each(|list| walker.list(list, context)))?;
        (self.join, self.piped) = (join, piped);
        let is_simple = |list: &CompoundList| {
            let mut commands = list.0.iter().flat_map(|item| &item.0.first.seq);
            commands.all(|command| matches!(command, brush_parser::ast::Command::Simple(_)))
        };
        let output = self.printed_since(count).filter(|_| lists.iter().all(is_simple));
        Ok(output.map(|word| word.piece(word.text.trim_end_matches('\n'))))
    }
}
