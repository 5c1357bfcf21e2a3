//! `andon plan`: the same battery that the hook runs, from the command line.

mod report;
mod show;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use andon_core::commands::{LEFT_TO_HOOK, NOT_STORED};
use andon_core::decide;
use andon_core::input::{Happening, Input, PlanText};
use andon_core::record::{Verdict, Wiring};
use andon_core::world::Heir;
use andon_engine::{self as engine};
use andon_plan::LARGEST_PLAN;
use andon_store::Workspace;
use clap::{Args, Subcommand};

use super::Format;
use crate::failure::{Failure, Outcome, exit_code};
use crate::output;
use report::Report;

#[derive(Subcommand)]
pub enum Command {
    /// Print the form of a grounded plan
    #[command(after_help = "Example:\n  andon plan template > docs/plans/export.md")]
    Template,
    /// Report on a plan and change nothing. Works in CI, with no session
    #[command(after_help = "Example:\n  andon plan check docs/plans/export.md")]
    Check(Given),
    /// Check a plan and, unless it is blocked, put it in force
    ///
    /// Inside Claude Code the plan belongs to that session. From a terminal it goes to the next
    /// session in this work tree.
    #[command(after_help = "Example:\n  andon plan store docs/plans/export.md")]
    Store(Given),
    /// Print the plan in force, with its verdict and revisions
    #[command(after_help = "Example:\n  andon plan show")]
    Show(Format),
}

#[derive(Args)]
pub struct Given {
    /// A Markdown file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    format: Format,
}

pub fn run(command: Command) -> Outcome {
    match command {
        Command::Template => {
            output::line(andon_plan::TEMPLATE.trim_end());
            Ok(ExitCode::SUCCESS)
        }
        Command::Check(given) => check(&given),
        Command::Store(given) => store(&given),
        Command::Show(format) => show::run(&super::workspace()?, format.json),
    }
}

fn check(given: &Given) -> Outcome {
    let workspace = super::workspace()?;
    let input =
        Input::from_command(workspace.cwd.clone(), Happening::CheckPlan(read(&workspace, given)?));
    let report = Report::new(&engine::preview(&workspace, &input));
    report.print(given.format.json);
    Ok(exit_code(report.verdict != Verdict::Block))
}

fn store(given: &Given) -> Outcome {
    let workspace = super::workspace()?;
    let plan = read(&workspace, given)?;
    if plan.text.trim().is_empty() {
        let failure = Failure::new(format!("{} is empty", given.file.display()));
        return Err(failure.hint("`andon plan template` prints the form."));
    }
    let input = Input::from_command(workspace.cwd.clone(), Happening::StorePlan(plan));
    let unwritable = |why| {
        Failure::new(format!(
            "the plan cannot be stored under {}: {why}",
            workspace.homes.state.display()
        ))
    };
    let in_terminal = workspace.journal.id.is_terminal();
    let (handled, stored) = match engine::handle(&workspace, &input, &Wiring::default()) {
        Ok(handled) if in_terminal => {
            (handled, "Stored for the next session in this work tree.".to_owned())
        }
        Ok(handled) => (handled, "Stored. This plan is now in force.".to_owned()),
        Err(why) if in_terminal => return Err(unwritable(why)),
        // Claude Code's sandbox. The hook, which is outside it, sees this command and completes it.
        Err(_) => (
            engine::preview(&workspace, &input),
            format!("Accepted. {LEFT_TO_HOOK} put it in force."),
        ),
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
        true => stored,
        false if in_terminal && !decision.refuses() => {
            format!("{NOT_STORED}. Mend it, then store it again.")
        }
        false => decide::not_stored(decision, &andon_claude::HOST),
    };
    Report::new(&handled).stored(accepted, result).print(given.format.json);
    Ok(exit_code(accepted))
}

fn read(workspace: &Workspace, given: &Given) -> Result<PlanText, Failure> {
    let text = super::read_input(&given.file, LARGEST_PLAN)?;
    if text.contains('\0') {
        return Err(Failure::new(format!("{} is not a text file", given.file.display())));
    }
    let path = (given.file != Path::new("-")).then(|| workspace.cwd.join(&given.file));
    Ok(PlanText { text, path: path.map(|path| andon_shell::normalise(&path)) })
}
