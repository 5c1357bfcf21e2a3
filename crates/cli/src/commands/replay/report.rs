//! What a replay found: what would have been said, how that differs, and the totals.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use andon_core::input::Millis;
use andon_core::record::{Action, Event, Level, Ruling, Verdict};
use andon_store::lines::Unread;
use serde::Serialize;

use super::impact::Impact;
use crate::decisions::call_text;
use crate::output;

#[derive(Default, Serialize)]
pub(crate) struct Report {
    /// Another config was tried, and `findings` and `totals` are its own.
    #[serde(rename = "trial")]
    pub candidate: bool,
    pub journals: usize,
    pub transcripts: usize,
    pub events: usize,
    #[serde(rename = "decisions")]
    pub findings: Vec<Entry>,
    pub differences: Vec<Entry>,
    totals: BTreeMap<String, Total>,
    /// What only informs the agent. These are no findings, so nothing counts or compares them.
    briefings: Vec<Entry>,
    skipped_lines: usize,
    pub skipped: Vec<SkippedLine>,
    /// One sentence for each.
    pub skipped_files: Vec<String>,
}

/// A line of a transcript or a journal.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Place {
    file: String,
    line: u64,
}

impl Place {
    pub(crate) fn new(file: &Path, line: u64) -> Self {
        Self { file: file.to_string_lossy().into_owned(), line }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Where an event comes from.
pub(crate) struct Origin<'a> {
    pub session: &'a str,
    /// When that session began.
    pub began: Millis,
    pub place: Place,
}

#[derive(Serialize)]
pub(crate) struct Entry {
    pub session: String,
    #[serde(flatten)]
    pub place: Place,
    pub time: String,
    pub gate: String,
    /// In a difference, the greater of the two.
    pub impact: Impact,
    pub verdict: Verdict,
    /// `None` if the gate is now silent.
    pub action: Option<Action>,
    /// In a difference, what the gate did before, unless it was silent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Action>,
    /// The command or the files that it is about.
    pub call: String,
    pub message: String,
    remedy: String,
    #[serde(skip)]
    level: Level,
    #[serde(skip)]
    session_began: Millis,
}

#[derive(Default, Serialize)]
struct Total {
    allow: u64,
    warn: u64,
    block: u64,
    differences: u64,
}

#[derive(Serialize)]
pub(crate) struct SkippedLine {
    #[serde(flatten)]
    pub place: Place,
    pub why: Unread,
}

impl Report {
    pub(crate) fn new(candidate: bool) -> Self {
        Self { candidate, ..Self::default() }
    }

    /// Takes in one event's rulings, and those to compare them with.
    pub(crate) fn add(
        &mut self,
        origin: &Origin,
        event: &Event,
        before: Option<&[Ruling]>,
        now: &[Ruling],
    ) {
        if !event.wiring.is_echo() {
            self.events += 1;
        }
        // As a journal would have them, which is what they are compared with.
        let now = &Vec::from_iter(now.iter().filter_map(andon_store::redacted::as_stored));
        for ruling in now {
            let entry = Entry::new(origin, event, ruling, now);
            if ruling.is_briefing() {
                self.briefings.push(entry);
                continue;
            }
            let total = self.totals.entry(ruling.gate.clone()).or_default();
            match entry.verdict {
                Verdict::Allow => total.allow += 1,
                Verdict::Warn => total.warn += 1,
                Verdict::Block => total.block += 1,
            }
            self.findings.push(entry);
        }
        if let Some(before) = before {
            self.compare(origin, event, before, now);
        }
    }

    fn compare(&mut self, origin: &Origin, event: &Event, before: &[Ruling], now: &[Ruling]) {
        let is_finding = |ruling: &&Ruling| !ruling.is_briefing();
        let mut gone: Vec<&Ruling> = before.iter().filter(is_finding).collect();
        // With a candidate config, only the action and the message are compared.
        let same = |a: &Ruling, b: &Ruling| {
            (&a.gate, a.action, &a.message) == (&b.gate, b.action, &b.message)
                && (self.candidate || (a.level, a.key, &a.remedy) == (b.level, b.key, &b.remedy))
        };
        let mut new: Vec<&Ruling> = now.iter().filter(is_finding).collect();
        new.retain(|ruling| gone.extract_if(.., |old| same(old, ruling)).next().is_none());
        let mut differences = Vec::new();
        for ruling in new {
            let mut entry = Entry::new(origin, event, ruling, now);
            if let Some(old) = gone.extract_if(.., |old| old.gate == ruling.gate).next() {
                entry.was = Some(old.action);
                entry.impact = entry.impact.min(Impact::of(old, before, event));
            }
            differences.push(entry);
        }
        differences.extend(gone.into_iter().map(|old| Entry {
            verdict: Verdict::Allow,
            action: None,
            was: Some(old.action),
            ..Entry::new(origin, event, old, before)
        }));
        for difference in differences {
            self.totals.entry(difference.gate.clone()).or_default().differences += 1;
            self.differences.push(difference);
        }
    }

    pub(crate) fn skip(&mut self, place: Place, why: Unread) {
        self.skipped_lines += 1;
        self.skipped.push(SkippedLine { place, why });
    }

    /// Puts the greatest impact first, and within that the latest session, in its own order.
    pub(crate) fn rank(&mut self) {
        for entries in [&mut self.findings, &mut self.differences] {
            entries.sort_by_key(|entry| {
                // Where nobody was told, the level shows what the gate would do if it were on.
                let level = (entry.impact == Impact::Recorded).then_some(entry.level);
                (entry.impact, Reverse(level), Reverse(entry.session_began))
            });
        }
        self.skipped.sort_by(|a, b| (a.why, &a.place).cmp(&(b.why, &b.place)));
    }
}

impl Entry {
    fn new(origin: &Origin, event: &Event, ruling: &Ruling, all: &[Ruling]) -> Self {
        Self {
            session: origin.session.to_owned(),
            place: origin.place.clone(),
            time: output::time(event.at),
            gate: ruling.gate.clone(),
            impact: Impact::of(ruling, all, event),
            verdict: ruling.action.verdict(),
            action: Some(ruling.action),
            was: None,
            call: call_text(event),
            message: ruling.message.clone(),
            remedy: ruling.remedy.clone(),
            level: ruling.level,
            session_began: origin.began,
        }
    }
}
