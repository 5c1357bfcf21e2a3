//! The logs of a session and its subagents: token usage as they grow, and all of it for a replay.

mod interleaved;
mod recorded;
mod scan;

use std::cell::Cell;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant, UNIX_EPOCH};

use andon_core::files::Unreadable;
use andon_core::spending::{LogPosition, LogStamp, Meter, Usage};
use andon_store::file::{self, unreadable};
use andon_text::Fingerprint;
pub use interleaved::{AgentLog, Recording};
pub use recorded::{RecordedMeter, Step, UnreadLine};
use serde::de::DeserializeOwned;

/// About half of the time that `hooks.json` gives a hook.
const TIME_ALLOWED: Duration = Duration::from_secs(8);
/// How many bytes before a position are hashed, to notice that a transcript was rewritten. That is
/// enough to hold the id or the date of the row that ends there.
const LANDMARK: u64 = 512;

/// Where a host keeps each agent's log, and how it writes usage there.
pub trait Logs {
    /// A line that has a field called `usage`.
    type Row: DeserializeOwned;

    fn path(&self, agent: &str) -> Result<PathBuf, Unreadable>;
    /// See [`Meter::roster`].
    fn roster(&self) -> u64;
    fn subagents(&self) -> Vec<String>;
    /// A reply with no id is known by its `place`.
    fn usage(&self, row: Self::Row, agent: &str, place: impl Fn() -> Fingerprint) -> Option<Usage>;
}

pub fn meter(logs: impl Logs + 'static) -> Box<dyn Meter> {
    Box::new(LogMeter { logs, began: Instant::now(), out_of_time: Cell::new(false) })
}

struct LogMeter<L> {
    logs: L,
    began: Instant,
    out_of_time: Cell<bool>,
}

impl<L: Logs> LogMeter<L> {
    fn open(&self, agent: &str) -> Result<File, Unreadable> {
        Ok(file::open(&self.logs.path(agent)?)?.0)
    }
}

impl<L: Logs> Meter for LogMeter<L> {
    fn stamp(&self, agent: &str) -> Result<LogStamp, Unreadable> {
        let about = fs::metadata(self.logs.path(agent)?).map_err(unreadable)?;
        let stamp = LogStamp { size: about.len(), written: written(&about) };
        if about.is_file() { Ok(stamp) } else { Err(Unreadable::NotAFile) }
    }

    fn roster(&self) -> u64 {
        self.logs.roster()
    }

    fn subagents(&self) -> Vec<String> {
        self.logs.subagents()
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
            row.and_then(|row| self.logs.usage(row, agent, place)).into_iter().for_each(&mut *each);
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

/// Microseconds since 1970, and never 0.
pub fn written(about: &Metadata) -> u64 {
    let since = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since.map_or(0, |since| since.as_micros() as u64).max(1)
}
