//! One gate's settings in force: its profile's, what config says over that, and policy under both.

use andon_text::{Globs, same_name};

use super::Tuning;
use crate::gate::{Gate, Preset, Threshold};
use crate::ledger::Session;
use crate::options::{Profile, Sessions, When};
use crate::record::{Event, Level};

#[derive(Debug, Clone, Copy)]
pub struct GateSettings<'a> {
    pub(super) gate: &'static Gate,
    pub(super) profile: Profile,
    pub(super) tuning: Option<&'a Tuning>,
    /// What each policy says, the one with most authority last.
    pub(super) policies: &'a [Tuning],
    /// Without an event, every scope but that of paths is taken to hold.
    pub(super) during: Option<(&'a Event, &'a Session)>,
}

impl<'a> GateSettings<'a> {
    #[must_use]
    pub(crate) fn during(self, event: &'a Event, session: &'a Session) -> Self {
        Self { during: Some((event, session)), ..self }
    }

    /// The level wherever the gate's scope holds.
    pub fn level(&self) -> Level {
        self.own_level().max(self.floor())
    }

    /// The highest level that a policy sets, wherever its scope holds.
    pub fn floor(&self) -> Level {
        self.policies.iter().filter_map(|policy| policy.level).max().unwrap_or_default()
    }

    pub fn when(&self) -> When {
        self.tuning.and_then(|tuning| tuning.when).unwrap_or(self.preset().when)
    }

    pub fn sessions(&self) -> Sessions {
        self.tuning.and_then(|tuning| tuning.sessions).unwrap_or(self.preset().sessions)
    }

    pub fn get(&self, threshold: &Threshold) -> u64 {
        // A policy's level also fixes the thresholds, or a lower layer could disarm the gate.
        for tuning in self.policies.iter().rev().chain(self.tuning) {
            match tuning.thresholds.get(threshold.name) {
                Some(value) => return *value,
                None if tuning.level >= Some(Level::Warn) => break,
                None => {}
            }
        }
        match self.profile {
            Profile::Strict => threshold.strict,
            Profile::Standard | Profile::Observe => threshold.standard,
        }
    }

    /// The level for a finding about these files. The gate is off for files under `except`, and
    /// warns at most outside the rest of its scope.
    pub(crate) fn level_for(&self, paths: &[String], irreversible: bool) -> Level {
        let own = self.narrow(self.own_level(), self.tuning, paths, irreversible);
        own.max(self.floor_for(paths, irreversible))
    }

    /// The lowest level that the policies allow for this finding. Each policy has its own scope.
    pub(crate) fn floor_for(&self, paths: &[String], irreversible: bool) -> Level {
        let floor =
            |policy: &Tuning| Some(self.narrow(policy.level?, Some(policy), paths, irreversible));
        self.policies.iter().filter_map(floor).max().unwrap_or_default()
    }

    /// The level for the work as a whole, whichever files it goes on to change.
    pub(crate) fn level_for_work(&self) -> Level {
        let anywhere = |tuning: &Tuning| Tuning { paths: Globs::default(), ..tuning.clone() };
        let tuning = self.tuning.map(anywhere);
        let policies: Vec<Tuning> = self.policies.iter().map(anywhere).collect();
        GateSettings { tuning: tuning.as_ref(), policies: &policies, ..*self }.level_for(&[], false)
    }

    /// What an observing gate would have done.
    pub(crate) fn level_if_on(&self, paths: &[String], irreversible: bool) -> Level {
        self.narrow(self.preset().level, self.tuning, paths, irreversible)
    }

    /// Whether its scope leaves out something that the old one had.
    pub(super) fn is_narrower_than(&self, old: &Self) -> bool {
        let has_fewer_sessions =
            self.sessions() != Sessions::All && self.sessions() != old.sessions();
        let (new, old) = (self.tuning.cloned(), old.tuning.cloned());
        let (new, old) = (new.unwrap_or_default(), old.unwrap_or_default());
        let within = |a: &[String], b: &[String]| a.iter().all(|item| b.contains(item));
        // An empty list stands for everything.
        let shrinks =
            |old: &[_], new: &[_]| !new.is_empty() && (old.is_empty() || !within(old, new));
        !within(new.except.patterns(), old.except.patterns())
            || shrinks(old.paths.patterns(), new.paths.patterns())
            || shrinks(old.branches.patterns(), new.branches.patterns())
            || shrinks(&old.agents, &new.agents)
            || has_fewer_sessions
    }

    fn preset(&self) -> Preset {
        match self.profile {
            Profile::Strict => self.gate.strict,
            Profile::Standard | Profile::Observe => self.gate.standard,
        }
    }

    fn own_level(&self) -> Level {
        let preset = match self.profile {
            Profile::Observe => self.preset().level.min(Level::Observe),
            _ => self.preset().level,
        };
        self.tuning.and_then(|tuning| tuning.level).unwrap_or(preset)
    }

    fn narrow(
        &self,
        level: Level,
        by: Option<&Tuning>,
        paths: &[String],
        irreversible: bool,
    ) -> Level {
        let when = by.and_then(|tuning| tuning.when).unwrap_or(self.preset().when);
        let mut may_block = irreversible || when == When::Always;
        let sessions = by.and_then(|tuning| tuning.sessions).unwrap_or(self.preset().sessions);
        may_block &= self.during.is_none_or(|(event, _)| match sessions {
            Sessions::All => true,
            Sessions::Attended => !event.unattended,
            Sessions::Unattended => event.unattended,
        });
        if let Some(tuning) = by {
            let mut watched = paths.iter().filter(|path| !tuning.except.matches(path)).peekable();
            if !paths.is_empty() && watched.peek().is_none() {
                return Level::Off;
            }
            may_block &= tuning.paths.is_empty() || watched.any(|path| tuning.paths.matches(path));
            may_block &= self.during.is_none_or(|(event, session)| applies(tuning, event, session));
        }
        if may_block { level } else { level.min(Level::Warn) }
    }
}

fn applies(tuning: &Tuning, event: &Event, session: &Session) -> bool {
    let agent = event.agent.as_ref().map_or("main", |agent| &agent.kind);
    (tuning.branches.is_empty() || tuning.branches.matches(&session.branch))
        && (tuning.agents.is_empty() || tuning.agents.iter().any(|kind| same_name(kind, agent)))
}
