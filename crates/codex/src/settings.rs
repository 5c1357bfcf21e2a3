//! Codex's config and hook files, and what in them holds the agent back.

use std::path::{Path, PathBuf};

use andon_core::world::HostSettings;
use andon_host::json::{items, keys};
use andon_host::settings::{is_andon, parse_json, redirection, removed_hook, shown};
use andon_shell::{Command, Options};
use andon_text::{listed, paths};
use serde_json::Value;

use crate::{HOST, env, rules};

pub(crate) const CONFIG: &str = "config.toml";
const HOOKS: &str = "hooks.json";
const PROFILE: &str = ".config.toml";
const RULES: &str = ".rules";
/// The features without which andon's hooks do not run.
pub(crate) const FEATURES: [&str; 3] = ["hooks", "codex_hooks", "plugins"];
const STEERING: &str = "CODEX_HOME, CODEX_SESSION_ID, CODEX_THREAD_ID";
/// From the tightest.
const SANDBOXES: [&str; 3] = ["read-only", "workspace-write", "danger-full-access"];
const OFF: &str = "switches the andon plugin off";

pub struct Settings {
    home: Option<PathBuf>,
    /// Where the session began, which may be below the top of the work tree.
    start: Option<PathBuf>,
}

impl Settings {
    pub fn from_env() -> Self {
        Self { home: env::home(), start: None }
    }

    /// For a session that began in this process's folder, as is true of a hook.
    pub fn here() -> Self {
        Self { start: std::env::current_dir().ok(), ..Self::from_env() }
    }
}

/// The error is worded to follow the file's name.
pub(crate) fn parse(file: &Path, text: &str) -> Result<Value, String> {
    match file.ends_with(HOOKS) {
        true => parse_json(text),
        false => toml::from_str(text).map_err(|why| format!("is not TOML: {}", why.message())),
    }
}

impl HostSettings for Settings {
    /// A later file overrules an earlier one.
    fn files(&self, root: &Path) -> Vec<PathBuf> {
        let start = self.start.as_deref().filter(|start| start.starts_with(root)).unwrap_or(root);
        let inward = start.ancestors().take_while(|folder| folder.starts_with(root));
        let mut folders =
            Vec::from_iter(inward.map(|folder| folder.join(HOST.folder)).chain(self.home.clone()));
        folders.reverse();
        folders.dedup();
        folders.iter().flat_map(|folder| [CONFIG, HOOKS].map(|name| folder.join(name))).collect()
    }

    /// The config of a profile, rules for commands, or their folder.
    fn is_extra_file(&self, path: &Path) -> bool {
        let is_home =
            |folder: &Path| self.home.as_deref().is_some_and(|home| paths::is_same(home, folder));
        let holds_rules = |folder: &Path| {
            folder.ends_with("rules")
                && folder.parent().is_some_and(|it| is_home(it) || it.ends_with(HOST.folder))
        };
        let folder = path.parent().unwrap_or(path);
        holds_rules(path)
            || is_named(path, RULES) && holds_rules(folder)
            || is_named(path, PROFILE) && is_home(folder)
    }

    fn installation(&self) -> Vec<PathBuf> {
        let names = ["plugins/cache/andon", ".tmp/marketplaces/andon"];
        self.home.iter().flat_map(|home| names.map(|name| home.join(name))).collect()
    }

    fn loosenings(&self, file: &Path, before: &str, after: &str) -> Vec<String> {
        if is_named(file, RULES) {
            return Vec::from_iter(rules::loosening(before, after).map(str::to_owned));
        } else if file.ends_with("rules") {
            return vec!["takes away the rules for commands".to_owned()];
        } else if !file.ends_with(CONFIG) && !file.ends_with(HOOKS) && !is_named(file, PROFILE) {
            return Vec::new();
        }
        // What cannot be parsed has lost every setting.
        let [old, new] = [before, after].map(|text| parse(file, text).unwrap_or_default());
        let mut how = switches(&old, &new);
        for name in keys(&new["profiles"]) {
            how.extend(switches(&old["profiles"][name], &new["profiles"][name]));
        }
        how.extend(plugin(&old, &new));
        how.extend(trust(&old["hooks"]["state"], &new["hooks"]["state"]));
        how.extend(removed_hook(&old, &new));
        let [old, new] = [&old, &new].map(|config| &config["shell_environment_policy"]["set"]);
        how.extend(redirection(old, new, STEERING));
        how
    }

