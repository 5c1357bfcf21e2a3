//! What Claude Code's settings files do to andon's hooks.

use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_store::file;
use serde_json::Value;

use crate::json::items;
use crate::{PROJECT_SETTINGS, Settings};

const LARGEST_FILE: usize = 4 * 1024 * 1024;
const MANAGED: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode\managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};

#[derive(Debug, Default)]
pub struct HookSettings {
    /// The file and the key that switch hooks off.
    pub silenced: Option<(PathBuf, &'static str)>,
    /// The files that run `andon hook` with every gate.
    pub full_hooks: Vec<PathBuf>,
    /// The files that cannot be read, and why.
    pub broken: Vec<(PathBuf, String)>,
}

impl HookSettings {
    pub fn read(root: &Path) -> Self {
        let project = PROJECT_SETTINGS.map(|name| root.join(name));
        let files = Settings::from_env().user_file().into_iter();
        let mut found = Self::default();
        // A later file overrules an earlier one.
        for path in files.chain(project).chain([MANAGED.into()]) {
            match file::read_text(&path, LARGEST_FILE) {
                Ok(text) if text.trim().is_empty() => {}
                Ok(text) => match serde_json::from_str(&text) {
                    Ok(settings) => found.add(path, &settings),
                    Err(why) => found.broken.push((path, format!("is not JSON: {why}"))),
                },
                Err(Unreadable::Missing) => {}
                Err(why) => found.broken.push((path, why.to_string())),
            }
        }
        found
    }

    fn add(&mut self, path: PathBuf, settings: &Value) {
        if let Some(off) = settings["disableAllHooks"].as_bool() {
            self.silenced = off.then(|| (path.clone(), "disableAllHooks"));
        }
        let events = settings["hooks"].as_object().into_iter().flat_map(|events| events.values());
        if events.flat_map(items).flat_map(|group| items(&group["hooks"])).any(is_full_hook) {
            self.full_hooks.push(path);
        }
    }
}

fn is_full_hook(handler: &Value) -> bool {
    let parts = [&handler["command"]].into_iter().chain(items(&handler["args"]));
    let words = parts.filter_map(Value::as_str).flat_map(str::split_whitespace);
    let words: Vec<&str> = words.map(|word| word.trim_matches(['"', '\''])).collect();
    let is_andon = |word: &str| Path::new(word).file_stem().is_some_and(|stem| stem == "andon");
    words.windows(2).any(|pair| matches!(pair, [program, "hook"] if is_andon(program)))
        && !words.iter().any(|word| word.starts_with("--only") || *word == "--baseline")
}
