//! Enough of PowerShell to see checks and git steps.

use crate::{Command, Place, Script};

/// Reads a PowerShell command line. What cannot be followed is a command of an unknown program.
pub fn parse_powershell(line: &str, place: Place) -> Script {
    let (program, cwd) = (line.to_owned(), Some(place.cwd.to_owned()));
    Script::of(&Command { path: program.clone(), program, cwd, ..Command::default() })
}

pub(crate) fn is_cmdlet(_: &str) -> bool {
    false
}
