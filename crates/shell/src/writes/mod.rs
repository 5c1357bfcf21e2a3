//! The files that a script changes.

pub(crate) mod apply_patch;
mod cmdlets;
mod editors;
mod files;
mod formatters;
mod git;
mod inline;
mod patch;

use std::path::{Path, PathBuf};

use andon_text::listed;

use crate::command::{is_device, resolve};
use crate::read_only::only_reads;
use crate::{Command, RedirectKind, Script, Word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WriteKind {
    /// Created, or overwritten whole.
    #[default]
    Replace,
    Append,
    /// Edited in place.
    Modify,
    Remove,
    /// The old name of something moved. Its new name is a separate `Replace`.
    MoveAway,
    /// Made a link to `source`.
    Link,
    /// Permissions or owner changed.
    Mode,
    /// Created empty if absent, and otherwise left as it is: `touch`, `mkdir`.
    Touch,
    /// Put back to a version that git holds.
    Restore,
    /// Rewritten by a formatter, or by a linter's fixes.
    Format,
    /// `git clean`: only the untracked files at or under the path are removed.
    Clean,
}

/// A change to a path that the line names for certain.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Write {
    /// Absolute and lexically normalised.
    pub path: PathBuf,
    /// `path` is a pattern, in which `**` stands for any number of folders.
    pub glob: bool,
    pub kind: WriteKind,
    /// If the path is a folder, what it holds changes too.
    pub recursive: bool,
    /// What is copied, moved or linked to.
    pub source: Option<PathBuf>,
    /// The text written or appended, when a heredoc, `echo` or `printf` gives it.
    pub content: Option<String>,
    /// The changes made in place, where a patch gives them.
    pub hunks: Vec<crate::Hunk>,
    /// What is written instead if `path` is a folder: `dir/a`, for `cp a dir`. See [`Write::settle`].
    pub(crate) if_folder: Option<PathBuf>,
    /// The index in [`Script::commands`] of the command that makes it.
    pub command: usize,
    /// A file without this text is left as it is.
    pub sought: Option<String>,
    /// Its text is fetched from a server.
    pub is_download: bool,
}

impl Write {
    /// A change that no command makes. If `path` is a folder that goes, what it holds goes too.
    pub fn new(path: PathBuf, kind: WriteKind, source: Option<PathBuf>) -> Self {
        let recursive = source.is_some() || matches!(kind, WriteKind::Remove | WriteKind::MoveAway);
        Self { path, kind, source, recursive, ..Self::default() }
    }

    /// Settles the target of `cp`, `mv` or `ln`, given a way to tell whether a path is a folder.
    pub fn settle(mut self, is_folder: impl FnOnce(&Path) -> bool) -> Self {
        if let Some(inside) = self.if_folder.take().filter(|_| is_folder(&self.path)) {
            self.glob |=
                inside.file_name().is_some_and(|name| name.to_string_lossy().contains(['*', '?']));
            self.path = inside;
        }
        self
    }
}

/// Edits that a script probably makes, but whose files parsing cannot name for sure.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HiddenWrites {
    /// Paths that an inline script seems to write. Good for deciding where to look, not for blocking.
    pub likely: Vec<PathBuf>,
    /// A patch or an in-place editor is at work, so only the names are in doubt.
    pub surely_edits: bool,
    /// How the line spells each of the other files, such as `$TMPDIR/notes.md`. A spelling is
    /// empty where the line gives none.
    pub spellings: Vec<String>,
}

impl HiddenWrites {
    const MAX_SPELLINGS: usize = 32;

    fn spelled(&mut self, spelling: &str) -> &mut Self {
        if self.spellings.len() == Self::MAX_SPELLINGS {
            self.spellings[0].clear();
        } else {
            self.spellings.push(spelling.to_owned());
        }
        self
    }
}

/// All that a line does to files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileChanges {
    /// The writes that the line names for certain, in order.
    pub writes: Vec<Write>,
    /// `Some` if the line probably changes other files as well.
    pub hidden: Option<HiddenWrites>,
    /// The whole line was understood, and every command in it is known only to read.
    pub read_only: bool,
}

impl Script {
    pub fn changes(&self) -> FileChanges {
        let mut changes = Changes { rereads: 8, ..Changes::default() };
        if self.problem.is_some() {
            changes.hide();
        }
        let mut is_fetched = false;
        for (index, command) in self.commands.iter().enumerate() {
            let earlier = changes.writes.len();
            is_fetched = fetches(command) || is_fetched && command.reads_pipe;
            (changes.command, changes.cwd) = (index, command.cwd.clone());
            redirects(command, &mut changes);
            files::read(command, &mut changes);
            cmdlets::read(command, &mut changes);
            editors::read(command, &mut changes);
            formatters::read(command, &mut changes);
            inline::read(command, &mut changes);
            git::read(command, &mut changes);
            for write in changes.writes.iter_mut().skip(earlier) {
                write.is_download = is_fetched && write.kind == WriteKind::Replace;
            }
        }
        let Changes { writes, hidden, .. } = changes;
        let read_only =
            writes.is_empty() && hidden.is_none() && self.commands.iter().all(only_reads);
        FileChanges { writes, hidden, read_only }
    }
}

