//! What each reply of a session's agents used.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_core::spending::{Meter, Tokens, Usage};
use andon_host::json;
use andon_host::logs::{self, Logs, written};
use andon_store::file;
use andon_text::{self as text, Fingerprint};
use serde::Deserialize;

use super::files::{days, find, thread};
use super::rows::Session;

/// `transcript` may be a subagent's. With no `session`, it is taken for the main one.
pub fn meter(transcript: &Path, session: Option<&str>) -> Box<dyn Meter> {
    let is_subagents = session.filter(|id| thread(transcript).is_some_and(|own| own != *id));
    let main = is_subagents.and_then(|id| find(&days(transcript, false), id));
    let main = main.unwrap_or_else(|| transcript.to_owned());
    logs::meter(Transcripts { main, session: session.map(str::to_owned), days: OnceCell::new() })
}

struct Transcripts {
    main: PathBuf,
    session: Option<String>,
    days: OnceCell<Vec<PathBuf>>,
}

#[derive(Deserialize)]
struct Row {
    timestamp: Option<String>,
    #[serde(rename = "type")]
    kind: String,
    payload: Record,
}

#[derive(Deserialize)]
struct Record {
    thread_id: Option<String>,
    response_id: Option<String>,
    model: Option<String>,
    usage: Counts,
}

#[derive(Deserialize)]
struct Counts {
    /// With those of the cache.
    input_tokens: Option<u64>,
    cached_input_tokens: Option<u64>,
    cache_write_input_tokens: Option<u64>,
    /// With those of reasoning.
    output_tokens: Option<u64>,
}

impl Transcripts {
    fn days(&self) -> &[PathBuf] {
        self.days.get_or_init(|| days(&self.main, true))
    }
}

impl Logs for Transcripts {
    type Row = Row;

    fn path(&self, agent: &str) -> Result<PathBuf, Unreadable> {
        match agent {
            "" => Ok(self.main.clone()),
            _ => find(self.days(), agent).ok_or(Unreadable::Missing),
        }
    }

    fn roster(&self) -> u64 {
        let days = self.days().iter().filter_map(|day| fs::metadata(day).ok());
        days.fold(0, |sum, day| sum.wrapping_add(written(&day)))
    }

    fn subagents(&self) -> Vec<String> {
        let is_ours = |path: &PathBuf| {
            file::open(path)
                .is_ok_and(|(file, _)| Session::of(&file).id() == self.session.as_deref())
        };
        // Names sort by the time at which each began.
        let later =
            self.days().iter().flat_map(|day| file::paths(day)).filter(|path| *path > self.main);
        later.filter(is_ours).filter_map(|path| thread(&path).map(str::to_owned)).collect()
    }

    fn usage(&self, row: Row, agent: &str, place: impl Fn() -> Fingerprint) -> Option<Usage> {
        let Record { thread_id, response_id, model, usage } = row.payload;
        // A fork begins with a copy of another thread's rows.
        let own = Some(agent).filter(|agent| !agent.is_empty()).or(thread(&self.main));
        let is_copy = own.zip(thread_id).is_some_and(|(own, id)| own != id);
        let cache_read = usage.cached_input_tokens.unwrap_or(0);
        let cache_write = usage.cache_write_input_tokens.unwrap_or(0);
        let input =
            usage.input_tokens.unwrap_or(0).saturating_sub(cache_read).saturating_sub(cache_write);
        let output = usage.output_tokens.unwrap_or(0);
        (row.kind == "token_usage_record" && !is_copy).then(|| Usage {
            reply: response_id.map_or_else(place, Fingerprint::of),
            model: text::one_line(model.as_deref().unwrap_or("unnamed"), 160),
            at: row.timestamp.as_deref().and_then(json::time),
            tokens: Tokens { input, output, cache_read, cache_write, ..Tokens::default() },
        })
    }
}
