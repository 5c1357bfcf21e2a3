//! Whether Claude Code really runs this andon.

use std::path::Path;
use std::time::UNIX_EPOCH;

use andon_claude::install::client::{self, ClientError, ListedPlugin};
use andon_claude::install::{self, HookSettings};
use andon_core::record::EventKind;
use andon_store::{Journal, Workspace, clock, file};
use andon_text::{self as text, paths};

use super::{Finding, wrong};
use crate::output;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const INSTALL: &str = "Run `andon install`.";
/// For a plugin from a marketplace.
const UPDATE: &str =
    "Run `claude plugin marketplace update andon`, then `claude plugin update andon@andon`.";

pub(crate) fn examine(workspace: &Workspace) -> Vec<(&'static str, Finding)> {
    let (listed, hooks) = (client::listed(), HookSettings::read(&workspace.repo.root));
    let own = workspace.homes.plugin();
    let folder = listed.as_deref().ok().and_then(client::running_from).unwrap_or(own.clone());
    let is_own = paths::is_same(&file::follow_links(&folder), &file::follow_links(&own));
    let fixed = |finding: Finding| match finding {
        Err((what, _)) if !is_own => wrong(what, UPDATE),
        finding => finding,
    };
    vec![
        ("binary", fixed(binary(&folder))),
        ("plugin", fixed(plugin(&folder))),
        ("claude-code", claude_code()),
        ("registration", registration(listed, &hooks)),
        ("settings", settings(&hooks)),
        ("self-test", fixed(self_test(&folder))),
        ("hooks-fired", fired(workspace, &folder)),
    ]
}

fn binary(folder: &Path) -> Finding {
    let binary = install::binary_in(folder);
    match client::version_of(&binary) {
        Ok(version) => same_version(&version, &binary),
        Err(ClientError::Missing) => wrong(format!("{} is missing", binary.display()), INSTALL),
        Err(why) => wrong(why.to_string(), INSTALL),
    }
}

fn plugin(folder: &Path) -> Finding {
    match install::plugin_version(folder) {
        Some(version) => same_version(&version, folder),
        None => wrong(format!("there is no plugin in {}", folder.display()), INSTALL),
    }
}

fn same_version(version: &str, path: &Path) -> Finding {
    match version == VERSION {
        true => Ok(format!("{version} at {}", path.display())),
        false => wrong(
            format!("{} is version {version}, and this andon is {VERSION}", path.display()),
            "Run `andon install` with the andon that you want to keep.",
        ),
    }
}

fn claude_code() -> Finding {
    let fix = "Install Claude Code, so that `claude --version` works.";
    let version = client::version().or_else(|why| wrong(why.to_string(), fix))?;
    client::too_old(&version).map_or(Ok(version), |why| wrong(why, client::UPDATE))
}

fn registration(listed: Result<Vec<ListedPlugin>, ClientError>, hooks: &HookSettings) -> Finding {
    let fix = "Get `claude plugin list` to work, then run `andon install`.";
    let listed = listed.or_else(|why| wrong(format!("unknown, as {why}"), fix))?;
    let mut enabled: Vec<&str> =
        listed.iter().filter(|plugin| plugin.enabled).map(|plugin| &*plugin.id).collect();
    enabled.sort_unstable();
    enabled.dedup();
    let command =
        |verb: &str, id: &str| format!("Run `claude plugin {verb} {}`.", text::shell_word(id));
    match (&enabled[..], hooks.full_hooks.first(), listed.first()) {
        ([id], None, _) => Ok(format!("{id} is enabled")),
        ([], Some(file), _) => Ok(format!("no plugin, but {} runs `andon hook`", file.display())),
        ([], None, Some(off)) => {
            wrong(format!("{} is disabled", off.id), command("enable", &off.id))
        }
        ([], None, None) => wrong("Claude Code does not list the plugin", INSTALL),
        ([id], Some(file), _) => wrong(
            format!("registered twice: {id} is enabled, and {} runs `andon hook`", file.display()),
            "Remove that hook from the file.",
        ),
        ([first, second, ..], ..) => wrong(
            format!("registered twice, as {}", text::list(&enabled)),
            command("uninstall", if *first == client::PLUGIN { second } else { first }),
        ),
    }
}

fn settings(hooks: &HookSettings) -> Finding {
    let sets =
        |file: &Path, key| format!("{} sets `{key}`, so andon's hooks do not run", file.display());
    match (&hooks.disabled_by, &hooks.shut_out_by, hooks.broken.first()) {
        (Some(file), ..) => wrong(
            sets(file, "disableAllHooks"),
            "Remove `disableAllHooks` from that file, or ask whoever keeps it.",
        ),
        (_, Some(file), _) => wrong(
            sets(file, "allowManagedHooksOnly"),
            "Ask your administrator to add andon to `enabledPlugins` in the managed settings.",
        ),
        (.., Some((file, why))) => {
            wrong(format!("{} {why}", file.display()), "Mend it, as Claude Code cannot use it.")
        }
        (None, None, None) => Ok("hooks are not switched off".to_owned()),
    }
}

fn self_test(folder: &Path) -> Finding {
    let checks = install::self_test(folder);
    let checks = checks.or_else(|why| wrong(format!("it cannot be run: {why}"), INSTALL))?;
    match checks.iter().find(|check| !check.passed) {
        Some(check) => wrong(format!("{}: {}", check.name, check.detail), INSTALL),
        None => Ok(format!("the hook answered {} rightly", text::count(checks.len(), "event"))),
    }
}

fn fired(workspace: &Workspace, folder: &Path) -> Finding {
    let installed = install::written(folder).unwrap_or(UNIX_EPOCH);
    let since = clock::millis(installed);
    // andon's own commands write to journals too, and prove nothing.
    let by_hook = |kind: &EventKind| {
        !matches!(kind, EventKind::Command | EventKind::Reset | EventKind::Allow(_))
    };
    let recent = Journal::all(&workspace.homes).into_iter().take_while(|(_, at)| *at >= installed);
    let last = recent.into_iter().find_map(|(journal, _)| {
        let events = journal.records().map(|record| record.event);
        events.filter(|event| event.at >= since && by_hook(&event.kind)).last()
    });
    match last {
        Some(event) => Ok(format!("last at {}", output::time(event.at))),
        None => wrong(
            "no session has called andon since it was installed",
            "Start a new Claude Code session, send one prompt, and run `andon doctor` again.",
        ),
    }
}
