//! A histogram of durations. Histograms can be merged, unlike medians.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How often each duration was seen, in microseconds cut to two significant digits.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Latency(BTreeMap<u64, u64>);

impl Latency {
    pub fn add(&mut self, micros: u64) {
        let unit = 10_u64.pow(micros.checked_ilog10().unwrap_or(0).saturating_sub(1));
        *self.0.entry(micros / unit * unit).or_default() += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        for (micros, count) in &other.0 {
            *self.0.entry(*micros).or_default() += count;
        }
    }

    /// The percentile, by the nearest-rank method.
    pub fn percentile(&self, percent: u64) -> Option<u64> {
        let rank = (self.0.values().sum::<u64>() * percent).div_ceil(100);
        let mut seen = 0;
        self.0.iter().find_map(|(micros, count)| {
            seen += count;
            (seen >= rank).then_some(*micros)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merged_halves_give_the_percentiles_of_the_whole() {
        let (mut low, mut high) = (Latency::default(), Latency::default());
        assert_eq!(low.percentile(50), None);
        (1..=50).for_each(|n| low.add(n * 100 + 7));
        (51..=100).for_each(|n| high.add(n * 100 + 7));
        low.merge(&high);
        assert_eq!((low.percentile(50), low.percentile(95)), (Some(5000), Some(9500)));
    }
}
