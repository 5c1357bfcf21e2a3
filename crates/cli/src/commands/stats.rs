//! `andon stats`: how often each gate spoke, and how often it was overruled.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use andon_core::config::Config;
use andon_core::stats::{GateTally, Lessons, Plans, Tally, period};
use andon_store::history::{Totals, expiry};
use andon_store::{Homes, Repo};
use andon_text as text;
use andon_text::date::day_text;
use anstyle::Style;
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::Format;
use crate::failure::{Failure, Outcome};
use crate::output::{self, DOUBTFUL, STRONG};

#[derive(Args)]
#[command(after_help = "Examples:\n  andon stats --since 30d\n  andon stats --by week --repo .")]
pub struct Arguments {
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

/// The days and the repository to count.
#[derive(Args)]
pub struct Selection {
    /// The first day, in UTC: a date such as 2026-03-09, or an age such as 30d or 4w
    #[arg(long, value_name = "WHEN", value_parser = day)]
    since: Option<u32>,
    /// The last day
    #[arg(long, value_name = "WHEN", value_parser = day)]
    until: Option<u32>,
    /// Only the repository that holds this folder, with all its worktrees
    #[arg(long, value_name = "PATH")]
    repo: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum By {
    Day,
    Week,
    Month,
    Gate,
    Repo,
}

/// A tally as it is shown.
#[derive(Serialize)]
pub struct Figures {
    pub sessions: u64,
    pub calls: u64,
    #[serde(flatten)]
    pub cases: GateTally,
    pub plans: Plans,
    pub lessons: Lessons,
    pub loops_halted: u64,
    pub median_micros: Option<u64>,
    pub p95_micros: Option<u64>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Row {
    Gate(GateTally),
    Whole(Box<Figures>),
}

#[derive(Serialize)]
pub struct Miscalibration {
    gate: String,
    blocks: u64,
    overrides: u64,
    /// The config line that would make it only warn.
    pub relax: String,
}

#[derive(Serialize)]
struct Stats {
    total: Figures,
    by: By,
    rows: BTreeMap<String, Row>,
    miscalibrated: Vec<Miscalibration>,
}

fn day(text: &str) -> Result<u32, &'static str> {
    period::parse(text, period::day(andon_store::clock::now()))
        .ok_or("expected a date such as 2026-03-09, or an age such as 30d or 4w")
}

pub fn run(arguments: &Arguments) -> Outcome {
    let workspace = super::workspace()?;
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
    let rows = match arguments.by {
        By::Gate => total.gates.iter().map(|(id, it)| (id.clone(), Row::Gate(*it))).collect(),
        by => group(&totals, by)
            .into_iter()
            .map(|(name, tally)| (name, Row::Whole(Box::new(Figures::new(&tally)))))
            .collect(),
    };
    let miscalibrated = Miscalibration::all(&total);
    let stats = Stats { total: Figures::new(&total), by: arguments.by, rows, miscalibrated };
    match arguments.format.json {
        true => output::json(&stats),
        false if totals.days.is_empty() => output::line("andon has recorded nothing to count."),
        false => stats.print(),
    }
    Ok(ExitCode::SUCCESS)
}

/// A gate may be one of this project's, or another project's rule that a journal knows.
fn keep_gate(config: &Config, totals: &mut Totals, name: &str) -> Result<(), Failure> {
    let (total, configured) = (sum(totals), Vec::from_iter(config.gates()));
    let known = configured.iter().map(|it| it.id).chain(total.gates.keys().map(String::as_str));
    if !known.clone().any(|id| text::same_name(id, name)) {
        let (name, hint) = (text::excerpt(name, 40), text::suggestion(name, known));
        return Err(Failure::new(format!("there is no record of a gate `{name}`{hint}")));
    }
    for tally in totals.days.values_mut().flat_map(BTreeMap::values_mut) {
        tally.gates.retain(|id, _| text::same_name(id, name));
    }
    Ok(())
}

/// A [`Selection`] that has been checked.
pub struct Filter {
    pub days: std::ops::RangeInclusive<u32>,
    /// The keys that the repository has had.
    repo: Option<Vec<String>>,
}

impl Selection {
    pub fn filter(&self) -> Result<Filter, Failure> {
        let days = self.since.unwrap_or(0)..=self.until.unwrap_or(u32::MAX);
        if days.is_empty() {
            return Err(Failure::new("--since is later than --until"));
        }
        let keys = |path: &PathBuf| match path.canonicalize() {
            Ok(path) => {
                let (homes, repo) = (Homes::from_env()?, Repo::discover(&path, None));
                repo.renew_key(&homes);
                Ok(repo.all_keys(&homes))
            }
            Err(why) => Err(Failure::new(format!("{} cannot be read: {why}", path.display()))),
        };
        Ok(Filter { days, repo: self.repo.as_ref().map(keys).transpose()? })
    }
}

impl Filter {
    pub fn has_repo(&self, key: &String) -> bool {
        self.repo.as_ref().is_none_or(|keys| keys.contains(key))
    }

