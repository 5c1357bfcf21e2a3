//! Watches the git folder of the repository that the session began in.

use std::path::Path;

use andon_text::paths;

use super::{Observer, removal};
use crate::account::Account;
use crate::input::Start;
use crate::record::{Event, EventKind, GitFolder, GitFolderFacts, Sender};

pub(super) fn observe(observer: &Observer, event: &Event) -> Option<GitFolderFacts> {
    let (state, git) = (&observer.session.git_folder, observer.world.git()?);
    let may_change = observer.call.is_some_and(Account::may_change_files);
    let mut facts = GitFolderFacts::default();
    if observer.session.began.is_none() {
        facts.seen = git.layout().map(|layout| GitFolder {
            folder: paths::shown(&layout.common),
            checkout: layout.checkout.as_deref().map(paths::shown),
            identity: git.identity(&layout.common),
        });
    }
    let watched = state.watched.clone().or_else(|| facts.seen.clone())?;
    let looks = match event.kind {
        EventKind::After(_) => watched.identity.is_some() && may_change,
        // A change between turns is the user's, so it only becomes the new baseline.
        EventKind::Prompt(Sender::User) | EventKind::SessionStart(Start::Resumed) => true,
        _ => false,
    };
    if looks {
        let now = GitFolder { identity: git.identity(Path::new(&watched.folder)), ..watched };
        facts.seen = Some(now).filter(|now| Some(now) != state.watched.as_ref());
    } else if matches!(event.kind, EventKind::Before(_)) {
        facts.goes_on =
            state.lost && may_change && !observer.call.is_some_and(Account::only_keeps_notes);
        facts.removes = watched.identity.and_then(|_| removal::threat(observer, &watched));
    }
    Some(facts)
}
