//! Claude Code's own plugin commands.

mod hook_settings;
mod self_test;

use std::io;
use std::path::{Path, PathBuf};

use andon_host::install::{
    Check, ClientError, Installer, Listed, MARKETPLACE, PLUGIN, Program, Scope, Source, Step,
};
use andon_host::settings::{HookSettings, is_andon};
use andon_store::Homes;
use serde::Deserialize;

static CLAUDE: Program = Program {
    host: &crate::HOST,
    name: "claude",
    oldest: "2.1.358",
    enable: "enable",
    remove: "uninstall",
    renew: "Run `claude plugin marketplace update andon`, then `claude plugin update andon@andon`.",
    then: "andon is on from your next Claude Code session.",
};

pub struct Plugins;

fn step(scope: Scope, words: &[&str]) -> Step {
    let flag = matches!(scope, Scope::Project(_)).then_some(["--scope", "project"]);
    CLAUDE.plugin_step(words.iter().copied().chain(flag.into_iter().flatten()))
}

impl Installer for Plugins {
    fn program(&self) -> &'static Program {
        &CLAUDE
    }

    fn folder(&self, homes: &Homes) -> PathBuf {
        homes.plugin()
    }

    fn known_source(&self) -> Option<Source> {
        #[derive(Deserialize)]
        struct Marketplace {
            name: String,
            path: Option<PathBuf>,
            #[serde(alias = "repo")]
            url: Option<String>,
            r#ref: Option<String>,
        }
        let all: Vec<Marketplace> =
            CLAUDE.plugin_step(["marketplace", "list", "--json"]).json().ok()?;
        let ours = all.into_iter().find(|marketplace| marketplace.name == MARKETPLACE)?;
        let branch = ours.r#ref.map(|name| format!("#{name}")).unwrap_or_default();
        ours.url.map(|url| Source::Address(url + &branch)).or(ours.path.map(Source::Folder))
    }

    /// A folder is never named in a project's settings, as nobody else has it.
    fn registration(&self, source: &Source, scope: Scope) -> Vec<Step> {
        let add = |scope: Scope, source: &str| step(scope, &["marketplace", "add", source]);
        let install = step(scope, &["install", PLUGIN]);
        match source {
            Source::Folder(folder) => vec![add(Scope::User, &folder.to_string_lossy()), install],
            Source::Address(address) => {
                // A project may not name another source than its user does.
                let mut steps = vec![add(Scope::User, address), add(scope, address)];
                steps.dedup();
                let refresh = step(Scope::User, &["marketplace", "update", MARKETPLACE]);
                steps.extend([refresh, install, step(scope, &["update", PLUGIN])]);
                steps
            }
        }
    }

    fn removal(&self, scope: Scope) -> Vec<Step> {
        vec![
            step(scope, &["uninstall", PLUGIN]),
            step(scope, &["marketplace", "remove", MARKETPLACE]),
        ]
    }

    /// A plugin from a folder runs in place, and any other from the client's cache.
    fn listed(&self) -> Result<Vec<Listed>, ClientError> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Entry {
            id: String,
            enabled: bool,
            project_path: Option<PathBuf>,
            install_path: Option<PathBuf>,
            read_from_folder: Option<PathBuf>,
        }
        let all: Vec<Entry> = CLAUDE.plugin_step(["list", "--json"]).json()?;
        let listed = |Entry { id, enabled, project_path, install_path, read_from_folder }| Listed {
            id,
            enabled,
            project: project_path,
            folder: read_from_folder.or(install_path),
        };
        Ok(all.into_iter().filter(|entry| is_andon(&entry.id)).map(listed).collect())
    }

    fn hook_settings(&self, root: &Path) -> HookSettings {
        hook_settings::read(root)
    }

    fn self_test(&self, plugin: &Path) -> io::Result<Vec<Check>> {
        self_test::self_test(plugin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifest_asks_for_the_oldest_client_that_andon_has_been_run_with() {
        let manifest = include_str!("../../../../.claude-plugin/plugin.json");
        let manifest: serde_json::Value = serde_json::from_str(manifest).unwrap();
        assert_eq!(manifest["engines"]["claude-code"], format!(">={}", CLAUDE.oldest));
    }

    #[test]
    fn versions_are_compared_as_numbers() {
        let old = ["2.1.99", "1.9.999", CLAUDE.oldest, "2.1.1000", "2.10.0-beta"]
            .map(|version| CLAUDE.too_old(version).is_some());
        assert_eq!(old, [true, true, false, false, false]);
    }
}
