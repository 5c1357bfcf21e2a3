//! The `andon` binary.

mod commands;
mod echo;
mod engine;
mod failure;
mod hook;
mod output;
#[cfg(test)]
mod reference;

use std::process::ExitCode;

fn main() -> ExitCode {
    // A hook never goes near the argument parser, whose exit code 2 would read as a block.
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next().is_some_and(|first| first == "hook") && !hook::wants_help() {
        hook::run(arguments);
        return ExitCode::SUCCESS;
    }
    commands::run().unwrap_or_else(|failure| failure.report())
}
