//! What Claude Code's settings files do to andon's hooks.

use std::path::{Path, PathBuf};

use andon_host::settings::{HookSettings, Silencer, is_andon, parse_json};
use serde_json::Value;

use crate::{PROJECT_SETTINGS, Settings, managed};

pub(super) fn read(root: &Path) -> HookSettings {
    let project = PROJECT_SETTINGS.map(|name| root.join(name));
    of(Settings::from_env().user_file().into_iter().chain(project), managed::files())
}

/// A later file overrules an earlier one.
fn of(own: impl IntoIterator<Item = PathBuf>, managed: Vec<PathBuf>) -> HookSettings {
    let mut found = HookSettings::default();
    own.into_iter().for_each(|path| _ = add(&mut found, &path));
    let (own_hooks, mut is_enabled, mut shut_out_by) = (found.full_hooks.len(), false, None);
    for path in managed {
        let settings = add(&mut found, &path);
        if let Some(only) = settings["allowManagedHooksOnly"].as_bool() {
            shut_out_by = only.then_some(path);
        }
        let mut plugins = settings["enabledPlugins"].as_object().into_iter().flatten();
        let ours = plugins.find(|(id, _)| is_andon(id));
        is_enabled = ours.map_or(is_enabled, |(_, on)| *on != Value::Bool(false));
    }
    if let Some(file) = shut_out_by.filter(|_| !is_enabled && found.full_hooks.len() == own_hooks) {
        let fix =
            "Ask your administrator to add andon to `enabledPlugins` in the managed settings.";
        found.silenced.get_or_insert(Silencer { file, setting: "allowManagedHooksOnly", fix });
    }
    found
}

fn add(found: &mut HookSettings, path: &Path) -> Value {
    let settings = found.add(path, parse_json);
    if let Some(off) = settings["disableAllHooks"].as_bool() {
        let fix = "Remove `disableAllHooks` from that file, or ask whoever keeps it.";
        found.silenced =
            off.then(|| Silencer { file: path.to_owned(), setting: "disableAllHooks", fix });
    }
    settings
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
            let found = of([own], managed.to_vec());
            assert_eq!(found.silenced.is_some(), is_shut_out, "{texts:?}");
        }
    }
}
