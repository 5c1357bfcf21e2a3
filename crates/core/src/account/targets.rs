//! The files that a call writes to, under each name that they have.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use andon_shell::{FileChanges, Script, Write, WriteKind};
use andon_text::listed;
use andon_text::paths;
use glob::Pattern;

use super::Disk;
use crate::files::{self, FileKind};
use crate::host::Host;
use crate::record::Written;
use crate::source::Language;

/// Writes beyond these limits are not foreseen, and are only noticed after the call.
const MOST_TARGETS: usize = 2000;
const MOST_LINKS: usize = 16;
const MOST_WRITES_KEPT: usize = 64;
/// Each folder that is asked about costs a run of git.
const MOST_FOLDERS_ASKED_ABOUT: usize = 4;

pub(crate) struct Target {
    /// Absolute, with any pattern expanded.
    pub path: PathBuf,
    /// The same, as events give it.
    pub name: String,
    /// Before the call, the file that links lead the write to, if that is another.
    pub linked: Option<PathBuf>,
    /// `None` for the host's own editing tools.
    pub write: Option<Rc<Write>>,
}

impl Target {
    /// Each path by which the file is known.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.linked.as_deref().into_iter().chain([&*self.path])
    }

    pub(crate) fn kind(&self) -> Option<WriteKind> {
        self.write.as_ref().map(|write| write.kind)
    }

    pub(crate) fn is_removed(&self) -> bool {
        matches!(self.kind(), Some(WriteKind::Remove | WriteKind::MoveAway))
    }

    pub(crate) fn is_recursive(&self) -> bool {
        self.write.as_ref().is_some_and(|write| write.recursive)
    }

    pub(crate) fn is_authored(&self) -> bool {
        self.kind().is_none_or(is_authored)
    }

    /// Removing or replacing a link leaves the file that it leads to alone.
    pub(crate) fn goes_through_links(&self) -> bool {
        self.kind().is_none_or(goes_through_links)
    }
}

/// What git or a formatter writes is not the agent's own text.
pub(crate) fn is_authored(kind: WriteKind) -> bool {
    !matches!(kind, WriteKind::Restore | WriteKind::Format | WriteKind::Clean)
}

/// Whether a write names the file, by a pattern or a folder if need be. The disk is not asked, as a
/// pattern no longer finds what it has removed.
pub(super) fn covers(write: &Write, file: &Path) -> bool {
    let pattern = write.glob.then(|| Pattern::new(&glob_text(&write.path)).ok()).flatten();
    let mut paths = file.ancestors().take(if write.recursive { usize::MAX } else { 1 });
    paths.any(|path| match &pattern {
        Some(pattern) => pattern.matches_path_with(path, paths::WILDCARDS),
        None => path == write.path,
    })
}

fn goes_through_links(kind: WriteKind) -> bool {
    matches!(kind, WriteKind::Replace | WriteKind::Append | WriteKind::Modify | WriteKind::Format)
}

pub(super) fn of_tool(disk: &Disk, path: &Path, follow_links: bool) -> Target {
    let path = disk.locate(path);
    let linked = follow_links.then(|| linked(disk, &path, &path, true)).flatten();
    Target { name: disk.relative(&path), path, linked, write: None }
}

/// A tool's changes, with its paths made absolute.
pub(super) fn placed(disk: &Disk, writes: &[Write]) -> FileChanges {
    let absolute = |path: &PathBuf| disk.locate(path);
    let place = |write: &Write| {
        let mut placed = write.clone();
        (placed.path, placed.source) = (absolute(&write.path), write.source.as_ref().map(absolute));
        placed
    };
    FileChanges { writes: writes.iter().map(place).collect(), ..FileChanges::default() }
}

/// Links that the line itself creates are followed too.
pub(super) fn of_writes(
    disk: &Disk,
    script: Option<&Script>,
    writes: &[Rc<Write>],
    follow_links: bool,
) -> Vec<Target> {
    let (mut targets, mut links) = (Vec::new(), Vec::new());
    for write in writes {
        if targets.len() >= MOST_TARGETS {
            break;
        }
        let to_the_end = goes_through_links(write.kind)
            || script.is_some_and(|it| has_trailing_slash(it, write));
        let led = through(&links, &write.path, to_the_end);
        let paths = match write.glob {
            true => expand(disk, &led).into_iter().map(|path| (path.clone(), path)).collect(),
            false => vec![(write.path.clone(), led)],
        };
        for (path, led) in paths {
            let linked = follow_links.then(|| linked(disk, &path, &led, to_the_end)).flatten();
            let write = Some(Rc::clone(write));
            targets.push(Target { name: disk.relative(&path), path, linked, write });
        }
        if let (WriteKind::Link, Some(source)) = (write.kind, &write.source)
            && links.len() < MOST_LINKS
        {
            links.push((&write.path, through(&links, source, true)));
        }
    }
    targets
}

