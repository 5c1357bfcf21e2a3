//! What the hosts' settings have in common: hooks, plugins and variables.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_store::file;
use andon_text::{self as text, listed};
use serde_json::Value;

use crate::json::{items, keys};

/// In bytes.
pub const LARGEST_SETTINGS: usize = 4 * 1024 * 1024;
/// Variables that move andon's files.
const MOVING: &str = "ANDON_*, HOME, XDG_CONFIG_HOME, XDG_STATE_HOME, XDG_DATA_HOME, USERPROFILE,
    APPDATA, LOCALAPPDATA";

/// What a host's settings files do to andon's hooks.
#[derive(Debug, Default)]
pub struct HookSettings {
    pub silenced: Option<Silencer>,
    /// The files that run `andon hook` with every gate.
    pub full_hooks: Vec<PathBuf>,
    /// The files that cannot be read, and why.
    pub broken: Vec<(PathBuf, String)>,
}

/// A setting that keeps andon's hooks from running.
#[derive(Debug)]
pub struct Silencer {
    pub file: PathBuf,
    pub setting: &'static str,
    pub fix: &'static str,
}

impl HookSettings {
    /// Gives the file's settings, which are `null` if it cannot be read.
    pub fn add(&mut self, path: &Path, parse: impl Fn(&str) -> Result<Value, String>) -> Value {
        let read = match file::read_text(path, LARGEST_SETTINGS) {
            Ok(text) if text.trim().is_empty() => Ok(Value::Null),
            Ok(text) => parse(&text),
            Err(Unreadable::Missing) => Ok(Value::Null),
            Err(why) => Err(why.to_string()),
        };
        let settings =
            read.map_err(|why| self.broken.push((path.to_owned(), why))).unwrap_or_default();
        let events = settings["hooks"].as_object().into_iter().flat_map(|events| events.values());
        if events.flat_map(items).flat_map(|group| items(&group["hooks"])).any(is_full_hook) {
            self.full_hooks.push(path.to_owned());
        }
        settings
    }
}

/// The error is worded to follow a file's name.
pub fn parse_json(text: &str) -> Result<Value, String> {
    serde_json::from_str(text).map_err(|why| format!("is not JSON: {why}"))
}

fn is_full_hook(handler: &Value) -> bool {
    let parts = [&handler["command"]].into_iter().chain(items(&handler["args"]));
    let words = parts.filter_map(Value::as_str).flat_map(str::split_whitespace);
    let words: Vec<&str> = words.map(|word| word.trim_matches(['"', '\''])).collect();
    let is_program = |word: &str| Path::new(word).file_stem().is_some_and(|stem| stem == "andon");
    words.windows(2).any(|pair| matches!(pair, [program, "hook"] if is_program(program)))
        && !words.iter().any(|word| word.starts_with("--only") || *word == "--baseline")
}

pub fn removed_hook(old: &Value, new: &Value) -> Option<String> {
    let handlers = |settings: &Value, event: &str| {
        let mut described = BTreeSet::new();
        for group in items(&settings["hooks"][event]) {
            let matcher = group["matcher"].as_str().filter(|matcher| *matcher != "*");
            for hook in items(&group["hooks"]) {
                let parts =
                    ["command", "args", "url", "prompt", "if", "async"].map(|key| &hook[key]);
                described.insert(format!("{} {parts:?}", matcher.unwrap_or_default()));
            }
        }
        described
    };
    let is_weakened = |event: &&String| !handlers(old, event).is_subset(&handlers(new, event));
    let event = keys(&old["hooks"]).find(is_weakened)?;
    Some(format!("removes or alters a {} hook", shown(event)))
}

/// How a change of variables misleads andon. `steering` lists the host's own that can.
pub fn redirection(old: &Value, new: &Value, steering: &str) -> Option<String> {
    // On Windows a variable's name may be in any case.
    let steers = |name: &&String| {
        let name = name.to_ascii_uppercase();
        (listed(MOVING, &name) || listed(steering, &name)) && name != "ANDON_LOG"
    };
    let changed = keys(new).chain(keys(old)).filter(steers).find(|name| old[name] != new[name])?;
    Some(format!("redirects andon with `{}`", shown(changed)))
}

pub fn is_andon(plugin: &str) -> bool {
    plugin.split('@').next() == Some("andon")
}

pub fn shown(text: &str) -> String {
    text::excerpt(text, 60)
}
