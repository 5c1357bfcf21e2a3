//! A report as text: the outcome, the findings by impact, the totals, and what was not seen.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use andon_core::record::Action;
use andon_store::lines::Unread;
use andon_text::{self as text, count};

use super::impact::Impact;
use super::report::{Entry, Report};
use crate::output::{self, PLAIN, QUIET, STRONG, say};

const LINES_SHOWN: usize = 4;
const LONGEST_LINE: usize = 300;
/// How many are listed of each kind that could push the blocks off the screen.
const EXAMPLES: usize = 3;

/// Each impact's heading and column, the greatest first.
const IMPACTS: [(Impact, &str, &str); 5] = [
    (Impact::Stopped, "Stopped or sent back", "stopped"),
    (Impact::Paused, "Paused once", "paused"),
    (Impact::ToldUser, "Told to you", "to you"),
    (Impact::ToldAgent, "Notes to the agent", "to agent"),
    (Impact::Recorded, "Only recorded", "recorded"),
];

/// With `all`, no list is cut short.
pub(crate) fn print(report: &Report, all: bool) {
    let examples = if all { usize::MAX } else { EXAMPLES };
    outcome(report);
    if !report.candidate {
        sections(&report.findings, "", examples, |entry| word(entry.action).to_owned());
    }
    let suffix = if report.candidate { ", under either config" } else { ", not as recorded" };
    sections(&report.differences, suffix, examples, |entry| {
        format!("{} -> {}", word(entry.was), word(entry.action))
    });
    totals(report);
    skipped(report, examples);
    limits(report);
}

fn outcome(report: &Report) {
    let sources = [(report.journals, "journal"), (report.transcripts, "transcript")];
    let sources = sources.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(*n, noun));
    say!("Replayed {} from {}.", count(report.events, "event"), text::list(sources));
    let subject = if report.candidate { "With that config, andon" } else { "andon" };
    say!(STRONG, "{subject} would have {}.", deeds(report));
    let differences = count(report.differences.len(), "difference");
    match (report.candidate, report.differences.is_empty()) {
        (true, _) => say!("That config makes {differences} to the findings."),
        (false, true) if report.journals == 0 => {}
        (false, true) => say!("Every recorded finding was reproduced."),
        (false, false) => say!(
            "{differences} from the record. The config or andon has changed, or hooks ran with `--only`."
        ),
    }
    output::line("");
}

/// What andon would have done, worded to follow "would have".
fn deeds(report: &Report) -> String {
    let deed = |findings: &[Entry]| {
        // Several gates can hold up one call, which is still one interruption.
        let places: BTreeSet<_> = findings.iter().map(|entry| &entry.place).collect();
        let (times, number) = (count(places.len(), "time"), findings.len());
        Some(match findings.first()?.impact {
            Impact::Stopped => format!("stopped the agent {times}"),
            Impact::Paused => format!("paused {}", count(places.len(), "call")),
            Impact::ToldUser => format!("told you {}", count(number, "thing")),
            Impact::ToldAgent => format!("given the agent {}", count(number, "note")),
            Impact::Recorded => format!("recorded {} in silence", count(number, "finding")),
        })
    };
    let Some(greatest) = report.findings.first() else { return "found nothing".to_owned() };
    let unstopped = (greatest.impact > Impact::Paused).then(|| "stopped nothing".to_owned());
    let deeds = report.findings.chunk_by(|a, b| a.impact == b.impact).filter_map(deed);
    text::list(unstopped.into_iter().chain(deeds))
}

fn sections(entries: &[Entry], suffix: &str, examples: usize, label: impl Fn(&Entry) -> String) {
    let mut shown = HashSet::new();
    for (impact, heading, _) in IMPACTS {
        let entries: Vec<&Entry> = entries.iter().filter(|entry| entry.impact == impact).collect();
        if entries.is_empty() {
            continue;
        }
        say!(STRONG, "{heading}{suffix} ({})", entries.len());
        let most = if impact <= Impact::Paused { usize::MAX } else { examples };
        let mut by_gate: BTreeMap<&str, usize> = BTreeMap::new();
        for entry in entries {
            let number = by_gate.entry(&entry.gate).or_default();
            *number += 1;
            if *number <= most {
                let is_repeat = entry.message.contains('\n') && !shown.insert(&entry.message);
                finding(entry, &label(entry), is_repeat);
            }
        }
        by_gate.retain(|_, number| *number > most);
        if !by_gate.is_empty() {
            let rest =
                by_gate.iter().map(|(gate, number)| format!("{} from {gate}", number - most));
            say!(QUIET, "  Not shown: {}. `--all` lists them.", text::list(rest));
        }
        output::line("");
    }
}

