//! `andon demo`: a short session through the real hook, in a scratch repository.

mod acts;
mod stage;

use crate::arguments::Format;
use crate::failure::{DONE, Outcome};
use stage::Stage;

pub(crate) fn run(format: Format) -> Outcome {
    let scratch = tempfile::Builder::new().prefix("andon-demo-").tempdir()?;
    let mut stage = Stage::new(scratch.path(), format.json)?;
    for act in [acts::planning, acts::memory, acts::loops, acts::integrity, acts::checks] {
        act(&mut stage)?;
    }
    stage.close();
    DONE
}
