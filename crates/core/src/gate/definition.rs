//! What a gate declares about itself.

use super::{Context, Finding, Matter};
use crate::catalog::Entry;
use crate::options::{Condition, Sessions, When};
use crate::record::{Group, Level, Subject, Wiring};

#[derive(Debug)]
pub struct Gate {
    pub id: &'static str,
    pub group: Group,
    pub doc: Doc,
    pub standard: Preset,
    pub strict: Preset,
    pub thresholds: &'static [Threshold],
    /// What it looks at, its main subject first.
    pub watches: &'static [Watch],
    /// The failure under which its findings are reported.
    pub catalog: Option<&'static Entry>,
    /// The other failures that it catches.
    pub also_catches: &'static [&'static Entry],
    /// For a gate that can halt the work: whether its limit has been reached.
    pub halt: Option<fn(&Context) -> bool>,
    /// Whether it reports a problem that another gate would otherwise report.
    pub handles: Option<fn(&Context, Matter) -> bool>,
    /// What config says, if config defines the gate.
    pub rule: Option<&'static Rule>,
    pub check: fn(&Context) -> Vec<Finding>,
}

impl Gate {
    /// What a gate has unless it says otherwise.
    pub const BASE: Self = Self {
        id: "",
        group: Group::Rules,
        doc: Doc { what: "", why: "", example: "", remedy: "" },
        standard: Preset::WARN,
        strict: Preset::WARN,
        thresholds: &[],
        watches: &[],
        catalog: None,
        also_catches: &[],
        halt: None,
        handles: None,
        rule: None,
        check: |_| Vec::new(),
    };

    pub(crate) fn subjects(&self) -> impl Iterator<Item = Subject> {
        self.watches.iter().map(|watch| watch.subject)
    }

    /// Whether the hook that has this event is the one to run the gate.
    pub fn is_wired(&self, wiring: &Wiring) -> bool {
        let kind = if self.rule.is_some() { Group::Rules } else { self.group };
        wiring.runs(&[self.id, self.group.into_str(), kind.into_str()])
    }
}

/// A gate's page of the manual, in Markdown.
#[derive(Debug)]
pub struct Doc {
    /// What it checks. The first sentence stands alone as a summary.
    pub what: &'static str,
    pub why: &'static str,
    /// A situation in which it fires.
    pub example: &'static str,
    pub remedy: &'static str,
}

/// What a profile sets for a gate.
#[derive(Debug, Clone, Copy)]
pub struct Preset {
    pub level: Level,
    pub when: When,
    pub sessions: Sessions,
}

impl Preset {
    pub const OFF: Self = Self::at(Level::Off);
    pub const WARN: Self = Self::at(Level::Warn);
    pub const PAUSE: Self = Self::at(Level::Pause);
    pub const ESCALATE: Self = Self::at(Level::Escalate);
    pub const BLOCK: Self = Self::at(Level::Block);
    pub const BLOCK_IF_IRREVERSIBLE: Self = Self { when: When::Irreversible, ..Self::BLOCK };
    pub const PAUSE_IF_UNATTENDED: Self = Self { sessions: Sessions::Unattended, ..Self::PAUSE };

    pub(crate) const fn at(level: Level) -> Self {
        Self { level, when: When::Always, sessions: Sessions::All }
    }
}

/// A whole number that tunes a gate.
#[derive(Debug)]
pub struct Threshold {
    pub name: &'static str,
    pub about: &'static str,
    pub standard: u64,
    pub strict: u64,
    pub direction: Direction,
}

/// Which way a threshold asks less of the agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    HigherIsLaxer,
    /// Higher is laxer, and 0 is no limit at all.
    Limit,
    HigherIsStricter,
}

impl Threshold {
    pub(crate) fn is_eased(&self, old: u64, new: u64) -> bool {
        match self.direction {
            Direction::HigherIsLaxer => new > old,
            Direction::Limit => old != 0 && (new == 0 || new > old),
            Direction::HigherIsStricter => new < old,
        }
    }
}

/// A subject, and when the gate needs its facts.
#[derive(Debug)]
pub struct Watch {
    pub(crate) subject: Subject,
    pub(crate) from_level: Level,
    pub(crate) if_set: Option<&'static Threshold>,
}

impl Watch {
    /// Watches the subject whenever the gate is on.
    pub const fn always(subject: Subject) -> Self {
        Self::from_level(Level::Observe, subject)
    }

    pub const fn from_level(from_level: Level, subject: Subject) -> Self {
        Self { subject, from_level, if_set: None }
    }

    /// Watches the subject while the threshold is not 0.
    pub const fn if_set(threshold: &'static Threshold, subject: Subject) -> Self {
        Self { if_set: Some(threshold), ..Self::always(subject) }
    }
}

/// A gate that a config file defines.
#[derive(Debug, PartialEq)]
pub struct Rule {
    pub condition: Condition,
    pub message: String,
    pub remedy: String,
}