/// The files that a diff in git's form changes, relative to where it is applied.
pub fn writes_of_diff(diff: &str) -> Vec<Write> {
    let mut changes = Changes { cwd: Some("/".into()), ..Changes::default() };
    patch::diff(Some(diff), Some(usize::from(diff.contains("+++ b/"))), false, &mut changes);
    let relative =
        |write: Write| Some(Write { path: write.path.strip_prefix("/").ok()?.into(), ..write });
    changes.writes.into_iter().filter_map(relative).collect()
}

/// What has been found so far, and the command being read.
#[derive(Default)]
struct Changes {
    writes: Vec<Write>,
    hidden: Option<HiddenWrites>,
    command: usize,
    cwd: Option<PathBuf>,
    /// How many more times saved text may be read back.
    rereads: usize,
}

impl Changes {
    /// Past this many, further writes count as hidden.
    const MAX_WRITES: usize = 10_000;

    /// Notes that the line also changes files that it does not name.
    fn hide(&mut self) {
        self.hide_as("");
    }

    fn hide_as(&mut self, spelling: &str) -> &mut HiddenWrites {
        self.hidden.get_or_insert_default().spelled(spelling)
    }

    fn resolve(&self, word: &Word) -> Option<PathBuf> {
        resolve(self.cwd.as_deref(), &word.text).filter(|_| word.literal)
    }

    /// What a command reads from `file`, or with no file from its input, where that is known. A
    /// file is known if an earlier command on the line saved it, such as a script or a patch.
    fn input(&mut self, command: &Command, file: Option<&Word>) -> Option<String> {
        let redirect =
            command.redirects.iter().rfind(|redirect| redirect.kind == RedirectKind::Read);
        let path = match (file.filter(|file| file.text != "-"), redirect) {
            (Some(file), _) => self.resolve(file),
            (None, Some(redirect)) => command.resolve(&redirect.target.text),
            (None, None) => return command.stdin.clone(),
        };
        self.rereads = self.rereads.checked_sub(1)?;
        let path = path?;
        let saves = |write: &&Write| write.path == path && write.kind != WriteKind::Mode;
        self.writes.iter().rfind(saves)?.content.clone()
    }

    /// Records a write, or that there is a hidden one if the word names no known path.
    fn add(&mut self, word: &Word, kind: WriteKind) -> Option<&mut Write> {
        if is_device(&word.text) || word.literal && word.text.is_empty() {
            return None;
        }
        let Some(path) = self.resolve(word).filter(|_| self.writes.len() < Self::MAX_WRITES) else {
            self.hide_as(&word.text).surely_edits |= kind == WriteKind::Modify;
            return None;
        };
        let command = self.command;
        self.writes.push(Write { path, glob: word.glob, kind, command, ..Write::default() });
        self.writes.last_mut()
    }

    fn add_all<'w>(&mut self, words: impl IntoIterator<Item = &'w Word>, kind: WriteKind) {
        self.add_trees(words, kind, false);
    }

    /// With `recursive`, what a folder holds changes too.
    fn add_trees<'w>(
        &mut self,
        words: impl IntoIterator<Item = &'w Word>,
        kind: WriteKind,
        recursive: bool,
    ) {
        for word in words {
            if let Some(write) = self.add(word, kind) {
                write.recursive = recursive;
            }
        }
    }
}

fn fetches(command: &Command) -> bool {
    listed("curl, wget, Invoke-WebRequest, Invoke-RestMethod", &command.program)
        || command.words().starts_with(&["gh", "api"])
}

fn redirects(command: &Command, changes: &mut Changes) {
    let stdout = command.stdout_redirect();
    for redirect in command.redirects.iter().filter(|redirect| redirect.writes_file()) {
        let kind = match redirect.kind {
            RedirectKind::Append => WriteKind::Append,
            RedirectKind::ReadWrite => WriteKind::Modify,
            _ => WriteKind::Replace,
        };
        if let Some(write) = changes.add(&redirect.target, kind)
            && stdout.is_some_and(|stdout| std::ptr::eq(stdout, redirect))
        {
            write.content =
                command.output().filter(|output| output.literal).map(|output| output.text);
        }
    }
}
