//! `andon stats`: how often each gate spoke, and how often it was overruled.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use andon_core::config::Config;
use andon_core::stats::{GateTally, Lessons};
use andon_lessons::lesson::Lesson;
use andon_store::history::{Totals, expiry};
use andon_store::lessons::Sources;
use andon_text as text;
use clap::Args;
use serde::Serialize;

use crate::arguments::Format;
use crate::context;
use crate::failure::{DONE, Outcome, failure};
use crate::output::{self, DOUBTFUL, PLAIN, STRONG, say};
use crate::tallies::{
    By, Figures, Miscalibration, Selection, count, group, milliseconds, percent, sum,
};

#[derive(Args)]
#[command(after_help = "Examples:\n  andon stats --since 30d\n  andon stats --by week --repo .")]
pub(crate) struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// What each row stands for
    #[arg(long, value_enum, default_value = "gate", ignore_case = true)]
    by: By,
    /// Count only this gate's warnings, blocks and overrides
    #[arg(long)]
    gate: Option<String>,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Row {
    Gate(GateTally),
    Whole(Box<Figures>),
}

#[derive(Serialize)]
struct Stats {
    total: Figures,
    by: By,
    rows: BTreeMap<String, Row>,
    miscalibrated: Vec<Miscalibration>,
    unused_lessons: Vec<UnusedLesson>,
}

/// A lesson that many sessions were shown, and that none is known to have used.
#[derive(Serialize)]
struct UnusedLesson {
    id: String,
    path: String,
    shown: u32,
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    let workspace = context::workspace()?;
    let filter = arguments.selection.filter()?;
    let swept = expiry::sweep(&workspace);
    let (mut totals, trouble) = Totals::gather(&workspace);
    let unswept = swept.err().map(|why| format!("old journals could not be expired: {why}"));
    trouble.or(unswept).into_iter().for_each(output::complain);
    if let Some(name) = &arguments.gate {
        keep_gate(&workspace.config, &mut totals, name)?;
    }
    filter.apply(&mut totals);

    let total = sum(&totals);
    let whole = |(name, tally)| (name, Row::Whole(Box::new(Figures::new(&tally))));
    let rows = match arguments.by {
        By::Gate => total.gates.iter().map(|(id, gate)| (id.clone(), Row::Gate(*gate))).collect(),
        by => group(&totals, by).into_iter().map(whole).collect(),
    };
    let miscalibrated = Miscalibration::all(&total);
    let unused_lessons = unused_lessons(&arguments.selection.lesson_sources(&workspace));
    let stats = Stats {
        total: Figures::new(&total),
        by: arguments.by,
        rows,
        miscalibrated,
        unused_lessons,
    };
    match arguments.format.json {
        true => output::json(&stats),
        false if totals.days.is_empty() => say!("andon has recorded nothing to count."),
        false => stats.print(),
    }
    DONE
}

/// The most shown first.
fn unused_lessons(sources: &Sources) -> Vec<UnusedLesson> {
    let record = sources.outcomes().map_err(output::complain).ok().filter(|it| !it.is_empty());
    let Some(record) = record else { return Vec::new() };
    let unused = |Lesson { card, .. }| {
        let outcomes = Some(record.of(&card)).filter(|outcomes| outcomes.is_unused(&card))?;
        Some(UnusedLesson { id: card.id, path: card.path, shown: outcomes.shown })
    };
    let mut unused = Vec::from_iter(sources.all().lessons.into_iter().filter_map(unused));
    unused.sort_by_key(|lesson| Reverse(lesson.shown));
    unused
}

