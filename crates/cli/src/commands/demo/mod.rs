//! `andon demo`: a short session through the real hook, in a scratch repository.

mod integrity;
mod loops;
mod memory;
mod planning;
mod stage;

use std::process::ExitCode;

use stage::Stage;

use super::Format;
use crate::failure::Outcome;

pub fn run(format: Format) -> Outcome {
    let scratch = tempfile::Builder::new().prefix("andon-demo-").tempdir()?;
    let mut stage = Stage::new(scratch.path(), format.json)?;
    planning::play(&mut stage)?;
    memory::play(&mut stage)?;
    loops::play(&mut stage)?;
    integrity::play(&mut stage)?;
    stage.close();
    Ok(ExitCode::SUCCESS)
}
