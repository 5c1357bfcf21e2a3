//! The host's settings, and andon's own config and state.

use std::borrow::Cow;

use super::{Observer, SettingsFiles, settings_attempts};
use crate::account::Disk;
use crate::config::Config;
use crate::input::Happening;
use crate::ledger::Session;
use crate::record::{Event, Loosened, SettingsAttempt, SettingsFacts, Subject};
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
        facts.questioned = facts.attempts.iter().any(|attempt| {
            !matches!(attempt, SettingsAttempt::Changes(_))
                || observer.is_watched(Subject::AnySettingsChange)
        });
        // A harmless edit of a loosened file must not pass for the user's saving it.
        facts.watched = call.is_opaque() || !facts.attempts.is_empty();
    }
    let is_open = !ledger.loosened.is_empty() && !event.is_command();
    let may_have_changed = facts.reloading.is_some() || ledger.calls.one_ends(observer.input);
    if facts.watched || is_open || may_have_changed {
        facts.loosened = inspect(observer, event).filter(|loosened| *loosened != ledger.loosened);
    }
    facts
}

fn inspect(observer: &Observer, event: &Event) -> Option<Vec<Loosened>> {
    let files = SettingsFiles::new(observer.disk, observer.config);
    let mut inventory = observer.world.inventory(FileSet::Settings(&files.all))?;
    let since = observer.session.settings.calls.since(observer.input);
    inventory.inspect(since.filter(|_| !observer.judge(event).is_lifted(Subject::Settings)));
    let mut loosened = Vec::new();
    for breach in inventory.breaches() {
        let path = observer.disk.absolute(&breach.path);
        match files.loosenings(&path, &files.kept(&breach), &observer.disk.text(&path)) {
            how if how.is_empty() => inventory.accept(&breach.path),
            how => loosened.push(Loosened { breach, how }),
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