/// Drops all gates but one. It may be one of this project's, or another project's rule that a journal knows.
fn keep_gate(config: &Config, totals: &mut Totals, name: &str) -> Outcome<()> {
    let (total, configured) = (sum(totals), Vec::from_iter(config.gates()));
    let known = configured.iter().map(|gate| gate.id).chain(total.gates.keys().map(String::as_str));
    if !known.clone().any(|id| text::same_name(id, name)) {
        let (name, hint) = (text::excerpt(name, 40), text::suggestion(name, known));
        return Err(failure!("there is no record of a gate `{name}`{hint}"));
    }
    for tally in totals.days.values_mut().flat_map(BTreeMap::values_mut) {
        let of_hosts = tally.hosts.values_mut().map(|tally| &mut tally.gates);
        for gates in of_hosts.chain([&mut tally.gates]) {
            gates.retain(|id, _| text::same_name(id, name));
        }
    }
    Ok(())
}

impl Stats {
    fn print(&self) {
        print_total(&self.total);
        let width = self.rows.keys().map(|name| name.chars().count()).max().unwrap_or(0);
        let mut heads =
            vec!["warnings", "blocks", "overrides", "rate", "would warn", "would block"];
        if self.by != By::Gate {
            heads.extend(["sessions", "plans", "lessons", "halts"]);
        }
        let line = |name: &str, cells: &[String]| {
            let pad = |(cell, head): (_, &&str)| format!("  {cell:>0$}", head.len());
            format!("{name:width$}{}", cells.iter().zip(&heads).map(pad).collect::<String>())
        };
        if !self.rows.is_empty() {
            output::line("");
            output::styled(&[(STRONG, &format!("{:width$}  {}", "", heads.join("  ")))]);
        }
        self.rows.iter().for_each(|(name, row)| output::line(line(name, &row.cells())));
        for flagged in &self.miscalibrated {
            output::line("");
            output::styled(&[(DOUBTFUL, &flagged.sentence())]);
            output::styled(&[(PLAIN, "  "), (STRONG, &flagged.relax)]);
        }
        if !self.unused_lessons.is_empty() {
            say!(
                "\nThese lessons rank lower: they are shown often, and were never opened, cited or heeded."
            );
            for UnusedLesson { id, shown, .. } in &self.unused_lessons {
                output::styled(&[
                    (STRONG, &format!("  {id}")),
                    (PLAIN, &format!(", in {shown} sessions")),
                ]);
            }
            say!(
                "`andon lesson confirm ID` keeps one at its rank, and `andon lesson retire ID` drops it."
            );
        }
    }
}

impl Row {
    fn cells(&self) -> Vec<String> {
        let cases = match self {
            Self::Gate(cases) => cases,
            Self::Whole(whole) => &whole.cases,
        };
        let mut numbers = vec![cases.warnings, cases.blocks, cases.overrides];
        numbers.extend([cases.would_warn, cases.would_block]);
        if let Self::Whole(whole) = self {
            numbers.extend([
                whole.sessions,
                whole.plans.count,
                whole.lessons.retrieved,
                whole.loops_halted,
            ]);
        }
        let mut cells: Vec<String> = numbers.iter().map(u64::to_string).collect();
        cells.insert(3, percent(cases.overrides, cases.blocks));
        cells
    }
}

fn print_total(total: &Figures) {
    let Figures { sessions, calls, plans, lessons, cases, loops_halted, .. } = total;
    say!("Sessions: {sessions}, with {}", count(*calls, "tool call"));
    let [warnings, blocks] = [count(cases.warnings, "warning"), count(cases.blocks, "block")];
    say!("Gates:    {warnings}, {blocks}, {} overridden", cases.overrides);
    say!("Plans:    {}, with {}", plans.count, count(plans.revisions, "revision"));
    let share = |(name, had): (_, &u64)| format!("{name} {}", percent(*had, plans.count));
    if plans.count > 0 {
        say!("Sections: {}", Vec::from_iter(plans.sections.iter().map(share)).join(", "));
    }
    let Lessons { retrieved, weighed, heeded, retrieval_gaps } = lessons;
    let gaps = count(*retrieval_gaps, "retrieval gap");
    say!("Lessons:  {retrieved} retrieved, {heeded} of {weighed} heeded in plans, {gaps}");
    say!("Loops:    {loops_halted} halted");
    let [median, p95] = [total.median_micros, total.p95_micros].map(milliseconds);
    say!("Latency:  median {median}, 95th percentile {p95}");
}
