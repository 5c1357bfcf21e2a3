//! Whether a command line runs a command that config or a lesson names.

use std::path::Path;

use andon_shell::checks::{Check, Role};
use andon_shell::search::is_scenery;
use andon_shell::{Command, Place, Script};
use andon_text::listed;

/// What andon's own commands print where the host's sandbox keeps them from recording their result.
/// The hook takes these words as proof that the command ran.
pub const LEFT_TO_HOOK: &str = "andon's hook will";
pub const NOT_STORED: &str = "The plan was not stored";

const COSMETIC_OPTIONS: &str = "-q, -v, -vv, --quiet, --verbose";

/// `wanted` is a program, then words that must follow it: `git push --force`. Options may stand
/// anywhere, other words keep their order, and `*` stands for any text.
pub(crate) fn is_match(command: &Command, wanted: &str) -> bool {
    let mut words = wanted.split_whitespace().map(|word| word.trim_matches(['"', '\''])).peekable();
    // `sudo rm` or `npx jest` as the pattern: the parser has peeled these off the command.
    let wrappers = || command.wrappers.iter().flat_map(|wrapper| wrapper.split(' '));
    while words.next_if(|word| wrappers().any(|wrapper| wrapper == *word)).is_some() {}
    let Some(program) = words.next().and_then(|path| path.rsplit('/').next()) else {
        return !wanted.trim().is_empty();
    };
    if !fits(program, &command.program) {
        return false;
    }
    let (options, operands): (Vec<&str>, Vec<&str>) = words.partition(|word| word.starts_with('-'));
    let mut given: Vec<&str> = command.words().split_off(1);
    if let Some(git) = command.git() {
        // `git stash push` is not `git push`.
        if operands.first().is_some_and(|subcommand| !fits(subcommand, git.subcommand)) {
            return false;
        }
        given.drain(..given.len() - git.args.len() - 1);
    }
    let mut rest = given.iter();
    options.iter().all(|option| has_option(&given, option))
        && operands.iter().all(|operand| rest.any(|word| fits(operand, word)))
}

/// `-rf` is there in `-fr` and in `-r -f`, and `--force` in `--force=yes`.
fn has_option(given: &[&str], option: &str) -> bool {
    let is_short = |word: &str| word.starts_with('-') && !word.starts_with("--");
    let clustered = |letter| given.iter().any(|word| is_short(word) && word.contains(letter));
    given.iter().any(|word| fits(option, word) || word.split('=').next() == Some(option))
        || (is_short(option) && option.len() <= 4 && option.chars().skip(1).all(clustered))
}

pub(crate) fn fits(pattern: &str, word: &str) -> bool {
    pattern == word
        || (pattern.contains('*')
            && glob::Pattern::new(pattern).is_ok_and(|glob| glob.matches(word)))
}

/// Parses a line whose working folder does not matter.
pub(crate) fn parse(line: &str) -> Script {
    andon_shell::parse(line, Place { cwd: Path::new("/"), home: None })
}

/// Whether the script runs each command of the required line, and no narrower a version of it.
pub(crate) fn runs_all(script: &Script, required: &Script) -> bool {
    let mut wanted = required.commands.iter().filter(|command| does_work(command)).peekable();
    wanted.peek().is_some()
        && wanted.all(|wanted| script.commands.iter().any(|given| is_equivalent(given, wanted)))
}

/// Whether it is more than a filter in a pipe, or a `cd` or `echo` around the real work.
pub(crate) fn does_work(command: &Command) -> bool {
    !command.reads_pipe && !is_scenery(command)
}

fn is_equivalent(given: &Command, wanted: &Command) -> bool {
    let (given_words, wanted_words) = (words(given), words(wanted));
    let is_option = |word: &&&str| word.starts_with('-');
    let is_given = |option: &&str| given_words.contains(option) || listed(COSMETIC_OPTIONS, option);
    let (options, operands): (Vec<_>, Vec<_>) = wanted_words.iter().partition(is_option);
    let mut rest = given_words.iter();
    let has_all = given_words.first() == wanted_words.first()
        && options.into_iter().all(is_given)
        && operands.iter().all(|operand| rest.any(|word| word == *operand));
    let selectors =
        |check: &Check| (check.packages.clone(), check.paths.clone(), check.filters.clone());
    has_all
        && match (given.role(), wanted.role()) {
            (Role::Checks(given), Role::Checks(wanted)) => {
                given.iter().map(selectors).eq(wanted.iter().map(selectors))
            }
            _ => given_words.iter().filter(|word| !is_option(word)).count() == operands.len(),
        }
}

/// The command's words, without spellings that change nothing, such as `python -m` or `./`.
fn words(command: &Command) -> Vec<&str> {
    let mut words = command.words();
    match words[..] {
        [python, "-m", _, ..] if python.starts_with("python") => _ = words.drain(..2),
        [manager, "run", ..] if listed("npm, pnpm, yarn, bun", manager) => _ = words.remove(1),
        _ => {}
    }
    words.into_iter().map(plain_path).collect()
}

pub(crate) fn plain_path(word: &str) -> &str {
    word.trim_start_matches("./").trim_end_matches('/')
}

#[cfg(test)]
mod tests {
    #[test]
    fn commands_are_matched_as_parsed() {
        for (wanted, line, expected) in [
            ("git push", "cargo test && git -C app push origin main", true),
            ("git push", "bash -c 'git push'", true),
            ("git push", "echo git push", false),
            ("git push", "git stash push", false),
            ("git push", "git commit -m push", false),
            ("git push --force", "git push origin main --force", true),
            ("git push --force", "git push --force-with-lease", false),
            ("git push --force*", "git push --force-with-lease", true),
            ("rm -rf", "sudo rm -f -r build", true),
            ("npx jest", "npx jest --ci", true),
            ("./deploy.sh prod", "scripts/deploy.sh --quiet prod", true),
            ("terraform apply", "terraform plan", false),
            ("", "ls", false),
        ] {
            let commands = super::parse(line).commands;
            let runs = commands.iter().any(|command| super::is_match(command, wanted));
            assert_eq!(runs, expected, "{wanted} in {line}");
        }
    }
}
