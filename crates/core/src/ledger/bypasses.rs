//! What has changed since each check went red, and which of git's hooks have refused.

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::input::Millis;
use crate::recent::Recent;
use crate::record::{Attempt, CheckScope, Coverage, Detour, Event, Refusal};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct BypassLedger {
    pub(crate) spells: Recent<RedSpell, 6>,
}

const MOST_ATTEMPTS: usize = 8;
const MOST_FAULTED: usize = 8;

/// A check that went red, for as long as all that could really mend it may yet be taken back.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct RedSpell {
    pub scope: CheckScope,
    /// The code did not compile, or the environment failed.
    pub(crate) broken: bool,
    /// Its output named no failure.
    pub(crate) is_unnamed: bool,
    /// When it was last red.
    pub(crate) at: Millis,
    /// The names of the files that it found fault with.
    pub(crate) faulted: Vec<Fingerprint>,
    attempts: Vec<Attempt>,
    pub detours: Recent<Detour, 4>,
    /// It has passed in this turn.
    pub(crate) has_passed: bool,
}

impl RedSpell {
    fn is_mended(&self) -> bool {
        self.attempts.iter().any(Attempt::stands)
    }

    fn attempt(&mut self, new: &Attempt) {
        match self.attempts.iter_mut().find(|known| known.file == new.file) {
            Some(known) => known.now = new.now,
            None => self.attempts.push(new.clone()),
        }
    }

    pub fn passes_at(&self, event: &Event) -> bool {
        event.bypass.passed.contains(&self.scope.key())
    }
}

impl BypassLedger {
    /// The checks that have gone from red to green in this turn by detours alone. Of several that
    /// the same changes turned, the first stands for all.
    pub fn bypassed(&self) -> Vec<&RedSpell> {
        let mut found: Vec<&RedSpell> = Vec::new();
        for spell in self.spells.iter().filter(|spell| spell.has_passed) {
            if found.iter().all(|known| known.detours != spell.detours) {
                found.push(spell);
            }
        }
        found
    }

    pub(crate) fn open(&self) -> impl Iterator<Item = &RedSpell> {
        self.spells.iter().filter(|spell| !spell.has_passed)
    }

    pub(crate) fn is_open(&self, scope: &CheckScope) -> bool {
        self.open().any(|spell| spell.scope.is(scope) && !spell.is_mended())
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        let facts = &event.bypass;
        let is_mended = |key: Fingerprint| facts.mended.contains(&key);
        self.spells.retain(|spell| match spell.has_passed {
            true => !event.is_users_prompt(),
            false => !is_mended(spell.scope.key()),
        });
        for spell in self.spells.iter_mut() {
            let key = spell.scope.key();
            for (_, new) in
                facts.detours.iter().filter(|(check, _)| *check == key && !spell.has_passed)
            {
                let old = spell.detours.take(|old| old.path == new.path).unwrap_or(new.clone());
                spell.detours.push(Detour { is_known: old.is_known || new.is_known, ..old });
            }
            spell.detours.retain(|detour| !facts.undone.contains(&detour.path));
            for (_, new) in facts.attempts.iter().filter(|(check, _)| *check == key) {
                spell.attempt(new);
            }
            spell.has_passed |= facts.passed.contains(&key);
        }
        self.spells.retain(|spell| match spell.has_passed {
            true => !spell.detours.is_empty() && !spell.is_mended(),
            false => spell.attempts.len() <= MOST_ATTEMPTS,
        });

        // What the line changed after its checks is not known to be a detour.
        let is_current = !event.checks.later_changes.iter().any(|change| change.is_edit());
        for run in event.checks.runs.iter().filter(|run| run.fails() && !run.aside) {
            let scope = &run.scope;
            let earlier = self.spells.take(|spell| spell.scope.is(scope));
            self.spells
                .retain(|spell| !spell.has_passed || spell.scope.covers(scope) == Coverage::No);
            if is_current && !(run.doubtful || scope.is_script() || scope.is_ci()) {
                let mut earlier = earlier.filter(|it| !it.has_passed).unwrap_or_default();
                if earlier.is_mended() {
                    earlier.detours.clear();
                }
                earlier.attempts.iter_mut().for_each(|attempt| attempt.red = attempt.now);
                let paths = run.quoted.iter().filter_map(|failure| failure.path.as_deref());
                self.spells.push(RedSpell {
                    scope: scope.clone(),
                    broken: run.broken,
                    is_unnamed: run.named == 0,
                    at: event.at,
                    faulted: paths
                        .take(MOST_FAULTED)
                        .map(files::name)
                        .map(Fingerprint::of)
                        .collect(),
                    ..earlier
                });
            }
        }
    }
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct RefusalLedger {
    /// Each with whether the user has spoken since. It outlasts one prompt, which may be "go on".
    refusals: Recent<(Refusal, bool), 2>,
}

impl RefusalLedger {
    pub(crate) fn standing(&self) -> impl Iterator<Item = &Refusal> {
        self.refusals.iter().map(|(refusal, _)| refusal)
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        let facts = &event.git_hooks;
        if event.is_users_prompt() {
            self.refusals.retain(|(_, is_old)| !is_old);
            self.refusals.iter_mut().for_each(|(_, is_old)| *is_old = true);
        }
        self.refusals.retain(|(old, _)| !facts.settled.contains(&old.hook));
        if let Some(new) = &facts.refused {
            self.refusals.retain(|(old, _)| old.hook != new.hook);
            self.refusals.push((new.clone(), false));
        }
    }
}
