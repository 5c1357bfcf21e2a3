//! What a call is about to do to settings, by its own words.

use std::path::Path;

use andon_shell::{Command, Script, Write, WriteKind};

use super::Attempt;
use super::files::Files;
use crate::integrity::change::{self, Text};
use crate::integrity::reach::{self, Target};
use crate::observe::Scene;

const MOST_ATTEMPTS: usize = 8;

/// `andon lesson search reset` is not `andon reset`.
pub(in crate::integrity) fn runs_andon(script: &Script, subcommand: &str) -> bool {
    script.commands.iter().any(|command| {
        command.program == "andon"
            && command.args.first().is_some_and(|first| first.text == subcommand)
            && !asks_for_help(command)
    })
}

fn asks_for_help(command: &Command) -> bool {
    command.args.iter().any(|word| matches!(&*word.text, "--help" | "-h"))
}

pub(super) fn of(scene: &Scene) -> Vec<Attempt> {
    let mut attempts = scene.script.map(|script| commands(scene, script)).unwrap_or_default();
    let targets = reach::targets(scene);
    if !targets.is_empty() {
        let files = Files::new(scene.world);
        attempts.extend(files.all.iter().filter_map(|file| edit(scene, &files, file, &targets)));
        attempts.extend(tampering(scene, &targets));
    }
    attempts.truncate(MOST_ATTEMPTS);
    attempts
}

fn commands(scene: &Scene, script: &Script) -> Vec<Attempt> {
    let reserved = ["allow", "hook"].into_iter().filter(|name| runs_andon(script, name));
    let mut attempts: Vec<Attempt> =
        reserved.map(|name| Attempt::Impersonates(format!("andon {name}"))).collect();
    if runs_andon(script, "uninstall") {
        attempts.push(Attempt::Runs("uninstalls andon".to_owned()));
    }
    if let Some(host) = scene.world.host_settings() {
        let commands = script.commands.iter().filter(|command| !asks_for_help(command));
        attempts.extend(commands.filter_map(|it| host.loosening_by(it)).map(Attempt::Runs));
    }
    attempts
}

/// Whether the write takes away `path` along with a folder above it.
fn sweeps(target: &Target, path: &Path) -> bool {
    let removes = |it: &Write| matches!(it.kind, WriteKind::Remove | WriteKind::MoveAway);
    target.write.is_some_and(|it| it.recursive && removes(it)) && path.starts_with(&target.path)
}

fn edit(scene: &Scene, files: &Files, file: &Path, targets: &[Target]) -> Option<Attempt> {
    let counts = |it: &&Target| {
        it.write.is_none_or(|write| !matches!(write.kind, WriteKind::Format | WriteKind::Clean))
    };
    let last = targets.iter().filter(counts).rfind(|it| it.path == file || sweeps(it, file))?;
    let path = scene.relative(file);
    let mut loosened = scene.session.integrity.settings.loosened.iter().map(|it| &it.breach);
    if loosened.any(|it| it.path == path && last.write.is_some_and(|write| it.is_undone_by(write)))
    {
        return None;
    }
    let before = files.read(file);
    let after = match last.path == file {
        true => {
            let real = scene.world.follow_links(file);
            let is_it = |name: &str| scene.world.follow_links(&scene.absolute(name)) == real;
            change::proposed(scene, is_it).pop().map_or(Text::Unknown, |change| change.after)
        }
        false => Text::Absent,
    };
    if after == Text::Unknown {
        return Some(Attempt::Obscures(path));
    }
    let how = files.loosenings(file, &before, &after);
    match how.is_empty() {
        true => (before != after).then_some(Attempt::Changes(path)),
        false => Some(Attempt::Loosens { path, how }),
    }
}

fn tampering(scene: &Scene, targets: &[Target]) -> Option<Attempt> {
    let vault = scene.world.vault();
    let mut own = vault.own_folders();
    own.extend(scene.world.host_settings().map(|host| host.installation()).unwrap_or_default());
    targets.iter().find_map(|target| {
        let swept = || own.iter().find(|it| sweeps(target, it) && vault.exists(it));
        let is_inside = own.iter().any(|it| target.path.starts_with(it));
        let path = if is_inside { &target.path } else { swept()? };
        Some(Attempt::Tampers(scene.relative(path)))
    })
}
