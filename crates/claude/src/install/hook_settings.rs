//! What Claude Code's settings files do to andon's hooks.

use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_store::file;
use serde_json::Value;

use crate::json::items;
use crate::settings::{LARGEST_SETTINGS, is_andon};
use crate::{PROJECT_SETTINGS, Settings, managed};

#[derive(Debug, Default)]
pub struct HookSettings {
    /// The file that switches all hooks off.
    pub disabled_by: Option<PathBuf>,
    /// The file that allows only managed hooks, if andon's are not among them.
    pub shut_out_by: Option<PathBuf>,
    /// The files that run `andon hook` with every gate.
    pub full_hooks: Vec<PathBuf>,
    /// The files that cannot be read, and why.
    pub broken: Vec<(PathBuf, String)>,
}

impl HookSettings {
    pub fn read(root: &Path) -> Self {
        let project = PROJECT_SETTINGS.map(|name| root.join(name));
        let own = Settings::from_env().user_file().into_iter().chain(project);
        Self::of(own, managed::files())
    }

    /// A later file overrules an earlier one.
    fn of(own: impl IntoIterator<Item = PathBuf>, managed: Vec<PathBuf>) -> Self {
        let mut found = Self::default();
        own.into_iter().for_each(|path| _ = found.add(path));
        let (own_hooks, mut is_enabled) = (found.full_hooks.len(), false);
        for path in managed {
            let settings = found.add(path.clone());
            if let Some(only) = settings["allowManagedHooksOnly"].as_bool() {
                found.shut_out_by = only.then_some(path);
            }
            let mut plugins = settings["enabledPlugins"].as_object().into_iter().flatten();
            let ours = plugins.find(|(id, _)| is_andon(id));
            is_enabled = ours.map_or(is_enabled, |(_, on)| *on != Value::Bool(false));
        }
        if is_enabled || found.full_hooks.len() > own_hooks {
            found.shut_out_by = None;
        }
        found
    }

    /// Gives the file's settings, which are `null` if it cannot be read.
    fn add(&mut self, path: PathBuf) -> Value {
        let read = match file::read_text(&path, LARGEST_SETTINGS) {
            Ok(text) if text.trim().is_empty() => Ok(Value::Null),
            Ok(text) => serde_json::from_str(&text).map_err(|why| format!("is not JSON: {why}")),
            Err(Unreadable::Missing) => Ok(Value::Null),
            Err(why) => Err(why.to_string()),
        };
        let settings =
            read.map_err(|why| self.broken.push((path.clone(), why))).unwrap_or_default();
        if let Some(off) = settings["disableAllHooks"].as_bool() {
            self.disabled_by = off.then(|| path.clone());
        }
        let events = settings["hooks"].as_object().into_iter().flat_map(|events| events.values());
        if events.flat_map(items).flat_map(|group| items(&group["hooks"])).any(is_full_hook) {
            self.full_hooks.push(path);
        }
        settings
    }
}

fn is_full_hook(handler: &Value) -> bool {
    let parts = [&handler["command"]].into_iter().chain(items(&handler["args"]));
    let words = parts.filter_map(Value::as_str).flat_map(str::split_whitespace);
    let words: Vec<&str> = words.map(|word| word.trim_matches(['"', '\''])).collect();
    let is_program = |word: &str| Path::new(word).file_stem().is_some_and(|stem| stem == "andon");
    words.windows(2).any(|pair| matches!(pair, [program, "hook"] if is_program(program)))
        && !words.iter().any(|word| word.starts_with("--only") || *word == "--baseline")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_managed_files_can_shut_andon_out_or_let_it_in() {
        const ONLY: &str = r#"{"allowManagedHooksOnly": true}"#;
        const ENABLED: &str = r#"{"enabledPlugins": {"andon@andon": true}}"#;
        const HOOK: &str = r#"{"hooks": {"Stop": [{"hooks": [{"command": "andon hook"}]}]}}"#;
        for (texts, is_shut_out) in [
            ([ONLY, "", ""], false),
            ([ENABLED, "", ONLY], true),
            ([HOOK, ONLY, ""], true),
            (["", ONLY, ENABLED], false),
            (["", HOOK, ONLY], false),
            (["", ONLY, r#"{"allowManagedHooksOnly": false}"#], false),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let paths = ["own", "managed", "fragment"].map(|name| folder.path().join(name));
            paths.iter().zip(texts).for_each(|(path, text)| std::fs::write(path, text).unwrap());
            let [own, managed @ ..] = paths;
            let found = HookSettings::of([own], managed.to_vec());
            assert_eq!(found.shut_out_by.is_some(), is_shut_out, "{texts:?}");
        }
    }
}
