//! `andon hook`: one payload in, at most one JSON object out, and exit 0 whatever happens.

mod flags;

use std::ffi::OsString;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use andon_core::decide::{self, Reply};
use andon_core::input::{Happening, Start};
use andon_core::options::Profile;
use andon_core::record::{Decision, Subject, Wiring};
use andon_engine as engine;
use andon_host::{BadPayload, LARGEST_PAYLOAD, Payload, reply};
use andon_store::history::expiry;
use andon_store::{Homes, NoHome, SessionId, Workspace, once, platform};
use andon_text as text;
use andon_text::Fingerprint;
use flags::Flags;

use crate::client::{AllSettings, Client};

/// Within the time-out in `hooks.json`, past which a host drops a hook without a word.
const DEADLINE_SECONDS: u32 = 20;
/// A host writes the payload as soon as it has started the hook.
const PAYLOAD_WAIT: Duration = Duration::from_secs(5);

pub(crate) fn wants_help() -> bool {
    std::env::args_os().skip(2).any(|argument| argument == "--help" || argument == "-h")
}

/// Whether JSON is waiting on standard input. It is left there to be read.
pub(crate) fn has_payload() -> bool {
    if io::stdin().is_terminal() {
        return false;
    }
    // A script may hand on a pipe that nobody ever writes to.
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let start = io::stdin().lock().fill_buf().map(text::decode).unwrap_or_default();
        sender.send(start.trim_start().starts_with('{'))
    });
    receiver.recv_timeout(PAYLOAD_WAIT).unwrap_or(false)
}

pub(crate) fn run(arguments: impl Iterator<Item = OsString>) {
    start_deadline();
    start_logging();
    let flags = Flags::parse(arguments);
    if flags.is_baseline {
        _ = panic::catch_unwind(|| take_baseline(&flags));
        return;
    }
    let reply = panic::catch_unwind(AssertUnwindSafe(|| answer(&flags)))
        .unwrap_or_else(|_| fail_open("", "a bug stopped a check, so the call went ahead.", false));
    if let Some(json) = reply {
        _ = io::stdout().write_all(format!("{json}\n").as_bytes());
    }
}

/// The host does not wait for this, and it says nothing: the gates can do without what it
/// notes, and old journals can wait.
fn take_baseline(flags: &Flags) -> Option<()> {
    let (client, payload) = read_payload(flags);
    let payload = payload.ok()??;
    let Happening::SessionStart(Start::Fresh | Start::Cleared) = payload.input.happening else {
        return None;
    };
    let workspace = workspace_of(client, &payload).ok()?;
    let is_watched = |subject| decide::is_watched(&workspace.config, subject);
    if is_watched(Subject::Staging) || is_watched(Subject::Discarding) {
        _ = workspace.take_baseline();
    }
    if is_watched(Subject::Pins) {
        _ = workspace.survey_pins();
    }
    expiry::sweep(&workspace).ok()
}

fn workspace_of(
    client: Client,
    Payload { session, input, .. }: &Payload,
) -> Result<Workspace, NoHome> {
    let (homes, session) = (Homes::from_env()?, Some(SessionId::new(session)));
    Ok(Workspace::new(client.setup(), homes, &input.cwd, client.project().as_deref(), session))
}

fn read_payload(flags: &Flags) -> (Client, Result<Option<Payload>, BadPayload>) {
    let mut bytes = Vec::with_capacity(4096);
    _ = io::stdin().take(LARGEST_PAYLOAD as u64 + 1).read_to_end(&mut bytes);
    let client = flags.host.unwrap_or_else(|| Client::of_payload(&bytes));
    (client, client.read(&bytes))
}

fn answer(flags: &Flags) -> Option<String> {
    let (client, payload) = read_payload(flags);
    let payload = match payload {
        Ok(payload) => payload?,
        Err(why) => {
            return fail_open("", &format!("a hook's input {why}, so it was not checked."), false);
        }
    };
    match reply_to(client, &payload, flags) {
        Ok(reply) => client.render(&payload, reply),
        Err(why) => {
            // With no journal, a block could never be cleared and a note would come on every call.
            let at_start = matches!(payload.input.happening, Happening::SessionStart(_));
            fail_open(&payload.session, &format!("nothing is being checked: {why}."), at_start)
        }
    }
}