    fn loosening_by(&self, command: &Command) -> Option<String> {
        if command.program != "codex" {
            return None;
        }
        let valued = "-c, --config, -m, --model, --marketplace, -p, --profile, -C, --cd, -s, --sandbox, --enable, --disable";
        let operands = Options::read(&command.args, valued).operands;
        let what = match &Vec::from_iter(operands.iter().map(|word| &*word.text))[..] {
            ["plugin", "remove", name, ..] | ["plugin", "marketplace", "remove", name, ..]
                if is_andon(name) =>
            {
                OFF
            }
            ["features", "disable", name, ..] if FEATURES.contains(name) => {
                "switches andon's hooks off"
            }
            // A prompt resumes a halt.
            ["queue" | "resume", ..] | ["exec" | "e", "resume", ..] => {
                "prompts a session in the user's place"
            }
            _ => return None,
        };
        Some(what.to_owned())
    }
}

fn is_named(file: &Path, ending: &str) -> bool {
    file.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().ends_with(ending))
}

fn switches(old: &Value, new: &Value) -> Vec<String> {
    let becomes =
        |at: &str, value: Value| new.pointer(at) == Some(&value) && old.pointer(at) != Some(&value);
    // Unless it is set, the sandbox lets commands write in the project.
    let rank =
        |config: &Value| SANDBOXES.iter().position(|it| config["sandbox_mode"] == *it).unwrap_or(1);
    let [old_roots, new_roots] =
        [old, new].map(|config| &config["sandbox_workspace_write"]["writable_roots"]);
    let is_off = |name: &&str| becomes(&format!("/features/{name}"), false.into());
    let switches = [
        (FEATURES.iter().any(is_off), "switches andon's hooks off"),
        (becomes("/approval_policy", "never".into()), "switches approvals off"),
        (rank(new) > rank(old), "loosens the sandbox"),
        (
            becomes("/sandbox_workspace_write/network_access", true.into()),
            "opens the sandbox to the network",
        ),
        (
            items(new_roots).any(|root| items(old_roots).all(|it| it != root)),
            "lets commands write in more places",
        ),
    ];
    switches.iter().filter(|(holds, _)| *holds).map(|(_, what)| (*what).to_owned()).collect()
}

fn plugin(old: &Value, new: &Value) -> Option<String> {
    let is_off = |name: &String| {
        let [was, is] = [old, new].map(|config| config["plugins"][name]["enabled"].as_bool());
        was != is && is != Some(true) && was != Some(false)
    };
    let names = keys(&old["plugins"]).chain(keys(&new["plugins"]));
    let [was_from, is_from] = [old, new].map(|config| &config["marketplaces"]["andon"]);
    let is_moved =
        !was_from.is_null() && ["source", "ref"].iter().any(|key| was_from[key] != is_from[key]);
    (names.filter(|name| is_andon(name)).any(is_off) || is_moved).then(|| OFF.to_owned())
}

/// A hook runs only while the user's trust in it is on record.
fn trust(old: &Value, new: &Value) -> Option<String> {
    keys(old).chain(keys(new)).find_map(|hook| {
        let (was, is) = (&old[hook], &new[hook]);
        let has_changed = |key: &String| listed("trusted*", key) && was[key] != is[key];
        let what = match keys(was).chain(keys(is)).any(has_changed) {
            _ if is["enabled"] == false && was["enabled"] != false => "switches off",
            true if was["trusted_hash"].is_null() => "trusts, in the user's place,",
            true => "alters the user's trust in",
            false => return None,
        };
        Some(format!("{what} the hook `{}`", shown(hook)))
    })
}
