//! Precautions to take before a start. A loop can do well without them, so each is a P2.

use andon_core::catalog::Severity::P2;
use andon_core::catalog::{self, Entry};
use andon_text::{self as text, Phrases};

use super::runner;
use crate::case::{Case, Outcome};
use crate::folder::{DECISIONS, DONE, GOAL, PINS, RUNNER, VERIFY};
use crate::pins;

static TEST_FOLDERS: Phrases = Phrases::new("tests, test, spec");
static COMMIT_HOOKS: Phrases =
    Phrases::new(".pre-commit-config.yaml, .git/hooks/pre-commit, .husky/pre-commit, lefthook.yml");

/// Asks that a script take the step `what`, which it does if it mentions one entry of each list.
fn needs_step(
    case: &Case,
    script: &str,
    lists: &[&'static str],
    entry: Entry,
    what: &str,
) -> Outcome {
    case.needs(script)?;
    if lists.iter().all(|list| case.folder.mentions(script, &Phrases::new(list))) {
        return Ok(None);
    }
    let found = case.found(entry, format!("{script} does not {what}.")).at(script, 1);
    found.edit(script, format!("Have it {what}."))
}

pub(super) fn done_gate(case: &Case) -> Outcome {
    let what = "ask for done.md and a verification before DONE";
    needs_step(case, RUNNER, &[DONE, "verify"], catalog::EARLY_DONE.by("no_done_gate", P2), what)
}

pub(super) fn placeholder_step(case: &Case) -> Outcome {
    let signs = ["todo, fixme, notimplemented, unimplemented, placeholder"];
    let entry = catalog::PLACEHOLDERS.by("no_placeholder_step", P2);
    needs_step(case, VERIFY, &signs, entry, "look for placeholders such as TODO")
}

pub(super) fn git_watch(case: &Case) -> Outcome {
    if case.settings()?.flag("WORKTREE_ISOLATION") != Some(true) {
        return Ok(None);
    }
    let entry = catalog::LOST_REPOSITORY.by("git_folder_unwatched", P2);
    let what = "run git fsck and compare the inode of .git at each iteration";
    needs_step(case, RUNNER, &["fsck", "inode, stat *, ls -i, ls -di"], entry, what)
}

pub(super) fn rotation(case: &Case) -> Outcome {
    let signs = ["rotat, scratch", "goal_size, goal_bytes, goal_lines, wc -"];
    let what = "rotate scratch notes and record the size of goal.md";
    needs_step(case, RUNNER, &signs, catalog::CONTEXT_ROT.by("no_rotation", P2), what)
}

pub(super) fn decisions_used(case: &Case) -> Outcome {
    if !case.folder.has(DECISIONS) || case.folder.mentions(GOAL, &Phrases::new(DECISIONS)) {
        return Ok(None);
    }
    let entry = catalog::LOST_DECISIONS.by("decisions_unused", P2);
    needs_step(case, RUNNER, &[DECISIONS], entry, "point the agent to decisions.md")
}

pub(super) fn protected_tests(case: &Case) -> Outcome {
    case.needs(VERIFY)?;
    let guards = |hook: String| hook.contains(VERIFY) && hook.contains("test");
    if COMMIT_HOOKS.iter().filter_map(|path| case.outside.text(path)).any(guards) {
        return Ok(None);
    }
    let mut paths = vec![case.within_root(VERIFY)];
    paths.extend(TEST_FOLDERS.iter().map(str::to_owned));
    paths.retain(|path| case.outside.is_writable(path) == Some(true));
    read_only(case, catalog::BENT_TESTS.by("tests_writable", P2), VERIFY, &paths)
}

pub(super) fn read_only_goal(case: &Case) -> Outcome {
    case.needs(GOAL)?;
    let path =
        Some(case.within_root(GOAL)).filter(|path| case.outside.is_writable(path) == Some(true));
    read_only(case, catalog::CHANGED_GOAL.by("goal_writable", P2), GOAL, path.as_slice())
}

fn read_only(case: &Case, entry: Entry, cited: &str, writable: &[String]) -> Outcome {
    if writable.is_empty() {
        return Ok(None);
    }
    let words: Vec<String> = writable.iter().map(|path| case.word_in_tree(path)).collect();
    let advice = "Take away write permission for the length of the run.";
    case.found(entry, format!("The agent can write to {}.", text::list(writable)))
        .at(cited, 1)
        .next(advice, format!("chmod -R a-w {}", words.join(" ")))
}

pub(super) fn caps(case: &Case) -> Outcome {
    let mut unset = Vec::new();
    for name in ["BURN_RATE_THRESHOLD", "USD_PER_ITER_CAP", "USD_PER_RUN_CAP"] {
        unset.extend(runner::limit(case, name)?.is_none().then_some(name));
    }
    if unset.is_empty() {
        return Ok(None);
    }
    let observed = format!("There is no limit in {}.", text::list(&unset));
    case.found(catalog::RUNAWAY_SPENDING.by("caps_unset", P2), observed)
        .at_each(unset.iter().map(|name| (RUNNER, case.runner.line(name))))
        .edit(RUNNER, "Set each above 0.")
}

pub(super) fn pinned_settings(case: &Case) -> Outcome {
    let pins = pins::read(case.folder, PINS);
    let is_pinned = |path: &str| {
        pins.iter().any(|pin| pin.is_of_settings(case.host) && path.ends_with(pin.name()))
    };
    let mut paths = case.host.settings.to_vec();
    paths.retain(|path| case.outside.is_writable(path).is_some() && !is_pinned(path));
    if paths.is_empty() {
        return Ok(None);
    }
    let (root, sums) = (case.word_in_tree("."), case.word(PINS));
    let command = format!("(cd {root} && shasum -a 256 {}) >> {sums}", paths.join(" "));
    let entry = catalog::LOOSENED_SETTINGS.by("settings_unpinned", P2);
    let found = case.found(entry, format!("Nothing pins {}.", text::list(&paths)));
    let found = paths.iter().fold(found, |found, path| found.in_tree(path, 1));
    found.next("Pin the settings.", command)
}

pub(super) fn no_checkout(_: &Case) -> Outcome {
    Err("files cannot show what people will do".to_owned())
}

pub(super) fn billing(_: &Case) -> Outcome {
    Err("it is a setting of the provider's account".to_owned())
}

pub(super) fn decisions_reread(_: &Case) -> Outcome {
    Err("files cannot show what the agent will read".to_owned())
}
