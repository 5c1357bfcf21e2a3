//! One session: its test runs and andon's decisions, in order.

use andon_core::input::Millis;
use andon_core::record::{Action, Event, EventKind, Ruling};
use andon_core::stats::{Counter, Tally, period};
use andon_store::Journal;
use andon_store::history::Trees;
use andon_testlog::TestResult;
use andon_text as text;

use super::html::{escape, label, quiet, rect, rule, svg};
use crate::decisions::call_text;
use crate::output;
use crate::tallies::{Filter, count, repo_name};

/// Of a longer session, the latest are shown.
const MOST_ENTRIES: usize = 150;
const WIDTH: f64 = 1080.0;
const LEFT: f64 = 80.0;
const TOP: f64 = 20.0;
const FLOOR: f64 = 70.0;

pub(crate) struct Timeline {
    id: String,
    repo: String,
    span: (Millis, Millis),
    tally: Tally,
    entries: Vec<Entry>,
    left_out: usize,
}

struct Entry {
    at: Millis,
    /// What happened. It is also its CSS class.
    what: &'static str,
    /// For a test run, how many failed.
    failing: Option<u32>,
    gate: String,
    /// The command or the files.
    subject: String,
    message: String,
}

impl Timeline {
    /// `None` if the filter leaves nothing of the session.
    pub(crate) fn read(journal: &Journal, filter: &Filter, trees: &mut Trees) -> Option<Self> {
        let (mut counter, mut entries) = (Counter::default(), Vec::new());
        let (mut here, mut seen) = (String::new(), None);
        for record in journal.records() {
            let event = &record.event;
            counter.add(event, &record.decision, record.micros);
            here = event.root.as_ref().map_or(here, |root| trees.repo(root));
            if filter.days.contains(&period::day(event.at)) && filter.has_repo(&here) {
                seen.get_or_insert_with(|| (here.clone(), event.at, 0)).2 = event.at;
                if !event.wiring.is_echo() {
                    entries.extend(Entry::test_run(event));
                    entries.extend(Entry::overrides(event));
                }
                let rulings = record.decision.rulings.iter();
                entries.extend(rulings.filter_map(|ruling| Entry::ruling(event, ruling)));
            }
        }
        let ((repo, began, ended), mut tally) = (seen?, Tally::default());
        for ((day, root), part) in counter.finish() {
            if filter.days.contains(&day) && filter.has_repo(&trees.repo(&root)) {
                tally.merge(&part);
            }
        }
        let left_out = entries.len().saturating_sub(MOST_ENTRIES);
        let entries = entries.split_off(left_out);
        let id = journal.id.to_string();
        Some(Self { id, repo, span: (began, ended), tally, entries, left_out })
    }

    pub(crate) fn html(&self, is_unfolded: bool) -> String {
        let ((began, ended), cases) = (self.span, self.tally.all_gates());
        let counts = [
            (cases.warnings, "warned"),
            (cases.blocks, "blocked"),
            (cases.overrides, "overridden"),
        ];
        let key = |(number, what)| format!("<span class=\"key {what}\">{number} {what}</span>");
        let head = format!(
            "<h3>{} <span class=\"quiet\">{} · {} min · {} · {}</span><span class=\"legend\">{}</span></h3>",
            escape(repo_name(&self.repo)),
            moment(began).chars().take(16).collect::<String>(),
            ended.saturating_sub(began).div_ceil(60_000),
            count(self.tally.calls, "tool call"),
            escape(&self.id),
            counts.into_iter().filter(|(number, _)| *number > 0).map(key).collect::<String>(),
        );
        if self.entries.is_empty() {
            let note = quiet("No test ran, and no gate spoke.");
            return format!("<section>{head}{note}</section>\n");
        }
        let mut summary = count(self.entries.len() as u64, "event");
        if self.left_out > 0 {
            summary += &format!(", after {} earlier ones", self.left_out);
        }
        format!(
            "<section>{head}{}<details{}><summary>{summary}</summary><table>{}</table></details></section>\n",
            self.chart(),
            if is_unfolded { " open" } else { "" },
            self.entries.iter().map(Entry::row).collect::<String>(),
        )
    }

