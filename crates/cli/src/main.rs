//! The `andon` binary.

mod commands;
mod failure;
mod hook;
mod output;
#[cfg(test)]
mod reference;

use std::process::ExitCode;

use andon_core::config::Setup;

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

/// The built-in gates, in Claude Code.
fn setup() -> Setup {
    andon_gates::setup(&andon_claude::HOST)
}
