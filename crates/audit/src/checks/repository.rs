//! Whether the loop has left the repository, its branch and other people's changes alone.

use std::collections::BTreeMap;

use andon_core::catalog::Severity::{P0, P1};
use andon_core::catalog::{LOST_REPOSITORY, SWEPT_CHANGES, SWITCHED_BRANCH};
use andon_text as text;
use andon_text::shell_word;

use crate::Repository;
use crate::case::{Case, Outcome, quoted};
use crate::folder::{BASELINE, OLD_BASELINE, RUNNER, STATE};

/// The paths that were dirty at the start, each with its line.
pub(super) struct Baseline<'a> {
    file: &'static str,
    paths: BTreeMap<&'a str, usize>,
}

impl<'a> Baseline<'a> {
    pub(super) fn read(case: &Case<'a>) -> Option<Self> {
        let (file, text) = [BASELINE, OLD_BASELINE]
            .into_iter()
            .find_map(|file| Some((file, case.folder.text(file)?)))?;
        let entries: Vec<(&str, usize)> = match text.contains('\0') {
            true => text.split('\0').map(|path| (path, 1)).collect(),
            false => text.lines().map(|path| path.trim().trim_matches('"')).zip(1..).collect(),
        };
        let paths = entries
            .into_iter()
            .map(|(path, line)| (path.trim_start_matches("./").trim_end_matches('/'), line));
        Some(Self { file, paths: paths.collect() })
    }

    /// The line that lists the path, or a folder above it.
    pub(super) fn line_of(&self, path: &str) -> Option<usize> {
        let folders = path.match_indices('/').filter_map(|(at, _)| path.get(..at));
        folders.chain([path]).find_map(|path| self.paths.get(path).copied())
    }
}

pub(super) fn baseline(case: &Case) -> Outcome {
    if Baseline::read(case).is_some() {
        return Ok(None);
    }
    let settings = case.settings()?;
    if !settings.flag("AUTOCOMMIT").ok_or("run-loop.sh does not set AUTOCOMMIT to true or false")? {
        return Ok(None);
    }
    let list = case.git("ls-files -z --modified --others --exclude-standard", []);
    let staged = case.git("diff -z --cached --name-only", []);
    let observed = "AUTOCOMMIT is on, and nothing lists the paths that were dirty at the start.";
    let command = format!("{{ {list}; {staged}; }} > {}", case.word(BASELINE));
    case.found(SWEPT_CHANGES.by("no_baseline", P1), observed)
        .at(RUNNER, settings.line("AUTOCOMMIT"))
        .next("List the dirty paths before the next commit.", command)
}

pub(super) fn swept(case: &Case) -> Outcome {
    let baseline = Baseline::read(case).ok_or("there is no baseline")?;
    case.needs_repository()?;
    // The loop's own files are dirty at its start too, and it may commit those.
    let listed = |mut paths: Vec<String>| {
        paths.retain(|path| baseline.line_of(path).is_some() && !case.is_in_folder(path));
        paths
    };
    let found = |paths: &[String], sub_class, how| {
        let files = text::count(paths.len(), "file");
        let observed = format!("The loop has {how} {files} that had changes before it began.");
        paths.iter().fold(case.found(SWEPT_CHANGES.by(sub_class, P0), observed), |found, path| {
            found.in_tree(path, 1).at(baseline.file, baseline.line_of(path).unwrap_or(1))
        })
    };
    let staged = listed(case.outside.staged()?);
    if !staged.is_empty() {
        let command = case.git("reset -q", staged.iter().map(String::as_str));
        return found(&staged, "baseline_staged", "staged")
            .next("Unstage them. Their changes stay in the work tree.", command);
    }
    // Commits are blamed on the loop only while it runs. Later ones may be a person's.
    let commits = case.runner.flag("AUTOCOMMIT") == Some(true);
    let Some(base) = case.base().ok().filter(|_| commits && case.is_running()) else {
        return Ok(None);
    };
    let Some(tip) = case.outside.commit(case.revision("ITER_BRANCH").unwrap_or("HEAD"))? else {
        return Ok(None);
    };
    let committed = listed(case.outside.committed(&base, &tip)?);
    if committed.is_empty() {
        return Ok(None);
    }
    let command = case.git(&format!("log {base}..{tip}"), committed.iter().map(String::as_str));
    found(&committed, "baseline_committed", "committed")
        .next("Stop the loop, and take those changes out of its commits.", command)
}

pub(super) fn branch(case: &Case) -> Outcome {
    let is_set = |name, to| case.runner.flag(name) == Some(to);
    if !case.is_running() || is_set("BRANCH_ISOLATION", false) {
        return Ok(None);
    }
    let wanted = case.revision("ITER_BRANCH").ok_or("state.env has no ITER_BRANCH")?;
    let wanted = wanted.trim_start_matches("refs/heads/");
    case.needs_repository()?;
    let head = case.outside.branch()?;
    if head.as_deref() == Some(wanted)
        || (is_set("WORKTREE_ISOLATION", true) && case.outside.is_checked_out(wanted)?)
    {
        return Ok(None);
    }
    let head = head.map_or("detached".to_owned(), |name| format!("on {}", quoted(&name)));
    let observed = format!("HEAD is {head}, and the loop works on {}.", quoted(wanted));
    let advice = "Switch back before the next iteration.";
    case.found(SWITCHED_BRANCH, observed)
        .at(STATE, case.state.line("ITER_BRANCH"))
        .next(advice, case.git(&format!("switch -- {}", shell_word(wanted)), []))
}

pub(super) fn git_folder(case: &Case) -> Outcome {
    let base = case.revision("LOOP_BASE");
    let was_in_git =
        base.is_some() || (case.has_started() && case.revision("ITER_BRANCH").is_some());
    let is_id = |name: &str| {
        (7..=64).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let (sub_class, observed) = match (case.outside.repository(), base) {
        (Repository::Broken, _) => {
            ("git_folder_gone", "There is a .git, with no repository behind it.")
        }
        (Repository::Absent, _) if was_in_git => {
            ("git_folder_gone", "The loop began in a git repository, and is in none now.")
        }
        (Repository::Whole, Some(base)) if is_id(base) && case.outside.commit(base)?.is_none() => (
            "git_folder_replaced",
            "The repository does not have the commit that the loop began from.",
        ),
        _ => return case.base().map(|_| None),
    };
    let key = if base.is_some() { "LOOP_BASE" } else { "ITER_BRANCH" };
    let advice =
        "Stop the loop and delete nothing. Restore the git folder from a remote or a backup.";
    case.found(LOST_REPOSITORY.by(sub_class, P0), observed)
        .at(STATE, case.state.line(key))
        .next(advice, format!("ls -la {}", case.word_in_tree(".")))
}
