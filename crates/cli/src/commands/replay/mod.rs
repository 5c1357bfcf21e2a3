//! `andon replay`: past sessions through today's gates. It writes nothing anywhere.

mod blocks;
mod configs;
mod impact;
mod journal;
mod past;
mod print;
mod progress;
mod report;
mod transcript;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_core::options::Profile;
use andon_store::{Homes, Journal, SessionId, file};
use clap::Args;
use walkdir::WalkDir;

use crate::arguments::{Format, profile};
use crate::client::Client;
use crate::failure::{DONE, Failure, Outcome, failure};
use crate::output;
use configs::Configs;
use progress::Progress;
use report::Report;

/// A file with no record among this many lines is not a journal.
const LINES_TRIED: usize = 20;

#[derive(Args)]
#[command(after_help = "Examples:
  andon replay                       # this work tree's journals
  andon replay ~/.claude/projects    # work done before andon was on
  andon replay ~/.codex/sessions     # the same, in Codex
  andon replay --profile strict      # what the strict profile would change")]
pub(crate) struct Arguments {
    /// Journals, transcripts of Claude Code or Codex, or folders of them. By default this work tree's journals
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Show what would differ with this file in place of the project's config
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Show what would differ under observe, standard or strict
    #[arg(long, value_parser = profile)]
    profile: Option<Profile>,
    /// List every note, and not only the first few of each gate
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    let mut configs = Configs::new(arguments.config.as_deref(), arguments.profile)?;
    let mut report = Report::new(configs.has_candidate());
    let files = match arguments.paths.as_slice() {
        [] => own_journals(&configs.homes, &configs.here)?,
        paths => files_in(paths, &mut report)?,
    };
    let mut progress = Progress::new(files.len());
    for path in &files {
        progress.advance();
        if let Err(why) = replay(path, &mut configs, &mut report) {
            let problem = format!("{} {why}", path.display());
            if arguments.paths.contains(path) {
                return Err(Failure::new(problem));
            }
            report.skipped_files.push(problem);
        }
    }
    drop(progress);
    configs.troubles.iter().for_each(output::complain);
    if report.journals + report.transcripts == 0 {
        report.skipped_files.iter().for_each(output::complain);
        return Err(Failure::new("found no journal or transcript to replay")
            .hint("In a folder, the files that end in .jsonl are read."));
    }
    report.rank();
    arguments.format.print(&report, || print::print(&report, arguments.all));
    DONE
}

fn replay(path: &Path, configs: &mut Configs, report: &mut Report) -> Result<(), String> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let journal = Journal { id: SessionId::new(&name), path: path.to_owned() };
    let worded = |why: Unreadable| why.to_string();
    if journal.entries().map_err(worded)?.take(LINES_TRIED).any(|(_, entry)| entry.is_ok()) {
        return journal::replay(&journal, &name, configs, report).map_err(worded);
    }
    let is_transcript = transcript::replay(path, &name, configs, report).map_err(worded)?;
    let neither =
        "holds neither a journal that this andon reads nor a conversation of Claude Code or Codex";
    if is_transcript { Ok(()) } else { Err(neither.to_owned()) }
}

/// Oldest first.
fn own_journals(homes: &Homes, root: &Path) -> Outcome<Vec<PathBuf>> {
    let mut paths: Vec<_> = Journal::in_tree(homes, root).map(|(found, _)| found.path).collect();
    paths.reverse();
    if paths.is_empty() {
        return Err(Failure::new("this work tree has no journals yet")
            .hint("To try andon on earlier work, run `andon replay ~/.claude/projects`."));
    }
    Ok(paths)
}

/// Each file once, and no subagent's that will be read with its session's.
fn files_in(paths: &[PathBuf], report: &mut Report) -> Outcome<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            file::open(path).map_err(|why| failure!("{} {why}", path.display()))?;
            files.push(path.clone());
            continue;
        }
        let is_lines = |path: &Path| {
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jsonl"))
        };
        for entry in WalkDir::new(path).sort_by_file_name() {
            match entry {
                Ok(entry) if is_lines(entry.path()) => files.push(entry.into_path()),
                Ok(_) => {}
                Err(error) => report.skipped_files.push(error.to_string()),
            }
        }
    }
    let mut real = BTreeSet::new();
    files.retain(|path| real.insert(file::follow_links(path)));
    let is_listed = |main: PathBuf| real.contains(&file::follow_links(&main));
    files.retain(|path| !Client::parent_of(path).is_some_and(is_listed));
    Ok(files)
}
