//! The account of one call.

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;

use andon_shell::listing::Listings;
use andon_shell::{Command, Place, Script, Write, WriteKind, parse_powershell};
use andon_text::{Fingerprint, excerpt, listed};

use super::{
    Disk, GitSteps, LineChecks, OwnCommand, Subcommand, Target, aftermath, listed, own, targets,
};
use crate::files::FileKind;
use crate::host::Host;
use crate::input::{Millis, Outcome, Syntax, Tool, ToolCall};
use crate::ledger::Session;
use crate::record::{Call, Likelihood, Written};
use crate::world::{Effect, Kept};

const LONGEST_COMMAND_KEPT: usize = 300;

pub(crate) struct Account<'a> {
    pub given: &'a ToolCall,
    /// `None` before it has run.
    pub outcome: Option<&'a Outcome>,
    /// Its shell command, parsed.
    pub script: Option<Script>,
    /// That command is known only to read.
    pub is_read_only: bool,
    /// The changes of text that the command names for certain, with patterns as it gives them.
    pub writes: Vec<Rc<Write>>,
    /// The files that it changes for certain, once for each write.
    pub targets: Vec<Target>,
    /// The files that it was seen to change, or that an inline script seems to write.
    pub suspected: Vec<String>,
    /// Some of its changes showed only afterwards.
    has_unforeseen: bool,
    /// How the line spells the files that could not be named.
    pub spellings: Vec<String>,
    /// The first few targets and suspected files, each once and with its kind.
    pub written: Vec<Written>,
    /// Whether it changes files that could not be named.
    pub unnamed_writes: Likelihood,
    pub git: GitSteps,
    pub own: Vec<OwnCommand>,
    /// The names that its `find` or `grep -l` hands on.
    listings: Listings,
    /// Worked out on demand, as it may read the project's manifests.
    checks: OnceCell<LineChecks>,
}

impl<'a> Account<'a> {
    /// `start` is the folder in which the call begins.
    pub(crate) fn new(
        given: &'a ToolCall,
        outcome: Option<&'a Outcome>,
        start: &Path,
        disk: &Disk,
        host: &Host,
    ) -> Self {
        let place = Place { cwd: start, home: disk.world.home() };
        let (script, changes, listings) = match &given.tool {
            Tool::Shell { command, syntax: Syntax::Bash } => {
                let (script, changes, listings) =
                    listed::read(command, place, given, outcome.is_some(), disk);
                (Some(script), changes, listings)
            }
            Tool::Shell { command, syntax: Syntax::PowerShell } => {
                let script = parse_powershell(command, place);
                let changes = script.changes();
                (Some(script), changes, Listings::default())
            }
            Tool::Patch(_) | Tool::Alter(_) if outcome.is_some_and(|outcome| outcome.failed) => {
                Default::default()
            }
            Tool::Patch(writes) | Tool::Alter(writes) => {
                (None, targets::placed(disk, writes), Listings::default())
            }
            _ => Default::default(),
        };
        let changes_text =
            |write: &Write| !matches!(write.kind, WriteKind::Mode | WriteKind::Touch);
        let settle = |write: Write| {
            let mut write = write.settle(|path| disk.world.is_folder(path));
            write.path = disk.world.as_stored(write.path);
            Rc::new(write)
        };
        let writes: Vec<_> = changes.writes.into_iter().filter(changes_text).map(settle).collect();
        let targets = match &given.tool {
            Tool::Edit { .. } | Tool::Write { .. } if outcome.is_some_and(|it| it.failed) => {
                Vec::new()
            }
            Tool::Edit { path, .. } | Tool::Write { path, .. } => {
                vec![targets::of_tool(disk, path, outcome.is_none())]
            }
            _ => targets::of_writes(disk, script.as_ref(), &writes, outcome.is_none()),
        };
        let seen = outcome.iter().flat_map(|outcome| &outcome.changed);
        let likely = changes.hidden.iter().flat_map(|hidden| &hidden.likely);
        let suspected: Vec<String> = seen.chain(likely).map(|path| disk.relative(path)).collect();
        let written = targets::classify(disk, host, &targets, &suspected);
        Self {
            given,
            outcome,
            is_read_only: changes.read_only,
            writes,
            targets,
            suspected,
            written,
            has_unforeseen: false,
            spellings: changes.hidden.iter().flat_map(|it| it.spellings.clone()).collect(),
            unnamed_writes: match changes.hidden {
                None => Likelihood::No,
                Some(hidden) if hidden.surely_edits => Likelihood::Surely,
                Some(_) => Likelihood::Maybe,
            },
            git: script.as_ref().map(GitSteps::of).unwrap_or_default(),
            own: script.as_ref().map(|script| own::of(script, outcome)).unwrap_or_default(),
            listings,
            checks: OnceCell::new(),
            script,
        }
    }

