//! `andon report`: one HTML page that needs no script and no network.

mod charts;
mod html;
mod timeline;

use std::path::PathBuf;
use std::process::ExitCode;

use andon_store::history::Totals;
use andon_store::history::Trees;
use andon_store::{Journal, SessionId, file};
use andon_text::date::day_text;
use clap::Args;

use self::html::{card, escape};
use self::timeline::Timeline;
use super::stats::{self, By, Figures, Miscalibration, Selection, milliseconds, percent};
use crate::failure::{Failure, Outcome};
use crate::output;

const MOST_SESSIONS: usize = 300;
const SESSIONS_UNFOLDED: usize = 3;
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

#[derive(Args)]
#[command(
    after_help = "Examples:\n  andon report --since 30d\n  andon report --repo . -o team.html"
)]
pub struct Arguments {
    /// Where to write the page, or - for standard output
    #[arg(long, short, value_name = "FILE", default_value = "andon-report.html")]
    output: PathBuf,
    /// Only this session
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (workspace, filter) = (super::workspace()?, arguments.selection.filter()?);
    let (journals, mut totals) = match &arguments.session {
        Some(id) => {
            let journal = Journal::new(&workspace.homes, SessionId::new(id));
            if !journal.path.exists() {
                return Err(Failure::new(format!("there is no journal of a session `{id}`")));
            }
            let totals = Totals::of(&workspace, &journal);
            (vec![journal], totals)
        }
        None => {
            let (totals, trouble) = Totals::gather(&workspace);
            trouble.into_iter().for_each(output::complain);
            let all = Journal::all(&workspace.homes).into_iter().map(|(journal, _)| journal);
            (all.filter(|journal| !journal.id.is_terminal()).collect(), totals)
        }
    };
    filter.apply(&mut totals);
    let mut trees = Trees::new(&workspace);
    let timelines = journals.iter().filter_map(|it| Timeline::read(it, &filter, &mut trees));
    let page = page(&totals, &timelines.take(MOST_SESSIONS + 1).collect::<Vec<_>>());

    let path = &arguments.output;
    if path.as_os_str() == "-" {
        output::line(page);
        return Ok(ExitCode::SUCCESS);
    }
    // It quotes the journals, so it is as private as they are.
    let opened = file::create_private(path);
    opened
        .and_then(|mut file| std::io::Write::write_all(&mut file, page.as_bytes()))
        .map_err(|why| Failure::new(format!("{} cannot be written: {why}", path.display())))?;
    output::line(format!("Wrote {}.", path.display()));
    Ok(ExitCode::SUCCESS)
}

fn page(totals: &Totals, timelines: &[Timeline]) -> String {
    let (first, last) = (totals.days.keys().next(), totals.days.keys().next_back());
    let (period, body) = match first.zip(last) {
        Some((&first, &last)) => (
            match first == last {
                true => format!("{}, in UTC", day_text(first)),
                false => format!("{} to {}, in UTC", day_text(first), day_text(last)),
            },
            overview(totals) + &sessions(timelines),
        ),
        None => (String::new(), card("Nothing recorded", &html::quiet("No session matches."))),
    };
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>andon report</title>\n<style>\n{}</style></head>\n\
         <body><header><h1>andon report</h1><span class=\"quiet\">{period}</span></header>\n\
         <main>{body}</main></body></html>\n",
        include_str!("page.css")
    )
}

fn overview(totals: &Totals) -> String {
    let total = stats::sum(totals);
    let it = Figures::new(&total);
    let (cases, lessons) = (it.cases, it.lessons);
    let tiles = [
        (it.sessions.to_string(), "Sessions", stats::count(it.calls, "tool call")),
        (cases.warnings.to_string(), "Warnings", format!("{} more observed", cases.would_warn)),
        (cases.blocks.to_string(), "Blocks", format!("{} more observed", cases.would_block)),
        (
            percent(cases.overrides, cases.blocks),
            "Overridden",
            stats::count(cases.overrides, "block"),
        ),
        (it.loops_halted.to_string(), "Loops halted", String::new()),
        (
            milliseconds(it.median_micros),
            "Median hook",
            format!("95%: {}", milliseconds(it.p95_micros)),
        ),
    ];
    let tile = |(figure, name, detail)| {
        format!(
            "<div class=\"tile\">{name}<b>{figure}</b><span class=\"quiet\">{detail}</span></div>"
        )
    };
    let flag = |it: &Miscalibration| {
        format!(
            "<p class=\"flag\">{} <code>{}</code></p>\n",
            escape(&it.sentence()),
            escape(&it.relax)
        )
    };
    let repos = stats::group(totals, By::Repo);
    let plans = format!(
        "Sections of {}, revised {}",
        stats::count(it.plans.count, "plan"),
        stats::count(it.plans.revisions, "time")
    );
    let sections = it
        .plans
        .sections
        .iter()
        .map(|(name, had)| (name.as_str(), *had, percent(*had, it.plans.count)));
    let recalled = [
        ("retrieved", lessons.retrieved),
        ("weighed in a plan", lessons.weighed),
        ("heeded", lessons.heeded),
        ("retrieval gaps", lessons.retrieval_gaps),
    ];
    let most = recalled.iter().map(|(_, count)| *count).max().unwrap_or(0);
    let recalled = recalled.into_iter().map(|(name, count)| (name, count, count.to_string()));
    let left = [
        card("By gate", &charts::cases(total.gates.iter().map(|(id, it)| (id, *it)))),
        card("By repository", &charts::cases(repos.iter().map(|(id, it)| (id, it.all_gates())))),
        card("Lessons", &charts::shares(recalled, most)),
    ];
    let right = [
        card("Over time", &charts::over_time(totals)),
        card(&plans, &charts::shares(sections, it.plans.count)),
    ];
    format!(
        "<div class=\"tiles\">{}</div>\n{}{}<div class=\"columns\"><div>{}</div><div>{}</div></div>",
        tiles.map(tile).concat(),
        Miscalibration::all(&total).iter().map(flag).collect::<String>(),
        charts::legend(),
        left.concat(),
        right.concat()
    )
}

fn sessions(timelines: &[Timeline]) -> String {
    let note = match timelines.len() {
        0 => "The journals of this period have expired. Their totals are above.".to_owned(),
        many if many > MOST_SESSIONS => {
            format!("The latest {MOST_SESSIONS}. Use --until, --repo or --session for others.")
        }
        _ => "Latest first. The line is the number of failing tests at each run.".to_owned(),
    };
    let shown = timelines.iter().take(MOST_SESSIONS).enumerate();
    let shown: String = shown.map(|(index, it)| it.html(index < SESSIONS_UNFOLDED)).collect();
    format!("<h2>Sessions</h2>{}{shown}", html::quiet(&note))
}
