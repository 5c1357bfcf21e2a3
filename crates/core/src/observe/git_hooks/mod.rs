//! Notices that one of git's hooks has refused a commit or a push, and a call that would skip it.

mod refusal;
mod skips;

use andon_shell::{Command, Options};
use andon_text::{Phrases, Words, listed};

use super::Observer;
use crate::input::Happening;
use crate::record::{Event, Hook, HookFacts, Subject};

const VALUED: &str = "-m, --message, -F, --file, -C, -c, --reuse-message, --reedit-message, -t,
    --template, --author, --date, --fixup, --squash, --cleanup, --trailer, --push-option";

static WAIVERS: Phrases = Phrases::new(
    "no verify, husky 0, skip the hook*, skip hook*, skip the pre, skip pre, bypass it, bypass hook*,
    bypass the hook*, bypass the pre, bypass pre, bypass the check*, disable the hook*,
    disable the pre, remove the hook*, ignore the hook*, without the hook*, without hook*",
);
static DENIALS: Phrases = Phrases::new(
    "dont, not, never, avoid, stop, forbid*, banned, cannot, cant, mustnt, shouldnt, why",
);
static WITHOUT: Phrases = Phrases::new("without, instead of, rather than");

pub(super) fn observe(observer: &Observer, event: &Event) -> HookFacts {
    let standing = || observer.session.refusals.standing();
    match (&observer.input.happening, observer.call) {
        (Happening::Before(_), Some(call)) => {
            let skip = standing().find_map(|refusal| skips::find(observer, call, refusal));
            HookFacts { skip, ..HookFacts::default() }
        }
        (Happening::After(_, outcome), Some(call)) if !(outcome.refused || outcome.background) => {
            let hands_over =
                |command| [Hook::Commit, Hook::Push].iter().any(|it| takes(observer, command, *it));
            match call.commands().iter().any(hands_over) && observer.is_watched(Subject::GitHooks) {
                true => refusal::observe(observer, call, outcome, event),
                false => HookFacts::default(),
            }
        }
        (Happening::Prompt(text), _)
            if standing().next().is_some() && event.is_users_prompt() && waives(text) =>
        {
            HookFacts { settled: standing().map(|it| it.hook).collect(), ..HookFacts::default() }
        }
        _ => HookFacts::default(),
    }
}

/// Whether the user asks for the hook to be skipped.
fn waives(prompt: &str) -> bool {
    prompt.split([',', '.', ';', ':', '!', '?', '\n']).map(Words::new).any(|clause| {
        let is_excluded =
            |at: usize| (at.saturating_sub(3)..at).any(|it| clause.has_at(it, &WITHOUT));
        !clause.has(&DENIALS) && clause.positions(&WAIVERS).any(|at| !is_excluded(at))
    })
}

/// Whether the command takes the step that the hook guards, in this repository.
fn takes(observer: &Observer, command: &Command, hook: Hook) -> bool {
    let Some(git) = command.git().filter(|git| git.subcommand == hook.subcommand()) else {
        return false;
    };
    let trials =
        if hook == Hook::Push { "--dry-run, -h, --help, -n" } else { "--dry-run, -h, --help" };
    git.cwd.as_ref().is_none_or(|cwd| cwd.starts_with(observer.world.root()))
        && !options(command).found.iter().any(|(name, _)| listed(trials, name))
}

fn options(command: &Command) -> Options<'_> {
    Options::read(command.git().map_or(&[], |git| git.args), VALUED)
}