    /// Events are spaced evenly, as a session may lie idle for hours.
    fn chart(&self) -> String {
        let most = self.entries.iter().filter_map(|entry| entry.failing).max();
        let lane = if most.is_some() { FLOOR + 12.0 } else { 4.0 };
        let step = (WIDTH - LEFT) / self.entries.len() as f64;
        let (mut marks, mut points) = (String::new(), Vec::new());
        for (index, entry) in self.entries.iter().enumerate() {
            let x = LEFT + (index as f64 + 0.5) * step;
            let tip = format!("{} {} {}", moment(entry.at), entry.gate, entry.word());
            let Some(failing) = entry.failing else {
                let width = (step - 1.0).min(14.0);
                marks += &rect(entry.what, [x - width / 2.0, lane, width, 14.0], &tip);
                continue;
            };
            let y =
                FLOOR - f64::from(failing) / f64::from(most.unwrap_or(0).max(1)) * (FLOOR - TOP);
            points.push(format!("{x:.1},{y:.1}"));
            marks += &format!(
                "<circle class=\"{}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"4\"><title>{}</title></circle>",
                entry.what,
                escape(&tip)
            );
            if step >= 18.0 || Some(failing) == most {
                marks += &label(x, y - 8.0, "middle", &failing.to_string());
            }
        }
        let mut frame =
            label(0.0, lane + 11.0, "start", "decisions") + &rule(LEFT, WIDTH, lane + 7.0);
        if most.is_some() {
            frame +=
                &(label(0.0, FLOOR - 20.0, "start", "failing tests") + &rule(LEFT, WIDTH, FLOOR));
            frame += &format!("<polyline points=\"{}\"/>", points.join(" "));
        }
        svg(WIDTH, lane + 18.0, "Failing tests and decisions, in order", &(frame + &marks))
    }
}

impl Entry {
    fn new(event: &Event, what: &'static str, gate: &str, message: &str) -> Self {
        let (subject, message) = (text::excerpt(&call_text(event), 120), shortened(message));
        Self { at: event.at, what, failing: None, gate: gate.to_owned(), subject, message }
    }

    fn test_run(event: &Event) -> Option<Self> {
        let run = event.run()?;
        let (what, failing) = match run.result {
            TestResult::Green => ("passed", Some(0)),
            // A build that fails, or output that is cut, gives no count to draw.
            TestResult::Red => {
                ("failed", run.failed.or(Some(run.named)).filter(|count| *count > 0))
            }
            TestResult::Unknown => return None,
        };
        let subject = text::excerpt(&run.scope.command, 120);
        Some(Self { failing, subject, ..Self::new(event, what, "", "") })
    }

    fn overrides(event: &Event) -> impl Iterator<Item = Self> {
        let (gates, reason) = match &event.kind {
            EventKind::Allow(allowance) => (&allowance.gates, allowance.reason.as_str()),
            _ => (&event.overridden, ""),
        };
        gates.iter().map(move |gate| Self::new(event, "overridden", gate, reason))
    }

    fn ruling(event: &Event, ruling: &Ruling) -> Option<Self> {
        let what = match ruling.action {
            Action::Warned if ruling.gate == "lesson-recall" => "recalled",
            _ if ruling.is_briefing() => return None,
            Action::Recapped | Action::Lifted | Action::Passed => return None,
            Action::Observed => "observed",
            Action::Warned | Action::Released => "warned",
            Action::Paused | Action::Asked | Action::Denied | Action::SentBack => "blocked",
        };
        Some(Self::new(event, what, &ruling.gate, &ruling.message))
    }

    fn word(&self) -> String {
        match self.failing {
            Some(failing @ 1..) => format!("{failing} failed"),
            _ => self.what.to_owned(),
        }
    }

    fn row(&self) -> String {
        format!(
            "<tr><td class=\"quiet\">{}<td><span class=\"key {}\">{}</span><td>{}<td><code>{}</code><div>{}</div>\n",
            moment(self.at).chars().skip(11).collect::<String>(),
            self.what,
            self.word(),
            escape(&self.gate),
            escape(&self.subject),
            escape(&self.message),
        )
    }
}

fn shortened(message: &str) -> String {
    let lines: Vec<_> = message.lines().take(4).map(|line| text::excerpt(line, 200)).collect();
    lines.join("\n")
}

/// `2026-03-09 14:05:00`.
fn moment(at: Millis) -> String {
    output::time(at).replace('T', " ").chars().take(19).collect()
}
