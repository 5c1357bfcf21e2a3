//! How fast tokens have gone in the last two windows of five minutes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::input::Millis;

const SLICE: Millis = 30_000;
const SLICES_A_MINUTE: u64 = 2;
const MINUTES: u64 = 5;
const SLICES: u64 = MINUTES * SLICES_A_MINUTE;
/// A window with replies in fewer of its minutes was idle.
const FEWEST_BUSY_MINUTES: u64 = 3;

/// Weighted tokens a minute.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pace {
    pub now: u64,
    pub before: u64,
}

/// The two windows that end with the newest reply, in slices numbered from 1970.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(u64, Slice)>", into = "Vec<(u64, Slice)>")]
pub(crate) struct Rate(BTreeMap<u64, Slice>);

/// The weight of all its replies, their number, and the weight of the heaviest.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Slice(u64, u64, u64);

impl Slice {
    fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0), self.1.saturating_add(other.1), self.2.max(other.2))
    }
}

impl From<Vec<(u64, Slice)>> for Rate {
    fn from(slices: Vec<(u64, Slice)>) -> Self {
        Self(slices.into_iter().collect())
    }
}

impl From<Rate> for Vec<(u64, Slice)> {
    fn from(rate: Rate) -> Self {
        rate.0.into_iter().collect()
    }
}

impl Rate {
    pub(crate) fn add(&mut self, at: Millis, weight: u64, is_new_reply: bool) {
        self.put(at / SLICE, Slice(weight, is_new_reply.into(), weight));
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(number, slice)| self.put(*number, *slice));
    }

    /// Whether the last reply is a whole window old.
    pub(crate) fn is_stale(&self, now: Millis) -> bool {
        self.newest() + SLICES < now / SLICE
    }

    /// The pace of both windows, or `None` if the earlier one had no steady work to compare with.
    pub(crate) fn pace(&self) -> Option<Pace> {
        let newest = self.newest();
        let mut minutes = [Slice::default(); 2 * MINUTES as usize];
        for (number, slice) in &self.0 {
            let minute = minutes.get_mut(((newest - number) / SLICES_A_MINUTE) as usize)?;
            *minute = minute.plus(*slice);
        }
        let (current, earlier) = minutes.split_at(MINUTES as usize);
        let sum = |window: &[Slice]| window.iter().copied().fold(Slice::default(), Slice::plus);

        // The heaviest reply counts as an average one, so that refilling a cache is no surge.
        let Slice(weight, replies, heaviest) = sum(current);
        let others = weight.saturating_sub(heaviest);
        let smoothed = others.saturating_add(others / replies.saturating_sub(1).max(1));
        // Minutes spent waiting do not lower the baseline.
        let busy = earlier.iter().filter(|minute| minute.0 > 0).count() as u64;
        (busy >= FEWEST_BUSY_MINUTES)
            .then(|| Pace { now: smoothed / MINUTES, before: sum(earlier).0 / busy })
    }

    fn newest(&self) -> u64 {
        self.0.last_key_value().map_or(0, |(number, _)| *number)
    }

    fn put(&mut self, number: u64, more: Slice) {
        let slice = self.0.entry(number).or_default();
        *slice = slice.plus(more);
        let newest = self.newest();
        self.0.retain(|number, _| newest - number < 2 * SLICES);
    }
}