fn reply_to(client: Client, payload: &Payload, flags: &Flags) -> Result<Reply, String> {
    let mut workspace = workspace_of(client, payload).map_err(|why| why.to_string())?;
    if payload.may_repeat && engine::has_recorded(&workspace, payload.identity) {
        return Ok(Reply::default());
    }
    let at_start = matches!(payload.input.happening, Happening::SessionStart(_));
    if at_start {
        workspace.repo.renew_key(&workspace.homes);
    }
    workspace.host_process = client.process();
    workspace.meter =
        payload.transcript.as_ref().map(|path| client.meter(path, Some(&payload.session)));
    workspace.host_settings = Some(Box::new(AllSettings::in_session(client)));
    let wiring = |sent| Wiring {
        payload: Some(sent),
        host: client.mark().to_owned(),
        only: flags.names(),
        ..Wiring::default()
    };
    let journal = workspace.journal.path.clone();
    let unwritable = |why| format!("{} cannot be written: {why}", journal.display());
    let mut earlier = Reply::default();
    if let Some(input) = &payload.implied {
        let wiring = wiring(payload.identity.and("implied"));
        let handled = engine::handle(&mut workspace, input, &wiring).map_err(unwritable)?;
        earlier = Reply::new(&handled.event, &handled.decision, client.host());
    }
    workspace.troubles.extend(flags.mistakes(&workspace.config));
    if workspace.config.profile != Profile::Observe {
        workspace.troubles.extend(payload.notice.clone());
    }
    // The notice is given once, so it waits for a moment at which someone will see it.
    let is_seen = matches!(
        payload.input.happening,
        Happening::Prompt(_) | Happening::Before(_) | Happening::Stop { .. }
    );
    if is_seen && !payload.input.unattended && payload.input.agent.is_none() {
        workspace.troubles.extend(workspace.take_loosening_notice());
    }
    let handled = engine::handle(&mut workspace, &payload.input, &wiring(payload.identity))
        .map_err(unwritable)?;
    if at_start {
        // `andon stats` reports a sweep that fails.
        _ = expiry::at_session_start(&workspace);
    }
    if handled.event.wiring.is_echo() && handled.decision == Decision::default() {
        return Ok(earlier);
    }
    let reply = Reply::new(&handled.event, &handled.decision, client.host()).after(earlier);
    let is_elsewhere = handled.event.home.is_some() && !handled.decision.rulings.is_empty();
    Ok(if is_elsewhere { reply.about_tree(&workspace.repo.root) } else { reply })
}

/// Tells the user of a trouble once a session. If nothing can be written to remember that by, the
/// user is told only if `anyway` is set.
fn fail_open(session: &str, trouble: &str, anyway: bool) -> Option<String> {
    let known = Client::sessions().next().filter(|_| session.is_empty());
    let session = known.map_or_else(|| session.to_owned(), |(_, id)| id);
    let gist = trouble.split(['(', ':']).next().unwrap_or(trouble);
    let is_news = once::first_time(Fingerprint::of(session).and(gist)).unwrap_or(anyway);
    is_news.then(|| notice(trouble)).flatten()
}

/// A word to the user, which every host reads alike.
fn notice(text: &str) -> Option<String> {
    reply::render("", &Reply::notice(text), andon_claude::ROOM)
}

fn start_deadline() {
    // Tests cannot wait for the real one.
    let is_short = cfg!(debug_assertions) && std::env::var_os("ANDON_TEST_DEADLINE").is_some();
    let late = notice("a check passed its deadline, so the work went ahead without it.");
    let seconds = if is_short { 1 } else { DEADLINE_SECONDS };
    platform::exit_after(seconds, late.unwrap_or_default());
}

fn start_logging() {
    let Ok(level) = std::env::var("ANDON_LOG") else { return };
    let level = level.parse().unwrap_or(tracing::Level::DEBUG);
    tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr).init();
}
