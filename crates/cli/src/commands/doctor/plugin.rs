//! Whether a host really runs this andon.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use andon_core::record::EventKind;
use andon_host::install::{self, ClientError, Listed, Program, Source};
use andon_host::settings::{HookSettings, Silencer};
use andon_store::{Journal, Workspace, clock};
use andon_text::{self as text};

use super::{Finding, wrong};
use crate::client::Client;
use crate::output;

const VERSION: &str = env!("CARGO_PKG_VERSION");
struct Doctor {
    client: Client,
    program: &'static Program,
    /// The folder that the plugin runs from.
    folder: PathBuf,
    /// What andon's commands need to be about this host.
    flag: String,
    is_from_address: bool,
}

pub(crate) fn examine(workspace: &Workspace, client: Client) -> Vec<(&'static str, Finding)> {
    let (installer, root) = (client.installer(), &workspace.repo.root);
    let (listed, hooks) = (installer.listed_in(root), installer.hook_settings(root));
    let running = listed.as_deref().ok().and_then(install::running_from);
    let folder = running.unwrap_or(installer.folder(&workspace.homes));
    let flag = if client == Client::default() {
        String::new()
    } else {
        format!(" --host {}", client.word())
    };
    let is_from_address = matches!(installer.known_source(), Some(Source::Address(_)));
    let program = installer.program();
    let doctor = Doctor { client, program, folder, flag, is_from_address };
    let mut findings = vec![
        ("binary", doctor.binary()),
        ("plugin", doctor.plugin()),
        (if client == Client::Claude { "claude-code" } else { program.name }, doctor.version()),
        ("registration", doctor.registration(listed, &hooks)),
        ("settings", doctor.settings(&hooks)),
    ];
    findings.extend(installer.untrusted_hooks(root).map(|count| ("trust", doctor.trust(count))));
    findings.extend([("self-test", doctor.self_test()), ("hooks-fired", doctor.fired(workspace))]);
    findings
}

impl Doctor {
    fn install(&self) -> String {
        format!("andon install{}", self.flag)
    }

    /// How to get a sound copy of the plugin.
    fn renew(&self) -> String {
        match self.is_from_address {
            true => self.program.renew.to_owned(),
            false => format!("Run `{}`.", self.install()),
        }
    }

    fn binary(&self) -> Finding {
        let binary = install::binary_in(&self.folder);
        match install::version_of(&binary.to_string_lossy()) {
            Ok(version) => self.same_version(&version, &binary),
            Err(ClientError::Missing(_)) => {
                wrong(format!("{} is missing", binary.display()), self.renew())
            }
            Err(why) => wrong(why.to_string(), self.renew()),
        }
    }

    fn plugin(&self) -> Finding {
        match install::plugin_version(&self.folder) {
            Some(version) => self.same_version(&version, &self.folder),
            None => wrong(format!("there is no plugin in {}", self.folder.display()), self.renew()),
        }
    }

    fn trust(&self, skipped: Result<usize, ClientError>) -> Finding {
        let name = self.program.name;
        let fix = format!("Start `{name}`, and trust andon's hooks when it asks or in /hooks.");
        match skipped.or_else(|why| wrong(format!("unknown, as {why}"), &fix))? {
            0 => Ok("no hook of andon's is skipped".to_owned()),
            count => wrong(
                format!(
                    "{count} of andon's hooks are not trusted, and `{name} exec` skips them in silence"
                ),
                fix,
            ),
        }
    }

    fn same_version(&self, version: &str, path: &Path) -> Finding {
        match version == VERSION {
            true => Ok(format!("{version} at {}", path.display())),
            false => wrong(
                format!("{} is version {version}, and this andon is {VERSION}", path.display()),
                match self.is_from_address {
                    true => self.renew(),
                    false => {
                        format!("Run `{}` with the andon that you want to keep.", self.install())
                    }
                },
            ),
        }
    }

