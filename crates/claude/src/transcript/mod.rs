//! The transcripts of a session and its subagents: token usage, and all of it for a replay.

mod recording;
mod scan;
mod usage;

use std::cell::{Cell, OnceCell};
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant, UNIX_EPOCH};

use andon_core::files::Unreadable;
use andon_core::spending::{LogPosition, LogStamp, Meter, Usage};
use andon_store::file::{self, unreadable};
use andon_text::Fingerprint;
pub use recording::{RecordedMeter, Recording, Step};

/// About half of the time that `hooks.json` gives a hook.
const TIME_ALLOWED: Duration = Duration::from_secs(8);
/// How many bytes before a position are hashed, to notice that a transcript was rewritten. That is
/// enough to hold the id or the date of the row that ends there.
const LANDMARK: u64 = 512;

pub struct Transcripts {
    main: PathBuf,
    workflow_runs: OnceCell<Vec<PathBuf>>,
    began: Instant,
    out_of_time: Cell<bool>,
}

impl Transcripts {
    pub fn new(main: PathBuf) -> Self {
        Self {
            main,
            workflow_runs: OnceCell::new(),
            began: Instant::now(),
            out_of_time: Cell::new(false),
        }
    }

    fn folder(&self) -> PathBuf {
        self.main.with_extension("").join("subagents")
    }

    /// Each run of a workflow has a folder for its agents.
    fn workflow_runs(&self) -> &[PathBuf] {
        self.workflow_runs.get_or_init(|| file::paths(&self.folder().join("workflows")).collect())
    }

    fn path(&self, agent: &str) -> Result<PathBuf, Unreadable> {
        let name = match agent {
            "" => return Ok(self.main.clone()),
            _ if agent.contains(['/', '\\']) => return Err(Unreadable::Missing),
            _ => format!("agent-{agent}.jsonl"),
        };
        let mut in_runs = self.workflow_runs().iter().map(|run| run.join(&name));
        Ok(in_runs.find(|path| path.exists()).unwrap_or_else(|| self.folder().join(&name)))
    }

    fn open(&self, agent: &str) -> Result<File, Unreadable> {
        Ok(file::open(&self.path(agent)?)?.0)
    }
}

impl Meter for Transcripts {
    fn stamp(&self, agent: &str) -> Result<LogStamp, Unreadable> {
        let about = fs::metadata(self.path(agent)?).map_err(unreadable)?;
        let stamp = LogStamp { size: about.len(), written: written(&about) };
        if about.is_file() { Ok(stamp) } else { Err(Unreadable::NotAFile) }
    }

    fn roster(&self) -> u64 {
        let Ok(about) = fs::metadata(self.folder()) else { return 0 };
        let runs = self.workflow_runs().iter().filter_map(|run| fs::metadata(run).ok());
        runs.fold(written(&about), |sum, run| sum.wrapping_add(written(&run)))
    }

    fn subagents(&self) -> Vec<String> {
        let agent = |name: &str| Some(name.strip_prefix("agent-")?.strip_suffix(".jsonl")?.into());
        let own = [self.folder()];
        let entries =
            own.iter().chain(self.workflow_runs()).flat_map(|folder| file::entries(folder));
        entries.filter_map(|entry| agent(entry.file_name().to_str()?)).collect()
    }

    fn holds(&self, agent: &str, place: LogPosition) -> bool {
        self.open(agent).is_ok_and(|file| place_at(&file, place.offset).ok() == Some(place))
    }

    fn read(
        &self,
        agent: &str,
        bytes: Range<u64>,
        each: &mut dyn FnMut(Usage),
    ) -> Result<LogPosition, Unreadable> {
        let file = self.open(agent)?;
        let end = scan::rows(&file, bytes, &mut |row, offset| {
            let place = || Fingerprint::of(agent).and(offset.to_le_bytes());
            row.and_then(|row| row.usage(place)).into_iter().for_each(&mut *each);
            self.out_of_time.set(self.began.elapsed() > TIME_ALLOWED);
            !self.out_of_time.get()
        });
        end.and_then(|end| place_at(&file, end)).map_err(unreadable)
    }

    fn is_out_of_time(&self) -> bool {
        self.out_of_time.get()
    }
}

fn place_at(mut file: &File, offset: u64) -> io::Result<LogPosition> {
    let length = offset.min(LANDMARK);
    let mut landmark = Vec::with_capacity(length as usize);
    file.seek(SeekFrom::Start(offset - length))?;
    file.take(length).read_to_end(&mut landmark)?;
    Ok(LogPosition { offset, after: Fingerprint::of(landmark) })
}

fn written(about: &Metadata) -> u64 {
    let since = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since.map_or(0, |since| since.as_micros() as u64).max(1)
}
