//! Calls that only keep notes. A halt leaves them open, so that the agent can hand over.

use andon_shell::{Command, Write, WriteKind};
use andon_text::listed;

use super::Account;
use super::harmless::{is_passive, own_changes};
use crate::files::{self, FileKind};

/// How a command names a place outside every project.
const ELSEWHERE: &str = "/tmp/*, /var/tmp/*, $TMPDIR*, ${TMPDIR*, $env:TEMP*, $env:TMP*, $(mktemp*,
    tempfile.*, os.tmpdir*";

impl Account<'_> {
    /// Whether all that it does is to write prose, or files outside the work tree.
    pub(crate) fn only_keeps_notes(&self) -> bool {
        let keeps = |write: &Write| {
            matches!(write.kind, WriteKind::Replace | WriteKind::Append | WriteKind::Modify)
                && !write.is_download
        };
        let has_files = !self.written.is_empty() || !self.spellings.is_empty();
        has_files
            && self.written.iter().all(|file| is_note(&file.path))
            && self.unnamed_are_notes()
            && self.writes.iter().all(|write| keeps(write))
            && self.commands().iter().all(|command| is_passive(command) || writes_itself(command))
    }

    /// Whether the files that it does not name in full are notes, as far as the line spells them.
    pub(super) fn unnamed_are_notes(&self) -> bool {
        self.spellings.iter().all(|spelling| {
            let text = spelling.trim_start_matches("f\"").trim_start_matches("f'");
            let text = text.trim_matches(['"', '\'', '`', ')']);
            listed(ELSEWHERE, text) || FileKind::of_project_file(text) == FileKind::Prose
        })
    }
}

fn is_note(name: &str) -> bool {
    let is_gits = name.split('/').any(|part| part.ends_with(".git"));
    !is_gits && (files::is_outside(name) || FileKind::of_project_file(name) == FileKind::Prose)
}

/// Whether it is there to write files, and does not just have its output saved.
fn writes_itself(command: &Command) -> bool {
    let changes = own_changes(command);
    command.program == "mktemp" || !changes.writes.is_empty() || changes.hidden.is_some()
}
