//! `andon report`: one HTML page that needs no script and no network.

mod charts;
mod html;
mod timeline;

use std::io::Write;
use std::path::{Path, PathBuf};

use andon_store::history::{Totals, Trees};
use andon_store::tree_file::{self, Manner};
use andon_store::{Bounds, Journal, file};
use andon_text::date::day_text;
use clap::Args;

use self::html::{card, escape, tile};
use self::timeline::Timeline;
use crate::context;
use crate::failure::{DONE, Outcome, failure};
use crate::output::{self, say};
use crate::tallies::{
    By, Figures, Miscalibration, Selection, count, group, milliseconds, percent, sum,
};

const DEFAULT_NAME: &str = "andon-report.html";
const MOST_SESSIONS: usize = 300;
const SESSIONS_UNFOLDED: usize = 3;
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

#[derive(Args)]
#[command(
    after_help = "Examples:\n  andon report --since 30d\n  andon report --repo . -o team.html"
)]
pub(crate) struct Arguments {
    /// Where to write the page, or - for standard output [default: andon-report.html]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only this session
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    #[command(flatten)]
    selection: Selection,
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    let (workspace, filter) = (context::workspace()?, arguments.selection.filter()?);
    let (journals, mut totals) = match &arguments.session {
        Some(id) => {
            let journal = context::journal(&workspace.homes, id)?;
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
    let timelines =
        journals.iter().filter_map(|journal| Timeline::read(journal, &filter, &mut trees));
    let page = page(&totals, &timelines.take(MOST_SESSIONS + 1).collect::<Vec<_>>());

    let path = arguments.output.as_deref().unwrap_or(Path::new(DEFAULT_NAME));
    if path.as_os_str() == "-" {
        output::line(page);
        return DONE;
    }
    // It quotes the journals, so it is as private as they are.
    let written = match &arguments.output {
        // What the user names may be a pipe or a device.
        Some(_) => file::create_private(path).and_then(|mut file| file.write_all(page.as_bytes())),
        None if path.is_symlink()
            && !Bounds::of(&workspace.repo.root).holds(&workspace.cwd.join(path)) =>
        {
            return Err(failure!(
                "{DEFAULT_NAME} leads outside the work tree, so it is not written"
            )
            .hint("Name a file with --output."));
        }
        None => tree_file::write(path, page.as_bytes(), Manner::Private),
    };
    written.map_err(|why| failure!("{} cannot be written: {why}", path.display()))?;
    say!("Wrote {}.", path.display());
    DONE
}

fn page(totals: &Totals, timelines: &[Timeline]) -> String {
    let (first, last) = (totals.days.keys().next(), totals.days.keys().next_back());
    let period = match (first.copied().map(day_text), last.copied().map(day_text)) {
        (Some(first), Some(last)) if first == last => format!("{first}, in UTC"),
        (Some(first), Some(last)) => format!("{first} to {last}, in UTC"),
        _ => String::new(),
    };
    let body = match totals.days.is_empty() {
        true => card("Nothing recorded", &html::quiet("No session matches.")),
        false => overview(totals) + &sessions(timelines),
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
    let total = sum(totals);
    let figures = Figures::new(&total);
    let [median, p95] = [figures.median_micros, figures.p95_micros].map(milliseconds);
    let Figures { sessions, calls, cases, plans, lessons, loops_halted, .. } = figures;
    let tiles = [
        tile(sessions, "Sessions", count(calls, "tool call")),
        tile(cases.warnings, "Warnings", format!("{} more observed", cases.would_warn)),
        tile(cases.blocks, "Blocks", format!("{} more observed", cases.would_block)),
        tile(percent(cases.overrides, cases.blocks), "Overridden", count(cases.overrides, "block")),
        tile(loops_halted, "Loops halted", String::new()),
        tile(median, "Median hook", format!("95%: {p95}")),
    ];
    let flag = |flagged: &Miscalibration| {
        let (sentence, relax) = (escape(&flagged.sentence()), escape(&flagged.relax));
        format!("<p class=\"flag\">{sentence} <code>{relax}</code></p>\n")
    };
    let repos = group(totals, By::Repo);
    let repos = repos.iter().map(|(name, tally)| (name, tally.all_gates()));
    let revisions = count(plans.revisions, "time");
    let plans_title = format!("Sections of {}, revised {revisions}", count(plans.count, "plan"));
    let sections = plans.sections.iter();
    let sections = sections.map(|(name, &had)| (name.as_str(), had, percent(had, plans.count)));
    let recalled = [
        ("retrieved", lessons.retrieved),
        ("weighed in a plan", lessons.weighed),
        ("heeded", lessons.heeded),
        ("retrieval gaps", lessons.retrieval_gaps),
    ];
    let most = recalled.iter().map(|(_, count)| *count).max().unwrap_or(0);
    let recalled = recalled.into_iter().map(|(name, count)| (name, count, count.to_string()));
    let left = [
        card("By gate", &charts::cases(total.gates.iter().map(|(id, gate)| (id, *gate)))),
        card("By repository", &charts::cases(repos)),
        card("Lessons", &charts::shares(recalled, most)),
    ];
    let right = [
        card("Over time", &charts::over_time(totals)),
        card(&plans_title, &charts::shares(sections, plans.count)),
    ];
    format!(
        "<div class=\"tiles\">{}</div>\n{}{}<div class=\"columns\"><div>{}</div><div>{}</div></div>",
        tiles.concat(),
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
    let shown = shown.map(|(index, timeline)| timeline.html(index < SESSIONS_UNFOLDED));
    format!("<h2>Sessions</h2>{}{}", html::quiet(&note), shown.collect::<String>())
}
