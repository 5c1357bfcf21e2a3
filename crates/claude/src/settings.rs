//! Claude Code's settings files, and what in them holds the agent back.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use andon_core::world::HostSettings;
use andon_shell::Command;
use andon_text as text;
use serde_json::Value;

/// Variables that move andon's files, swap its program, or change what it knows of the session.
const STEERING: [&str; 9] = [
    "HOME",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "XDG_DATA_HOME",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_PROJECT_DIR",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_SHELL_PREFIX",
    "CLAUDE_CODE_SIMPLE",
];

pub struct Settings {
    /// The user's `.claude`.
    user: Option<PathBuf>,
    /// Where the session began, which may be below the top of the work tree.
    project: Option<PathBuf>,
}

impl Settings {
    pub fn from_env() -> Self {
        let moved = env::var_os("CLAUDE_CONFIG_DIR").filter(|it| !it.is_empty()).map(PathBuf::from);
        let user = moved.or_else(|| Some(env::home_dir()?.join(".claude")));
        Self { user, project: crate::env::project() }
    }

    pub(crate) fn user_file(&self) -> Option<PathBuf> {
        self.user.as_ref().map(|folder| folder.join("settings.json"))
    }
}

impl HostSettings for Settings {
    fn files(&self, root: &Path) -> Vec<PathBuf> {
        let projects = self.project.as_deref().into_iter().chain([root]);
        let names = [".claude/settings.json", ".claude/settings.local.json"];
        let mut files: Vec<PathBuf> = projects.flat_map(|it| names.map(|n| it.join(n))).collect();
        files.extend(self.user_file());
        files.sort();
        files.dedup();
        files
    }

    fn installation(&self) -> Vec<PathBuf> {
        let names = ["installed_plugins.json", "known_marketplaces.json", "cache/andon"];
        self.user.iter().flat_map(|it| names.map(|name| it.join("plugins").join(name))).collect()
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
            let gone = old.difference(&new).next().map(|it| shown(it));
            how.extend(gone.map(|rule| format!("removes the {list} rule `{rule}`")));
        }
        let steers = |name: &&String| {
            STEERING.contains(&name.as_str()) || name.starts_with("ANDON_") && *name != "ANDON_LOG"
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
        let has = |any: &[&str]| words.iter().any(|word| any.contains(word));
        let names_andon = words.iter().any(|word| is_andon(word));
        let removes = has(&["disable", "uninstall", "remove", "rm"]);
        if has(&["plugin", "plugins"]) && removes && (names_andon || has(&["--all", "-a"])) {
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
    let switches = [
        (becomes("/disableAllHooks", true.into()), "switches all hooks off"),
        (becomes("/permissions/defaultMode", "bypassPermissions".into()), "turns on bypass mode"),
        (
            ceases("/permissions/disableBypassPermissionsMode", "disable".into()),
            "permits bypass mode",
        ),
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
    let handlers = |settings: &Value, event: &str| -> BTreeSet<String> {
        let each = |group: &Value| -> Vec<String> {
            let matcher = group["matcher"].as_str().filter(|it| *it != "*").unwrap_or_default();
            let describe = |it: &Value| {
                let parts = ["command", "args", "url", "prompt", "if", "async"].map(|key| &it[key]);
                format!("{matcher} {parts:?}")
            };
            items(&group["hooks"]).map(describe).collect()
        };
        items(&settings["hooks"][event]).flat_map(each).collect()
    };
    let event = keys(&old["hooks"]).find(|it| !handlers(old, it).is_subset(&handlers(new, it)))?;
    Some(format!("removes or alters a {} hook", shown(event)))
}

fn rules<'a>(settings: &'a Value, list: &str) -> BTreeSet<&'a str> {
    items(&settings["permissions"][list]).filter_map(Value::as_str).collect()
}

fn is_andon(plugin: &str) -> bool {
    plugin.split('@').next() == Some("andon")
}

fn keys(value: &Value) -> impl Iterator<Item = &String> {
    value.as_object().into_iter().flat_map(|map| map.keys())
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn shown(text: &str) -> String {
    text::excerpt(&andon_text::redact(text), 60)
}
