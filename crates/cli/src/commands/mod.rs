//! The table of commands. Each has its own file.

mod allow;
mod audit;
mod category;
mod checks;
mod completions;
mod config;
mod demo;
mod diagnose;
mod doctor;
#[cfg(test)]
mod examples;
mod explain;
mod init;
mod install;
mod lesson;
mod log;
mod plan;
mod replay;
mod report;
mod reset;
mod stats;
mod status;
mod uninstall;

use clap::{Parser, Subcommand};

use crate::arguments::{Format, InHost, InSession};
use crate::failure::{DONE, Outcome};

/// Grounds plans, recalls past failures and stops loops, as a plugin for Claude Code and Codex.
///
/// Commands exit 0 for allow or warn, 1 for a block or a failed check, and 2 for a wrong call or
/// unreadable input.
#[derive(Parser)]
#[command(name = "andon", version, after_help = "Examples:\n  andon demo\n  andon explain")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check, store and show plans
    #[command(subcommand)]
    #[command(after_help = "Example:\n  andon plan check docs/plans/export.md")]
    Plan(plan::Command),
    /// Record past failures, and look them up
    #[command(subcommand)]
    #[command(after_help = "Example:\n  andon lesson list")]
    Lesson(lesson::Command),
    /// List the kinds of failure, and recognize them in a task
    #[command(subcommand)]
    #[command(after_help = "Example:\n  andon category list")]
    Category(category::Command),
    /// Read a test run's output: what failed, the trend, and whether to go on
    Diagnose(diagnose::Arguments),
    /// Check the folder of an unattended loop against the failure catalog
    #[command(after_help = "Example:\n  andon audit .nexus-loop --preflight")]
    Audit(audit::Arguments),
    /// Say why andon last spoke, or what a gate checks and how to tune it
    Explain(explain::Arguments),
    /// List decisions and overrides, with their reasons
    Log(log::Arguments),
    /// Lift the latest block in this work tree, from your own terminal
    Allow(allow::Arguments),
    /// Show a session's plan, loops, circuits and spending
    Status(status::Arguments),
    /// List the project's checks, with where each was found and how it stands
    #[command(after_help = "Example:\n  andon checks")]
    Checks(InSession),
    /// Clear a session's loops and circuits
    #[command(after_help = "Example:\n  andon reset")]
    Reset(InSession),
    /// Show what andon would have said in past sessions, from journals or transcripts
    Replay(replay::Arguments),
    /// Count warnings, blocks and overrides, and flag gates that are often overridden
    Stats(stats::Arguments),
    /// Write one HTML page with the stats and a timeline of each session
    Report(report::Arguments),
    /// Write a short config that suits this repository
    #[command(after_help = "Example:\n  andon init")]
    Init(Format),
    /// Check and show the configuration
    #[command(subcommand)]
    #[command(after_help = "Example:\n  andon config check")]
    Config(config::Command),
    /// Play a short session in a scratch repository, and print each decision
    #[command(after_help = "Example:\n  andon demo")]
    Demo(Format),
    /// Install or upgrade the plugin, and test it
    #[command(
        after_help = "Examples:\n  andon install\n  andon install --scope project\n  andon install --host codex"
    )]
    Install(install::Arguments),
    /// Remove the plugin, and keep your config, lessons and journals
    #[command(after_help = "Example:\n  andon uninstall")]
    Uninstall(install::Placement),
    /// Check that andon is installed and working, and give the fix for whatever is not
    #[command(after_help = "Example:\n  andon doctor")]
    Doctor(InHost),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
    /// Answer one of a host's hook events, read as JSON from standard input
    #[command(after_help = "Example:\n  andon hook --only loops,done-claim < event.json")]
    Hook {
        /// Run only these gates and rules, or these groups: plan, memory, loops, integrity, rules
        #[arg(long, value_name = "GROUP|GATE,...")]
        only: Option<String>,
        /// The host that sends it. By default the event shows which
        #[arg(long, value_enum)]
        host: Option<crate::client::Client>,
    },
}

pub(crate) fn run() -> Outcome {
    match Cli::parse().command {
        Command::Plan(command) => plan::run(command),
        Command::Lesson(command) => lesson::run(command),
        Command::Category(command) => category::run(command),
        Command::Diagnose(arguments) => diagnose::run(&arguments),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Log(arguments) => log::run(&arguments),
        Command::Allow(arguments) => allow::run(&arguments),
        Command::Status(arguments) => status::run(&arguments),
        Command::Checks(arguments) => checks::run(&arguments),
        Command::Reset(arguments) => reset::run(&arguments),
        Command::Replay(arguments) => replay::run(&arguments),
        Command::Stats(arguments) => stats::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Init(format) => init::run(format),
        Command::Config(command) => config::run(command),
        Command::Demo(format) => demo::run(format),
        Command::Install(arguments) => install::run(arguments),
        Command::Uninstall(placement) => uninstall::run(&placement),
        Command::Doctor(arguments) => doctor::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments),
        // `main` answers hooks itself. This entry is here for the help.
        Command::Hook { .. } => DONE,
    }
}