    /// Adds the files that its scripts turn out to have changed since it began.
    pub(crate) fn look_back(&mut self, began: Millis, session: &Session, disk: &Disk, host: &Host) {
        let found = aftermath::changed(self, began, session, disk);
        self.has_unforeseen = !found.is_empty()
            || self.unnamed_writes == Likelihood::Maybe
            || self.outcome.is_some_and(|outcome| !outcome.changed.is_empty());
        if !found.is_empty() {
            self.suspected.extend(found);
            self.written = targets::classify(disk, host, &self.targets, &self.suspected);
        }
    }

    /// What keeps its listings for as long as it runs.
    pub(crate) fn keeping_listings(&self) -> Option<Effect> {
        let key = (!self.listings.is_empty()).then(|| listed::key(self.given))?;
        match self.outcome {
            Some(_) => Some(Effect::Discard(key)),
            None => {
                Some(Effect::Keep(Kept::Before(key), serde_json::to_string(&self.listings).ok()?))
            }
        }
    }

    pub(crate) fn commands(&self) -> &[Command] {
        self.script.as_ref().map_or(&[], |script| &script.commands)
    }

    pub(crate) fn checks(&self, disk: &Disk) -> &LineChecks {
        let line = self.given.command().zip(self.script.as_ref());
        let read = |(line, script)| LineChecks::of(line, script, disk);
        self.checks.get_or_init(|| line.map(read).unwrap_or_default())
    }

    /// The line's last use of this subcommand of andon's.
    pub(crate) fn own(&self, subcommand: Subcommand) -> Option<&OwnCommand> {
        self.own.iter().rfind(|own| own.subcommand == subcommand)
    }

    /// Whether it is a shell command that does more than read.
    pub(crate) fn is_acting_command(&self) -> bool {
        self.script.is_some() && !self.is_read_only
    }

    pub(crate) fn may_change_files(&self) -> bool {
        self.is_acting_command() || self.given.tool.is_editor()
    }

    /// Whether it may change files that it does not name.
    pub(crate) fn is_opaque(&self) -> bool {
        self.is_acting_command() || self.given.tool.is_unknown()
    }

    pub(crate) fn kind_of(&self, name: &str) -> FileKind {
        let known = self.written.iter().find(|file| file.path == name);
        known.map_or_else(|| FileKind::of(name), |file| file.kind)
    }

    /// Whether the text that it gives the file is the agent's own, and not git's or a formatter's.
    pub(crate) fn authors(&self, name: &str) -> bool {
        let mut own = self.targets.iter().filter(|target| target.name == name).peekable();
        match own.peek() {
            Some(_) => own.any(Target::is_authored),
            None => self.suspected.iter().any(|other| other == name),
        }
    }

    pub(crate) fn authors_then_removes(&self, name: &str) -> bool {
        self.targets.iter().any(|target| target.name == name && !target.is_removed())
    }

    pub(crate) fn writes_covering(&self, file: &Path) -> impl Iterator<Item = &Rc<Write>> {
        self.writes.iter().filter(move |write| targets::covers(write, file))
    }

    /// What the journal keeps of it.
    pub(crate) fn record(&self, disk: &Disk, host: &Host) -> Call {
        let has_run = self.outcome.is_some();
        let command = self.given.command().unwrap_or_default();
        let moves = self.commands().iter().any(|command| listed("cd, pushd", &command.program));
        Call {
            id: Fingerprint::of(&self.given.id),
            tool: excerpt(&self.given.name, 80),
            aliases: host.aliases_of(&self.given.name).map(str::to_owned).collect(),
            input: self.given.input,
            command: excerpt(command, LONGEST_COMMAND_KEPT),
            leaves: (moves && !has_run).then(|| disk.cwd.to_string_lossy().into_owned()),
            writes: self.written.clone(),
            unnamed_writes: self.unnamed_writes,
            unnamed_are_notes: self.unnamed_writes != Likelihood::No && self.unnamed_are_notes(),
            runs_script: !has_run && self.runs_script(disk),
            unforeseen: self.has_unforeseen,
            restores: has_run && self.git.only_restores,
            resets: self.own(Subcommand::Reset).is_some_and(|reset| reset.has_run),
            schedules: match &self.given.tool {
                Tool::Schedule { prompt } => Some(prompt_key(prompt)),
                _ => None,
            },
            failed: self.outcome.is_some_and(|outcome| outcome.failed),
        }
    }
}

/// The fingerprint by which the journal knows a prompt.
pub(crate) fn prompt_key(prompt: &str) -> Fingerprint {
    Fingerprint::of(prompt.trim())
}
