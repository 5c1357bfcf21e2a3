//! `andon install`.

use std::path::Path;

use andon_host::install::{self, Check, ClientError, Installer, Scope, Source, Step};
use andon_store::Homes;
use andon_text as text;
use andon_text::paths::System;
use serde_json::json;

use crate::arguments::InHost;
use crate::client::Client;
use crate::context;
use crate::failure::{Outcome, exit_code, failure};
use crate::output::{self, DOUBTFUL, say};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    placement: Placement,
    /// Use the release at this git URL, as in URL#release, and not this binary
    #[arg(long, value_name = "URL")]
    from: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct Placement {
    /// For you in every project, or for everyone in this one
    #[arg(long, value_enum, default_value = "user")]
    scope: Whom,
    #[command(flatten)]
    pub within: InHost,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Whom {
    User,
    Project,
}

impl Placement {
    pub(super) fn scope<'a>(&self, root: &'a Path) -> Outcome<Scope<'a>> {
        match (self.scope, self.within.host) {
            (Whom::User, _) => Ok(Scope::User),
            (Whom::Project, Client::Claude) => Ok(Scope::Project(root)),
            (Whom::Project, Client::Codex) => {
                Err(failure!("Codex installs a plugin only for a user")
                    .hint("Leave out `--scope project`."))
            }
        }
    }
}

pub(crate) fn run(Arguments { placement, from }: Arguments) -> Outcome {
    let (homes, root, format) = (Homes::from_env()?, context::root()?, &placement.within.format);
    let (scope, client) = (placement.scope(&root)?, placement.within.host.installer());
    let (source, program) = (source(client, from, scope, &homes)?, client.program());
    if let Source::Folder(folder) = &source {
        install::write_plugin(&homes, folder, &std::env::current_exe()?).map_err(|error| {
            failure!("the plugin cannot be written to {}: {error}", folder.display())
        })?;
        if !format.json {
            let version = env!("CARGO_PKG_VERSION");
            output::check(true, &format!("Wrote andon {version} to {}", folder.display()));
        }
    }
    let too_old =
        install::version_of(program.name).ok().and_then(|version| program.too_old(&version));
    let registration = client.register(&source, scope);
    let folder = match &source {
        Source::Folder(folder) => Some(folder.clone()),
        Source::Address(_) if registration.is_err() => None,
        Source::Address(_) => install::running_from(&client.listed_in(&root)?),
    };
    let checks =
        folder.as_deref().map(|folder| client.self_test(folder)).transpose()?.unwrap_or_default();

    let refused = !matches!(registration, Ok(()) | Err(ClientError::Missing(_)));
    let passed = !refused && folder.is_some() && checks.iter().all(|check| check.passed);
    let later = if registration.is_ok() { Vec::new() } else { client.registration(&source, scope) };
    if format.json {
        output::json(&json!({
            "folder": folder.map(|folder| folder.to_string_lossy().into_owned()),
            "registered": registration.is_ok(),
            "problem": registration.err().map(|error| error.to_string()),
            "run_later": later.iter().map(Step::as_typed).collect::<Vec<_>>(),
            "self_test": checks,
            "warning": too_old.map(|(what, _)| what),
            "next": what_follows(client, &source, scope).replace('\n', " "),
        }));
        return Ok(exit_code(passed));
    }

    if registration.is_ok() {
        output::check(true, &format!("Registered the plugin with {}", program.host.name));
    }
    for Check { name, passed, detail } in &checks {
        let colon = if *passed { "" } else { ": " };
        output::check(*passed, &format!("Self-test: {name}{colon}{detail}"));
    }
    match &registration {
        Ok(()) => {}
        Err(why @ ClientError::InUse { .. }) => say!("\nNothing was registered, as {why}."),
        Err(why) => print_later(&format!("The plugin is not registered yet, as {why}."), &later),
    }
    if passed && (registration.is_ok() || placement.within.host == Client::Codex) {
        say!("\n{}", what_follows(client, &source, scope));
    }
    if let Some((what, fix)) = too_old {
        say!(DOUBTFUL, "\n{what}. {fix}");
    }
    if let Source::Folder(folder) = &source {
        suggest_path(&install::binary_in(folder));
    }
    Ok(exit_code(passed))
}

/// A team is given the address that this user's own plugin came from, if it came from one.
fn source(
    client: &dyn Installer,
    from: Option<String>,
    scope: Scope,
    homes: &Homes,
) -> Outcome<Source> {
    let known = || client.known_source().filter(|known| matches!(known, Source::Address(_)));
    match (from, scope) {
        (Some(address), _)
            if address.trim().is_empty()
                || address.starts_with(['-', '.', '~'])
                || Path::new(&address).exists() =>
        {
            let address = text::excerpt(&address, 200);
            Err(failure!("`--from` takes a git URL, and `{address}` is none"))
        }
        (Some(address), _) => Ok(Source::Address(address)),
        (None, Scope::Project(_)) if let Some(known) = known() => Ok(known),
        (None, _) => Ok(Source::Folder(client.folder(homes))),
    }
}

fn what_follows(client: &dyn Installer, source: &Source, scope: Scope) -> &'static str {
    match (source, scope) {
        (_, Scope::User) => client.program().then,
        (Source::Address(_), _) => {
            "andon is on in this project from your next session. Commit .claude/settings.json, and\n\
            Claude Code offers it to everyone who trusts the folder."
        }
        (Source::Folder(_), _) => {
            "andon is on in this project from your next session. Commit .claude/settings.json, and\n\
            it is on for everyone who has installed it. To have Claude Code fetch it for them, add\n\
            `--from` with the address of a release."
        }
    }
}

pub(super) fn print_later(why: &str, steps: &[Step]) {
    say!("\n{why} To finish, run:");
    steps.iter().for_each(|step| say!("  {}", step.as_typed()));
}

/// No host puts the plugin on the user's PATH.
fn suggest_path(binary: &Path) {
    let (Some(bin), Some(name)) = (binary.parent(), binary.file_name()) else { return };
    let path = std::env::var_os("PATH").unwrap_or_default();
    if !std::env::split_paths(&path).any(|folder| folder.join(name).is_file()) {
        let line = adding_to_path(System::HERE, &bin.to_string_lossy());
        say!("\nTo use `andon` in your own terminal too:\n  {line}");
    }
}

/// A line for the system's usual shell.
fn adding_to_path(system: System, folder: &str) -> String {
    match system {
        System::Windows => format!("$env:Path += ';{}'", folder.replace('\'', "''")),
        _ => format!("export PATH=\"$PATH\":{}", text::shell_word(folder)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_gets_a_line_for_its_own_shell() {
        assert_eq!(adding_to_path(System::Windows, r"C:\O'Dea"), r"$env:Path += ';C:\O''Dea'");
        assert_eq!(adding_to_path(System::MacOs, "/a b"), "export PATH=\"$PATH\":'/a b'");
    }
}
