//! `andon hook`: one payload in, at most one JSON object out, and exit 0 whatever happens.

use std::ffi::OsString;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use andon_claude::{LARGEST_PAYLOAD, Payload, Transcripts, env, render};
use andon_core::config::Config;
use andon_core::decide::{self, Reply};
use andon_core::input::{Happening, Start};
use andon_core::record::{Decision, Group, Subject, Wiring};
use andon_engine as engine;
use andon_store::history::expiry;
use andon_store::{Homes, NoHome, SessionId, Workspace, once, platform};
use andon_text as text;
use andon_text::Fingerprint;

use crate::context;

/// Within the time-out in `hooks.json`, past which Claude Code drops a hook without a word.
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
    let mut arguments = arguments.peekable();
    if arguments.next_if(|first| first == "--baseline").is_some() {
        _ = panic::catch_unwind(take_baseline);
        return;
    }
    let only = Only::parse(arguments);
    let reply = panic::catch_unwind(AssertUnwindSafe(|| answer(&only)))
        .unwrap_or_else(|_| fail_open("", "a bug stopped a check, so the call went ahead.", false));
    if let Some(json) = reply {
        _ = io::stdout().write_all(format!("{json}\n").as_bytes());
    }
}

/// The host does not wait for this, and it says nothing: the gates can do without what it
/// notes, and old journals can wait.
fn take_baseline() -> Option<()> {
    let payload = Payload::parse(&read_payload(), env::is_unattended()).ok()??;
    let Happening::SessionStart(Start::Fresh | Start::Cleared) = payload.input.happening else {
        return None;
    };
    let workspace = workspace_of(&payload).ok()?;
    let is_watched = |subject| decide::is_watched(&workspace.config, subject);
    if is_watched(Subject::Staging) || is_watched(Subject::Discarding) {
        _ = workspace.take_baseline();
    }
    if is_watched(Subject::Pins) {
        _ = workspace.survey_pins();
    }
    expiry::sweep(&workspace).ok()
}

fn workspace_of(Payload { session, input, .. }: &Payload) -> Result<Workspace, NoHome> {
    let (homes, session) = (Homes::from_env()?, Some(SessionId::new(session)));
    Ok(Workspace::new(context::setup(), homes, &input.cwd, env::project().as_deref(), session))
}

fn read_payload() -> Vec<u8> {
    let mut bytes = Vec::with_capacity(4096);
    _ = io::stdin().take(LARGEST_PAYLOAD as u64 + 1).read_to_end(&mut bytes);
    bytes
}

fn answer(only: &Only) -> Option<String> {
    let bytes = read_payload();
    let payload = match Payload::parse(&bytes, env::is_unattended()) {
        Ok(payload) => payload?,
        Err(why) => {
            return fail_open("", &format!("a hook's input {why}, so it was not checked."), false);
        }
    };
    match reply_to(&payload, Fingerprint::of(bytes.trim_ascii()), only) {
        Ok(reply) => render(&payload.event, &reply),
        Err(why) => {
            // With no journal, a block could never be cleared and a note would come on every call.
            let at_start = matches!(payload.input.happening, Happening::SessionStart(_));
            fail_open(&payload.session, &format!("nothing is being checked: {why}."), at_start)
        }
    }
}

fn reply_to(payload: &Payload, sent: Fingerprint, only: &Only) -> Result<Reply, String> {
    let mut workspace = workspace_of(payload).map_err(|why| why.to_string())?;
    let at_start = matches!(payload.input.happening, Happening::SessionStart(_));
    if at_start {
        workspace.repo.renew_key(&workspace.homes);
    }
    workspace.host_process = env::process();
    workspace.meter = payload.transcript.clone().map(|path| Box::new(Transcripts::new(path)) as _);
    workspace.host_settings = Some(Box::new(andon_claude::Settings::from_env()));
    workspace.troubles.extend(only.mistakes(&workspace.config));
    // The notice is given once, so it waits for a moment at which someone will see it.
    let is_seen = matches!(
        payload.input.happening,
        Happening::Prompt(_) | Happening::Before(_) | Happening::Stop { .. }
    );
    if is_seen && !payload.input.unattended && payload.input.agent.is_none() {
        workspace.troubles.extend(workspace.take_loosening_notice());
    }
    let wiring = Wiring { payload: Some(sent), only: only.names(), ..Wiring::default() };
    let handled = engine::handle(&mut workspace, &payload.input, &wiring)
        .map_err(|why| format!("{} cannot be written: {why}", workspace.journal.path.display()))?;
    if at_start {
        // `andon stats` reports a sweep that fails.
        _ = expiry::at_session_start(&workspace);
    }
    if handled.event.wiring.is_echo() && handled.decision == Decision::default() {
        return Ok(Reply::default());
    }
    let reply = Reply::new(&handled.event, &handled.decision, &andon_claude::HOST);
    let is_elsewhere = handled.event.home.is_some() && !handled.decision.rulings.is_empty();
    Ok(if is_elsewhere { reply.about_tree(&workspace.repo.root) } else { reply })
}

/// Tells the user of a trouble once a session. If nothing can be written to remember that by, the
/// user is told only if `anyway` is set.
fn fail_open(session: &str, trouble: &str, anyway: bool) -> Option<String> {
    let session = env::session().unwrap_or_else(|| session.to_owned());
    let gist = trouble.split(['(', ':']).next().unwrap_or(trouble);
    let is_news = once::first_time(Fingerprint::of(session).and(gist)).unwrap_or(anyway);
    is_news.then(|| render("", &Reply::notice(trouble))).flatten()
}

fn start_deadline() {
    // Tests cannot wait for the real one.
    let is_short = cfg!(debug_assertions) && std::env::var_os("ANDON_TEST_DEADLINE").is_some();
    let late = Reply::notice("a check passed its deadline, so the work went ahead without it.");
    let seconds = if is_short { 1 } else { DEADLINE_SECONDS };
    platform::exit_after(seconds, render("", &late).unwrap_or_default());
}

fn start_logging() {
    let Ok(level) = std::env::var("ANDON_LOG") else { return };
    let level = level.parse().unwrap_or(tracing::Level::DEBUG);
    tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr).init();
}

/// The groups, gates and rules named with `--only`, and any stray flag. With none, every gate runs.
struct Only(Vec<String>);

impl Only {
    fn parse(arguments: impl Iterator<Item = OsString>) -> Self {
        let mut words = Vec::new();
        for argument in arguments {
            let argument = argument.to_string_lossy();
            let list = argument.strip_prefix("--only").unwrap_or(&argument);
            let names = list.split([',', '=', ' ']).filter(|name| !name.is_empty());
            words.extend(names.map(|name| text::excerpt(name, 80)));
        }
        Self(words)
    }

    fn names(&self) -> Vec<String> {
        self.0.iter().filter(|word| !word.starts_with('-')).cloned().collect()
    }

    fn mistakes(&self, config: &Config) -> Vec<String> {
        let groups = Group::names();
        let known = config.gates().map(|gate| gate.id).chain(groups);
        let is_unknown = |word: &&String| !known.clone().any(|known| text::same_name(known, word));
        let mistake = |word: &String| {
            let hint = text::suggestion(word, known.clone());
            format!("`andon hook` knows no gate, rule, group or flag `{word}`{hint}")
        };
        self.0.iter().filter(is_unknown).map(mistake).collect()
    }
}
