//! `andon checks`: the commands that the project expects to pass, and where each stands.

use andon_core::ledger::{CheckState, Session};
use andon_core::observe::project_checks;
use andon_core::record::ProjectCheck;
use andon_shell::checks::CheckKind;
use andon_text::Fingerprint;
use serde::Serialize;

use crate::arguments::InSession;
use crate::context;
use crate::failure::{DONE, Outcome};
use crate::output::{self, BAD, DOUBTFUL, GOOD, PLAIN, QUIET, say};

#[derive(Serialize)]
struct Listing {
    session: Option<String>,
    checks: Vec<Listed>,
}

#[derive(Serialize)]
struct Listed {
    command: String,
    kinds: Vec<CheckKind>,
    source: String,
    state: CheckState,
}

pub(crate) fn run(arguments: &InSession) -> Outcome {
    let (workspace, session, id) = match arguments.workspace()? {
        Some(workspace) => {
            let (session, id) =
                (workspace.journal.read()?.session, workspace.journal.id.to_string());
            (workspace, session, Some(id))
        }
        None => (context::workspace()?, Session::default(), None),
    };
    let (checks, unreadable) = project_checks(&workspace, &workspace.config.options);
    unreadable.into_iter().for_each(output::complain);
    let standing = session.standing_in(Fingerprint::of(&*workspace.repo.root.to_string_lossy()));
    let listed = |check: ProjectCheck| {
        let mut kinds: Vec<CheckKind> = check.scopes.iter().map(|scope| scope.kind).collect();
        kinds.sort();
        kinds.dedup();
        Listed {
            state: standing.state_of(&check),
            kinds,
            command: check.command,
            source: check.source,
        }
    };
    let listing = Listing { session: id, checks: checks.into_iter().map(listed).collect() };
    arguments.format.print(&listing, || listing.print());
    DONE
}

impl Listing {
    fn print(&self) {
        if self.checks.is_empty() {
            say!("No checks were found in this project's CI or tasks.");
            return say!(QUIET, "Name them under `checks.add` in .andon/config.yaml.");
        }
        let width = self.checks.iter().map(|it| it.command.chars().count()).max().unwrap_or(0);
        for Listed { command, source, state, .. } in &self.checks {
            let (style, state) = match state {
                CheckState::Passed => (GOOD, "passed"),
                CheckState::Failed => (BAD, "failed"),
                CheckState::NotRun => (DOUBTFUL, "not run"),
                CheckState::Unknown => (DOUBTFUL, "unknown"),
                CheckState::Unaffected => (QUIET, "unaffected"),
            };
            let (state, command) = (format!("{state:12}"), format!("{command:width$}  "));
            output::styled(&[(style, &state), (PLAIN, &command), (QUIET, source)]);
        }
    }
}
