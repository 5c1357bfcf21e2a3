//! Formatters, and linters told to fix.

use std::path::Path;

use andon_text::listed;

use super::Changes;
use super::WriteKind::Format;
use crate::options::Options;
use crate::{Command, Word};

/// Program, subcommand, and the options of which one is needed to write; empty where none is.
const FORMATTERS: &[(&str, &str, &str)] = &[
    ("black, isort, rustfmt, pyupgrade", "", ""),
    ("ruff, cargo, go, deno, terraform, zig, dprint, taplo, mix, dotnet, dart", "fmt, format", ""),
    ("ruff", "check", "--fix, --fix-only"),
    ("cargo", "clippy", "--fix"),
    ("cargo", "fix", ""),
    ("biome", "format, check, lint", "--write, --fix, --apply"),
    ("golangci-lint", "run", "--fix"),
    ("prettier, gofmt, gofumpt, goimports, shfmt", "", "-w, --write"),
    ("ruff, eslint, oxlint, stylelint, markdownlint", "", "--fix"),
    ("clang-format, autopep8, yapf, autoflake", "", "-i, --in-place"),
    ("rubocop", "", "-a, -A, --autocorrect, --autocorrect-all"),
];

const ONLY_REPORTS: &str = "--check, --check-only, --diff, --dry-run, --verify-no-changes,
    --check-formatted, --version, --help, -h, -check";
const VALUED: &str = "--config, --config-path, --line-length, --target-version, --profile,
    --edition, --select, --ignore, --extend-select, --exclude, --ext, --parser, --ignore-path,
    --log-level, --max-warnings, --rule, --style, --max-line-length";

pub(super) fn read(command: &Command, changes: &mut Changes) {
    let (program, args) = match command.args.as_slice() {
        [flag, module, args @ ..] if flag.text == "-m" && command.program.starts_with("python") => {
            (&module.text, args)
        }
        [toolchain, args @ ..] if toolchain.text.starts_with('+') => (&command.program, args),
        args => (&command.program, args),
    };
    if runs_format_task(program, args) {
        changes.hide();
    }
    for (_, subcommands, needs) in
        FORMATTERS.iter().filter(|(programs, ..)| listed(programs, program))
    {
        let args = match args.split_first() {
            _ if subcommands.is_empty() => args,
            Some((first, args)) if listed(subcommands, &first.text) => args,
            _ => continue,
        };
        let options = Options::read(args, &valued(program));
        let reports = args.iter().any(|arg| listed(ONLY_REPORTS, &arg.text));
        if reports
            || program == "isort" && options.has("-c")
            || !needs.is_empty() && !options.has(needs)
        {
            continue;
        }
        // Given a folder or a package, which files change is up to the formatter.
        let is_file =
            |word: &Word| Path::new(&word.text).extension().is_some_and(|end| !end.is_empty());
        let mut files = options.operands.clone();
        files.retain(|word| program != "cargo" && is_file(word));
        if files.is_empty() || files.len() < options.operands.len() {
            changes.hide();
        }
        return changes.add_all(files, Format);
    }
}

fn valued(program: &str) -> String {
    let short = match program {
        "black" | "isort" => "-l, -t",
        "eslint" | "rubocop" | "golangci-lint" => "-c",
        "shfmt" => "-i",
        "gofmt" => "-r",
        _ => "--stdin-filename",
    };
    format!("{VALUED}, {short}")
}

/// `make fmt`, `pnpm run lint:fix` and the like.
fn runs_format_task(program: &str, args: &[Word]) -> bool {
    let formats = |task: &Word| {
        let words = || task.text.split([':', '-', '_']);
        words().any(|word| listed("fmt, format, fix", word)) && !words().any(|word| word == "check")
    };
    let is_task = |arg: &&Word| !arg.text.starts_with('-') || arg.text == "--fix";
    let mut tasks = args.iter().filter(is_task).take(3).take_while(|task| task.text != "test");
    program == "pre-commit"
        || listed("npm, pnpm, yarn, bun, make, just, task, mise", program) && tasks.any(formats)
}
