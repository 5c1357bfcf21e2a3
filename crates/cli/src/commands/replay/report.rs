//! What a replay found: what would have been said, how that differs, and the totals.

use std::collections::{BTreeMap, HashSet};

use andon_core::record::{Action, Event, Ruling, Verdict};
use andon_text as text;
use andon_text::{Fingerprint, count};
use serde::Serialize;

use crate::decisions::call_text;
use crate::output::{self, PLAIN, QUIET, STRONG, say};

const LINES_SHOWN: usize = 4;
const LONGEST_LINE: usize = 300;

#[derive(Default, Serialize)]
pub(crate) struct Report {
    /// Another config was tried, and `said` and `totals` are its own.
    #[serde(rename = "trial")]
    candidate: bool,
    pub journals: usize,
    pub transcripts: usize,
    events: usize,
    pub skipped_lines: u64,
    /// One sentence for each.
    pub skipped_files: Vec<String>,
    #[serde(rename = "decisions")]
    said: Vec<Entry>,
    differences: Vec<Entry>,
    totals: BTreeMap<String, Total>,
}

#[derive(Serialize)]
struct Entry {
    session: String,
    time: String,
    gate: String,
    verdict: Verdict,
    /// `None` if the gate is now silent.
    action: Option<Action>,
    /// In a difference, what the gate did before, unless it was silent.
    #[serde(skip_serializing_if = "Option::is_none")]
    was: Option<Action>,
    /// The command or the files that it is about.
    call: String,
    message: String,
    remedy: String,
}

#[derive(Default, Serialize)]
struct Total {
    allow: u64,
    warn: u64,
    block: u64,
    differences: u64,
}

/// The blocks shown so far in a turn. The agent of a past session was never told of a block, and
/// so runs into it again and again.
#[derive(Default)]
pub(crate) struct BlocksShown(HashSet<Fingerprint>);

impl BlocksShown {
    pub(crate) fn see(&mut self, event: &Event) {
        if event.is_users_prompt() {
            self.0.clear();
        }
    }

    pub(crate) fn is_news(&mut self, ruling: &Ruling) -> bool {
        ruling.action.verdict() != Verdict::Block || self.0.insert(ruling.key)
    }
}

impl Report {
    pub(crate) fn new(candidate: bool) -> Self {
        Self { candidate, ..Self::default() }
    }

    /// Takes in one event's rulings, and those to compare them with.
    pub(crate) fn add(
        &mut self,
        session: &str,
        event: &Event,
        before: Option<&[Ruling]>,
        now: &[Ruling],
    ) {
        if !event.wiring.is_echo() {
            self.events += 1;
        }
        let entry = |ruling: &Ruling, action: Option<Action>, was| Entry {
            session: session.to_owned(),
            time: output::time(event.at),
            gate: ruling.gate.clone(),
            verdict: action.map(Action::verdict).unwrap_or_default(),
            action,
            was,
            call: call_text(event),
            message: ruling.message.clone(),
            remedy: ruling.remedy.clone(),
        };
        for ruling in now {
            self.said.push(entry(ruling, Some(ruling.action), None));
            let total = self.totals.entry(ruling.gate.clone()).or_default();
            match ruling.action.verdict() {
                Verdict::Allow => total.allow += 1,
                Verdict::Warn => total.warn += 1,
                Verdict::Block => total.block += 1,
            }
        }
        let Some(before) = before else { return };
        let mut gone: Vec<&Ruling> = before.iter().collect();
        // With a candidate config, only the action and the message are compared.
        let same = |a: &Ruling, b: &Ruling| {
            (&a.gate, a.action, &a.message) == (&b.gate, b.action, &b.message)
                && (self.candidate || (a.level, a.key, &a.remedy) == (b.level, b.key, &b.remedy))
        };
        let mut new: Vec<&Ruling> = now.iter().collect();
        new.retain(|ruling| gone.extract_if(.., |old| same(old, ruling)).next().is_none());
        let mut differences = Vec::new();
        for ruling in new {
            let was = gone.extract_if(.., |old| old.gate == ruling.gate).next();
            differences.push(entry(ruling, Some(ruling.action), was.map(|old| old.action)));
        }
        differences.extend(gone.into_iter().map(|old| entry(old, None, Some(old.action))));
        for difference in differences {
            self.totals.entry(difference.gate.clone()).or_default().differences += 1;
            self.differences.push(difference);
        }
    }

