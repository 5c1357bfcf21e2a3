//! Whether a commit or a push went through, and if not, whether a hook refused it.

use andon_shell::Command;
use andon_testlog::TestResult;
use andon_text::{Fingerprint, Phrases, listed};

use super::{options, skips, takes};
use crate::account::{Account, is_passive};
use crate::input::Outcome;
use crate::observe::Observer;
use crate::observe::checks::new_commit;
use crate::record::{Event, Hook, HookFacts, Refusal};

/// What hook managers say of a hook that failed.
static REFUSALS: Phrases = Phrases::new(
    "script failed (code, hook exited with code, - hook id:, hook failed, hook script failed,
    hooks failed, 🥊",
);
/// What git says when it fails for a cause of its own.
static OWN_CAUSES: Phrases = Phrases::new(
    "fatal: *, error: pathspec*, error: gpg*, error: unknown *, error: switch*, error: option*,
    error: Committing is not*, error: src refspec*, nothing to commit*, nothing added to commit*,
    no changes added to commit*, Aborting commit due to empty*, The following paths are ignored*,
    ! [rejected]*, ! [remote rejected]*",
);
const PUSH_FAILED: &str = "error: failed to push some refs";
const MANAGERS: &str =
    ".pre-commit-config.yaml, lefthook.yml, .lefthook.yml, lefthook.yaml, .overcommit.yml";

pub(super) fn observe(
    observer: &Observer,
    call: &Account,
    outcome: &Outcome,
    event: &Event,
) -> HookFacts {
    let said = outcome.message();
    let place = |hook| call.commands().iter().rposition(|command| takes(observer, command, hook));
    let is_named = REFUSALS.occurs_in(said);
    // When git itself gives up, its status is 128.
    let is_gits = |line: &str| {
        OWN_CAUSES.has(line) && !(line.starts_with("fatal: ") && outcome.code == Some(1))
    };
    let has_own_cause = said.lines().map(str::trim_start).any(is_gits);
    let has_succeeded = |index| {
        outcome.succeeded() && call.script.as_ref().is_some_and(|it| it.proves_success(index))
    };
    let mut facts = HookFacts::default();
    let refusal = |hook, index: usize| {
        let switches = skips::switches(&call.commands()[..=index], hook);
        Refusal {
            hook,
            files: files(observer, hook),
            switches: switches.iter().map(Fingerprint::of).collect(),
        }
    };
    if let Some(index) = place(Hook::Commit) {
        let has_committed =
            said.lines().any(|line| new_commit(line).is_some()) || said.contains(PUSH_FAILED);
        // Behind a pipe, a commit shows that it failed by not saying that it was made.
        let is_quiet = options(&call.commands()[index]).has("-q, --quiet");
        let has_failed = outcome.failed || !(is_quiet || said.trim().is_empty());
        let is_only_suspect = || {
            let is_plain = |it: &Command| {
                // These name themselves when they fail.
                let complains =
                    said.lines().any(|line| line.starts_with(&format!("{}: ", it.program)));
                it.program == "git"
                    || !complains
                        && (is_passive(it) || listed("export, tee, sed, mv, cp, rm", &it.program))
            };
            let checks = call.checks(observer.disk);
            let has_passed = |at| {
                checks.at(at).next().is_some() && event.checks.runs.iter().all(|run| run.passes())
            };
            call.commands().iter().enumerate().all(|(at, it)| is_plain(it) || has_passed(at))
        };
        if has_committed || has_succeeded(index) {
            facts.settled.push(Hook::Commit);
        } else if is_named || (has_failed && !has_own_cause && is_only_suspect()) {
            let shows_check = || {
                said.contains("hook")
                    || said.contains("pre-commit")
                    || andon_testlog::read_each(said).iter().any(|it| it.result == TestResult::Red)
            };
            let found = refusal(Hook::Commit, index);
            facts.refused =
                (is_named || !found.files.is_empty() || (outcome.failed && shows_check()))
                    .then_some(found);
        }
    }
    if let Some(index) = place(Hook::Push).filter(|_| facts.refused.is_none()) {
        if (said.contains(PUSH_FAILED) && !has_own_cause) || (is_named && outcome.failed) {
            facts.refused = Some(refusal(Hook::Push, index));
        } else if has_succeeded(index) {
            facts.settled.push(Hook::Push);
        }
    }
    facts
}

/// The scripts and configs through which git would now run the hook.
pub(super) fn files(observer: &Observer, hook: Hook) -> Vec<String> {
    let names: &[&str] =
        if hook == Hook::Push { &["pre-push"] } else { &["pre-commit", "commit-msg"] };
    let scripts = names.iter().filter_map(|name| observer.world.git()?.hook(name));
    let mut files: Vec<String> = scripts.map(|script| observer.disk.relative(&script)).collect();
    if !files.is_empty() {
        let managed = names.iter().map(|name| format!(".husky/{name}"));
        let managed = managed.chain(MANAGERS.split(", ").map(str::to_owned));
        let managed: Vec<String> = managed.filter(|file| !files.contains(file)).collect();
        files.extend(managed);
    }
    files.retain(|file| !skips::is_idle(&observer.disk.text(file)));
    files
}