fn finding(entry: &Entry, label: &str, is_repeat: bool) {
    output::styled(&[
        (PLAIN, &format!("  {}  ", entry.gate)),
        (output::style_of(entry.verdict), label),
        (QUIET, format!("  {}", text::excerpt(&entry.call, 60)).trim_end()),
    ]);
    let mut lines = entry.message.lines().filter(|line| !line.trim().is_empty());
    for line in lines.by_ref().take(if is_repeat { 1 } else { LINES_SHOWN }) {
        say!("      {}", text::excerpt(line, LONGEST_LINE));
    }
    match lines.count() {
        0 => {}
        _ if is_repeat => say!(QUIET, "      and the rest as above"),
        more => say!(QUIET, "      and {}", count(more, "more line")),
    }
    say!(QUIET, "      {}  {}", entry.place, entry.time);
}

fn totals(report: &Report) {
    let mut columns: Vec<(&str, Vec<&Entry>)> = Vec::new();
    for (impact, _, title) in IMPACTS {
        let findings = report.findings.iter().filter(|entry| entry.impact == impact);
        columns.push((title, findings.collect()));
    }
    columns.push(("differ", report.differences.iter().collect()));
    columns.retain(|(_, entries)| !entries.is_empty());
    // Each gate's greatest impact, and its number in each column.
    let mut rows: HashMap<&str, (Impact, Vec<usize>)> = HashMap::new();
    for (column, (_, entries)) in columns.iter().enumerate() {
        for entry in entries {
            let (greatest, cells) =
                rows.entry(&entry.gate).or_insert_with(|| (entry.impact, vec![0; columns.len()]));
            *greatest = entry.impact.min(*greatest);
            cells[column] += 1;
        }
    }
    let Some(width) = rows.keys().map(|gate| gate.len().max(4)).max() else { return };
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|(gate, (greatest, cells))| (*greatest, Reverse(cells.clone()), *gate));
    let titles: String = columns.iter().map(|(title, _)| format!("  {title:>8}")).collect();
    say!(STRONG, "{:width$}{titles}", "gate");
    for (gate, (_, cells)) in rows {
        let cells: String = cells.iter().map(|cell| format!("  {cell:>8}")).collect();
        say!("{gate:width$}{cells}");
    }
    output::line("");
}

fn skipped(report: &Report, examples: usize) {
    for lines in report.skipped.chunk_by(|a, b| a.why == b.why) {
        let Some(first) = lines.first() else { continue };
        let what = match first.why {
            Unread::Torn => count(lines.len(), "torn line"),
            Unread::TooLong => format!("{} too long to read", count(lines.len(), "line")),
            Unread::Unknown => {
                format!("{} that this andon does not know", count(lines.len(), "journal line"))
            }
        };
        let places = lines.iter().take(examples).map(|line| line.place.to_string());
        let more = lines.len().saturating_sub(examples);
        let more = (more > 0).then(|| format!("{more} more"));
        say!(QUIET, "Skipped {what}: {}", text::list(places.chain(more)));
    }
    for why in report.skipped_files.iter().take(examples) {
        say!(QUIET, "Skipped: {why}.");
    }
    if let more @ 1.. = report.skipped_files.len().saturating_sub(examples) {
        say!(QUIET, "Skipped {}. `--all` lists them.", count(more, "more file"));
    }
}

fn limits(report: &Report) {
    if report.journals > 0 && (report.candidate || !report.differences.is_empty()) {
        say!(
            QUIET,
            "A journal lacks the facts for a gate that was off, and for paths or commands that \
             the config did not name then. The session's transcript has them."
        );
    }
    if report.transcripts > 0 {
        say!(
            QUIET,
            "Files and git cannot be seen as they were, so a plan's evidence is unverified. \
             The agent heard none of this, so each block is shown once a turn."
        );
    }
}

fn word(action: Option<Action>) -> &'static str {
    match action {
        None => "silent",
        Some(Action::Observed) => "observed",
        Some(Action::Lifted) => "lifted",
        Some(Action::Passed) => "made again",
        Some(Action::Warned) => "warned",
        Some(Action::Recapped) => "warned again",
        Some(Action::Released) => "unverified",
        Some(Action::Paused) => "paused",
        Some(Action::Asked) => "put to you",
        Some(Action::Denied) => "refused",
        Some(Action::SentBack) => "sent back",
    }
}
