//! The name by which a program is known, however it was typed.

use std::borrow::Cow;

use andon_text::listed;
use andon_text::paths::System;

use crate::checks::is_known_program;
use crate::powershell::cmdlets::is_cmdlet;

/// GNU's tools as Homebrew names them.
const GNU_NAMES: &str = "gfind, gxargs, ggrep, grm, grmdir, gcp, gmv, gln, gtee, gtouch, gtruncate,
    ginstall, gchmod, gdd, gtar, gpatch, gshred, gunlink, genv, gnice, gnohup";
const WINDOWS_ENDINGS: [&str; 3] = ["exe", "cmd", "bat"];

/// A Windows program may be started from Linux too, under WSL. In zsh, `=rm` is the path of `rm`.
pub(crate) fn known_name(system: System, typed: &str) -> Cow<'_, str> {
    let file = typed.rsplit(['/', '\\']).next().unwrap_or(typed);
    let is_ending = |it: &str| WINDOWS_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(it));
    let stem = file.rsplit_once('.').filter(|(stem, ending)| !stem.is_empty() && is_ending(ending));
    let name = stem.map_or(file, |(stem, _)| stem);
    let is_in_other_case = (stem.is_some() || system.ignores_case() && !name.contains('.'))
        && name.contains(|c: char| c.is_ascii_uppercase())
        && !name.contains('$')
        && !is_cmdlet(name)
        && !is_known_program(name);
    match name {
        // npm installs a script of PowerShell's for each program too.
        _ if let Some(shim) =
            typed.strip_suffix(".ps1").filter(|_| typed == file || typed.contains("npm")) =>
        {
            shim.rsplit(['/', '\\']).next().unwrap_or(shim).into()
        }
        _ if is_in_other_case => name.to_ascii_lowercase().into(),
        _ if name.starts_with('=') || listed(GNU_NAMES, name) => name[1..].into(),
        _ => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::System::*;
    use super::*;

    #[test]
    fn a_program_has_one_name() {
        for (system, typed, name) in [
            (Linux, "andon.exe", "andon"),
            (Linux, "/mnt/c/Git/cmd/GIT.EXE", "git"),
            (Linux, "RM", "RM"),
            (Linux, "./run.sh", "run.sh"),
            (Windows, r".venv\Scripts\Python.exe", "python"),
            (Windows, "claude.cmd", "claude"),
            (Windows, "claude.ps1", "claude"),
            (Windows, "./build.ps1", "build.ps1"),
            (Windows, "Remove-Item", "Remove-Item"),
            (MacOs, "RM", "rm"),
            (MacOs, "./Run.sh", "Run.sh"),
            (MacOs, "grm", "rm"),
        ] {
            assert_eq!(known_name(system, typed), name);
        }
    }
}
