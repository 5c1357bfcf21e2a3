//! Every command that the help, the docs or the skills show has to parse.

#[path = "../../../../tests/outside/pages.rs"]
mod pages;

use std::path::Path;

use andon_shell::Place;
use clap::CommandFactory;
use clap::error::{ContextKind, ErrorKind};

use super::Cli;

/// The words of each `andon` command in a script.
fn commands(script: &str) -> Vec<Vec<String>> {
    let script = andon_shell::parse(script, Place { cwd: Path::new("/"), home: None });
    let ours = script.commands.iter().filter(|command| command.program == "andon");
    ours.map(|command| command.args.iter().map(|word| word.text.to_string()).collect()).collect()
}

/// What the parser has against these words. A mention in prose may leave out what is required.
fn mistake(words: &[String], is_mention: bool) -> Option<String> {
    let words =
        words.iter().map(|word| word.trim_matches(['[', ']'])).filter(|word| *word != "...");
    let error = Cli::command().try_get_matches_from(["andon"].into_iter().chain(words)).err()?;
    let value = error.get(ContextKind::InvalidValue).map(ToString::to_string).unwrap_or_default();
    let is_fine = match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => true,
        ErrorKind::MissingRequiredArgument
        | ErrorKind::MissingSubcommand
        | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => is_mention,
        ErrorKind::InvalidValue if value.is_empty() => is_mention,
        // A placeholder.
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => {
            value.chars().all(|c| c.is_ascii_uppercase())
        }
        _ => false,
    };
    (!is_fine).then(|| error.to_string().lines().next().unwrap_or_default().to_owned())
}

fn check_help(command: &clap::Command, path: &[String], wrong: &mut Vec<String>) {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let indented: Vec<&str> = help.lines().filter(|line| line.starts_with(' ')).collect();
    let examples = commands(&indented.join("\n"));
    if !examples.iter().any(|words| words.starts_with(path)) {
        wrong.push(format!("{path:?} has no example"));
    }
    wrong.extend(
        examples.iter().filter_map(|words| Some(format!("{words:?}: {}", mistake(words, false)?))),
    );
    for inner in command.get_subcommands() {
        check_help(inner, &[path, &[inner.get_name().to_owned()]].concat(), wrong);
    }
}

#[test]
fn the_help_of_every_command_has_an_example_that_parses() {
    let mut wrong = Vec::new();
    check_help(&Cli::command(), &[], &mut wrong);
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_command_in_the_docs_parses() {
    let mut wrong = Vec::new();
    for kind in ["sh", "inline"] {
        for (page, code) in pages::pieces(kind) {
            // `andon GATE: ...` is a message.
            let is_command =
                |words: &Vec<String>| !words.first().is_some_and(|word| word.ends_with(':'));
            for words in commands(&code).into_iter().filter(is_command) {
                let mistake = mistake(&words, kind == "inline");
                wrong.extend(mistake.map(|why| format!("{}: {words:?}: {why}", page.display())));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_wrong_command_would_be_noticed() {
    for line in ["andon lgo", "ls | andon log --folow", "andon log -n few", "andon plan check"] {
        assert!(mistake(&commands(line)[0], false).is_some(), "{line}");
    }
}
