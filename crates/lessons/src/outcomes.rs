//! What has come of showing a lesson, and how that moves it in the ranking.

use serde::{Deserialize, Serialize};

use crate::lesson::Card;

pub(crate) const MOST_REGARD: f32 = 1.0 + MOST_GAINED;
const MOST_GAINED: f32 = 0.15;
/// Little, because an agent can follow a lesson and leave no sign of it.
const MOST_LOST: f32 = 0.2;
/// In sessions.
const OFTEN: u32 = 5;

/// What a session did with a lesson.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Usage {
    /// It was ranked among the best for a prompt, an issue or a plan.
    Shown,
    /// It was opened, cited or confirmed.
    Consulted,
    /// A plan rejected its anti-pattern, or chose its preferred shape.
    Heeded,
}

/// How many sessions did each.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcomes {
    pub shown: u32,
    pub consulted: u32,
    pub heeded: u32,
}

impl Outcomes {
    pub fn add(&mut self, usage: Usage) {
        self.merge(Self {
            shown: u32::from(usage == Usage::Shown),
            consulted: u32::from(usage == Usage::Consulted),
            heeded: u32::from(usage == Usage::Heeded),
        });
    }

    pub fn merge(&mut self, other: Self) {
        self.shown = self.shown.saturating_add(other.shown);
        self.consulted = self.consulted.saturating_add(other.consulted);
        self.heeded = self.heeded.saturating_add(other.heeded);
    }

    /// Whether it has been shown often, to no known effect.
    pub fn is_unused(self, card: &Card) -> bool {
        self.shown >= OFTEN && (self.consulted, self.heeded, card.recurrences) == (0, 0, 0)
    }

    /// What the lesson's score is multiplied by.
    pub fn regard(self, card: &Card) -> f32 {
        let towards_one = |count: u32, half_way: f32| count as f32 / (count as f32 + half_way);
        match self.is_unused(card) {
            true => 1.0 - MOST_LOST * towards_one(self.shown, 10.0),
            false => 1.0 + MOST_GAINED * towards_one(self.heeded, 2.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heeding_raises_a_lesson_and_only_long_disuse_lowers_it() {
        for (shown, consulted, heeded, recurrences, regard) in [
            (4, 0, 0, 0, 1.0),
            (10, 0, 0, 0, 0.9),
            (u32::MAX, 0, 0, 0, 0.8),
            (10, 1, 0, 0, 1.0),
            (10, 0, 0, 1, 1.0),
            (10, 0, 2, 0, 1.075),
        ] {
            let outcomes = Outcomes { shown, consulted, heeded };
            let card = Card { recurrences, ..Card::default() };
            assert!((outcomes.regard(&card) - regard).abs() < 0.001, "{outcomes:?}");
        }
    }
}
