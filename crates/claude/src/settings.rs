//! Claude Code's settings files, and what in them holds the agent back.

use std::collections::BTreeSet;

use std::path::{Path, PathBuf};

use andon_core::world::HostSettings;
use andon_shell::Command;
use andon_text::{self as text, listed};
use serde_json::Value;

use crate::env;
use crate::json::items;

/// Variables that move andon's files, swap its program, or change what it knows of the session.
const STEERING: &str = "ANDON_*, HOME, XDG_CONFIG_HOME, XDG_STATE_HOME, XDG_DATA_HOME,
    USERPROFILE, APPDATA, LOCALAPPDATA, CLAUDE_CONFIG_DIR, CLAUDE_PROJECT_DIR, CLAUDE_CODE_SESSION_ATTENDED,
    CLAUDE_CODE_SHELL_PREFIX, CLAUDE_CODE_SIMPLE";
/// In bytes.
pub(crate) const LARGEST_SETTINGS: usize = 4 * 1024 * 1024;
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

    fn loosenings(&self, before: &str, after: &str) -> Vec<String> {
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
        // On Windows a variable's name may be in any case.
        let steers = |name: &&String| {
            let name = name.to_ascii_uppercase();
            listed(STEERING, &name) && name != "ANDON_LOG"
        };
        let mut names = keys(&new["env"]).chain(keys(&old["env"])).filter(steers);
        let changed = names.find(|name| old["env"][name] != new["env"][name]);
        how.extend(changed.map(|name| format!("redirects andon with `{}`", shown(name))));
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

fn removed_hook(old: &Value, new: &Value) -> Option<String> {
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

fn rules<'a>(settings: &'a Value, list: &str) -> BTreeSet<&'a str> {
    items(&settings["permissions"][list]).filter_map(Value::as_str).collect()
}

pub(crate) fn is_andon(plugin: &str) -> bool {
    plugin.split('@').next() == Some("andon")
}

fn keys(value: &Value) -> impl Iterator<Item = &String> {
    value.as_object().into_iter().flat_map(|map| map.keys())
}

fn shown(text: &str) -> String {
    text::excerpt(text, 60)
}
