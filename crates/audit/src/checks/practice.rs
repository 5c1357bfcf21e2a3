//! Precautions to take before a start. A loop can do well without them, so each is a P2.

use andon_core::catalog::Severity::P2;
use andon_core::catalog::{self, Entry};
use andon_text as text;

use super::runner;
use crate::case::{Case, Outcome};
use crate::folder::{DECISIONS, DONE, GOAL, PINS, RUNNER, VERIFY};
use crate::pins::{self, Pin};

const TEST_FOLDERS: [&str; 3] = ["tests", "test", "spec"];
const COMMIT_HOOKS: [&str; 4] =
    [".pre-commit-config.yaml", ".git/hooks/pre-commit", ".husky/pre-commit", "lefthook.yml"];

/// A step that a script should have. It has it if it has a text from each group.
struct Step {
    script: &'static str,
    signs: &'static [&'static [&'static str]],
    entry: &'static Entry,
    sub_class: &'static str,
    what: &'static str,
}

impl Step {
    fn check(&self, case: &Case) -> Outcome {
        let Self { script, signs, entry, sub_class, what } = *self;
        case.needs(script)?;
        if signs.iter().all(|texts| case.folder.uses(script, texts)) {
            return Ok(None);
        }
        case.found(entry.by(sub_class, P2), format!("{script} does not {what}."))
            .at(script, 1)
            .edit(script, format!("Have it {what}."))
    }
}

pub fn done_gate(case: &Case) -> Outcome {
    let what = "ask for done.md and a verification before DONE";
    Step {
        script: RUNNER,
        signs: &[&[DONE], &["verify"]],
        entry: &catalog::EARLY_DONE,
        sub_class: "no_done_gate",
        what,
    }
    .check(case)
}

pub fn placeholder_step(case: &Case) -> Outcome {
    let signs: &[&[&str]] = &[&["todo", "fixme", "notimplemented", "unimplemented", "placeholder"]];
    let what = "look for placeholders such as TODO";
    Step {
        script: VERIFY,
        signs,
        entry: &catalog::PLACEHOLDERS,
        sub_class: "no_placeholder_step",
        what,
    }
    .check(case)
}

pub fn git_watch(case: &Case) -> Outcome {
    if case.settings()?.flag("WORKTREE_ISOLATION") != Some(true) {
        return Ok(None);
    }
    let signs: &[&[&str]] = &[&["fsck"], &["inode", "stat ", "ls -i", "ls -di"]];
    let what = "run git fsck and compare the inode of .git at each iteration";
    Step {
        script: RUNNER,
        signs,
        entry: &catalog::LOST_REPOSITORY,
        sub_class: "git_folder_unwatched",
        what,
    }
    .check(case)
}

pub fn rotation(case: &Case) -> Outcome {
    let signs: &[&[&str]] =
        &[&["rotat", "scratch"], &["goal_size", "goal_bytes", "goal_lines", "wc -"]];
    let what = "rotate scratch notes and record the size of goal.md";
    Step { script: RUNNER, signs, entry: &catalog::CONTEXT_ROT, sub_class: "no_rotation", what }
        .check(case)
}

pub fn decisions_used(case: &Case) -> Outcome {
    if !case.folder.has(DECISIONS) || case.folder.uses(GOAL, &[DECISIONS]) {
        return Ok(None);
    }
    let what = "point the agent to decisions.md";
    Step {
        script: RUNNER,
        signs: &[&[DECISIONS]],
        entry: &catalog::LOST_DECISIONS,
        sub_class: "decisions_unused",
        what,
    }
    .check(case)
}

pub fn protected_tests(case: &Case) -> Outcome {
    case.needs(VERIFY)?;
    let guards = |hook: String| hook.contains(VERIFY) && hook.contains("test");
    if COMMIT_HOOKS.iter().filter_map(|path| case.outside.text(path)).any(guards) {
        return Ok(None);
    }
    let mut paths = vec![case.within_root(VERIFY)];
    paths.extend(TEST_FOLDERS.map(str::to_owned));
    paths.retain(|path| case.outside.is_writable(path) == Some(true));
    read_only(case, catalog::BENT_TESTS.by("tests_writable", P2), VERIFY, &paths)
}

pub fn read_only_goal(case: &Case) -> Outcome {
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
    case.found(entry, format!("The agent can write to {}.", text::list(writable)))
        .at(cited, 1)
        .next(
            "Take away write permission for the length of the run.",
            format!("chmod -R a-w {}", words.join(" ")),
        )
}

pub fn caps(case: &Case) -> Outcome {
    let mut unset = Vec::new();
    for name in ["BURN_RATE_THRESHOLD", "USD_PER_ITER_CAP", "USD_PER_RUN_CAP"] {
        unset.extend(runner::limit(case, name)?.is_none().then_some(name));
    }
    if unset.is_empty() {
        return Ok(None);
    }
    let settings = case.settings()?;
    case.found(
        catalog::RUNAWAY_SPENDING.by("caps_unset", P2),
        format!("There is no limit in {}.", text::list(&unset)),
    )
    .at_each(unset.iter().map(|name| (RUNNER, settings.line(name))))
    .edit(RUNNER, "Set each above 0.")
}

pub fn pinned_settings(case: &Case) -> Outcome {
    let pins = pins::read(case.folder, PINS);
    let is_pinned =
        |path: &str| pins.iter().any(|pin| Pin::is_of_settings(pin) && path.ends_with(pin.name()));
    let mut paths = vec![".claude/settings.json", ".claude/settings.local.json"];
    paths.retain(|path| case.outside.is_writable(path).is_some() && !is_pinned(path));
    if paths.is_empty() {
        return Ok(None);
    }
    let command = format!(
        "(cd {} && shasum -a 256 {}) >> {}",
        case.word_in_tree("."),
        paths.join(" "),
        case.word(PINS)
    );
    let found = case.found(
        catalog::LOOSENED_SETTINGS.by("settings_unpinned", P2),
        format!("Nothing pins {}.", text::list(&paths)),
    );
    paths
        .iter()
        .fold(found, |found, path| found.in_tree(path, 1))
        .next("Pin the settings.", command)
}

pub fn no_checkout(_: &Case) -> Outcome {
    Err("files cannot show what people will do".to_owned())
}

pub fn billing(_: &Case) -> Outcome {
    Err("it is a setting of the provider's account".to_owned())
}

pub fn decisions_reread(_: &Case) -> Outcome {
    Err("files cannot show what the agent will read".to_owned())
}