    pub fn apply(&self, totals: &mut Totals) {
        totals.days.retain(|day, repos| {
            repos.retain(|key, _| self.has_repo(key));
            self.days.contains(day) && !repos.is_empty()
        });
    }
}

pub fn sum(totals: &Totals) -> Tally {
    let mut total = Tally::default();
    totals.days.values().flat_map(BTreeMap::values).for_each(|tally| total.merge(tally));
    total
}

pub fn group(totals: &Totals, by: By) -> BTreeMap<String, Tally> {
    let mut groups: BTreeMap<String, Tally> = BTreeMap::new();
    for (&day, repos) in &totals.days {
        for (repo, tally) in repos {
            let name = match by {
                By::Week => day_text(period::monday(day)),
                By::Month => period::month_text(day),
                By::Repo => repo.clone(),
                By::Day | By::Gate => day_text(day),
            };
            groups.entry(name).or_default().merge(tally);
        }
    }
    if by != By::Repo {
        return groups;
    }
    // A repository goes by its name alone, unless another has the same.
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    groups.keys().for_each(|key| *uses.entry(repo_name(key).into()).or_default() += 1);
    let shown = |key: String| match uses.get(repo_name(&key)) {
        Some(1) => repo_name(&key).to_owned(),
        _ => key,
    };
    groups.into_iter().map(|(key, tally)| (shown(key), tally)).collect()
}

pub fn repo_name(key: &str) -> &str {
    key.rsplit_once('-').map(|(name, _)| name).filter(|name| !name.is_empty()).unwrap_or(key)
}

pub fn percent(part: u64, whole: u64) -> String {
    (part * 100 + whole / 2).checked_div(whole).map_or("-".into(), |it| format!("{it}%"))
}

pub fn milliseconds(micros: Option<u64>) -> String {
    micros.map_or("-".into(), |micros| format!("{} ms", micros as f64 / 1000.0))
}

pub fn count(number: u64, noun: &str) -> String {
    text::count(number as usize, noun)
}

impl Figures {
    pub fn new(tally: &Tally) -> Self {
        Self {
            sessions: tally.sessions,
            calls: tally.calls,
            cases: tally.all_gates(),
            plans: tally.plans.clone(),
            lessons: tally.lessons,
            loops_halted: tally.loops_halted,
            median_micros: tally.latency.percentile(50),
            p95_micros: tally.latency.percentile(95),
        }
    }

    fn print(&self) {
        let Self { plans, lessons, cases, .. } = self;
        output::line(format!(
            "Sessions: {}, with {}",
            self.sessions,
            count(self.calls, "tool call")
        ));
        let [warnings, blocks] = [count(cases.warnings, "warning"), count(cases.blocks, "block")];
        output::line(format!("Gates:    {warnings}, {blocks}, {} overridden", cases.overrides));
        output::line(format!(
            "Plans:    {}, with {}",
            plans.count,
            count(plans.revisions, "revision")
        ));
        let share = |(name, had): (_, &u64)| format!("{name} {}", percent(*had, plans.count));
        if plans.count > 0 {
            output::line(format!(
                "Sections: {}",
                Vec::from_iter(plans.sections.iter().map(share)).join(", ")
            ));
        }
        let Lessons { retrieved, weighed, heeded, retrieval_gaps } = lessons;
        let gaps = count(*retrieval_gaps, "retrieval gap");
        output::line(format!(
            "Lessons:  {retrieved} retrieved, {heeded} of {weighed} heeded in plans, {gaps}"
        ));
        output::line(format!("Loops:    {} halted", self.loops_halted));
        let [median, p95] = [self.median_micros, self.p95_micros].map(milliseconds);
        output::line(format!("Latency:  median {median}, 95th percentile {p95}"));
    }
}

impl Miscalibration {
    pub fn all(total: &Tally) -> Vec<Self> {
        let flagged = total.gates.iter().filter(|(_, it)| it.is_miscalibrated());
        flagged
            .map(|(id, it)| Self {
                gate: id.clone(),
                blocks: it.blocks,
                overrides: it.overrides,
                relax: format!("gates: {{ {id}: {{ level: warn }} }}"),
            })
            .collect()
    }

    pub fn sentence(&self) -> String {
        let Self { gate, blocks, overrides, .. } = self;
        format!(
            "{gate} looks miscalibrated: {overrides} of its {blocks} blocks ({}) were overridden. \
             To have it only warn, merge this into .andon/config.yaml:",
            percent(*overrides, *blocks)
        )
    }
}

impl Stats {
    fn print(&self) {
        self.total.print();
        let width = self.rows.keys().map(|name| name.chars().count()).max().unwrap_or(0);
        let mut heads =
            vec!["warnings", "blocks", "overrides", "rate", "would warn", "would block"];
        if self.by != By::Gate {
            heads.extend(["sessions", "plans", "lessons", "halts"]);
        }
        let row = |name: &str, cells: &[String]| {
            let pad = |(cell, head): (_, &&str)| format!("  {cell:>0$}", head.len());
            format!("{name:width$}{}", cells.iter().zip(&heads).map(pad).collect::<String>())
        };
        if !self.rows.is_empty() {
            output::line("");
            output::styled(&[(STRONG, &format!("{:width$}  {}", "", heads.join("  ")))]);
        }
        self.rows.iter().for_each(|(name, it)| output::line(row(name, &it.cells())));
        for flagged in &self.miscalibrated {
            output::line("");
            output::styled(&[(DOUBTFUL, &flagged.sentence())]);
            output::styled(&[(Style::new(), "  "), (STRONG, &flagged.relax)]);
        }
    }
}

impl Row {
    fn cells(&self) -> Vec<String> {
        let (it, more) = match self {
            Self::Gate(it) => (it, Vec::new()),
            Self::Whole(it) => (
                &it.cases,
                vec![it.sessions, it.plans.count, it.lessons.retrieved, it.loops_halted],
            ),
        };
        let said = [it.warnings, it.blocks, it.overrides].map(|it| it.to_string());
        let rest = [it.would_warn, it.would_block].into_iter().chain(more).map(|it| it.to_string());
        said.into_iter().chain([percent(it.overrides, it.blocks)]).chain(rest).collect()
    }
}
