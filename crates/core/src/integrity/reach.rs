//! The paths that a call would write to, under each name that they have.

use std::path::{Path, PathBuf};

use andon_shell::{Write, WriteKind};

use crate::input::{Happening, Tool};
use crate::observe::Scene;

/// Past these, what a line does is found afterwards.
const MOST_TARGETS: usize = 2000;
const MOST_LINKS: usize = 16;

pub(super) struct Target<'a> {
    /// Absolute.
    pub path: PathBuf,
    /// `None` for the host's own editing tools.
    pub write: Option<&'a Write>,
}

pub(super) fn changes_text(write: &Write) -> bool {
    !matches!(write.kind, WriteKind::Mode | WriteKind::Touch)
}

/// Removing or replacing a link leaves the file that it leads to alone.
pub(super) fn goes_through_links(write: &Write) -> bool {
    matches!(
        write.kind,
        WriteKind::Replace | WriteKind::Append | WriteKind::Modify | WriteKind::Format
    )
}

/// Patterns are expanded and links are followed, those that the line itself makes too.
pub(super) fn targets<'a>(scene: &Scene<'a>) -> Vec<Target<'a>> {
    let Happening::Before(call) = &scene.input.happening else { return Vec::new() };
    let mut targets = Vec::new();
    if let Tool::Edit { path, .. } | Tool::Write { path, .. } = &call.tool {
        add(scene, andon_shell::normalise(&scene.input.cwd.join(path)), None, &mut targets);
    }
    let mut links: Vec<(&Path, PathBuf)> = Vec::new();
    for write in scene.writes.iter().filter(|write| changes_text(write)) {
        if targets.len() >= MOST_TARGETS {
            break;
        }
        let path = through(&links, &write.path, goes_through_links(write));
        let paths = if write.glob { scene.world.expand(&path) } else { vec![path] };
        paths.into_iter().for_each(|path| add(scene, path, Some(write), &mut targets));
        if let (WriteKind::Link, Some(source), true) =
            (write.kind, &write.source, links.len() < MOST_LINKS)
        {
            links.push((&write.path, through(&links, source, true)));
        }
    }
    targets
}

fn through(links: &[(&Path, PathBuf)], path: &Path, to_the_end: bool) -> PathBuf {
    let led = links.iter().rev().find_map(|(link, source)| {
        let rest = path.strip_prefix(link).ok().filter(|_| to_the_end || path != *link)?;
        Some(source.components().chain(rest.components()).collect())
    });
    led.unwrap_or_else(|| path.to_owned())
}

fn add<'a>(scene: &Scene, path: PathBuf, write: Option<&'a Write>, targets: &mut Vec<Target<'a>>) {
    let real = match (write.is_none_or(goes_through_links), path.parent(), path.file_name()) {
        (false, Some(folder), Some(name)) => scene.world.follow_links(folder).join(name),
        _ => scene.world.follow_links(&path),
    };
    if real != path {
        // The work tree may itself lie behind a link.
        let root = scene.world.root();
        let within = real.strip_prefix(scene.world.follow_links(root)).map(|rest| root.join(rest));
        targets.push(Target { path: within.unwrap_or(real), write });
    }
    targets.push(Target { path, write });
}
