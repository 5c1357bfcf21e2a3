//! What the agent has done to files in the whole session, from the journal.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use andon_text::Fingerprint;

use crate::input::Millis;
use crate::record::{Call, Event, EventKind, Reach};
use crate::world::TICK;

#[derive(Default)]
pub(super) struct Trail {
    /// By each file's absolute path, in order.
    marks: HashMap<PathBuf, Vec<Mark>>,
    spans: Vec<Span>,
    /// Each old name with the new one, in order.
    moves: Vec<(PathBuf, PathBuf)>,
    /// When each stash was last tried, unless that is known to have worked.
    pub applied: HashMap<Fingerprint, Millis>,
}

#[derive(Clone, Copy)]
pub(super) enum Mark {
    /// How the agent found the file before an edit.
    Found {
        content: Fingerprint,
        changed: Millis,
    },
    /// The agent wrote it, and left this text.
    Edited {
        content: Option<Fingerprint>,
        at: Millis,
    },
    /// The user's changes to it went into a stash.
    Stashed,
    Unstashed(Millis),
    /// The user agreed to lose their changes to it.
    Discarded,
}

/// The time that one call took.
struct Span {
    time: RangeInclusive<Millis>,
    reach: Reach,
    named: Vec<PathBuf>,
}

struct Begun {
    event: Event,
    root: PathBuf,
    has_ended: bool,
}

impl Trail {
    pub(super) fn of(events: impl Iterator<Item = Event>) -> Self {
        let (mut trail, mut root, mut open) = (Self::default(), PathBuf::new(), Vec::new());
        for event in events.filter(|event| !event.wiring.is_echo()) {
            root = event.root.as_ref().map_or(root, PathBuf::from);
            match &event.kind {
                EventKind::Before(_) => {
                    for found in &event.work.found {
                        let mark = Mark::Found { content: found.content, changed: found.changed };
                        trail.mark(&root, [&found.path], mark);
                    }
                    open.push(Begun { event, root: root.clone(), has_ended: false });
                }
                EventKind::After(call) => {
                    let is_it =
                        |begun: &&mut Begun| begun.call().is_some_and(|it| it.id == call.id);
                    if let Some(begun) = open.iter_mut().rfind(is_it) {
                        begun.has_ended = true;
                        trail.ran(begun, call, event.at);
                    }
                    trail.edited(&root, call, &event);
                }
                // Other hooks, such as a formatter's, have run by the end of the reply.
                EventKind::Replied => {
                    let ended = open.extract_if(.., |begun| begun.event.agent == event.agent);
                    ended
                        .filter(Begun::may_have_run)
                        .for_each(|begun| trail.span(&begun, event.at));
                }
                EventKind::Stop(_) => open.retain(|begun| begun.event.agent != event.agent),
                _ => {}
            }
        }
        trail
    }

    fn ran(&mut self, begun: &Begun, call: &Call, at: Millis) {
        let (work, root) = (&begun.event.work, &begun.root);
        self.span(begun, at);
        let lost = work.loss.iter().filter(|_| !call.failed).flat_map(|loss| &loss.files.files);
        self.mark(root, lost, Mark::Discarded);
        self.moves.extend(work.moves.iter().map(|(old, new)| (root.join(old), root.join(new))));
        self.mark(root, &work.stashed, Mark::Stashed);
        self.mark(root, &work.unstashed, Mark::Unstashed(at));
        for stash in &work.applies {
            match work.proves_applying && !call.failed {
                true => self.applied.remove(stash),
                false => self.applied.insert(*stash, at),
            };
        }
    }

    fn edited(&mut self, root: &Path, call: &Call, event: &Event) {
        for path in call.paths().iter().filter(|_| !call.restores) {
            let version = event.versions.iter().find(|version| version.path == *path);
            let content = version.and_then(|version| version.content);
            self.mark(root, [path], Mark::Edited { content, at: event.at });
        }
    }

    fn mark<'a>(&mut self, root: &Path, paths: impl IntoIterator<Item = &'a String>, mark: Mark) {
        for path in paths {
            self.marks.entry(root.join(path)).or_default().push(mark);
        }
    }

    fn span(&mut self, begun: &Begun, end: Millis) {
        let named = begun.call().map(Call::paths).unwrap_or_default();
        self.spans.push(Span {
            time: begun.event.at.saturating_sub(TICK)..=end,
            reach: begun.event.work.reach,
            named: named.iter().map(|path| begun.root.join(path)).collect(),
        });
    }

    pub(super) fn marks(&self, file: &Path) -> &[Mark] {
        self.marks.get(file).map_or(&[], Vec::as_slice)
    }

    /// The names that the file had before the agent moved it.
    pub(super) fn former_names(&self, file: &Path) -> Vec<PathBuf> {
        let mut names = vec![file.to_owned()];
        for (old, new) in self.moves.iter().rev() {
            let rest = names.last().and_then(|name| name.strip_prefix(new).ok());
            names.extend(rest.map(|rest| old.components().chain(rest.components()).collect()));
        }
        names.split_off(1)
    }

    /// The most that the calls which were running at that time could do to the file.
    pub(super) fn reach_at(&self, time: Millis, file: &Path) -> Reach {
        let reach = |span: &Span| match span.named.iter().any(|named| file.starts_with(named)) {
            true if span.reach != Reach::Git => Reach::Anything,
            _ => span.reach,
        };
        let running = self.spans.iter().filter(|span| span.time.contains(&time));
        running.map(reach).max().unwrap_or_default()
    }
}

impl Begun {
    fn call(&self) -> Option<&Call> {
        self.event.call()
    }

    /// A command or an edit that does not report its end was refused. Other tools never report it.
    fn may_have_run(&self) -> bool {
        self.has_ended
            || self.call().is_some_and(|call| call.command.is_empty() && call.writes.is_empty())
    }
}