    pub(crate) fn print(&self) {
        if !self.candidate {
            list(&self.said, |entry| word(entry.action).to_owned());
            if !self.differences.is_empty() {
                say!(STRONG, "Not as recorded:\n");
            }
        }
        list(&self.differences, |entry| format!("{} -> {}", word(entry.was), word(entry.action)));
        self.print_totals();
        let sources = [(self.journals, "journal"), (self.transcripts, "transcript")];
        let sources = sources.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(*n, noun));
        say!("Replayed {} from {}.", count(self.events, "event"), text::list(sources));
        let differences = count(self.differences.len(), "difference");
        match (self.candidate, self.differences.is_empty()) {
            (true, _) => say!("That config makes {differences}."),
            (false, true) if self.journals == 0 => {}
            (false, true) => say!("Every recorded decision was reproduced."),
            (false, false) => say!(
                "{differences} from the record. The config or andon has changed, or hooks ran with `--only`."
            ),
        }
        self.print_limits();
    }

    fn print_totals(&self) {
        let Some(width) = self.totals.keys().map(|gate| gate.len().max(4)).max() else {
            return say!("No gate would have spoken.");
        };
        let compared = self.candidate || !self.differences.is_empty();
        let row = |gate: &str, cells: [String; 4]| {
            let cells = cells.iter().take(if compared { 4 } else { 3 });
            cells.fold(format!("{gate:width$}"), |row, cell| format!("{row}  {cell:>7}"))
        };
        say!(STRONG, "{}", row("gate", ["allow", "warn", "block", "differ"].map(String::from)));
        for (gate, Total { allow, warn, block, differences }) in &self.totals {
            output::line(row(gate, [allow, warn, block, differences].map(u64::to_string)));
        }
        output::line("");
    }

    fn print_limits(&self) {
        let note = |text: &str| say!(QUIET, "{text}");
        if self.skipped_lines > 0 {
            let lines = count(self.skipped_lines as usize, "line");
            note(&format!("Skipped {lines}: torn, too long or of an unknown kind."));
        }
        self.skipped_files.iter().for_each(|why| note(&format!("Skipped: {why}.")));
        if self.journals > 0 && (self.candidate || !self.differences.is_empty()) {
            note(
                "A journal lacks the facts for a gate that was off, and for paths or commands that \
                 the config did not name then. The session's transcript has them.",
            );
        }
        if self.transcripts > 0 {
            note(
                "Files and git cannot be seen as they were, so a plan's evidence is unverified. \
                 The agent heard none of this, so each block is shown once a turn.",
            );
        }
    }
}

fn list(entries: &[Entry], label: impl Fn(&Entry) -> String) {
    let mut shown = HashSet::new();
    for entries in entries.chunk_by(|a, b| a.session == b.session) {
        let session = entries.first().map_or("", |entry| &entry.session);
        say!(STRONG, "session {}", text::excerpt(session, 80));
        for entry in entries {
            output::styled(&[
                (QUIET, &format!("  {}  ", entry.time)),
                (output::style_of(entry.verdict), &label(entry)),
                (PLAIN, &format!("  {}", entry.gate)),
                (QUIET, format!("  {}", text::excerpt(&entry.call, 60)).trim_end()),
            ]);
            if entry.message.contains('\n') && !shown.insert(&entry.message) {
                say!(QUIET, "      the same as above");
                continue;
            }
            let mut lines = entry.message.lines().filter(|line| !line.trim().is_empty());
            for line in lines.by_ref().take(LINES_SHOWN) {
                say!("      {}", text::excerpt(line, LONGEST_LINE));
            }
            if let more @ 1.. = lines.count() {
                say!(QUIET, "      and {}", count(more, "more line"));
            }
        }
        output::line("");
    }
}

fn word(action: Option<Action>) -> &'static str {
    match action {
        None => "silent",
        Some(Action::Observed) => "allow (observed)",
        Some(Action::Lifted) => "allow (lifted)",
        Some(Action::Passed) => "allow (made again)",
        Some(Action::Paused) => "block (once)",
        Some(Action::Asked) => "block (ask)",
        Some(action) => action.verdict().into_str(),
    }
}
