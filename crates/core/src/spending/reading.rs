//! Takes what is new from the host's logs, counting each reply once.

use std::collections::{BTreeMap, HashMap};

use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{LogPosition, LogStamp, Meter, Rate, Tokens, TokensByModel, Usage};
use crate::files::Unreadable;
use crate::input::Millis;
use crate::recent::Recent;

/// Subagents' logs are watched while they grow, within these bounds.
const FEWEST_WATCHED: usize = 4;
const MOST_WATCHED: usize = 40;
const QUIET_AFTER: Millis = 10 * 60 * 1000;
/// How many bytes are read again when an entry is dated like a copy of an earlier one.
const LOOK_BACK: u64 = 2 * 1024 * 1024;
/// One reading remembers between this many replies and twice as many.
const REPLIES_REMEMBERED: usize = 28_000;
/// An entry dated further ahead than this has a wrong date.
const FURTHEST_AHEAD: Millis = 24 * 60 * 60 * 1000;

/// A reply, and how much of it has been counted.
type Counted = (Fingerprint, Tokens);

type LatestCounted = Recent<Counted, 8>;

/// How far the logs have been read. In a [`MeterReading`], only what has moved.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct MeterProgress {
    /// How many readings have been taken in.
    readings: u64,
    cursors: BTreeMap<String, Cursor>,
    counted: LatestCounted,
    roster: u64,
    horizon: Horizon,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Cursor {
    stamp: LogStamp,
    place: LogPosition,
    /// The date of the newest entry.
    dated: Millis,
    /// The last reply, which may have more entries to come.
    open: Counted,
}

/// The latest write and entry among the subagents' logs that were read and are no longer watched.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Horizon {
    written: u64,
    dated: Millis,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "crate::is_default")])]
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct MeterReading {
    moved: MeterProgress,
    pub spent: TokensByModel,
    pub rate: Rate,
}

impl MeterProgress {
    /// Takes in a reading, unless another hook's got there first. That loses nothing: whatever
    /// only the loser saw still lies beyond the cursors.
    pub(crate) fn advance(&mut self, MeterReading { moved, .. }: &MeterReading) -> bool {
        if moved.readings != self.readings + 1 {
            return false;
        }
        (self.readings, self.roster, self.horizon) = (moved.readings, moved.roster, moved.horizon);
        moved.counted.iter().for_each(|counted| remember(&mut self.counted, *counted));
        self.cursors.extend(moved.cursors.clone());
        self.forget();
        true
    }

    /// What has been added to any log, and why one could not be read.
    pub(crate) fn read(
        &self,
        meter: &dyn Meter,
        acting: &str,
        now: Millis,
    ) -> (Option<MeterReading>, Option<Unreadable>) {
        let roster = meter.roster();
        let mut agents = if roster == self.roster { Vec::new() } else { meter.subagents() };
        agents.extend(self.cursors.keys().cloned().chain([String::new(), acting.to_owned()]));
        agents.sort();
        agents.dedup();

        let (mut changed, mut trouble) = (Vec::new(), None);
        for agent in agents {
            match meter.stamp(&agent) {
                Ok(stamp) if self.has_news(&agent, stamp) => changed.push((agent, stamp)),
                Ok(_) | Err(Unreadable::Missing) => {}
                Err(why) => trouble = Some(why),
            }
        }
        if changed.is_empty() && roster == self.roster {
            return (None, trouble);
        }
        // Oldest first, so that if time runs out, the unread logs still count as new next time.
        changed.sort_by_key(|(agent, stamp)| (!agent.is_empty(), stamp.written));

        let mut reader = Reader::new(self, meter, now);
        for (agent, stamp) in changed.into_iter().take_while(|_| !meter.is_out_of_time()) {
            trouble = reader.follow(agent, stamp).err().or(trouble);
        }
        let mut reading = reader.reading;
        reading.moved.readings = self.readings + 1;
        (reading.moved.roster, reading.moved.horizon) = match meter.is_out_of_time() {
            true => (self.roster, self.horizon),
            false => (roster, self.horizon_after(&reading.moved, now)),
        };
        reading.moved.forget();
        (Some(reading), trouble)
    }

    fn has_news(&self, agent: &str, stamp: LogStamp) -> bool {
        match self.cursors.get(agent) {
            Some(cursor) => cursor.stamp != stamp,
            None => agent.is_empty() || stamp.written > self.horizon.written,
        }
    }

