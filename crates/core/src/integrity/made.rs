//! What a call has made of the files that matter. The earlier text is set aside just before the
//! call, so what the user changes between calls never counts.

use andon_shell::WriteKind;
use andon_text as text;

use super::change::{LARGEST_COMPARED, Text};
use super::source::Language;
use super::{goal, stubs, tampering};
use crate::event::{Call, Event, Kind};
use crate::files::FileKind;
use crate::input::{Happening, Tool};
use crate::observe::Scene;

const MOST_FILES: usize = 16;

/// A file that does not exist has an empty text.
#[derive(Debug)]
pub struct Made {
    pub path: String,
    pub before: String,
    pub after: String,
    /// The texts are the whole file, and not just an edit's old and new strings.
    pub whole: bool,
    pub on_disk: bool,
}

impl Made {
    pub fn creates(&self) -> bool {
        self.whole && self.before.is_empty()
    }
}

/// Before a call, sets texts aside. After it, gives the changes.
pub(super) fn observe(scene: &Scene, event: &Event) -> Vec<Made> {
    match (&event.kind, &scene.input.happening) {
        (Kind::Before(call), Happening::Before(given)) => {
            for path in compared(scene, call, &given.tool) {
                let key = call.id.and(&path);
                match Text::on_disk(scene, &scene.absolute(&path)) {
                    Text::Known(text) => scene.world.set_aside(key, &text),
                    Text::Absent => scene.world.set_aside(key, ""),
                    Text::Unknown => {}
                }
            }
            Vec::new()
        }
        (Kind::After(call), Happening::After(given, _)) => made(scene, call, &given.tool),
        _ => Vec::new(),
    }
}

fn made(scene: &Scene, call: &Call, tool: &Tool) -> Vec<Made> {
    let compare = |path: String| {
        let before = scene.world.take_back(call.id.and(&path))?;
        let (after, on_disk) = match (Text::on_disk(scene, &scene.absolute(&path)), tool) {
            (Text::Known(text), _) if text != before => (text, true),
            (found, Tool::Write { content, .. })
                if !call.failed && content.len() <= LARGEST_COMPARED =>
            {
                (text::clean(content).into_owned(), found != Text::Absent)
            }
            (Text::Absent, Tool::Shell { .. }) => (String::new(), false),
            _ => return None,
        };
        Some(Made { path, before, after, whole: true, on_disk })
    };
    let mut made: Vec<Made> = compared(scene, call, tool).into_iter().filter_map(compare).collect();
    if made.is_empty() && !call.failed {
        made.extend(reported(scene, tool).filter(|it| matters(scene, &it.path)));
    }
    made
}

/// An edit in the host's own words.
pub(super) fn reported(scene: &Scene, tool: &Tool) -> Option<Made> {
    let Tool::Edit { path, old, new, .. } = tool else { return None };
    (old.len().max(new.len()) <= LARGEST_COMPARED).then(|| Made {
        path: scene.relative(path),
        before: text::clean(old).into_owned(),
        after: text::clean(new).into_owned(),
        whole: false,
        on_disk: false,
    })
}

/// The files whose whole text is compared.
fn compared(scene: &Scene, call: &Call, tool: &Tool) -> Vec<String> {
    let mut paths = match tool {
        Tool::Edit { path, old, new, .. } => {
            let path = scene.relative(path);
            // An ordinary edit of a source file reads nothing.
            let is_telling = |text: &str| {
                stubs::may_hold(&path, text) || tampering::may_concern(scene, &path, text)
            };
            let is_wanted = is_telling(old) || is_telling(new) || goal::watches(scene, &path);
            Vec::from_iter(is_wanted.then_some(path))
        }
        Tool::Write { path, .. } => vec![scene.relative(path)],
        Tool::Shell { .. } if !is_mechanical(scene) => {
            // A script may write where it does not say, and a folder may go with all that it holds.
            let reaches_further = scene.writes.iter().any(|it| it.recursive)
                || scene.script.is_some_and(|it| it.changes().hidden.is_some());
            let red = reaches_further.then(|| tampering::failing_files(scene));
            red.into_iter().flatten().chain(call.writes.iter().cloned()).collect()
        }
        _ => Vec::new(),
    };
    paths.retain(|path| matters(scene, path));
    paths.sort_by_cached_key(|path| (FileKind::of(path) != FileKind::Test, path.clone()));
    paths.dedup();
    paths.truncate(MOST_FILES);
    paths
}

/// What git or a formatter writes is not the agent's own text.
pub(super) fn is_mechanical(scene: &Scene) -> bool {
    let by_tool = |kind| matches!(kind, WriteKind::Restore | WriteKind::Format | WriteKind::Clean);
    let moves_head = |word: &&str| {
        matches!(*word, "stash" | "switch" | "checkout" | "pull" | "merge" | "rebase" | "reset")
    };
    let mut commands = scene.script.iter().flat_map(|script| &script.commands);
    (!scene.writes.is_empty() && scene.writes.iter().all(|write| by_tool(write.kind)))
        || commands.any(|it| it.program == "git" && it.words().iter().take(4).any(moves_head))
}

fn matters(scene: &Scene, path: &str) -> bool {
    (FileKind::of(path).is_code() && Language::of(path).is_some())
        || tampering::is_runner_config(path)
        || goal::watches(scene, path)
}
