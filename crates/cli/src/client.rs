//! The hosts that andon runs in, and what the commands need of each.

use std::path::{Path, PathBuf};

use andon_core::config::Setup;
use andon_core::decide::Reply;
use andon_core::files::Unreadable;
use andon_core::host::Host;
use andon_core::spending::Meter;
use andon_core::world::HostSettings;
use andon_host::install::Installer;
use andon_host::logs::Recording;
use andon_host::{BadPayload, Payload, reply};
use andon_shell::Command;
use andon_store::Journal;
use clap::ValueEnum;

static HOSTS: [&Host; 2] = [&andon_claude::HOST, &andon_codex::HOST];

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash, ValueEnum)]
pub(crate) enum Client {
    #[default]
    Claude,
    Codex,
}

impl Client {
    /// As `--host` takes it.
    pub(crate) fn word(self) -> &'static str {
        self.installer().program().name
    }

    /// As a journal has it.
    pub(crate) fn mark(self) -> &'static str {
        if self == Self::default() { "" } else { self.word() }
    }

    pub(crate) fn of_mark(mark: &str) -> Self {
        Self::from_str(mark, true).unwrap_or_default()
    }

    pub(crate) fn of_journal(journal: &Journal) -> Self {
        let sent = journal.records().find(|record| record.event.wiring.payload.is_some());
        sent.map(|record| Self::of_mark(&record.event.wiring.host)).unwrap_or_default()
    }

    pub(crate) fn of_payload(bytes: &[u8]) -> Self {
        if andon_codex::is_payload(bytes) { Self::Codex } else { Self::Claude }
    }

    /// The sessions that this process runs in. One host may have started the other.
    pub(crate) fn sessions() -> impl Iterator<Item = (Self, String)> {
        let ids = [andon_claude::env::session(), andon_codex::env::session()];
        [Self::Claude, Self::Codex]
            .into_iter()
            .zip(ids)
            .filter_map(|(client, id)| Some((client, id?)))
    }

    /// The host that started this process, for the agent or for its user.
    pub(crate) fn around() -> Option<Self> {
        let claude = andon_claude::env::is_inside().then_some(Self::Claude);
        claude.or(andon_codex::env::is_inside().then_some(Self::Codex))
    }

    pub(crate) fn host(self) -> &'static Host {
        self.installer().program().host
    }

    /// The built-in gates, in this host.
    pub(crate) fn setup(self) -> Setup {
        Setup { hosts: &HOSTS, ..andon_gates::setup(self.host()) }
    }

    pub(crate) fn installer(self) -> &'static dyn Installer {
        match self {
            Self::Claude => &andon_claude::Plugins,
            Self::Codex => &andon_codex::Plugins,
        }
    }

    pub(crate) fn read(self, bytes: &[u8]) -> Result<Option<Payload>, BadPayload> {
        match self {
            Self::Claude => andon_claude::read_payload(bytes, andon_claude::env::is_unattended()),
            Self::Codex => andon_codex::read_payload(bytes),
        }
    }

    pub(crate) fn render(self, payload: &Payload, reply: Reply) -> Option<String> {
        match self {
            Self::Claude => reply::render(&payload.event, &reply, andon_claude::ROOM),
            Self::Codex => {
                andon_codex::render(payload, reply, std::env::current_exe().ok().as_deref())
            }
        }
    }

    /// Where the session began, if the host says.
    pub(crate) fn project(self) -> Option<PathBuf> {
        andon_claude::env::project().filter(|_| self == Self::Claude)
    }

    /// The host's process, where it stays the same when the context is cleared.
    pub(crate) fn process(self) -> String {
        if self == Self::Claude { andon_claude::env::process() } else { String::new() }
    }

    /// With no `session`, the transcript is one that is being replayed.
    pub(crate) fn meter(self, transcript: &Path, session: Option<&str>) -> Box<dyn Meter> {
        match self {
            Self::Claude => andon_claude::meter(transcript),
            Self::Codex => andon_codex::meter(transcript, session),
        }
    }

    /// Opens a transcript of either host's.
    pub(crate) fn recording(path: &Path) -> Result<(Self, Recording), Unreadable> {
        Ok(match andon_codex::recording(path)? {
            Some(recording) => (Self::Codex, recording),
            None => (Self::Claude, andon_claude::recording(path)?),
        })
    }

    /// The main transcript with which this one is read, if it is a subagent's.
    pub(crate) fn parent_of(path: &Path) -> Option<PathBuf> {
        andon_claude::parent_of(path).or_else(|| andon_codex::parent_of(path))
    }
}

/// The settings of every host. An agent in one could otherwise switch andon off in another.
pub(crate) struct AllSettings([Box<dyn HostSettings>; 2]);

impl AllSettings {
    pub(crate) fn from_env() -> Self {
        Self::with(andon_codex::Settings::from_env())
    }

    /// For a hook, which knows where its session began.
    pub(crate) fn in_session(client: Client) -> Self {
        match client {
            Client::Claude => Self::from_env(),
            Client::Codex => Self::with(andon_codex::Settings::here()),
        }
    }

    fn with(codex: andon_codex::Settings) -> Self {
        Self([Box::new(andon_claude::Settings::from_env()), Box::new(codex)])
    }
}

impl HostSettings for AllSettings {
    fn files(&self, root: &Path) -> Vec<PathBuf> {
        self.0.iter().flat_map(|host| host.files(root)).collect()
    }

    fn is_extra_file(&self, path: &Path) -> bool {
        self.0.iter().any(|host| host.is_extra_file(path))
    }

    fn installation(&self) -> Vec<PathBuf> {
        self.0.iter().flat_map(|host| host.installation()).collect()
    }

    fn loosenings(&self, file: &Path, before: &str, after: &str) -> Vec<String> {
        self.0.iter().flat_map(|host| host.loosenings(file, before, after)).collect()
    }

    fn loosening_by(&self, command: &Command) -> Option<String> {
        self.0.iter().find_map(|host| host.loosening_by(command))
    }
}
