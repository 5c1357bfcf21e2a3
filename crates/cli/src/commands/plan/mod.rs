//! `andon plan`: the same battery that the hook runs, from the command line.

mod report;
mod show;

use std::path::{Path, PathBuf};

use andon_core::commands::{LEFT_TO_HOOK, NOT_STORED};
use andon_core::decide;
use andon_core::input::{Happening, Input, PlanText};
use andon_core::record::{Verdict, Wiring};
use andon_core::world::Heir;
use andon_engine as engine;
use andon_plan::LARGEST_PLAN;
use andon_store::Workspace;
use andon_text::paths;
use clap::{Args, Subcommand};

use crate::arguments::Format;
use crate::failure::{DONE, Outcome, exit_code, failure};
use crate::input::read_input;
use crate::{context, output};
use report::Report;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Print the form of a grounded plan
    #[command(after_help = "Example:\n  andon plan template > docs/plans/export.md")]
    Template,
    /// Report on a plan and change nothing. Works in CI, with no session
    #[command(after_help = "Example:\n  andon plan check docs/plans/export.md")]
    Check(PlanFile),
    /// Check a plan and, unless it is blocked, put it in force
    ///
    /// Inside a session, the plan belongs to it. From a terminal it goes to the next
    /// session in this work tree.
    #[command(after_help = "Example:\n  andon plan store docs/plans/export.md")]
    Store(PlanFile),
    /// Print the plan in force, with its verdict and revisions
    #[command(after_help = "Example:\n  andon plan show")]
    Show(Format),
}

#[derive(Args)]
pub(crate) struct PlanFile {
    /// A Markdown file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(command: Command) -> Outcome {
    match command {
        Command::Template => {
            output::line(andon_plan::TEMPLATE.trim_end());
            DONE
        }
        Command::Check(plan) => check(&plan),
        Command::Store(plan) => store(&plan),
        Command::Show(format) => show::run(&context::workspace()?, format),
    }
}

fn check(arguments: &PlanFile) -> Outcome {
    let workspace = context::workspace()?;
    let plan = read(&workspace, arguments)?;
    let input = Input::from_command(workspace.cwd.clone(), Happening::CheckPlan(plan));
    let report = Report::new(&engine::preview(&workspace, &input));
    report.print(arguments.format.json);
    Ok(exit_code(report.verdict != Verdict::Block))
}

fn store(arguments: &PlanFile) -> Outcome {
    let mut workspace = context::workspace()?;
    let plan = read(&workspace, arguments)?;
    if plan.text.trim().is_empty() {
        let failure = failure!("{} is empty", arguments.file.display());
        return Err(failure.hint("`andon plan template` prints the form."));
    }
    let input = Input::from_command(workspace.cwd.clone(), Happening::StorePlan(plan));
    let state = workspace.homes.state.display().to_string();
    let unwritable = |why| failure!("the plan cannot be stored under {state}: {why}");
    let in_terminal = workspace.journal.id.is_terminal();
    let left_to_hook = format!("Accepted. {LEFT_TO_HOOK} put it in force.");
    let (handled, stored) = match engine::handle(&mut workspace, &input, &Wiring::default()) {
        Ok(handled) if in_terminal => (handled, "Stored for the next session in this work tree."),
        Ok(handled) => (handled, "Stored. This plan is now in force."),
        Err(why) if in_terminal => return Err(unwritable(why)),
        // The host's sandbox. The hook, which is outside it, sees this command and completes it.
        Err(_) => (engine::preview(&workspace, &input), left_to_hook.as_str()),
    };
    let decision = &handled.decision;
    let accepted = decision.verdict() != Verdict::Block;
    if accepted
        && in_terminal
        && let Some(plan) = &workspace.journal.read()?.session.plan.in_force
    {
        workspace.plans().leave(Heir::NextSession, plan).map_err(unwritable)?;
    }
    let result = match accepted {
        true => stored.to_owned(),
        false if in_terminal && !decision.refuses() => {
            format!("{NOT_STORED}. Mend it, then store it again.")
        }
        false => decide::not_stored(decision, workspace.config.setup.host),
    };
    Report::new(&handled).stored(accepted, result).print(arguments.format.json);
    Ok(exit_code(accepted))
}

fn read(workspace: &Workspace, arguments: &PlanFile) -> Outcome<PlanText> {
    let text = read_input(&arguments.file, LARGEST_PLAN)?;
    if text.contains('\0') {
        return Err(failure!("{} is not a text file", arguments.file.display()));
    }
    let path = (arguments.file != Path::new("-")).then(|| workspace.cwd.join(&arguments.file));
    Ok(PlanText { text, path: path.map(|path| paths::normalise(&path)) })
}
