//! Published actions that are a check, as the commands that they run.

use crate::data::Data;
use crate::template::fill;

/// An action, and its command. `<input|default>` stands for one of its inputs.
const ACTIONS: &[(&str, &str)] = &[
    ("golangci/golangci-lint-action", "golangci-lint run <args|>"),
    ("reviewdog/action-golangci-lint", "golangci-lint run"),
    ("dominikh/staticcheck-action", "staticcheck ./..."),
    ("pre-commit/action", "pre-commit run <extra_args|--all-files>"),
    ("j178/prek-action", "prek run <extra-args|--all-files>"),
    ("astral-sh/ruff-action", "ruff <args|check> <src|>"),
    ("chartboost/ruff-action", "ruff <args|check> <src|>"),
    ("psf/black", "black <options|--check> <src|.>"),
    ("isort/isort-action", "isort --check-only ."),
    ("py-actions/flake8", "flake8 <args|> <path|>"),
    ("jakebailey/pyright-action", "pyright"),
    ("actions-rs/cargo", "cargo <command|> <args|>"),
    ("actions-rs/clippy-check", "cargo clippy <args|>"),
    ("giraffate/clippy-action", "cargo clippy <clippy_flags|>"),
    ("actions-rust-lang/rustfmt", "cargo fmt --all --check"),
    ("gradle/gradle-build-action", "./gradlew <arguments|help>"),
    ("eskatos/gradle-command-action", "./gradlew <arguments|help>"),
    ("reviewdog/action-eslint", "npx eslint <eslint_flags|.>"),
    ("reviewdog/action-rubocop", "bundle exec rubocop"),
    ("standardrb/standard-ruby-action", "bundle exec standardrb"),
    ("php-actions/phpunit", "vendor/bin/phpunit"),
    ("php-actions/phpstan", "vendor/bin/phpstan analyse <path|>"),
    ("norio-nomura/action-swiftlint", "swiftlint <args|>"),
    ("nick-fields/retry", "<command|>"),
    ("nick-invision/retry", "<command|>"),
    ("coactions/setup-xvfb", "<run|>"),
    ("paambaati/codeclimate-action", "<coverageCommand|>"),
];

pub(super) fn command(uses: &str, inputs: &Data) -> Option<String> {
    let name = uses.split('@').next()?;
    let (_, command) = ACTIONS.iter().find(|(action, _)| action.eq_ignore_ascii_case(name))?;
    Some(fill(command, ("<", ">"), |input| {
        let (name, default) = input.split_once('|')?;
        let text = inputs[name].text().unwrap_or(default).trim();
        // Only a whole script has lines. Elsewhere they part the arguments of one command.
        Some(if command.starts_with('<') { text.to_owned() } else { text.replace('\n', " ") })
    }))
}

/// Where an action runs. A job's default folder does not apply to it.
pub(super) fn folder(inputs: &Data) -> &str {
    let names = ["working-directory", "working_directory", "workdir", "build-root-directory"];
    names.iter().find_map(|name| inputs[name].text()).unwrap_or_default()
}
