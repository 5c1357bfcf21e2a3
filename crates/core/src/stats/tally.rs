//! The counts themselves.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Latency;

/// With fewer blocks than this, an override rate says little.
const ENOUGH_CASES: u64 = 10;
const MOST_OVERRIDDEN_PERCENT: u64 = 20;

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub sessions: u64,
    pub calls: u64,
    pub gates: BTreeMap<String, GateTally>,
    pub plans: Plans,
    pub lessons: Lessons,
    pub loops_halted: u64,
    pub latency: Latency,
    /// The same counts for each host, by its name in the journal.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub hosts: BTreeMap<String, Tally>,
}

/// Each count is of cases: the same finding met again is not counted again.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GateTally {
    pub warnings: u64,
    pub blocks: u64,
    /// The blocks that the user approved or lifted.
    pub overrides: u64,
    pub would_warn: u64,
    pub would_block: u64,
}

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plans {
    pub count: u64,
    /// The versions handed in after each plan's first.
    pub revisions: u64,
    /// How many plans had each section in their last version.
    pub sections: BTreeMap<String, u64>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lessons {
    /// Each lesson counts once a session.
    pub retrieved: u64,
    /// Those that a plan had to answer.
    pub weighed: u64,
    pub heeded: u64,
    pub retrieval_gaps: u64,
}

impl Tally {
    pub fn merge(&mut self, other: &Self) {
        self.sessions += other.sessions;
        self.calls += other.calls;
        for (gate, tally) in &other.gates {
            self.gate(gate).merge(tally);
        }
        self.plans.count += other.plans.count;
        self.plans.revisions += other.plans.revisions;
        for (section, count) in &other.plans.sections {
            *self.plans.sections.entry(section.clone()).or_default() += count;
        }
        self.lessons.retrieved += other.lessons.retrieved;
        self.lessons.weighed += other.lessons.weighed;
        self.lessons.heeded += other.lessons.heeded;
        self.lessons.retrieval_gaps += other.lessons.retrieval_gaps;
        self.loops_halted += other.loops_halted;
        self.latency.merge(&other.latency);
        for (host, tally) in &other.hosts {
            self.hosts.entry(host.clone()).or_default().merge(tally);
        }
    }

    /// Puts it all down to one host, unless it is divided among hosts already.
    pub fn credit(&mut self, host: &str) {
        if self.hosts.is_empty() {
            self.hosts.insert(host.to_owned(), self.clone());
        }
    }

    pub fn all_gates(&self) -> GateTally {
        let mut all = GateTally::default();
        self.gates.values().for_each(|gate| all.merge(gate));
        all
    }

    pub(super) fn gate(&mut self, id: &str) -> &mut GateTally {
        self.gates.entry(id.to_owned()).or_default()
    }
}

impl GateTally {
    fn merge(&mut self, other: &Self) {
        self.warnings += other.warnings;
        self.blocks += other.blocks;
        self.overrides += other.overrides;
        self.would_warn += other.would_warn;
        self.would_block += other.would_block;
    }

    pub fn is_miscalibrated(&self) -> bool {
        self.blocks >= ENOUGH_CASES && self.overrides * 100 > self.blocks * MOST_OVERRIDDEN_PERCENT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn miscalibration_needs_enough_cases_and_more_than_a_fifth() {
        for (blocks, overrides, flagged) in [(9, 9, false), (10, 2, false), (10, 3, true)] {
            let gate = GateTally { blocks, overrides, ..GateTally::default() };
            assert_eq!(gate.is_miscalibrated(), flagged, "{overrides} of {blocks}");
        }
    }
}
