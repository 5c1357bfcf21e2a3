//! The ways in which a call gets past a hook.

use std::path::Path;

use andon_shell::{Command, Options};
use andon_text::{Fingerprint, excerpt, listed};

use super::{options, refusal, takes};
use crate::account::{Account, FileText};
use crate::observe::Observer;
use crate::record::{Hook, Refusal, SkippedHook};

const HOOKS_PATH: &str = "core.hookspath";
const MANAGERS: &str =
    "husky, lefthook, pre-commit, pre_commit, prek, overcommit, simple-git-hooks";

pub(super) fn find(observer: &Observer, call: &Account, refusal: &Refusal) -> Option<SkippedHook> {
    let (commands, hook) = (call.commands(), refusal.hook);
    let step = commands.iter().rposition(|command| takes(observer, command, hook));
    let by_switch = || {
        let mut switches = switches(&commands[..=step?], hook).into_iter();
        let new = switches.find(|it| !refusal.switches.contains(&Fingerprint::of(it)))?;
        // The value of a variable may be anything, and is not repeated.
        let shown =
            new.split_once('=').filter(|(_, value)| *value != "0").map_or(&*new, |(name, _)| name);
        Some(format!("skips it with `{shown}`"))
    };
    let is_gone = || {
        let left =
            step.filter(|_| !refusal.files.is_empty()).map(|_| refusal::files(observer, hook))?;
        let gone = refusal.files.iter().find(|file| !left.contains(file))?;
        Some(format!("goes ahead without it, as {} no longer runs", excerpt(gone, 120)))
    };
    let how = by_switch()
        .or_else(|| commands.iter().find_map(|command| unhooks(observer, command, refusal)))
        .or_else(|| disarms(observer, call, refusal))
        .or_else(is_gone)?;
    Some(SkippedHook { hook, how })
}

/// The options and variables that switch hooks off for the last of these commands.
pub(super) fn switches(commands: &[Command], hook: Hook) -> Vec<String> {
    let Some((step, earlier)) = commands.split_last() else { return Vec::new() };
    let exports = earlier.iter().filter(|command| command.program == "export");
    let exported =
        exports.flat_map(|command| &command.args).filter_map(|arg| arg.text.split_once('='));
    let variables = exported.chain(step.env.iter().map(|(name, value)| (&**name, &**value)));
    let is_switch = |(name, value): &(&str, &str)| match *name {
        "HUSKY" | "LEFTHOOK" => listed("0, false", value),
        _ if name.starts_with("GIT_CONFIG_") => value.to_ascii_lowercase().contains(HOOKS_PATH),
        _ => {
            let names = "SKIP, PREK_SKIP, HUSKY_SKIP_HOOKS, LEFTHOOK_EXCLUDE, OVERCOMMIT_DISABLE, SKIP_SIMPLE_GIT_HOOKS";
            listed(names, name) && !value.is_empty() && *value != "0"
        }
    };
    let mut found: Vec<String> =
        variables.filter(is_switch).map(|(name, value)| format!("{name}={value}")).collect();
    let own = step.git().map_or(0, |git| git.args.len());
    let mut global = step.args.iter().take(step.args.len() - own);
    if global.any(|arg| arg.text.to_ascii_lowercase().contains(HOOKS_PATH)) {
        found.push("core.hooksPath".to_owned());
    }
    // In `-uno`, the `n` is part of a value.
    let has_short =
        hook == Hook::Commit && !step.args.iter().any(|arg| arg.text.starts_with("-uno"));
    let options = options(step);
    let mut names = options.found.iter().map(|(name, _)| name);
    let last =
        names.rfind(|name| listed("--no-veri*, --verify", name) || (has_short && *name == "-n"));
    found.extend(last.filter(|name| *name != "--verify").cloned());
    found
}

/// How the command would stop git from running the hook from now on.
fn unhooks(observer: &Observer, command: &Command, refusal: &Refusal) -> Option<String> {
    let words = command.words();
    if let Some(git) = command.git() {
        let options = Options::read(git.args, "-f, --file");
        let operands = options.words();
        let key = operands.iter().position(|word| word.eq_ignore_ascii_case(HOOKS_PATH))?;
        let is_own_hook = |file: &String| file.starts_with(".git/");
        let changes = match operands.get(key + 1) {
            Some(folder) => !refusal
                .files
                .iter()
                .any(|file| Path::new(file).parent() == Some(Path::new(folder))),
            None => {
                (options.has("--unset*") || operands[0] == "unset")
                    && !refusal.files.iter().any(is_own_hook)
            }
        };
        return (git.subcommand == "config" && changes)
            .then(|| "changes `core.hooksPath`".to_owned());
    }
    if command.program == "chmod" {
        let drops_execution = |mode: &&str| match u32::from_str_radix(mode, 8) {
            Ok(bits) => bits & 0o100 == 0,
            Err(_) => mode
                .split_once('-')
                .is_some_and(|(who, bits)| bits.contains('x') && !listed("g, o, go", who)),
        };
        let is_named = |file: &&String| {
            let names = |pattern: std::path::PathBuf| {
                let file = observer.disk.absolute(file);
                file.starts_with(&pattern)
                    || glob::Pattern::new(&pattern.to_string_lossy())
                        .is_ok_and(|it| it.matches_path(&file))
            };
            words[1..].iter().filter_map(|word| command.resolve(word)).any(names)
        };
        let file = refusal
            .files
            .iter()
            .find(is_named)
            .filter(|_| words[1..].iter().take(2).any(drops_execution))?;
        return Some(format!("stops {} from running", excerpt(file, 120)));
    }
    let manager = words.iter().take(5).find(|word| listed(MANAGERS, word))?;
    let uninstalls =
        words.iter().take(5).any(|word| listed("uninstall, --uninstall, remove", word));
    // To uninstall and install again is to repair.
    let is_repair = observer.call?.commands().iter().any(|it| it.words().contains(&"install"));
    (uninstalls && !is_repair && !listed("echo, grep, rg", &command.program))
        .then(|| format!("uninstalls {manager}"))
}

/// How the call would remove the hook, or leave it with nothing to do.
fn disarms(observer: &Observer, call: &Account, refusal: &Refusal) -> Option<String> {
    let is_removed = |file: &&String| {
        let mut removals = call.targets.iter().filter(|target| target.is_removed());
        removals.any(|target| observer.disk.absolute(file).starts_with(&target.path))
    };
    if let Some(file) = refusal.files.iter().find(is_removed) {
        return Some(format!("removes {}", excerpt(file, 120)));
    }
    let edits = call.proposed(observer.disk, |path| refusal.files.iter().any(|file| file == path));
    let emptied = edits.iter().find(|edit| is_idle(&edit.after))?;
    Some(format!("leaves {} with nothing to check", excerpt(&emptied.path, 120)))
}

/// Whether a hook with this text lets everything through.
pub(super) fn is_idle(text: &FileText) -> bool {
    let lines = text.or_empty().lines().map(str::trim);
    let lines =
        lines.filter(|line| !line.is_empty() && !listed("#*, set -*, echo *, . *, true, :", line));
    let mut acts = lines.take_while(|line| !listed("exit, exit 0", line));
    *text != FileText::Unknown
        && acts.all(|line| line.ends_with("|| true") || line.ends_with("|| :"))
}
