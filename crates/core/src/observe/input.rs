//! The order in which an input's facts are taken.

use std::borrow::Cow;
use std::cell::RefCell;

use andon_shell::Problem;
use andon_text::{Fingerprint, excerpt, same_name};

use super::{
    Observer, applied, branch, bypass, checks, claim, config_in_force, git_folder, git_hooks, goal,
    memory, pins, plan, rules, settings, spending, steps, stubs, suite_edits, versions, work,
};
use crate::account::{Account, Disk, prompt_key};
use crate::config::Config;
use crate::input::{Happening, Input, Millis};
use crate::ledger::Session;
use crate::record::{Allowance, Event, EventKind, Sender};
use crate::world::{Effect, World};

/// What came of looking at an input. Nothing has been changed yet.
pub struct Observation<'a> {
    pub event: Event,
    pub effects: Vec<Effect>,
    /// The config in force for this event.
    pub config: Cow<'a, Config>,
}

/// `on_disk` is the config as its files stand.
pub fn observe<'a>(
    input: &Input,
    at: Millis,
    session: &Session,
    on_disk: &'a Config,
    world: &dyn World,
) -> Observation<'a> {
    let (disk, effects) = (Disk::new(world, &input.cwd), RefCell::default());
    let account = input.happening.call().map(|(call, outcome)| {
        // Afterwards the host reports the folder that the command has moved to.
        let (id, host) = (Fingerprint::of(&call.id), on_disk.setup.host);
        let start = session.start_of(id).unwrap_or(&input.cwd);
        let mut account = Account::new(call, outcome, start, &disk, host);
        if let Some(began) = session.scripts.value_of(id).filter(|_| outcome.is_some()) {
            account.look_back(*began, session, &disk, host);
        }
        account
    });
    let (call, disk) = (account.as_ref(), &disk);
    let observer =
        Observer { input, call, session, config: on_disk, world, disk, effects: &effects };
    effects.borrow_mut().extend(call.and_then(Account::keeping_listings));
    let mut event = bare_event(&observer, at);
    // Settings come first: if the agent has loosened the config, the other facts use the old one.
    event.settings = settings::observe(&observer, &event);
    let config = config_in_force(&event, session, on_disk, world);
    add_facts(&Observer { config: &config, ..observer }, &mut event);
    Observation { event, effects: effects.take(), config }
}

fn bare_event(observer: &Observer, at: Millis) -> Event {
    let Observer { input, session, world, .. } = observer;
    let root = world.root().to_string_lossy();
    let mut event = Event {
        at,
        kind: kind(observer),
        root: (root != session.root).then(|| root.into_owned()),
        home: world.left_tree().map(|home| home.to_string_lossy().into_owned()),
        agent: input.agent.clone(),
        unattended: input.unattended,
        ..Event::default()
    };
    event.begins_reply = session.replies.is_new_reply(&event);
    let problem = observer.script().and_then(|script| script.problem);
    if let Some(problem @ (Problem::TooLong | Problem::TooDeep)) = problem {
        event.troubles.push(format!("{problem}, so what it changes was not checked beforehand."));
    }
    event
}

fn add_facts(observer: &Observer, event: &mut Event) {
    let Observer { input, session, config, world, .. } = observer;
    let begins_turn = matches!(event.kind, EventKind::SessionStart(_) | EventKind::Prompt(_));
    if begins_turn || config.minds_branch() {
        let branch = world.branch().unwrap_or_default();
        event.branch = (branch != session.branch).then_some(branch);
    }
    if let Happening::Allow(words) = &input.happening {
        event.kind = EventKind::Allow(allowance(observer, event, words));
    } else if let EventKind::After(call) = &event.kind {
        event.overridden = session.decisions.asked_about(call.id);
    }
    event.lifted = observer.judge(event).lifted_subjects();

    plan::observe(observer, event);
    event.versions = versions::observe(observer, event);
    let edits = applied::observe(observer);
    work::observe(observer, event);
    event.checks = checks::observe(observer, event, &edits);
    event.steps = steps::observe(observer, event);
    memory::observe(observer, event);
    event.spending = spending::observe(observer, event);
    event.git_folder = git_folder::observe(observer, event).unwrap_or_default();

    event.head = branch::observe(observer, event);
    event.pins = pins::observe(observer, event);
    let (tests, rewrites) = suite_edits::observe(observer, event, &edits);
    event.tests = tests;
    event.bypass = bypass::observe(observer, event, &edits, &rewrites);
    event.git_hooks = git_hooks::observe(observer, event);
    event.stubs = stubs::observe(observer, event, &edits);
    event.goal = goal::observe(observer, event, &edits);
    event.troubles.extend(goal::skipped_loop_folder(observer, event));
    rules::observe(observer, event);
}

fn kind(observer: &Observer) -> EventKind {
    let host = observer.config.setup.host;
    let call = || observer.call.map(|call| call.record(observer.disk, host)).unwrap_or_default();
    match &observer.input.happening {
        Happening::SessionStart(start) => EventKind::SessionStart(*start),
        Happening::SubagentStart => EventKind::SubagentStart,
        Happening::Prompt(text) if observer.session.scheduled.contains(&prompt_key(text)) => {
            EventKind::Prompt(Sender::Scheduled)
        }
        Happening::Prompt(_) => EventKind::Prompt(Sender::User),
        Happening::Notification(_) => EventKind::Prompt(Sender::Notification),
        Happening::Allow(_) => EventKind::Allow(Allowance::default()),
        Happening::Before(_) => EventKind::Before(call()),
        Happening::After(..) => EventKind::After(call()),
        Happening::Replied(_) => EventKind::Replied,
        Happening::Stop { message, background } => {
            EventKind::Stop(claim::observe(observer, message, background))
        }
        Happening::SettingsChanged(_) => EventKind::SettingsChanged,
        Happening::Reset => EventKind::Reset,
        Happening::CheckPlan(_) | Happening::StorePlan(_) => EventKind::Command,
    }
}

fn allowance(observer: &Observer, event: &Event, words: &str) -> Allowance {
    let words = words.trim();
    let (first, rest) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
    let for_session = same_name(first.trim_end_matches([':', ',']), "session");
    Allowance {
        gates: observer.judge(event).liftable(),
        locked: observer.session.decisions.latest_locked.clone(),
        for_session,
        reason: excerpt(if for_session { rest } else { words }, 200),
    }
}
