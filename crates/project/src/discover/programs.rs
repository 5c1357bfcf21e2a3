//! Where CI calls a particular program in another way than a developer would.

use andon_shell::checks::Role;
use andon_shell::{Command, Options, Word};
use andon_text::listed;

use super::step::Step;
use crate::names;
use crate::project::Project;
use crate::template::typed;

pub(super) fn adjust(args: &mut Vec<Word>, command: &Command, step: &Step) {
    match command.program.as_str() {
        "tox" => tox(args, command, step),
        "cargo" => cargo(args),
        "mvn" | "mvnw" | "gradle" | "gradlew" => known_goals(args, command),
        "pre-commit" | "prek" if !args.iter().any(|word| listed("-a, --all-files", &word.text)) => {
            args.push(Word::plain("--all-files"));
        }
        "mise" if args.first().is_some_and(|word| word.text == "r") => args[0] = Word::plain("run"),
        "npm" if typed(args) == "run test" => drop(args.remove(0)),
        _ => {}
    }
}

/// Beside the goals that check, CI names some that make reports, such as `jacoco:report`.
fn known_goals(args: &mut Vec<Word>, command: &Command) {
    let role = |word: &Word| command.with_words(&[Word::plain(&command.path), word.clone()]).role();
    // The word after an option that takes none is read as a goal, and this one is not known.
    let takes_value = |option: &Word| {
        let words = [&command.path, &option.text, "other", "clean"].map(Word::plain);
        command.with_words(&words).role() == Role::None
    };
    let mut is_value = false;
    args.retain_mut(|word| {
        // Maven's `deploy` checks what `verify` does, and then uploads.
        if word.text == "deploy" && !is_value && command.program.starts_with("mvn") {
            "verify".clone_into(&mut word.text);
        }
        let is_option = word.text.starts_with('-');
        let is_kept = is_option || is_value || matches!(role(word), Role::Checks(_));
        is_value = is_option && takes_value(word);
        is_kept
    });
}

/// Whether it makes a package, or runs only on another system or in a folder that CI makes.
pub(super) fn is_only_for_ci(project: &Project, command: &Command) -> bool {
    let options = match command.program.as_str() {
        "cargo" | "cross" => {
            return Options::read(&command.args, "--target")
                .value("--target")
                .is_some_and(|target| target.literal);
        }
        "dotnet" => {
            return command.args.first().is_some_and(|verb| listed("pack, publish", &verb.text));
        }
        "cmake" => "--build",
        "ctest" => "--test-dir",
        "ninja" | "meson" => "-C",
        _ => return [".ps1", ".bat", ".cmd"].iter().any(|ending| command.path.ends_with(ending)),
    };
    let folder = Options::read(&command.args, options)
        .value(options)
        .and_then(|word| command.resolve(&word.text));
    folder.is_some_and(|folder| project.list(&folder).is_empty())
}

/// A developer has the current release of Rust, and the manifest at hand is the default.
fn cargo(args: &mut Vec<Word>) {
    args.retain(|word| !listed("+1*, +stable, +beta", &word.text));
    let is_default = |pair: &[Word]| {
        pair[0].text == "--manifest-path" && listed("Cargo.toml, ./Cargo.toml", &pair[1].text)
    };
    if let Some(at) = args.windows(2).position(is_default) {
        args.drain(at..at + 2);
    }
}

/// CI tests each version of Python in turn. A developer has one, which tox calls `py`.
fn tox(args: &mut Vec<Word>, command: &Command, step: &Step) {
    let mut variables = command.env.iter().chain(step.env.iter().rev());
    let variable = variables
        .find(|(name, _)| listed("TOXENV, TOX_ENV", name))
        .map(|(_, value)| value.as_str());
    let is_chosen = |args: &[Word]| args.iter().any(|word| listed("-e*, -f, -m", &word.text));
    if !is_chosen(args) && (variable.is_some() || is_chosen(&command.args)) {
        let name = variable.filter(|name| !name.contains('$')).unwrap_or("py");
        let end = args.iter().position(|word| word.text == "--").unwrap_or(args.len());
        args.splice(end..end, ["-e", name].map(Word::plain));
    }
    for word in
        args.iter_mut().filter(|word| word.text.split('-').next().is_some_and(names::is_python))
    {
        word.text = "py".to_owned();
    }
}
