//! Selects, groups and words the totals, for `andon stats` and `andon report`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use andon_core::stats::{GateTally, Lessons, Plans, Tally, period};
use andon_store::history::Totals;
use andon_store::lessons::Sources;
use andon_store::{Homes, Repo, Workspace, clock, file};
use andon_text as text;
use andon_text::date::day_text;
use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::client::Client;
use crate::failure::{Failure, Outcome, failure};

/// The days and the repository to count.
#[derive(Args)]
pub(crate) struct Selection {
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

fn day(text: &str) -> Result<u32, &'static str> {
    period::parse(text, period::day(clock::now()))
        .ok_or("expected a date such as 2026-03-09, or an age such as 30d or 4w")
}

/// A [`Selection`] that has been checked.
pub(crate) struct Filter {
    pub days: std::ops::RangeInclusive<u32>,
    /// The keys that the repository has had.
    repo: Option<Vec<String>>,
}

impl Selection {
    /// The lessons of the repository that is asked about, or else of this one.
    pub(crate) fn lesson_sources(&self, here: &Workspace) -> Sources {
        let Some(path) = self.repo.as_ref().and_then(|path| file::real(path).ok()) else {
            return here.sources();
        };
        Workspace::new(here.config.setup, here.homes.clone(), &path, None, None).sources()
    }

    pub(crate) fn filter(&self) -> Outcome<Filter> {
        let days = self.since.unwrap_or(0)..=self.until.unwrap_or(u32::MAX);
        if days.is_empty() {
            return Err(Failure::new("--since is later than --until"));
        }
        let keys = |path: &PathBuf| match file::real(path) {
            Ok(path) => {
                let (homes, repo) = (Homes::from_env()?, Repo::discover(&path, None));
                repo.renew_key(&homes);
                Ok(repo.all_keys(&homes))
            }
            Err(why) => Err(failure!("{} cannot be read: {why}", path.display())),
        };
        Ok(Filter { days, repo: self.repo.as_ref().map(keys).transpose()? })
    }
}

impl Filter {
    pub(crate) fn has_repo(&self, key: &String) -> bool {
        self.repo.as_ref().is_none_or(|keys| keys.contains(key))
    }

    pub(crate) fn apply(&self, totals: &mut Totals) {
        totals.days.retain(|day, repos| {
            repos.retain(|key, _| self.has_repo(key));
            self.days.contains(day) && !repos.is_empty()
        });
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum By {
    Day,
    Week,
    Month,
    Gate,
    Repo,
    Host,
}

pub(crate) fn sum(totals: &Totals) -> Tally {
    let mut total = Tally::default();
    totals.days.values().flat_map(BTreeMap::values).for_each(|tally| total.merge(tally));
    total
}

pub(crate) fn group(totals: &Totals, by: By) -> BTreeMap<String, Tally> {
    if by == By::Host {
        let name =
            |mark: String| if mark.is_empty() { Client::default().word().to_owned() } else { mark };
        return sum(totals).hosts.into_iter().map(|(mark, tally)| (name(mark), tally)).collect();
    }
    let mut groups: BTreeMap<String, Tally> = BTreeMap::new();
    for (&day, repos) in &totals.days {
        for (repo, tally) in repos {
            let name = match by {
                By::Week => day_text(period::monday(day)),
                By::Month => period::month_text(day),
                By::Repo => repo.clone(),
                By::Day | By::Gate | By::Host => day_text(day),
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

/// A tally as it is shown.
#[derive(Serialize)]
pub(crate) struct Figures {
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

impl Figures {
    pub(crate) fn new(tally: &Tally) -> Self {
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
}

#[derive(Serialize)]
pub(crate) struct Miscalibration {
    gate: String,
    blocks: u64,
    overrides: u64,
    /// The config line that would make it only warn.
    pub relax: String,
}

impl Miscalibration {
    pub(crate) fn all(total: &Tally) -> Vec<Self> {
        let flag = |(gate, &GateTally { blocks, overrides, .. }): (&String, &GateTally)| {
            let relax = format!("gates: {{ {gate}: {{ level: warn }} }}");
            Self { gate: gate.clone(), blocks, overrides, relax }
        };
        total.gates.iter().filter(|(_, cases)| cases.is_miscalibrated()).map(flag).collect()
    }

    pub(crate) fn sentence(&self) -> String {
        let Self { gate, blocks, overrides, .. } = self;
        format!(
            "{gate} looks miscalibrated: {overrides} of its {blocks} blocks ({}) were overridden. \
             To have it only warn, merge this into .andon/config.yaml:",
            percent(*overrides, *blocks)
        )
    }
}

pub(crate) fn repo_name(key: &str) -> &str {
    key.rsplit_once('-').map(|(name, _)| name).filter(|name| !name.is_empty()).unwrap_or(key)
}

pub(crate) fn percent(part: u64, whole: u64) -> String {
    (part * 100 + whole / 2).checked_div(whole).map_or("-".into(), |share| format!("{share}%"))
}

pub(crate) fn milliseconds(micros: Option<u64>) -> String {
    micros.map_or("-".into(), |micros| format!("{} ms", micros as f64 / 1000.0))
}

pub(crate) fn count(number: u64, noun: &str) -> String {
    text::count(number as usize, noun)
}