    fn version(&self) -> Finding {
        let Program { host, name, .. } = self.program;
        let fix = format!("Install {}, so that `{name} --version` works.", host.name);
        let version = install::version_of(name).or_else(|why| wrong(why.to_string(), fix))?;
        self.program.too_old(&version).map_or(Ok(version), Err)
    }

    fn registration(
        &self,
        listed: Result<Vec<Listed>, ClientError>,
        hooks: &HookSettings,
    ) -> Finding {
        let Program { host, name, enable, remove, .. } = self.program;
        let fix = format!("Get `{name} plugin list` to work, then run `{}`.", self.install());
        let listed = listed.or_else(|why| wrong(format!("unknown, as {why}"), fix))?;
        let mut enabled: Vec<&str> =
            listed.iter().filter(|plugin| plugin.enabled).map(|plugin| &*plugin.id).collect();
        enabled.sort_unstable();
        enabled.dedup();
        let command =
            |verb: &str, id: &str| format!("Run `{name} plugin {verb} {}`.", text::shell_word(id));
        match (&enabled[..], hooks.full_hooks.first(), listed.first()) {
            ([id], None, _) => Ok(format!("{id} is enabled")),
            ([], Some(file), _) => {
                Ok(format!("no plugin, but {} runs `andon hook`", file.display()))
            }
            ([], None, Some(off)) => {
                wrong(format!("{} is disabled", off.id), command(enable, &off.id))
            }
            ([], None, None) => wrong(
                format!("{} does not list the plugin", host.name),
                format!("Run `{}`.", self.install()),
            ),
            ([id], Some(file), _) => wrong(
                format!(
                    "registered twice: {id} is enabled, and {} runs `andon hook`",
                    file.display()
                ),
                "Remove that hook from the file.",
            ),
            ([first, second, ..], ..) => wrong(
                format!("registered twice, as {}", text::list(&enabled)),
                command(remove, if *first == install::PLUGIN { second } else { first }),
            ),
        }
    }

    fn settings(&self, hooks: &HookSettings) -> Finding {
        match (&hooks.silenced, hooks.broken.first()) {
            (Some(Silencer { file, setting, fix }), _) => wrong(
                format!("{} sets `{setting}`, so andon's hooks do not run", file.display()),
                *fix,
            ),
            (_, Some((file, why))) => wrong(
                format!("{} {why}", file.display()),
                format!("Mend it, as {} cannot use it.", self.program.host.name),
            ),
            (None, None) => Ok("hooks are not switched off".to_owned()),
        }
    }

    fn self_test(&self) -> Finding {
        let checks = self.client.installer().self_test(&self.folder);
        let checks =
            checks.or_else(|why| wrong(format!("it cannot be run: {why}"), self.renew()))?;
        match checks.iter().find(|check| !check.passed) {
            Some(check) => wrong(format!("{}: {}", check.name, check.detail), self.renew()),
            None => Ok(format!("the hook answered {} rightly", text::count(checks.len(), "event"))),
        }
    }

    fn fired(&self, workspace: &Workspace) -> Finding {
        let installed = install::written(&self.folder).unwrap_or(UNIX_EPOCH);
        let since = clock::millis(installed);
        // andon's own commands write to journals too, and prove nothing.
        let by_hook = |kind: &EventKind| {
            !matches!(kind, EventKind::Command | EventKind::Reset | EventKind::Allow(_))
        };
        let recent =
            Journal::all(&workspace.homes).into_iter().take_while(|(_, at)| *at >= installed);
        let last = recent.into_iter().find_map(|(journal, _)| {
            let events = journal.records().map(|record| record.event);
            events
                .filter(|event| {
                    event.at >= since
                        && event.wiring.host == self.client.mark()
                        && by_hook(&event.kind)
                })
                .last()
        });
        match last {
            Some(event) => Ok(format!("last at {}", output::time(event.at))),
            None => wrong(
                "no session has called andon since it was installed",
                format!(
                    "Start a new {} session, send one prompt, and run `andon doctor{}` again.",
                    self.program.host.name, self.flag
                ),
            ),
        }
    }
}
