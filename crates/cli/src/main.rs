//! The `andon` binary.

mod arguments;
mod client;
mod commands;
mod context;
mod decisions;
mod failure;
mod hook;
mod input;
mod output;
#[cfg(test)]
mod reference;
mod tallies;

use std::process::ExitCode;

fn main() -> ExitCode {
    // A hook never goes near the argument parser, whose exit code 2 would read as a block.
    let mut arguments = std::env::args_os().skip(1);
    let is_hook = match arguments.next() {
        Some(first) => first == "hook" && !hook::wants_help(),
        // Some hosts drop a hook's arguments.
        None => hook::has_payload(),
    };
    if is_hook {
        hook::run(arguments);
        return ExitCode::SUCCESS;
    }
    commands::run().unwrap_or_else(|failure| failure.report())
}