/// `rm -r link/` empties the folder that the link leads to.
fn has_trailing_slash(script: &Script, write: &Write) -> bool {
    script.commands.get(write.command).is_some_and(|command| {
        let mut words = command.args.iter().take(64).map(|word| &word.text);
        words.any(|word| word.ends_with('/') && command.resolve(word).as_ref() == Some(&write.path))
    })
}

/// A shell's pattern in the glob crate's notation.
pub(crate) fn glob_text(pattern: &Path) -> String {
    pattern.to_string_lossy().replace("[^", "[!")
}

fn expand(disk: &Disk, pattern: &Path) -> Vec<PathBuf> {
    let text = glob_text(pattern);
    let mut paths = match disk.world.lookup().filter(|_| text.contains("/**/")) {
        Some(lookup) => andon_shell::listing::expand_deeply(Path::new(&text), lookup),
        None => disk.world.expand(Path::new(&text)),
    };
    paths.retain(|path| {
        let last = path.to_string_lossy();
        !last.rsplit(std::path::is_separator).next().is_some_and(|name| listed("., ..", name))
    });
    paths.iter().map(|path| disk.locate(path)).collect()
}

fn through(links: &[(&Path, PathBuf)], path: &Path, to_the_end: bool) -> PathBuf {
    let led = links.iter().rev().find_map(|(link, source)| {
        let rest = path.strip_prefix(link).ok().filter(|_| to_the_end || path != *link)?;
        Some(source.components().chain(rest.components()).collect())
    });
    led.unwrap_or_else(|| path.to_owned())
}

fn linked(disk: &Disk, path: &Path, led: &Path, to_the_end: bool) -> Option<PathBuf> {
    let (world, root) = (disk.world, disk.world.root());
    let real = match (to_the_end, led.parent(), led.file_name()) {
        (false, Some(folder), Some(name)) => world.follow_links(folder).join(name),
        _ => world.follow_links(led),
    };
    if real == path {
        return None;
    }
    // The work tree may itself lie behind a link.
    let within = real.strip_prefix(world.follow_links(root)).map(|rest| root.join(rest));
    Some(within.unwrap_or(real)).filter(|linked| linked != path)
}

/// Gives each file its kind. A folder's name only suggests that tools fill it, so git is asked.
pub(super) fn classify(
    disk: &Disk,
    host: &Host,
    targets: &[Target],
    suspected: &[String],
) -> Vec<Written> {
    let mut names = Vec::new();
    for name in targets.iter().map(|target| &target.name).chain(suspected) {
        if names.len() < MOST_WRITES_KEPT && !names.contains(&name) {
            names.push(name);
        }
    }
    let mut answers: BTreeMap<(&str, &str), bool> = BTreeMap::new();
    let mut written = Vec::new();
    for name in names {
        let by_name = FileKind::of_project_file(name);
        let is_projects = match (files::output_folder(name), files::ending(name)) {
            _ if files::is_outside(name) => false,
            // The host's folder holds its settings and notes, and may hold the project's hooks.
            _ if host.owns(name) && Language::of(name).is_none() => false,
            (None, _) => true,
            (Some(folder), Some(ending)) if by_name.is_code() && !folder.ends_with(".andon") => {
                let may_ask = answers.len() < MOST_FOLDERS_ASKED_ABOUT;
                let git = || disk.world.git().filter(|_| may_ask);
                let ask = || git().is_some_and(|git| git.tracks_any(folder, ending));
                *answers.entry((folder, ending)).or_insert_with(ask)
            }
            _ => false,
        };
        let kind = match is_projects {
            true => by_name,
            false if host.owns(name) => FileKind::Output,
            false => FileKind::of(name),
        };
        let is_download = kind.is_code() && is_download(disk, targets, name);
        written.push(Written { path: name.clone(), kind, is_download });
    }
    written
}

/// Fetching over one of the project's files is an edit like any other.
fn is_download(disk: &Disk, targets: &[Target], name: &str) -> bool {
    let mut own = targets.iter().filter(|target| target.name == name).peekable();
    let committed = || disk.world.git()?.committed(&[name]);
    own.peek().is_some()
        && own.all(|target| target.write.as_ref().is_some_and(|write| write.is_download))
        && committed().is_none_or(|committed| committed.is_empty())
}
