//! What a command runs in, and the sessions and gates that it can name.

use std::path::PathBuf;

use andon_core::config::{Config, Setup};
use andon_core::gate::Gate;
use andon_store::{Homes, Journal, Repo, SessionId, Workspace, file};
use andon_text as text;

use crate::client::Client;
use crate::failure::{Outcome, failure};
use crate::output;

/// The built-in gates, in the default host.
pub(crate) fn setup() -> Setup {
    Client::default().setup()
}

/// The work tree and the session that a command runs in. Broken config is reported and skipped.
pub(crate) fn workspace() -> Outcome<Workspace> {
    let cwd = std::env::current_dir()
        .map_err(|error| failure!("the current folder cannot be read: {error}"))?;
    let homes = Homes::from_env()?;
    // Of two, the one whose hook has just recorded this command.
    let sessions = Client::sessions().map(|(client, id)| (client, SessionId::new(&id)));
    let latest =
        sessions.max_by_key(|(_, id)| file::written(&Journal::new(&homes, id.clone()).path));
    let (client, session) = latest.unzip();
    let mut workspace =
        Workspace::new(client.unwrap_or_default().setup(), homes, &cwd, None, session);
    workspace.repo.renew_key(&workspace.homes);
    workspace.troubles.drain(..).for_each(output::complain);
    Ok(workspace)
}

/// The top of the work tree that a command runs in.
pub(crate) fn root() -> std::io::Result<PathBuf> {
    Ok(Repo::discover(&std::env::current_dir()?, None).root)
}

pub(crate) fn journal(homes: &Homes, session: &str) -> Outcome<Journal> {
    let journal = Some(Journal::new(homes, SessionId::new(session)));
    let existing = journal.filter(|journal| journal.path.exists());
    existing.ok_or_else(|| failure!("there is no journal of a session `{session}`"))
}

pub(crate) fn gate(config: &Config, id: &str) -> Outcome<&'static Gate> {
    config.find_gate(id).ok_or_else(|| {
        let ids = || config.gates().map(|gate| gate.id);
        let (shown, meant) = (text::excerpt(id, 64), text::suggestion(id, ids()));
        let failure = failure!("there is no gate `{shown}`{meant}");
        match meant.is_empty() {
            true => failure.hint(format!("The gates are {}.", text::list(ids()))),
            false => failure,
        }
    })
}
