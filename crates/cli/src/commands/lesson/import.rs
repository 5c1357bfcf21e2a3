//! `andon lesson import`: gathers the lessons among Claude Code's memories.

use std::collections::BTreeMap;
use std::path::PathBuf;

use andon_claude::memories::{self, Store};
use andon_lessons::lesson::Origin;
use andon_store::Workspace;
use andon_store::lessons::Sources;
use andon_store::lessons::import::{self, Fate, Memory};
use andon_text::{count, list, paths};
use clap::Args;
use serde::Serialize;

use crate::arguments::Format;
use crate::failure::{Failure, Outcome, exit_code, failure};
use crate::output::{self, BAD, STRONG, say};

#[derive(Args)]
pub(crate) struct Import {
    /// Report what would be imported, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// A copy of Claude Code's folder, or one folder of memories that belong to this project
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// Put everything among your own lessons, and nothing in the work tree
    #[arg(long)]
    user: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Report {
    dry_run: bool,
    #[serde(flatten)]
    counts: Counts,
    stores: Vec<StoreReport>,
    memories: Vec<Memory>,
}

#[derive(Serialize)]
struct StoreReport {
    path: String,
    to: Origin,
    #[serde(flatten)]
    counts: Counts,
}

/// `files` is the sum of the other four numbers.
#[derive(Default, Serialize)]
struct Counts {
    files: usize,
    imported: usize,
    duplicates: usize,
    left: usize,
    failed: usize,
    left_by_kind: BTreeMap<String, usize>,
}

pub(crate) fn run(workspace: &Workspace, arguments: &Import) -> Outcome {
    let sources = workspace.sources();
    let place = |Store { folder, is_ours }| {
        (folder, if is_ours && !arguments.user { Origin::Project } else { Origin::User })
    };
    let stores: Vec<_> = stores(workspace, arguments)?.into_iter().map(place).collect();
    let (memories, unshared) = match arguments.dry_run {
        true => (import::sort_out(&sources, &stores), None),
        false => import::carry_out(&sources, &stores),
    };
    if let Some(why) = unshared {
        output::complain(format!("other worktrees will get the lessons only through git: {why}"));
    }
    let per_store = memories.chunk_by(|a, b| a.store == b.store).filter_map(|files| {
        let (folder, to) = stores.get(files.first()?.store)?;
        Some(StoreReport { path: folder.display().to_string(), to: *to, counts: Counts::of(files) })
    });
    let (stores, counts) = (per_store.collect(), Counts::of(&memories));
    let report = Report { dry_run: arguments.dry_run, counts, stores, memories };
    arguments.format.print(&report, || report.print(&sources));
    Ok(exit_code(report.counts.failed == 0))
}

fn stores(workspace: &Workspace, arguments: &Import) -> Outcome<Vec<Store>> {
    let Some(from) = &arguments.from else {
        let config = andon_claude::env::config_folder().ok_or_else(|| {
            Failure::new("there is no home folder to look in").hint("Name a folder with --from.")
        })?;
        return Ok(memories::all(&config, workspace));
    };
    std::fs::read_dir(from)
        .map_err(|error| failure!("{} cannot be listed: {error}", from.display()))?;
    Ok(memories::under(&paths::resolve(&workspace.cwd, from), workspace))
}

impl Counts {
    fn of(memories: &[Memory]) -> Self {
        let mut counts = Self { files: memories.len(), ..Self::default() };
        for memory in memories {
            match &memory.fate {
                Fate::Imported { .. } => counts.imported += 1,
                Fate::Duplicate { .. } => counts.duplicates += 1,
                Fate::Failed { .. } => counts.failed += 1,
                Fate::Left { kind } => {
                    counts.left += 1;
                    *counts.left_by_kind.entry(kind.clone()).or_default() += 1;
                }
            }
        }
        counts
    }
}

impl Report {
    fn print(&self, sources: &Sources) {
        if self.memories.is_empty() {
            return say!("No memories were found. `--from DIR` looks somewhere else.");
        }
        let mut memories = self.memories.iter();
        for store in &self.stores {
            let to = if store.to == Origin::Project { "this project" } else { "your own lessons" };
            say!(STRONG, "{} -> {to}", store.path);
            memories.by_ref().take(store.counts.files).for_each(|one| print_file(one, &store.path));
        }
        let Counts { files, imported, duplicates, left, failed, left_by_kind } = &self.counts;
        let kinds = list(left_by_kind.iter().map(|(kind, number)| format!("{number} {kind}")));
        say!(
            "\n{}: {imported} {}, {}, {left} left{}, {failed} failed.",
            count(*files, "file"),
            if self.dry_run { "to import" } else { "imported" },
            count(*duplicates, "duplicate"),
            if kinds.is_empty() { kinds } else { format!(" ({kinds})") },
        );
        for (to, folder, note) in [
            (Origin::Project, sources.project_folder(), "to read over and commit"),
            (Origin::User, sources.user_folder(), "for all your projects, and never committed"),
        ] {
            let stores = self.stores.iter().filter(|store| store.to == to);
            let number: usize = stores.map(|store| store.counts.imported).sum();
            if number > 0 {
                let (lessons, folder) = (count(number, "lesson"), sources.shown(&folder));
                say!("{lessons} to {folder}, {note}.");
            }
        }
        if self.dry_run {
            say!("This was a dry run: nothing was written.");
        }
    }
}

fn print_file(memory: &Memory, store: &str) {
    let name = memory.path.strip_prefix(store).unwrap_or(&memory.path).trim_start_matches('/');
    match &memory.fate {
        Fate::Imported { id, .. } => say!("  new        {name}, as `{id}`"),
        Fate::Duplicate { of } => say!("  duplicate  {name}, of `{of}`"),
        Fate::Left { kind } => say!("  left       {name} ({kind})"),
        Fate::Failed { why } => say!(BAD, "  failed     {name} {why}"),
    }
}
