//! `andon allow`: `/andon:allow`, from the user's own terminal.

use andon_core::decide::Reply;
use andon_core::input::{Happening, Input, Millis};
use andon_core::record::{EventKind, Sender, Verdict, Wiring};
use andon_engine as engine;
use andon_store::{Journal, Workspace, clock};
use clap::Args;
use serde_json::json;

use crate::arguments::Format;
use crate::client::Client;
use crate::decisions::Scope;
use crate::failure::{Outcome, exit_code, failure};
use crate::{context, output};

/// Claude Code waits ten minutes at most for a command.
const LONGEST_CALL: Millis = 10 * 60 * 1000;

#[derive(Args)]
#[command(after_help = "Examples:\n  andon allow 'the lock file is meant to change'\n  \
                        andon allow --session-wide 'a throwaway spike'")]
pub(crate) struct Arguments {
    /// Lift it for the rest of the session, and not just once
    #[arg(long)]
    session_wide: bool,
    /// Why. It is recorded, and `andon log` shows it
    reason: Vec<String>,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    if let Some(client) = Client::around() {
        let name = client.host().name;
        return refuse(
            client,
            &format!("inside {name}, this command cannot tell the user from the agent"),
        );
    }
    let mut workspace = context::workspace()?;
    let scope = Scope::Tree(&workspace.repo.root);
    let latest =
        scope.latest(&workspace.homes, 1, |entry| entry.action.verdict() == Verdict::Block);
    let Some(block) = latest.first() else {
        return report(arguments, None, &[], "Nothing has been blocked in this work tree.");
    };
    workspace.journal = block.journal(&workspace.homes);
    let client = Client::of_journal(&workspace.journal);
    if could_be_the_agent(&workspace) {
        return refuse(
            client,
            "one of the agent's commands may still be running, and this could be it",
        );
    }
    let input = Input::from_command(workspace.cwd.clone(), Happening::Allow(arguments.as_typed()));
    let handled = engine::handle(&mut workspace, &input, &Wiring::default())
        .map_err(|why| failure!("the journal cannot be written: {why}"))?;
    let lifted = match &handled.event.kind {
        EventKind::Allow(allowance) => &allowance.gates[..],
        _ => &[],
    };
    let next = match (lifted, workspace.journal.id.is_terminal()) {
        ([], _) => String::new(),
        (_, true) => "\nRun the command again.".to_owned(),
        (_, false) => format!("\nTell the agent in session {} to try again.", block.session),
    };
    let reply = Reply::new(&handled.event, &handled.decision, client.host());
    let said = if lifted.is_empty() { reply.reason } else { reply.to_user };
    report(arguments, Some(&block.session), lifted, &(said + &next))
}

impl Arguments {
    /// The words that would follow `/andon:allow`.
    fn as_typed(&self) -> String {
        let reason = self.reason.join(" ");
        match self.session_wide {
            true => format!("session {reason}"),
            // Only the flag widens a lift, however the reason begins.
            false if reason.trim().to_lowercase().starts_with("session") => format!("\"{reason}\""),
            false => reason,
        }
    }
}

fn refuse(client: Client, why: &str) -> Outcome {
    let when = match client.host().can_ask {
        true => " in the session",
        // An interrupted command may go on running, and no hook says when it ends.
        false => ", once the turn has ended. After an interrupt, send another prompt first",
    };
    let hint =
        format!("To lift the block, the user can type {}{when}.", client.host().command("allow"));
    Err(failure!("nothing was lifted: {why}").hint(hint))
}

fn report(arguments: &Arguments, session: Option<&str>, lifted: &[String], said: &str) -> Outcome {
    let json = json!({ "session": session, "lifted": lifted, "result": said });
    arguments.format.print(&json, || output::line(said));
    Ok(exit_code(!lifted.is_empty()))
}

/// Whether this process may be one of the agent's commands. The agent can hide that by clearing
/// its environment, but the hook has recorded the call by then.
fn could_be_the_agent(workspace: &Workspace) -> bool {
    if !workspace.journal.id.is_terminal() {
        return has_command_under_way(&workspace.journal, 0);
    }
    let since = clock::now().saturating_sub(LONGEST_CALL);
    Journal::in_tree(&workspace.homes, &workspace.repo.root)
        .any(|(journal, _)| has_command_under_way(&journal, since))
}

fn has_command_under_way(journal: &Journal, since: Millis) -> bool {
    let (mut running, mut left_behind) = (Vec::new(), false);
    for record in journal.records().filter(|record| record.event.at >= since) {
        let agent = record.event.agent_id().to_owned();
        let (is_echo, is_denied) = (record.event.wiring.is_echo(), record.decision.refuses());
        match &record.event.kind {
            // Of several hooks, any may be the one that refuses it.
            EventKind::Before(call) if is_echo && is_denied => {
                running.retain(|(_, id)| *id != call.id);
            }
            _ if is_echo => {}
            EventKind::Before(call) if !call.command.is_empty() && !is_denied => {
                running.push((agent, call.id))
            }
            EventKind::After(call) => {
                running.retain(|(_, id)| *id != call.id);
                // It may have been put in the background.
                left_behind |= mentions_allow(&call.command);
            }
            EventKind::Replied | EventKind::Stop(_) => running.retain(|(whose, _)| *whose != agent),
            // An interrupted call has no end of its own.
            EventKind::Prompt(Sender::User) => (running, left_behind) = (Vec::new(), false),
            _ => {}
        }
    }
    left_behind || !running.is_empty()
}

fn mentions_allow(command: &str) -> bool {
    let words = command.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.clone().zip(words.skip(1)).any(|pair| pair == ("andon", "allow"))
}
