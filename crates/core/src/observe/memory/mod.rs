//! What an input has to do with lessons: those that it brings up, and those that it calls for.

mod correction;
mod failure;
mod issues;
mod recall;
mod triggers;

pub use issues::is_issue_url;
pub(super) use recall::for_plan;

use super::Observer;
use crate::account::Subcommand;
use crate::input::{Happening, Start};
use crate::record::{Event, Occasion, Subject};
use crate::world::Effect;

/// It comes after the facts of the input's plan, checks and steps.
pub(super) fn observe(observer: &Observer, event: &mut Event) {
    let Some(library) = observer.world.library() else { return };
    let finished = observer.call.filter(|call| call.outcome.is_some());
    if finished.is_some_and(|call| call.own(Subcommand::Lesson).is_some()) {
        observer.ask_for(Effect::ShareLessons);
    }
    if observer.input.happening == Happening::SessionStart(Start::Fresh) {
        observer.ask_for(Effect::DropMergedLessons);
    }
    let is_new_context = match observer.input.happening {
        Happening::SessionStart(start) => start != Start::Resumed,
        Happening::SubagentStart => true,
        _ => false,
    };
    if is_new_context && observer.is_watched(Subject::Guidance) {
        let (categories, troubles) = observer.world.categories();
        event.memory.push = andon_lessons::push::compose(&categories, &library.directives()).text;
        event.troubles.extend(troubles);
    }
    // What is wrong at a session's start is not shown then.
    if event.is_users_prompt()
        && observer.session.turn == 0
        && observer.is_watched(Subject::Guidance)
    {
        event.troubles.extend(observer.world.category_troubles());
    }
    if observer.is_watched(Subject::Lessons) {
        let work = triggers::Work::of(observer, event);
        event.memory.recalls = recall::recalls(observer, event, library, work.as_ref());
        event.memory.opened = work.map(|work| work.opened(observer)).unwrap_or_default();
    }
    event.memory.occasion =
        occasion(observer, event).filter(|_| observer.is_watched(Subject::Occasions));
    event.troubles.extend(library.troubles());
}

fn occasion(observer: &Observer, event: &Event) -> Option<Occasion> {
    match &observer.input.happening {
        Happening::Prompt(text) if event.is_users_prompt() => {
            let is_command =
                text.trim_start().starts_with(observer.config.setup.host.command_prefix);
            correction::read(text, observer.session.turn > 0).filter(|_| !is_command)
        }
        _ => issues::incident_label(observer).map(Occasion::Incident),
    }
}
