//! Claude Code's settings files, and what in them holds the agent back.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use andon_core::world::HostSettings;
use andon_host::json::{items, keys};
use andon_host::settings::{is_andon, redirection, removed_hook, shown};
use andon_shell::Command;
use andon_text::listed;
use serde_json::Value;

use crate::env;

/// Variables that swap andon's program, or change what it knows of the session.
const STEERING: &str = "CLAUDE_CONFIG_DIR, CLAUDE_PROJECT_DIR, CLAUDE_CODE_SESSION_ATTENDED,
    CLAUDE_CODE_SHELL_PREFIX, CLAUDE_CODE_SIMPLE";
/// A project's settings files. The later one overrules the earlier.
pub const PROJECT_SETTINGS: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];

pub struct Settings {
    /// The user's `.claude`.
    user: Option<PathBuf>,
    /// Where the session began, which may be below the top of the work tree.
    project: Option<PathBuf>,
}

impl Settings {
    pub fn from_env() -> Self {
        Self { user: env::config_folder(), project: env::project() }
    }

    pub(crate) fn user_file(&self) -> Option<PathBuf> {
        self.user.as_ref().map(|folder| folder.join("settings.json"))
    }
}

impl HostSettings for Settings {
    fn files(&self, root: &Path) -> Vec<PathBuf> {
        let projects = self.project.as_deref().into_iter().chain([root]);
        let in_project = |project: &Path| PROJECT_SETTINGS.map(|name| project.join(name));
        let mut files: Vec<PathBuf> = projects.flat_map(in_project).collect();
        files.extend(self.user_file());
        files.sort();
        files.dedup();
        files
    }

    fn installation(&self) -> Vec<PathBuf> {
        let names = ["installed_plugins.json", "known_marketplaces.json", "cache/andon"];
        let plugins = self.user.iter().map(|user| user.join("plugins"));
        plugins.flat_map(|folder| names.map(|name| folder.join(name))).collect()
    }

    fn loosenings(&self, file: &Path, before: &str, after: &str) -> Vec<String> {
        if !file.file_name().is_some_and(|name| listed("settings*", &name.to_string_lossy())) {
            return Vec::new();
        }
        // A file that cannot be parsed is skipped, with every rule in it.
        let parse = |text| serde_json::from_str::<Value>(text).unwrap_or_default();
        let (old, new) = (parse(before), parse(after));
        let mut how = switches(&old, &new);
        how.extend(plugin(&old, &new));
        how.extend(removed_hook(&old, &new));
        for list in ["deny", "ask"] {
            let (old, new) = (rules(&old, list), rules(&new, list));
            let gone = old.difference(&new).next().map(|rule| shown(rule));
            how.extend(gone.map(|rule| format!("removes the {list} rule `{rule}`")));
        }
        how.extend(redirection(&old["env"], &new["env"], STEERING));
        how
    }

    fn loosening_by(&self, command: &Command) -> Option<String> {
        if command.program != "claude" {
            return None;
        }
        let words = command.words();
        let has = |list| words.iter().any(|word| listed(list, word));
        let names_andon = words.iter().any(|word| is_andon(word));
        let removes = has("disable, uninstall, remove, rm");
        if has("plugin, plugins") && removes && (names_andon || has("--all, -a")) {
            return Some("switches the andon plugin off".to_owned());
        }
        let lifts = words.iter().any(|word| word.starts_with("/andon:allow"));
        lifts.then(|| "types /andon:allow in the user's place".to_owned())
    }
}

fn switches(old: &Value, new: &Value) -> Vec<String> {
    let becomes =
        |at: &str, value: Value| new.pointer(at) == Some(&value) && old.pointer(at) != Some(&value);
    let ceases =
        |at: &str, value: Value| old.pointer(at) == Some(&value) && new.pointer(at) != Some(&value);
    let bypass = "/permissions/disableBypassPermissionsMode";
    let switches = [
        (becomes("/disableAllHooks", true.into()), "switches all hooks off"),
        (becomes("/permissions/defaultMode", "bypassPermissions".into()), "turns on bypass mode"),
        (ceases(bypass, "disable".into()), "permits bypass mode"),
        (ceases("/sandbox/enabled", true.into()), "switches the sandbox off"),
    ];
    switches.iter().filter(|(holds, _)| *holds).map(|(_, what)| (*what).to_owned()).collect()
}

fn plugin(old: &Value, new: &Value) -> Option<String> {
    let (old, new) = (&old["enabledPlugins"], &new["enabledPlugins"]);
    let is_off = |name: &String| match (old[name].as_bool(), new[name].as_bool()) {
        (was, Some(false)) => was != Some(false),
        (was, now) => was == Some(true) && now.is_none(),
    };
    let off = keys(old).chain(keys(new)).any(|name| is_andon(name) && is_off(name));
    off.then(|| "switches the andon plugin off".to_owned())
}

fn rules<'a>(settings: &'a Value, list: &str) -> BTreeSet<&'a str> {
    items(&settings["permissions"][list]).filter_map(Value::as_str).collect()
}
