//! The git steps of a whole line, where one command's output decides what the next one does.

use andon_text::listed;

use crate::git_step::pathspec;
use crate::options::Options;
use crate::{Command, GitAct, GitStep, Join, Pathspec, Script};

impl Script {
    pub fn git_steps(&self) -> Vec<GitStep> {
        let (mut all, mut changed) = (Vec::new(), None::<Pathspec>);
        for (index, command) in self.commands.iter().enumerate() {
            let earlier = index.checked_sub(1).map(|index| &self.commands[index]);
            let mut steps = command.git_steps();
            steps.extend(overwrites(command).or_else(|| unapplies(earlier?, command)));
            for step in &mut steps {
                // The status of a pipeline is that of its last command.
                step.needs_success &= earlier.is_none_or(|earlier| earlier.join != Join::Pipe);
                if let GitAct::Stage { paths, .. }
                | GitAct::Commit { paths, .. }
                | GitAct::Discard { paths, .. } = &mut step.act
                    && let Some(changed) = changed.as_ref().filter(|_| paths.is_partial)
                {
                    paths.whole_tree |= changed.whole_tree;
                    paths.included.extend(changed.included.clone());
                }
            }
            all.append(&mut steps);
            let narrows = command.reads_pipe && listed("grep, rg, head, tail", &command.program);
            changed = lists_changes(command).or(changed).filter(|_| !narrows);
        }
        all
    }
}

/// Where the uncommitted files lie that a command names, as `git diff --name-only` does.
fn lists_changes(command: &Command) -> Option<Pathspec> {
    let git = command.git()?;
    let lists = match git.subcommand {
        "diff" => command.has_arg("--name-only") && !command.has_arg("--diff-filter*"),
        "ls-files" => command.has_arg("-m, --modified"),
        "status" => command.has_arg("-s, --short, --porcelain"),
        _ => false,
    };
    lists.then(|| compared(command))?
}

fn compared(command: &Command) -> Option<Pathspec> {
    let git = command.git()?;
    let mut options = Options::read(git.args, "");
    options.operands.retain(|word| word.text != "HEAD");
    Some(pathspec(&git, &options.operands, true))
}

/// `git show HEAD:a > a`.
fn overwrites(command: &Command) -> Option<GitStep> {
    let git = command.acting_git().filter(|git| listed("show, cat-file", git.subcommand))?;
    let (source, name) = git.args.iter().find_map(|word| word.text.split_once(':'))?;
    let target = &command.stdout_redirect()?.target;
    command.output_file().filter(|file| file.ends_with(name.trim_start_matches("./")))?;
    let source = Some(source.to_owned()).filter(|source| !source.is_empty());
    let act = GitAct::Discard { paths: pathspec(&git, &[target], false), source };
    Some(command.step(act, git.cwd?))
}

/// `git diff | git apply -R`.
fn unapplies(earlier: &Command, command: &Command) -> Option<GitStep> {
    let applies = command.program == "patch" || command.acting_git()?.subcommand == "apply";
    let reverses = applies && command.reads_pipe && command.has_arg("-R, --reverse");
    let git = earlier.git().filter(|git| reverses && git.subcommand == "diff")?;
    let is_trial = command.has_arg("--check, --cached, --dry-run");
    let act = GitAct::Discard { paths: compared(earlier).filter(|_| !is_trial)?, source: None };
    Some(command.step(act, git.cwd?))
}
