//! Commands as a lesson's triggers name them, where spelling makes no difference. A rule cannot be
//! so lenient, since it may be there to insist on one spelling.

use andon_shell::checks::Role;
use andon_shell::{Command, Word};
use andon_text::listed;

use crate::commands::{self, does_work, is_match, plain_path};
use crate::files;

const INTERPRETERS: &str = "python*, py, bash, sh, zsh, node, ruby, perl, php";
/// With these, an interpreter is given code and no script.
const INLINE_OPTIONS: &str = "-c, -e, -p, -r, --eval, -";

pub(crate) fn names(wanted: &str, command: &Command) -> bool {
    if is_match(command, wanted) {
        return true;
    }
    let wanted = plainly_spelt(wanted.split_whitespace().collect()).join(" ");
    let given = plainly_spelt(command.words());
    let Some((program, args)) = given.split_first() else { return false };
    let mut plain = Command::default();
    (plain.program, plain.wrappers) = (files::name(program).to_owned(), command.wrappers.clone());
    plain.args = args.iter().copied().map(Word::plain).collect();
    is_match(&plain, &wanted)
}

/// The ledger's name for the checking tool, if `wanted` is that and no more.
pub(crate) fn bare_tool(wanted: &str) -> Option<String> {
    let [command] = &commands::parse(wanted).commands[..] else { return None };
    let Role::Checks(checks) = command.role() else { return None };
    let tool = checks.into_iter().next()?.tool;
    tool.filter(|tool| plainly_spelt(command.words()).join(" ") == *tool)
}

/// A trigger for the command of `line` that failed with `error`, if it is known which did.
pub fn for_failure(line: &str, error: &str) -> Option<String> {
    let script = commands::parse(line);
    let mut working = Vec::from_iter(script.commands.iter().filter(|command| does_work(command)));
    if working.len() > 1 {
        working.retain(|command| error.split([' ', ':']).any(|word| word == command.program));
    }
    let [command] = working[..] else { return None };
    if let Some(git) = command.git() {
        return Some(format!("git {}", git.subcommand));
    }
    let is_name = |word: &&str| {
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_alphanumeric() || "-_:".contains(c))
    };
    let words = without_interpreter(command.words());
    let (program, args) =
        words.split_first().filter(|(program, _)| !listed(INTERPRETERS, program))?;
    // What follows a tool's name only picks some of the tests or files.
    let args = if bare_tool(program).is_some() { &[] } else { args };
    let mut operands =
        args.iter().copied().filter(|word| !word.starts_with('-')).take_while(is_name);
    let subcommand = operands.next();
    let task = operands.next().filter(|_| subcommand == Some("run"));
    Some(Vec::from_iter([*program].into_iter().chain(subcommand).chain(task)).join(" "))
}

/// `python3 -B -m pytest ./tests/` is `pytest tests`, and `npm t` is `npm test`.
fn plainly_spelt(words: Vec<&str>) -> Vec<&str> {
    let mut words = without_interpreter(words);
    match words[..] {
        ["npm" | "pnpm", "t", ..] => words[1] = "test",
        ["npm" | "pnpm" | "yarn" | "bun", "run" | "run-script", _, ..] => _ = words.remove(1),
        _ => {}
    }
    words.into_iter().map(plain_path).collect()
}

fn without_interpreter(mut words: Vec<&str>) -> Vec<&str> {
    let is_interpreter =
        words.first().is_some_and(|first| listed(INTERPRETERS, files::name(first)));
    let script = words.iter().skip(1).position(|word| !word.starts_with('-')).map(|at| at + 1);
    match script.filter(|_| is_interpreter) {
        Some(at) if !words[..at].iter().any(|word| listed(INLINE_OPTIONS, word)) => {
            words.split_off(at)
        }
        _ => words,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trigger_names_a_command_however_it_is_spelt() {
        for (wanted, line, expected) in [
            ("pytest tests/api", "python -m pytest ./tests/api/", true),
            ("python manage.py migrate", "python3 manage.py migrate", true),
            ("python manage.py migrate", "./manage.py migrate", true),
            ("./scripts/deploy.sh", "bash scripts/deploy.sh", true),
            ("alembic upgrade", "python -B -m alembic upgrade head", true),
            ("npm test", "npm t", true),
            ("pytest", "python -c pytest", false),
            ("python manage.py migrate", "python manage.py check", false),
        ] {
            assert_eq!(
                names(wanted, &commands::parse(line).commands[0]),
                expected,
                "{wanted} in {line}"
            );
        }
    }

    #[test]
    fn only_a_telling_name_is_given_for_the_command_that_failed() {
        for (line, error, expected) in [
            ("cd web && npm run build 2>&1 | tail", "", Some("npm run build")),
            ("uv run python -m pytest tests -q", "", Some("pytest")),
            ("make -j4 build", "", Some("make build")),
            ("python3 scripts/seed.py", "", Some("scripts/seed.py")),
            ("git -C app push origin", "", Some("git push")),
            ("npm publish && git push", "npm error 403", Some("npm publish")),
            ("npm publish && git push", "denied", None),
            ("python -c 'import shop'", "", None),
        ] {
            assert_eq!(for_failure(line, error).as_deref(), expected, "{line}");
        }
    }
}
