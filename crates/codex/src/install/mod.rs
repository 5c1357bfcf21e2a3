//! Codex's own plugin commands.

mod trust;

use std::io;
use std::path::{Path, PathBuf};

use andon_core::world::HostSettings;
use andon_host::HookOutcome;
use andon_host::install::{
    Check, ClientError, HASTY_PLAN, Installer, Listed, MARKETPLACE, PLUGIN, Program, Scope, Source,
    Step, binary_in, check,
};
use andon_host::json::items;
use andon_host::settings::{HookSettings, LARGEST_SETTINGS, Silencer, is_andon};
use andon_store::{Homes, file};
use andon_text::{Fingerprint, paths};
use serde_json::Value;

use crate::settings::{self, CONFIG, FEATURES};
use crate::simulation::SimulatedCodex;
use crate::{Settings, env};

const REQUIREMENTS: &str = "/etc/codex/requirements.toml";

static CODEX: Program = Program {
    host: &crate::HOST,
    name: "codex",
    oldest: "0.177.3",
    enable: "add",
    remove: "remove",
    renew: "Run `codex plugin marketplace upgrade andon`, then `codex plugin add andon@andon`.",
    then: "andon is on once you have trusted its hooks. Start `codex`, which asks about them, now and\n\
        after each upgrade. Until then `codex exec` skips them, and does not say so.",
};

pub struct Plugins;

impl Installer for Plugins {
    fn program(&self) -> &'static Program {
        &CODEX
    }

    /// Each of Codex's homes has its own, as its plugin commands fail once that folder is removed.
    fn folder(&self, homes: &Homes) -> PathBuf {
        let home = paths::shown(&file::follow_links(&env::home().unwrap_or_default()));
        homes.plugin_to_copy().join(Fingerprint::of(&*home).to_string())
    }

    /// The client's own list leaves out the branch.
    fn known_source(&self) -> Option<Source> {
        let path = env::home()?.join(CONFIG);
        let config =
            settings::parse(&path, &file::read_text(&path, LARGEST_SETTINGS).ok()?).ok()?;
        let ours = &config["marketplaces"][MARKETPLACE];
        let branch = ours["ref"].as_str().map(|name| format!("#{name}")).unwrap_or_default();
        let source = ours["source"].as_str()?.to_owned();
        Some(if ours["source_type"] == "local" {
            Source::Folder(source.into())
        } else {
            Source::Address(source + &branch)
        })
    }

    /// Adding the plugin takes a new copy of it.
    fn registration(&self, source: &Source, _: Scope) -> Vec<Step> {
        let add = |source: &str| CODEX.plugin_step(["marketplace", "add", source]);
        let copy = CODEX.plugin_step(["add", PLUGIN]);
        match source {
            Source::Folder(folder) => vec![add(&folder.to_string_lossy()), copy],
            Source::Address(address) => {
                vec![add(address), CODEX.plugin_step(["marketplace", "upgrade", MARKETPLACE]), copy]
            }
        }
    }

    fn removal(&self, _: Scope) -> Vec<Step> {
        vec![
            CODEX.plugin_step(["remove", PLUGIN]),
            CODEX.plugin_step(["marketplace", "remove", MARKETPLACE]),
        ]
    }

    fn listed(&self) -> Result<Vec<Listed>, ClientError> {
        let all: Value = CODEX.plugin_step(["list", "--json"]).json()?;
        let listed = |entry: &Value| {
            let id = entry["pluginId"].as_str().filter(|id| is_andon(id))?.to_owned();
            let parts = ["marketplaceName", "name", "version"].map(|key| entry[key].as_str());
            let cached: Option<PathBuf> = parts.into_iter().collect();
            let folder =
                env::home().zip(cached).map(|(home, it)| home.join("plugins/cache").join(it));
            Some(Listed { id, enabled: entry["enabled"] == true, project: None, folder })
        };
        Ok(items(&all["installed"]).filter_map(listed).collect())
    }

    fn hook_settings(&self, root: &Path) -> HookSettings {
        let mut found = HookSettings::default();
        for file in Settings::here().files(root).into_iter().chain([REQUIREMENTS.into()]) {
            let config = found.add(&file, |text| settings::parse(&file, text));
            let is_on = FEATURES.iter().filter_map(|name| config["features"][name].as_bool()).min();
            if config["allow_managed_hooks_only"] == true {
                let fix = "Ask your administrator to run `andon hook` as a managed hook.";
                found.silenced = Some(Silencer { file, setting: "allow_managed_hooks_only", fix });
            } else if let Some(is_on) = is_on {
                let fix = "Switch `hooks` and `plugins` on there, or ask whoever keeps that file.";
                found.silenced = (!is_on).then_some(Silencer { file, setting: "features", fix });
            }
        }
        found
    }

    fn self_test(&self, plugin: &Path) -> io::Result<Vec<Check>> {
        let scratch = tempfile::tempdir()?;
        let mut codex = SimulatedCodex::new(&binary_in(plugin), scratch.path(), scratch.path());
        let has_brief = |outcome: &HookOutcome| outcome.to_agent.contains("plan-brief");
        Ok(vec![
            check(
                "an ordinary call passes in silence",
                codex.shell("ls", 0, ""),
                HookOutcome::is_silent,
            ),
            check("planning brings the brief", codex.prompt("plan", "Tidy up"), has_brief),
            check("an ungrounded migration is sent back", codex.propose(HASTY_PLAN), |it| {
                it.sent_back
            }),
        ])
    }

    fn untrusted_hooks(&self, root: &Path) -> Option<Result<usize, ClientError>> {
        Some(trust::skipped_hooks(root))
    }
}
