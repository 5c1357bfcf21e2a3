//! `andon lesson`: record past failures, and look them up.

mod show;

use clap::Subcommand;

use super::Format;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// List the lessons in effect here
    List(Format),
}

pub fn run(command: Command) -> Outcome {
    match command {
        Command::List(format) => show::list(&super::site()?, format),
    }
}
