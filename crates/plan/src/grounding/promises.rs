//! The files that a plan firmly promises to change or create, and the commands that are to verify it.

use std::collections::HashSet;

use andon_shell::Command;
use andon_shell::checks::Role;
use andon_text::{Fingerprint, Phrases, listed, redact};

use super::Sources;
use super::mentions::{Intent, Mention};
use super::tokens::{Sentence, Token};
use crate::assessment::{PromisedFile, Promises};
use crate::document::{Form, Topic, is_code_file, is_document};
use crate::evidence::parse_quoted;
use crate::history::heads;
use crate::tree::ends_with;

const MOST_FILES: usize = 40;
const MOST_COMMANDS: usize = 8;
const LONGEST_COMMAND: usize = 120;

/// Tasks that run until they are stopped, or only set up.
static NO_CHECKS: Phrases = Phrases::new(
    "dev*, start*, serve*, watch*, install, ci, i, add, preview*, clean*, deploy*, release*, publish*",
);

pub(super) fn find(sentences: &[Sentence], sources: &Sources) -> Promises {
    Promises { files: files(sources), commands: commands(sentences) }
}

/// The files that are named only with a hedge, or to be left alone.
pub(super) fn hedged(sources: &Sources) -> HashSet<String> {
    let (firm, hedged): (Vec<&Mention>, _) = sources
        .mentions
        .iter()
        .partition(|mention| mention.is_firm() && mention.intent != Intent::Leaves);
    let firm: HashSet<&str> = firm.iter().map(|mention| mention.file.path).collect();
    hedged
        .iter()
        .map(|mention| mention.file.path)
        .filter(|path| !firm.contains(path))
        .map(str::to_owned)
        .collect()
}

fn files(sources: &Sources) -> Vec<PromisedFile> {
    let is_promise = |mention: &&Mention| {
        let statement = mention.sentence.statement;
        let is_aside = statement.describes()
            || statement.nearest.has_any(&[
                Topic::Verification,
                Topic::Contingency,
                Topic::Hypothesis,
                Topic::Alternatives,
            ]);
        let is_left = sources.mentions.iter().any(|other| {
            other.file.path == mention.file.path
                && (other.intent == Intent::Leaves
                    || other.intent == Intent::Removes && other.found.is_empty())
        });
        mention.is_firm()
            && !is_aside
            && !matches!(mention.intent, Intent::Cites | Intent::Leaves)
            && !is_left
    };
    // Other data may be what the program makes when it runs.
    let is_projects = |path: &str| {
        is_code_file(path)
            || is_document(path)
            || path.split_once('/').is_some_and(|(top, _)| sources.index.has_folder(top))
    };
    let promise = |mention: &Mention| match mention.found.as_slice() {
        [file] => Some(PromisedFile {
            path: (*file).to_owned(),
            was: Some(Fingerprint::of(sources.tree.text(file).ok()?)),
        }),
        [] if matches!(mention.intent, Intent::Creates | Intent::Touches)
            && is_projects(mention.file.path) =>
        {
            // It must lie in the tree. One that exists and is not listed is ignored by git.
            let place = sources
                .tree
                .places("".as_ref(), mention.file.path)
                .ok()?
                .pop()
                .filter(|place| !place.exists)?;
            Some(PromisedFile { path: place.path, was: None })
        }
        _ => None,
    };
    let (mut named, mut seen) = (HashSet::new(), HashSet::new());
    let mentions = sources
        .mentions
        .iter()
        .filter(is_promise)
        .filter(|mention| named.insert(mention.file.path));
    let mut files = Vec::from_iter(
        mentions.filter_map(promise).filter(|file| seen.insert(file.path.clone())).take(MOST_FILES),
    );
    // A new file is often named again without its folders.
    files.retain(|file| {
        !seen
            .iter()
            .any(|other| *other != file.path && file.was.is_none() && ends_with(other, &file.path))
    });
    files
}

fn commands(sentences: &[Sentence]) -> Vec<String> {
    let verifies = |sentence: &&Sentence| {
        let statement = sentence.statement;
        let is_past = statement.topics.has_any(&[Topic::Hypothesis, Topic::Cause, Topic::Survey]);
        statement.topics.has_any(&[Topic::Verification, Topic::DoneWhen, Topic::Tests])
            && !is_past
            && !statement.is_set_aside()
    };
    let mut lines = Vec::new();
    for Sentence { statement, tokens, is_hedged, .. } in sentences.iter().filter(verifies) {
        if statement.form == Form::Code {
            lines.extend(statement.text.trim_start_matches("$ ").split(" #").next());
        } else if !is_hedged
            && !tokens
                .iter()
                .take_while(|token| !matches!(token, Token::Code(_)))
                .any(|token| token.is_any("not, never, don't, don’t, skip, ci"))
        {
            lines.extend(tokens.iter().filter_map(|token| {
                if let Token::Code(code) = token { Some(*code) } else { None }
            }));
        }
    }
    let mut seen = HashSet::new();
    let checks = lines
        .into_iter()
        .map(str::trim)
        .filter(|line| line.len() <= LONGEST_COMMAND && seen.insert(*line) && is_check(line));
    checks.take(MOST_COMMANDS).map(|line| redact(line).to_string()).collect()
}

/// A step by hand, such as a `curl`, is done in too many ways to be missed.
fn is_check(line: &str) -> bool {
    let script = parse_quoted(line);
    let is_task = |command: &Command| {
        let words = command.words();
        listed("npm, pnpm, yarn, bun, make, just, task", &command.program)
            && words.len() > 1
            && !words.iter().any(|word| NO_CHECKS.has(word))
    };
    // A route or a path parses as a script.
    let is_known = |command: &Command| {
        let is_path = command.path.contains('/') && !command.path.starts_with("./");
        matches!(command.role(), Role::Checks(_)) && !is_path
    };
    script.problem.is_none()
        && !line.contains(['<', '…'])
        && heads(&script).next().is_some_and(|command| is_known(command) || is_task(command))
}
