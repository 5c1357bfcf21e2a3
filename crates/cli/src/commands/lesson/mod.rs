//! `andon lesson`: record past failures, and look them up.

mod add;
mod change;
mod confirm;
mod cues;
mod draft;
mod import;
mod issue;
mod lint;
mod proposals;
mod recurrence;
mod show;

use std::path::Path;

use andon_lessons::lesson::{Card, Lesson, id_key};
use andon_store::Workspace;
use andon_store::lessons::Saved;
use andon_text::{self as text, paths};
use clap::{Args, Subcommand};

use crate::arguments::Format;
use crate::failure::{Outcome, failure};
use crate::{context, output};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Record a lesson, share it with every worktree and clone, and prove that it is found
    #[command(after_help = draft::EXAMPLES)]
    Add(Box<draft::Arguments>),
    /// Print the lessons that a prompt would be given, best first
    #[command(after_help = "Example:\n  andon lesson query 'add an index to the orders table'")]
    Query {
        /// A prompt, or - for standard input
        #[arg(required = true)]
        text: Vec<String>,
        #[command(flatten)]
        format: Format,
    },
    /// Print one lesson
    #[command(after_help = "Example:\n  andon lesson show lock-tables")]
    Show(Named),
    /// List the lessons in effect here
    #[command(after_help = "Example:\n  andon lesson list")]
    List(Format),
    /// Mark a lesson as still true today, record a recurrence, or add to what brings it up
    #[command(
        after_help = "Example:\n  andon lesson confirm lock-tables --incident 'Orders froze'"
    )]
    Confirm(Box<confirm::Arguments>),
    /// Stop using a lesson in every worktree and clone. Adding it again revives it
    #[command(after_help = "Example:\n  andon lesson retire lock-tables")]
    Retire(Named),
    /// Make a lesson a standing directive: one line that every session is given
    #[command(
        after_help = "Example:\n  andon lesson promote lock-tables --line 'Build indexes concurrently'"
    )]
    Promote {
        #[command(flatten)]
        named: Named,
        /// The line. By default, the lesson's preferred shape or its title
        #[arg(long, value_name = "TEXT")]
        line: Option<String>,
    },
    /// Make a directive an ordinary lesson again
    #[command(after_help = "Example:\n  andon lesson demote lock-tables")]
    Demote(Named),
    /// Gather the lessons among Claude Code's memories, and leave the sources as they are
    ///
    /// Those of this repository go to .andon/lessons. Those of other projects go to your own
    /// lessons, which are never committed.
    #[command(after_help = "Example:\n  andon lesson import --dry-run")]
    Import(import::Import),
    /// Find citations of missing lessons, unknown categories, and lessons with no situations
    #[command(after_help = "Example:\n  andon lesson lint")]
    Lint(Format),
}

#[derive(Args)]
pub(crate) struct Named {
    /// The lesson's id, or its file
    id: String,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(command: Command) -> Outcome {
    let workspace = context::workspace()?;
    workspace.sources().drop_merged_copies();
    match command {
        Command::Add(arguments) => add::run(&workspace, &arguments),
        Command::Query { text, format } => show::query(&workspace, &text.join(" "), format),
        Command::Show(named) => show::one(&workspace, &named),
        Command::List(format) => show::list(&workspace, format),
        Command::Confirm(arguments) => confirm::run(&workspace, &arguments),
        Command::Retire(named) => change::retire(&workspace, &named),
        Command::Promote { named, line } => change::promote(&workspace, &named, line.as_deref()),
        Command::Demote(named) => change::demote(&workspace, &named),
        Command::Import(arguments) => import::run(&workspace, &arguments),
        Command::Lint(format) => lint::run(&workspace, format),
    }
}

/// The lessons in effect. Files that cannot be read are reported.
fn in_effect(workspace: &Workspace) -> Vec<Lesson> {
    let all = workspace.sources().all();
    all.troubles.iter().for_each(output::complain);
    all.lessons
}

/// The one lesson that `name` is the id or the file of.
fn find<'a>(workspace: &Workspace, lessons: &'a [Lesson], name: &str) -> Outcome<&'a Lesson> {
    let is_named = |lesson: &&Lesson| is_named(workspace, &lesson.card, name);
    let named: Vec<&Lesson> = lessons.iter().filter(is_named).collect();
    let name = text::excerpt(name, 200);
    match named[..] {
        [lesson] => Ok(lesson),
        [] => {
            let meant = text::suggestion(&name, lessons.iter().map(|lesson| &*lesson.card.id));
            Err(failure!("no lesson `{name}` is in effect here{meant}")
                .hint("`andon lesson list` shows those that are."))
        }
        _ => {
            let files = text::list(named.iter().take(10).map(|lesson| &lesson.card.path));
            Err(failure!("`{name}` is the id of {files}").hint("Give the file in place of the id."))
        }
    }
}

fn is_named(workspace: &Workspace, card: &Card, name: &str) -> bool {
    let file = paths::resolve(&workspace.cwd, name);
    id_key(&card.id) == id_key(name.strip_suffix(".md").unwrap_or(name))
        || (!card.path.is_empty() && workspace.repo.root.join(&card.path) == file)
        || Path::new(&card.path) == Path::new(name)
}

/// What to say of a change that other worktrees do not have yet.
fn unshared_note(workspace: &Workspace, saved: &Saved) -> Option<String> {
    let (error, data) = (saved.unshared.as_ref()?, workspace.homes.data.display());
    let next = match workspace.journal.id.is_terminal() {
        true => "Other worktrees get it when the file is merged.",
        false => "andon's hook will share it with other worktrees.",
    };
    Some(format!("Only this work tree has it so far, as {data} cannot be written: {error}. {next}"))
}
