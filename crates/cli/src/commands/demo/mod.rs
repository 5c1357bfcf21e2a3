//! `andon demo`: a short session through the real hook, in a scratch repository.

mod planning;
mod stage;

use std::process::ExitCode;

use clap::Args;
use stage::Stage;

use crate::failure::Outcome;

#[derive(Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let scratch = tempfile::Builder::new().prefix("andon-demo-").tempdir()?;
    let mut stage = Stage::new(scratch.path(), arguments.json)?;
    planning::play(&mut stage)?;
    stage.close();
    Ok(ExitCode::SUCCESS)
}
