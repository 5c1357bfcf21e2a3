//! One gate's settings: what config says of it, over what the profile says.

use std::collections::BTreeMap;

use super::keys::unknown;
use super::{Choice, Level, Profile, When};
use crate::gate::{self, GATES, Gate, Preset, Threshold};
use crate::globs::Globs;
use crate::text;
use crate::yaml::{Entry, Node, Problem, Value};

/// What the config files say of one gate.
#[derive(Debug, Default, Clone, PartialEq)]
pub(super) struct Tuning {
    level: Option<Level>,
    when: Option<When>,
    paths: Globs,
    except: Globs,
    thresholds: BTreeMap<&'static str, u64>,
}

pub(super) fn read(
    tunings: &mut BTreeMap<&'static str, Tuning>,
    node: &Node,
    problems: &mut Vec<Problem>,
) {
    let entries = match node.entries() {
        Ok(entries) => entries,
        Err(problem) => return problems.push(problem),
    };
    for entry in entries {
        let Some(gate) = gate::find(&entry.key) else {
            problems.push(unknown("gate", entry, GATES.iter().map(|gate| gate.id)));
            continue;
        };
        let tuning = tunings.entry(gate.id).or_default();
        match &entry.node.value {
            Value::Map(table) => {
                problems.extend(table.iter().filter_map(|entry| tuning.set(gate, entry).err()));
            }
            _ => match Level::read(&entry.node) {
                Ok(level) => tuning.level = Some(level),
                Err(problem) => problems.push(problem),
            },
        }
    }
}

impl Tuning {
    fn set(&mut self, gate: &Gate, entry: &Entry) -> Result<(), Problem> {
        let thresholds = gate.thresholds.iter().map(|threshold| threshold.name);
        let names = ["level", "when", "paths", "except"].into_iter().chain(thresholds);
        let node = &entry.node;
        match names.clone().find(|name| text::same_name(name, &entry.key)) {
            Some("level") => self.level = Some(Level::read(node)?),
            Some("when") => self.when = Some(When::read(node)?),
            Some("paths") => self.paths = node.globs()?,
            Some("except") => self.except = node.globs()?,
            Some(threshold) => _ = self.thresholds.insert(threshold, node.whole_number()?),
            None => return Err(unknown(&format!("{} setting", gate.id), entry, names)),
        }
        Ok(())
    }
}

/// One gate's settings in force.
#[derive(Debug, Clone, Copy)]
pub struct Settings<'a> {
    gate: &'static Gate,
    profile: Profile,
    tuning: Option<&'a Tuning>,
}

impl<'a> Settings<'a> {
    pub(super) fn new(gate: &'static Gate, profile: Profile, tuning: Option<&'a Tuning>) -> Self {
        Self { gate, profile, tuning }
    }

    fn preset(&self) -> Preset {
        match self.profile {
            Profile::Strict => self.gate.strict,
            Profile::Standard | Profile::Observe => self.gate.standard,
        }
    }

    pub fn level(&self) -> Level {
        let preset = match self.profile {
            Profile::Observe => self.preset().level.min(Level::Observe),
            _ => self.preset().level,
        };
        self.tuning.and_then(|tuning| tuning.level).unwrap_or(preset)
    }

    pub fn when(&self) -> When {
        self.tuning.and_then(|tuning| tuning.when).unwrap_or(self.preset().when)
    }

    pub fn get(&self, threshold: &Threshold) -> u64 {
        let tuned = self.tuning.and_then(|tuning| tuning.thresholds.get(threshold.name));
        tuned.copied().unwrap_or(match self.profile {
            Profile::Strict => threshold.strict,
            Profile::Standard | Profile::Observe => threshold.standard,
        })
    }

    /// The level for a finding about these files. The gate is off for files under `except`, and
    /// warns at most outside `paths`, or where `when` does not hold.
    pub fn level_for(&self, paths: &[String], irreversible: bool) -> Level {
        self.narrow(self.level(), paths, irreversible)
    }

    /// What an observing gate would have done.
    pub fn level_if_on(&self, paths: &[String], irreversible: bool) -> Level {
        self.narrow(self.preset().level, paths, irreversible)
    }

    /// Whether `paths` or `except` leave out something that they did not.
    pub(super) fn is_narrower_than(&self, old: &Self) -> bool {
        let (new, old) = (self.tuning.cloned(), old.tuning.cloned());
        let (new, old) = (new.unwrap_or_default(), old.unwrap_or_default());
        let within = |a: &Globs, b: &Globs| a.patterns().iter().all(|it| b.patterns().contains(it));
        !within(&new.except, &old.except)
            || !new.paths.is_empty() && (old.paths.is_empty() || !within(&old.paths, &new.paths))
    }

    fn narrow(&self, level: Level, paths: &[String], irreversible: bool) -> Level {
        let mut may_block = irreversible || self.when() == When::Always;
        if let Some(Tuning { paths: scope, except, .. }) = self.tuning {
            let mut watched = paths.iter().filter(|path| !except.matches(path)).peekable();
            if !paths.is_empty() && watched.peek().is_none() {
                return Level::Off;
            }
            may_block &= scope.is_empty() || watched.any(|path| scope.matches(path));
        }
        if may_block { level } else { level.min(Level::Warn) }
    }
}
