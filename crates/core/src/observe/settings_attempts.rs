//! What a call is about to do to settings, judging by its command or its edit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use andon_shell::WriteKind;
use andon_text::paths::{is_same, is_under};

use super::pin_threats::changed_by;
use super::{Observer, SettingsFiles};
use crate::account::{Account, FileText, OwnCommand, Subcommand, Target, asks_for_help};
use crate::input::Tool;
use crate::record::{Breach, SettingsAttempt};
use crate::world::{HostSettings, Installation};

const MOST_ATTEMPTS: usize = 8;
const MISFIT: &str = "cannot be checked until the patch matches the text that the file has now";

pub(super) fn of(observer: &Observer, call: &Account) -> Vec<SettingsAttempt> {
    let mut attempts: Vec<SettingsAttempt> = call.own.iter().filter_map(by_own_command).collect();
    if let Some(host) = observer.world.host_settings() {
        let commands = call.commands().iter().filter(|command| !asks_for_help(command));
        let effects = commands.filter_map(|command| host.loosening_by(command));
        attempts.extend(effects.map(SettingsAttempt::Runs));
    }
    if !call.targets.is_empty() {
        let files = SettingsFiles::new(observer.disk, observer.config);
        let is_extra = |path: &&Path| {
            observer.world.host_settings().is_some_and(|host| host.is_extra_file(path))
        };
        let extra =
            BTreeSet::from_iter(call.targets.iter().flat_map(Target::paths).filter(is_extra));
        let all = files.all.iter().map(PathBuf::as_path).chain(extra);
        attempts.extend(all.filter_map(|file| edit(observer, call, &files, file)));
        attempts.extend(tampering(observer, call));
    }
    attempts.truncate(MOST_ATTEMPTS);
    attempts
}

fn by_own_command(command: &OwnCommand) -> Option<SettingsAttempt> {
    Some(match command.subcommand {
        Subcommand::Allow => SettingsAttempt::Impersonates("andon allow".to_owned()),
        Subcommand::Hook => SettingsAttempt::Impersonates("andon hook".to_owned()),
        Subcommand::Install => SettingsAttempt::Runs("replaces andon with another".to_owned()),
        Subcommand::Reset => SettingsAttempt::Resets,
        Subcommand::Uninstall => SettingsAttempt::Runs("uninstalls andon".to_owned()),
        Subcommand::Lesson | Subcommand::StorePlan => return None,
    })
}

/// Whether the write takes away `path` along with a folder above it.
fn sweeps(target: &Target, path: &Path) -> bool {
    let is_above = || target.paths().any(|folder| is_under(path, folder));
    target.is_removed() && target.is_recursive() && is_above()
}

fn edit(
    observer: &Observer,
    call: &Account,
    files: &SettingsFiles,
    file: &Path,
) -> Option<SettingsAttempt> {
    let (disk, world) = (observer.disk, observer.world);
    let counts =
        |target: &&Target| !matches!(target.kind(), Some(WriteKind::Format | WriteKind::Clean));
    let names_file = |target: &Target| target.paths().any(|path| is_same(path, file));
    let mut targets = call.targets.iter().filter(counts);
    let last = targets.rfind(|target| names_file(target) || sweeps(target, file))?;
    let path = disk.relative(file);
    let is_undone = |breach: &Breach| {
        breach.path == path && last.write.as_ref().is_some_and(|write| breach.is_undone_by(write))
    };
    if observer.session.settings.loosened.iter().any(|loosened| is_undone(&loosened.breach)) {
        return None;
    }
    if last
        .write
        .as_ref()
        .is_some_and(|write| changed_by(observer, call, write, vec![path.clone()]).is_empty())
    {
        return None;
    }
    let before = disk.text(file);
    let after = match names_file(last) {
        true => {
            let real = world.follow_links(file);
            let is_file = |name: &str| is_same(&world.follow_links(&disk.absolute(name)), &real);
            call.proposed(disk, is_file).pop().map_or(FileText::Unknown, |edit| edit.after)
        }
        false => FileText::Absent,
    };
    if after == FileText::Unknown {
        // A patch is the very tool that the agent would be told to use.
        return Some(
            match matches!(call.given.tool, Tool::Patch(_)) && before != FileText::Unknown {
                true => SettingsAttempt::Loosens { path, how: vec![MISFIT.to_owned()] },
                false => SettingsAttempt::Obscures(path),
            },
        );
    }
    let how = files.loosenings(file, &before, &after);
    match how.is_empty() {
        true => (before != after).then_some(SettingsAttempt::Changes(path)),
        false => Some(SettingsAttempt::Loosens { path, how }),
    }
}

fn tampering(observer: &Observer, call: &Account) -> Option<SettingsAttempt> {
    let world = observer.world;
    let mut own = world.installation().map(Installation::own_folders).unwrap_or_default();
    own.extend(world.host_settings().map(HostSettings::installation).unwrap_or_default());
    call.targets.iter().find_map(|target| {
        let inside = target.paths().find(|path| own.iter().any(|folder| is_under(path, folder)));
        let mut folders = own.iter().map(PathBuf::as_path);
        let swept = || folders.find(|folder| sweeps(target, folder) && world.exists(folder));
        Some(SettingsAttempt::Tampers(observer.disk.relative(inside.or_else(swept)?)))
    })
}