    fn horizon_after(&self, moved: &Self, now: Millis) -> Horizon {
        let unmoved = self.cursors.iter().filter(|(agent, _)| !moved.cursors.contains_key(*agent));
        let subagents = unmoved.chain(&moved.cursors).filter(|(agent, _)| !agent.is_empty());
        let mut cursors: Vec<&Cursor> = subagents.map(|(_, cursor)| cursor).collect();
        cursors.sort_by_key(|cursor| std::cmp::Reverse(cursor.stamp.written));
        let busy =
            cursors.iter().filter(|cursor| cursor.stamp.written / 1000 + QUIET_AFTER > now).count();
        let Some(newest_dropped) = cursors.get(busy.clamp(FEWEST_WATCHED, MOST_WATCHED)) else {
            return self.horizon;
        };
        let written = newest_dropped.stamp.written.max(self.horizon.written);
        let dropped = cursors.iter().filter(|cursor| cursor.stamp.written <= written);
        let dates = dropped.map(|cursor| cursor.dated);
        Horizon { written, dated: dates.fold(self.horizon.dated, Millis::max) }
    }

    fn forget(&mut self) {
        let horizon = self.horizon.written;
        self.cursors.retain(|agent, cursor| agent.is_empty() || cursor.stamp.written > horizon);
    }
}

fn remember(latest: &mut LatestCounted, counted: Counted) {
    latest.remove(counted.0);
    latest.push(counted);
}

struct Reader<'a> {
    before: &'a MeterProgress,
    meter: &'a dyn Meter,
    now: Millis,
    seen: ReplyCounts,
    reading: MeterReading,
}

impl<'a> Reader<'a> {
    fn new(before: &'a MeterProgress, meter: &'a dyn Meter, now: Millis) -> Self {
        let mut seen = ReplyCounts::default();
        let open = before.cursors.values().map(|cursor| &cursor.open);
        for &(reply, tokens) in before.counted.iter().chain(open) {
            seen.raise(reply, tokens);
        }
        Self { before, meter, now, seen, reading: MeterReading::default() }
    }

    fn follow(&mut self, agent: String, stamp: LogStamp) -> Result<(), Unreadable> {
        let meter = self.meter;
        let known = self.before.cursors.get(&agent).copied();
        let mut cursor = known.unwrap_or_default();
        // If the position in the log is lost, the entries' dates show which have been counted.
        let (from, counted_before) = match known {
            Some(known) if meter.holds(&agent, known.place) => (known.place.offset, 0),
            Some(known) => (0, known.dated),
            None if agent.is_empty() => (0, 0),
            None => (0, self.before.horizon.dated),
        };
        let (dated_before, mut looked_back) = (cursor.dated, from == 0);
        cursor.place = meter.read(&agent, from..stamp.size, &mut |usage| {
            let at = usage.at.filter(|at| *at < self.now + FURTHEST_AHEAD).unwrap_or(self.now);
            if !looked_back && at <= dated_before && self.seen.get(usage.reply).is_none() {
                looked_back = true;
                _ = meter.read(&agent, from.saturating_sub(LOOK_BACK)..from, &mut |earlier| {
                    self.seen.raise(earlier.reply, earlier.tokens);
                });
            }
            cursor.dated = cursor.dated.max(at);
            cursor.open = self.count(&usage, at, at >= counted_before);
        })?;
        // With its size left out, the log counts as changed, and is taken up again.
        cursor.stamp = if meter.is_out_of_time() { LogStamp { size: 0, ..stamp } } else { stamp };
        self.reading.moved.cursors.insert(agent, cursor);
        Ok(())
    }

    fn count(&mut self, usage: &Usage, at: Millis, is_due: bool) -> Counted {
        let earlier = self.seen.raise(usage.reply, usage.tokens);
        let more = usage.tokens.beyond(earlier.unwrap_or_default());
        let counted = (usage.reply, more.plus(earlier.unwrap_or_default()));
        if is_due && more.total() > 0 {
            self.reading.spent.add(&usage.model, more);
            self.reading.rate.add(at, more.weight(), earlier.is_none());
            remember(&mut self.reading.moved.counted, counted);
        }
        counted
    }
}

/// The highest counts of the latest replies, in bounded memory.
#[derive(Default)]
struct ReplyCounts {
    newer: HashMap<Fingerprint, Tokens>,
    older: HashMap<Fingerprint, Tokens>,
}

impl ReplyCounts {
    fn get(&self, reply: Fingerprint) -> Option<Tokens> {
        self.newer.get(&reply).or_else(|| self.older.get(&reply)).copied()
    }

    /// Raises the reply's counts to at least `tokens`, and returns its earlier counts.
    fn raise(&mut self, reply: Fingerprint, tokens: Tokens) -> Option<Tokens> {
        let earlier = self.get(reply);
        if self.newer.len() >= REPLIES_REMEMBERED {
            self.older = std::mem::take(&mut self.newer);
        }
        self.newer.insert(reply, tokens.plus(earlier.unwrap_or_default().beyond(tokens)));
        earlier
    }
}
