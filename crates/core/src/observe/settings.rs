//! The host's settings, and andon's own config and state.

use std::borrow::Cow;

use andon_text::Fingerprint;

use super::{Observer, SettingsFiles, blame, settings_attempts};
use crate::account::Disk;
use crate::config::Config;
use crate::input::Happening;
use crate::ledger::Session;
use crate::record::{Event, EventKind, Loosened, SettingsAttempt, SettingsFacts, Subject};
use crate::world::{Effect, FileSet, World};

/// `observer` has the config as it is on disk, since the one in force depends on these facts.
pub(super) fn observe(observer: &Observer, event: &Event) -> SettingsFacts {
    let (ledger, mut facts) = (&observer.session.settings, SettingsFacts::default());
    if let Happening::SettingsChanged(path) = &observer.input.happening {
        facts.reloading = Some(observer.disk.relative(path));
    }
    let is_watched = || !ledger.loosened.is_empty() || observer.is_watched(Subject::Settings);
    if let Some(call) = observer.upcoming().filter(|_| is_watched()) {
        facts.attempts = settings_attempts::of(observer, call);
        let is_new = |attempt: &SettingsAttempt| {
            let kinds = attempt.kinds();
            kinds.is_empty() || !kinds.iter().all(|kind| ledger.approved.contains(kind))
        };
        let attempts_any = !facts.attempts.is_empty();
        facts.attempts.retain(is_new);
        facts.questioned = facts.attempts.iter().any(|attempt| {
            !matches!(attempt, SettingsAttempt::Changes(_))
                || observer.is_watched(Subject::AnySettingsChange)
        });
        // A harmless edit of a loosened file must not pass for the user's saving it.
        facts.watched = call.is_opaque() || attempts_any;
    }
    if let EventKind::After(call) = &event.kind
        && !observer.session.decisions.asked_about(call.id).is_empty()
    {
        facts.approved = ledger.asked.value_of(call.id).cloned().unwrap_or_default();
    }
    let is_open = !ledger.loosened.is_empty() && !event.is_command();
    let may_have_changed = facts.reloading.is_some() || ledger.calls.one_ends(observer.input);
    if facts.watched || is_open || may_have_changed {
        facts.loosened = inspect(observer, event, &mut facts.approved)
            .filter(|loosened| *loosened != ledger.loosened);
    }
    facts
}

/// What an approved call turns out to loosen is added to `approved`.
fn inspect(
    observer: &Observer,
    event: &Event,
    approved: &mut Vec<Fingerprint>,
) -> Option<Vec<Loosened>> {
    let (ledger, files) =
        (&observer.session.settings, SettingsFiles::new(observer.disk, observer.config));
    let mut inventory = observer.world.inventory(FileSet::Settings(&files.all))?;
    let (earlier, is_approved) = (inventory.breaches(), !approved.is_empty());
    let since = ledger.calls.since(observer.input);
    let since = since.filter(|_| !observer.judge(event).is_lifted(Subject::Settings));
    inventory.inspect(if is_approved { Some(0) } else { since });
    blame::settle(observer, &ledger.calls, &mut *inventory);
    let mut loosened = Vec::new();
    for breach in inventory.breaches() {
        let path = observer.disk.absolute(&breach.path);
        let mut how = files.loosenings(&path, &files.kept(&breach), &observer.disk.text(&path));
        let kind = |how: &String| SettingsAttempt::kind(&breach.path, how);
        if is_approved && !earlier.contains(&breach) {
            approved.extend(how.drain(..).map(|how| kind(&how)));
        }
        how.retain(|how| earlier.contains(&breach) || !ledger.approved.contains(&kind(how)));
        match how.is_empty() {
            true => inventory.accept(&breach.path),
            false => loosened.push(Loosened { breach, how }),
        }
    }
    if let Some(update) = inventory.take_update() {
        observer.ask_for(Effect::UpdateInventory(update));
    }
    Some(loosened)
}

/// The config that holds at an event, which the session has not yet folded in. A file that a call
/// has loosened counts as it was, so the agent cannot switch off the gate that would report it.
pub fn config_in_force<'a>(
    event: &Event,
    session: &Session,
    on_disk: &'a Config,
    world: &dyn World,
) -> Cow<'a, Config> {
    let loosened = event.settings.loosened.as_ref().unwrap_or(&session.settings.loosened);
    if loosened.is_empty() {
        return Cow::Borrowed(on_disk);
    }
    Cow::Owned(SettingsFiles::new(&Disk::new(world, world.root()), on_disk).config_before(loosened))
}
