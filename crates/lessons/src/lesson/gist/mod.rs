//! What an agent is told of a lesson: its author's own sentences, as many as there is room for.

mod choose;
mod pieces;
#[cfg(test)]
mod tests;

use std::fmt;

pub(super) use choose::Stated;
use serde::{Deserialize, Serialize};

use pieces::Piece;

/// Stands for the end of a sentence, or for the list or the code that a colon led to.
const LEFT_OUT: &str = " …";

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gist {
    passages: Vec<Passage>,
    /// Some sentences were left out.
    is_cut: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Passage {
    role: Role,
    pieces: Vec<Piece>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    Rule,
    /// What the text goes on to say, under its author's label or none.
    More,
    /// The same, where the remedy is known to be elsewhere.
    Aside,
    Avoid,
    Prefer,
    How,
    Why,
    Problem,
}

impl Role {
    fn label(self) -> &'static str {
        match self {
            Self::Rule | Self::More | Self::Aside => "",
            Self::Avoid => "Avoid: ",
            Self::Prefer => "Prefer: ",
            Self::How => "How to apply: ",
            Self::Why => "Why: ",
            Self::Problem => "Problem: ",
        }
    }

    /// Whether it is shown however little room there is.
    fn is_essential(self) -> bool {
        matches!(self, Self::Rule | Self::Avoid | Self::Prefer)
    }

    /// Whether it says what to do.
    fn is_advice(self) -> bool {
        !matches!(self, Self::Why | Self::Problem | Self::Aside)
    }
}

impl Gist {
    pub fn is_empty(&self) -> bool {
        self.passages.is_empty()
    }

    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Whether its author has named something to avoid.
    pub(crate) fn names_anti_pattern(&self) -> bool {
        self.passages.iter().any(|passage| passage.role == Role::Avoid)
    }

    /// In characters: its rule and its shapes.
    pub fn least_length(&self) -> usize {
        self.within(0).to_string().chars().count()
    }

    /// The rule and the shapes, whatever their length, and as much more as `room` characters hold.
    #[must_use]
    pub fn within(&self, room: usize) -> Self {
        let unchosen = |passage: &Passage| vec![false; passage.pieces.len()];
        let chosen = self.passages.iter().map(unchosen).collect();
        let mut choice = Choice { gist: self, chosen, room };
        choice.take(|role, at, _, _| role == Role::Rule || at == 0 && role.is_essential(), true);
        choice.take(|role, at, _, _| at == 0 && role.is_advice(), false);
        // A remedy makes more sense with one sentence on what it is for.
        let is_brief_reason = |role, at, piece: &Piece, room| {
            role != Role::Aside && at == 0 && piece.length() <= room / 2
        };
        choice.take(is_brief_reason, false);
        // The start of each item of a list tells more than the whole of its first.
        choice.take(|role, _, piece, _| role.is_advice() && !piece.is_detail, false);
        choice.take(|role, _, _, _| role.is_advice(), false);
        choice.take(|role, _, _, _| role != Role::Aside, false);
        choice.take(|_, _, _, _| true, false);

        let kept =
            self.passages.iter().zip(&choice.chosen).map(|(all, chosen)| all.keeping(chosen));
        Self {
            passages: kept.filter(|passage| !passage.pieces.is_empty()).collect(),
            is_cut: self.is_cut || choice.chosen.iter().flatten().any(|is_chosen| !is_chosen),
        }
    }
}

impl Passage {
    fn keeping(&self, chosen: &[bool]) -> Self {
        let mut pieces = Vec::new();
        for (at, piece) in self.pieces.iter().enumerate().filter(|(at, _)| chosen[*at]) {
            let mut piece = piece.clone();
            if piece.leads_on() && chosen.get(at + 1) == Some(&false) {
                if at > 0 && !chosen[at + 1..].contains(&true) {
                    break;
                }
                piece.text += LEFT_OUT;
            }
            pieces.push(piece);
        }
        Self { role: self.role, pieces }
    }
}

/// Which pieces of each passage are shown.
struct Choice<'a> {
    gist: &'a Gist,
    chosen: Vec<Vec<bool>>,
    room: usize,
}

impl Choice<'_> {
    /// Adds the pieces that are wanted, given their role and position and the room left. None is
    /// added without what leads up to it.
    fn take(&mut self, is_wanted: impl Fn(Role, usize, &Piece, usize) -> bool, must: bool) {
        for (Passage { role, pieces }, chosen) in self.gist.passages.iter().zip(&mut self.chosen) {
            for (at, piece) in pieces.iter().enumerate() {
                let around = if at == 0 { role.label().len() + "\n".len() } else { 0 };
                let mark = if piece.leads_on() { LEFT_OUT.len() } else { 0 };
                let length = piece.length() + around + mark;
                let follows_on = !piece.is_detail || at == 0 || chosen[at - 1];
                let fits = must || length <= self.room;
                if !chosen[at] && follows_on && fits && is_wanted(*role, at, piece, self.room) {
                    (chosen[at], self.room) = (true, self.room.saturating_sub(length));
                }
                if !chosen[at] && !piece.is_detail {
                    break;
                }
            }
        }
    }
}

/// Each passage ends with a line break.
impl fmt::Display for Gist {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Passage { role, pieces } in &self.passages {
            let text: String = pieces.iter().map(|piece| piece.text.as_str()).collect();
            match role.label() {
                "" => writeln!(f, "{}", text.trim_start_matches('\n'))?,
                label if text.starts_with('\n') => writeln!(f, "{}{text}", label.trim_end())?,
                label => writeln!(f, "{label}{}", text.trim_start())?,
            }
        }
        Ok(())
    }
}
