//! Linters, type checkers and formatters.

use andon_shell::checks::CheckKind::{Format as Formatting, Lint, Types};
use andon_shell::checks::Stack::{Dart, Dotnet, Elixir, Go, JavaScript, Php, Python, Ruby, Rust};

use super::Role::*;
use super::{Format, tool};

pub(super) const ALL: &[Format] = &[
    Format {
        signs: &[
            (Totals, "✖ {n} problem{s|} ({failed} error{s|}, {n} warning{s|})"),
            (Failure, " {line}:{n} error {message}  {word}"),
            (Failure, " {line}:{n} error Parsing error: {message}"),
            (Failed, "ESLint found too many warnings{_}"),
            (Passed, "✔ No ESLint warnings or errors"),
        ],
        details: &[(Context, "{path}")],
        ..tool("eslint", Lint, JavaScript)
    },
    Format {
        signs: &[
            (Totals, "Checked {n} file{s|} in {_}.\nFound {failed} error{s|}."),
            (Totals, "Checked {passed} file{s|} in {word}. {No fixes|Fixed} {_}"),
            (Failure, "{path}:{line}:{n} {_}━\n\n {×|✖} {message}"),
            (Start, "{path}:{line}:{n} {_}━"),
            (Failed, " {×|✖} Some {errors|warnings} were emitted while {_}"),
        ],
        details: &[(Failure, "{path} {_}━\n\n {×|✖} {message}")],
        ..tool("biome", Lint, JavaScript)
    },
    Format {
        signs: &[(Totals, "Found {n} warning{s|} and {failed} error{s|}.")],
        details: &[(Failure, " {x|×} {message}\n {,-|╭─}[{path}:{line}:{n}]")],
        ..tool("oxlint", Lint, JavaScript)
    },
    Format {
        signs: &[(Totals, "Found {failed} problem{s|}\nChecked {n} file{s|}")],
        details: &[(Failure, "error[{word}]: {message}\n --> {path}:{line}:{n}")],
        ..tool("deno-lint", Lint, JavaScript)
    },
    Format {
        // The concise form is flake8's too.
        signs: &[
            (Failure, "{code} {[*] |}{message}\n --> {path}:{line}:{n}"),
            (Failure, "invalid-syntax: {message}\n --> {path}:{line}:{n}"),
            (Failure, "{path}:{line}:{n}: {code} {[*] |}{message}"),
            (Totals, "Found {n} error{s|} ({n} fixed, {failed} remaining)."),
            (Totals, "Found {failed} error{s|}.\n{[*]|No fixes available} {_}"),
            (Passed, "All checks passed!"),
        ],
        details: &[(Totals, "Found {failed} error{s|}.")],
        endings: "py, pyi",
        ..tool("ruff", Lint, Python)
    },
    Format {
        signs: &[
            (Failure, "{path}:{line}:{n}: {message} ({word})"),
            (Totals, "{failed} issues{.|:}"),
        ],
        details: &[(Failure, "{path}:{line}: {message} ({word})")],
        endings: "go",
        ..tool("golangci-lint", Lint, Go)
    },
    Format {
        signs: &[
            (Passed, "{n} file{s|} inspected, no offenses detected"),
            (Doubt, "{n} file{s|} inspected, {_} corrected{_}"),
            (Totals, "{n} file{s|} inspected, {failed} offense{s|} detected{_}"),
        ],
        details: &[(Failure, "{path}:{line}:{n}: {C|W|E|F}: {[Correctable] |}{message}")],
        ..tool("rubocop", Lint, Ruby)
    },
    Format {
        signs: &[
            (Failure, " error - {path}:{line}:{n} - {message}"),
            (Failure, " error • {message} • {path}:{line}:{n} • {_}"),
            (Totals, "{failed} issue{s|} found. (ran in {word})"),
            (Passed, "No issues found!{_}"),
        ],
        endings: "dart",
        ..tool("dart-analyze", Lint, Dart)
    },
    Format {
        signs: &[
            (Failure, "{path}:{line}{_}: error: {message}"),
            (Totals, "Found {failed} error{s|} in {n} file{s|} ({_})"),
            (Passed, "Success: no issues found in {n} source file{s|}"),
        ],
        endings: "py, pyi",
        ..tool("mypy", Types, Python)
    },
    Format {
        signs: &[
            (Failure, " {path}:{line}:{n} - error: {message}"),
            (Totals, "{failed} error{s|}, {n} warning{s|}, {n} {information|note}{s|}"),
        ],
        endings: "py, pyi",
        ..tool("pyright", Types, Python)
    },
    Format {
        signs: &[(Failure, "{code} [ERROR]: {message}"), (Failed, "error: Type checking failed.")],
        details: &[(Frame, " at {path}:{line}:{n}")],
        ..tool("deno-check", Types, JavaScript)
    },
    Format {
        signs: &[(Totals, "svelte-check found {failed} error{s|} and {n} warning{_}")],
        details: &[(Failure, "{path}:{line}:{n}\nError: {message}")],
        ..tool("svelte-check", Types, JavaScript)
    },
    Format {
        signs: &[(Totals, " [ERROR] Found {failed} error{s|}"), (Passed, " [OK] No errors")],
        ..tool("phpstan", Types, Php)
    },
    Format {
        signs: &[
            (Failed, "[warn] Code style issues found in {_}"),
            (Passed, "All matched files use Prettier code style!"),
            (Failure, "[error] {path}: SyntaxError: {message} ({line}:{n})"),
        ],
        details: &[(Failure, "[warn] {path}")],
        ..tool("prettier", Formatting, JavaScript)
    },
    Format {
        signs: &[(Totals, "error: Found {failed} not formatted file{s|} in {_}")],
        details: &[(Failure, "from {path}:")],
        ..tool("deno-fmt", Formatting, JavaScript)
    },
    Format {
        // ruff's formatter words its totals as black does.
        signs: &[
            (Totals, "{failed} file{s|} would be reformatted{_}"),
            (Failed, "{n} file{_} {would fail|failed} to reformat."),
            (Passed, "{n} file{s|} {already formatted|would be left unchanged.}"),
            (Failure, "{would reformat|Would reformat:} {path}"),
            (Failure, "unformatted: {message}\n --> {path}:{line}:{n}"),
            (Failure, "ERROR: {path} Imports are incorrectly sorted{_}"),
        ],
        ..tool("python-format", Formatting, Python)
    },
    Format {
        signs: &[(Failure, "Diff in {path}{:| at line }{line}:")],
        endings: "rs",
        ..tool("rustfmt", Formatting, Rust)
    },
    Format {
        signs: &[(
            Failure,
            "{path}({line},{n}): error {WHITESPACE|IMPORTS|ENDOFLINE}: {message} [{_}]",
        )],
        ..tool("dotnet-format", Formatting, Dotnet)
    },
    Format {
        signs: &[(Failed, "** (Mix) mix format failed{_}")],
        details: &[(Failure, " {* |}{path}")],
        endings: "ex, exs, heex",
        ..tool("mix-format", Formatting, Elixir)
    },
    Format {
        // That files were changed is a failure only under an option.
        signs: &[(Passed, "Formatted {n} file{s|} (0 changed) in {_}")],
        ..tool("dart-format", Formatting, Dart)
    },
];
