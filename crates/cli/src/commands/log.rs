//! `andon log`.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use andon_store::{Homes, Journal};
use andon_text as text;
use clap::Args;
use serde_json::{Value, json};

use crate::arguments::Format;
use crate::context;
use crate::decisions::{Entry, EntryAction, Scope};
use crate::failure::{DONE, Outcome, failure};
use crate::output::{self, PLAIN, QUIET, STRONG, say};

const POLL: Duration = Duration::from_millis(250);

#[derive(Args)]
#[command(
    after_help = "Examples:\n  andon log --follow\n  andon log --all --gate done-claim -n 50"
)]
pub(crate) struct Arguments {
    /// Go on printing decisions as they are made. With --json, one object a line
    #[arg(short, long)]
    follow: bool,
    /// Only this gate. The routine plan-brief and lesson-push are listed only when named
    #[arg(long)]
    gate: Option<String>,
    /// Only the session whose id starts like this
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Every work tree, and not just this one
    #[arg(long)]
    all: bool,
    /// How many of the latest to list
    #[arg(short = 'n', long, default_value_t = 20)]
    count: usize,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    let workspace = context::workspace()?;
    let scope = match &arguments.session {
        Some(start) => Scope::Session(session_id(&workspace.homes, start)?),
        None if arguments.all => Scope::Everywhere,
        None => Scope::Tree(&workspace.repo.root),
    };
    let gate = arguments.gate.as_deref();
    let wanted =
        |entry: &Entry| gate.map_or(!entry.is_routine(), |id| text::same_name(id, &entry.gate));
    // The lengths are taken first, so that an entry made meanwhile is printed twice and not lost.
    let journals = arguments.follow.then(|| lengths(&workspace.homes));
    let read = journals.map(|all| all.map(|(journal, end)| (journal.path, end)).collect());
    let entries = scope.latest(&workspace.homes, arguments.count, wanted);
    // A rule of another project, or one since removed, is known only to the journals.
    if let (Some(id), true) = (gate, entries.is_empty()) {
        context::gate(&workspace.config, id)?;
    }
    let json = arguments.format.json;
    if let Some(read) = read {
        entries.iter().for_each(|entry| print(entry, json));
        follow(&workspace.homes, &scope, read, |entry| {
            _ = wanted(entry).then(|| print(entry, json))
        });
    } else if json {
        output::json(&json!({ "decisions": entries.iter().map(Entry::json).collect::<Value>() }));
    } else if entries.is_empty() {
        say!("No decisions to list. `andon doctor` checks that the hooks fire.");
    } else {
        entries.iter().for_each(|entry| print(entry, false));
    }
    DONE
}

fn session_id(homes: &Homes, start: &str) -> Outcome<String> {
    let ids = Journal::all(homes).into_iter().map(|(journal, _)| journal.id.to_string());
    let ids: Vec<String> = ids.filter(|id| id.starts_with(start)).collect();
    let shown = text::excerpt(start, 64);
    match &ids[..] {
        [] => Err(failure!("there is no journal of a session `{shown}`")),
        [id] => Ok(id.clone()),
        _ if ids.iter().any(|id| id == start) => Ok(start.to_owned()),
        _ => Err(failure!("{} sessions' ids start with `{shown}`", ids.len())),
    }
}

fn lengths(homes: &Homes) -> impl Iterator<Item = (Journal, u64)> + use<> {
    Journal::all(homes).into_iter().filter_map(|(journal, _)| {
        let length = journal.path.metadata().ok()?.len();
        Some((journal, length))
    })
}

/// Returns when nobody is reading any more.
fn follow(homes: &Homes, scope: &Scope, mut read: HashMap<PathBuf, u64>, each: impl Fn(&Entry)) {
    while std::io::stdout().flush().is_ok() {
        std::thread::sleep(POLL);
        for (journal, length) in lengths(homes) {
            let offset = read.entry(journal.path.clone()).or_default();
            if length > *offset {
                let records = journal.records_after(offset);
                if scope.holds(&journal) {
                    let entries = records.iter().flat_map(|record| Entry::all_of(&journal, record));
                    entries.for_each(|entry| each(&entry));
                }
            }
        }
    }
}

fn print(entry: &Entry, json: bool) {
    if json {
        return output::line(entry.json());
    }
    let session: String = entry.session.chars().take(8).collect();
    output::styled(&[
        (QUIET, &format!("{}  {session:8}  ", entry.time())),
        (output::style_of(entry.action.verdict()), &entry.action.words()),
        (STRONG, &format!("  {}", entry.gate)),
        (PLAIN, &format!("  {}", text::excerpt(&entry.call, 80))),
    ]);
    let detail = match entry.action {
        EntryAction::Ruled(_) => entry.message.clone(),
        EntryAction::Approved => "The user approved the call at the prompt.".to_owned(),
        _ if entry.reason.is_empty() => "No reason was given.".to_owned(),
        _ => format!("Reason: {}", entry.reason),
    };
    say!("    {}", text::excerpt(&detail, 240));
}
