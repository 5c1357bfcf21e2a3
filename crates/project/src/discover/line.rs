//! Turns a command of CI's into the one that a developer would type.

use andon_shell::checks::Role;
use andon_shell::{Command, Word};
use andon_text::{listed, shell_word};

use super::programs;
use super::step::Step;
use crate::project::Project;
use crate::template::{UNKNOWN, typed};

/// A longer command is CI's own business, and cannot be told in one line.
const LONGEST: usize = 140;
/// Options that only serve CI's reports, logs and caches.
const NOISE: &str = "--cov, --cov-append, --cov-branch, --coverage, --coverage.*, --coverage-text,
    --cover, -cover, -v, -vv, -vvv, --verbose, --color, --colors, --no-color, --ansi, --no-ansi,
    --no-progress, --no-interaction, --ci, --no-build, --no-restore, --nologo, -B, --batch-mode,
    -ntp, --no-transfer-progress, --no-daemon, --stacktrace, --scan, --info, --console, --summarize,
    --show-diff-on-failure, --skip-pkg-install, --skip-missing-interpreters, --affected";
const VALUED_NOISE: &str = "--cov-report, --junitxml, --junit-xml, --junitfile, --reporter,
    --reporters, --outputFile*, --output-format, --out-format, --error-format, --log-junit,
    --coverage-clover, --coverage-cobertura, --coverage-xml, --coverage-html, -coverprofile,
    -covermode, -coverpkg, --logger, --collect, --results-directory, --verbosity, --shard,
    --durations, --installpkg, --from-ref, --to-ref, --base, --head, --output-path, --cache-dir,
    --output-group-*, --coverage-reporter, --coverage-dir";
/// The values that a noisy option may have as a word of their own.
const NOISE_VALUES: &str = "always, never, auto, yes, true, false, plain, quiet, minimal, normal";
const VARIABLE_NOISE: &str = "CI, TERM, NODE_OPTIONS, COVERAGE*, TOXENV";

/// How each wrapper that chooses the project's environment is typed. Others are left off.
const WRAPPERS: &[(&str, &str)] = &[
    ("npx, bunx, pnpx, uvx, yarn", ""),
    ("uv, poetry, pipenv, pdm, pipx, rye", " run"),
    ("pnpm, bundle", " exec"),
    ("npm, mise", " exec --"),
    ("bun", " x"),
];
/// A wrapper's options without which the program may not be there.
const WRAPPER_OPTIONS: &str = "--group, --only-group, --extra, --with, --from, --package";

/// The line to type at the top of the work tree, unless the command cannot be settled.
pub(super) fn plain(project: &Project, command: &Command, step: &Step) -> Option<String> {
    let cwd = command.cwd.as_deref()?;
    let folder = project.relative(cwd)?;
    let is_there = folder.is_empty() || !project.list(cwd).is_empty();
    let is_fed = command.wrappers.iter().any(|wrapper| listed("xargs, find", wrapper));
    if !is_there
        || is_fed
        || programs::is_only_for_ci(project, command)
        || command.path.contains('$')
        || command.stdin.is_some()
    {
        return None;
    }
    let local = |word: &Word| {
        let text = word.text.replace(&*cwd.to_string_lossy(), ".");
        let is_settled = word.literal && !text.contains(UNKNOWN) && !text.starts_with('/');
        match text.starts_with("$(go list ./...") {
            true => Word::plain("./..."),
            false => Word { text, literal: is_settled, glob: word.glob },
        }
    };
    let args: Vec<Word> = command.args.iter().map(local).collect();
    let mut args = without_noise(&args, &command.program)?;
    programs::adjust(&mut args, command, step);
    let program = local(&Word::plain(&command.path));
    let program = if program.literal { &program.text } else { &command.program };
    let mut parts = Vec::new();
    if !folder.is_empty() {
        parts.push(format!("cd {} &&", shell_word(&folder)));
    }
    let is_needed = |(name, value): &&(String, String)| {
        !listed(VARIABLE_NOISE, name) && !name.contains("COLOR") && !value.contains(['$', '/'])
    };
    parts.extend(
        command
            .env
            .iter()
            .filter(is_needed)
            .map(|(name, value)| format!("{name}={}", shell_word(value))),
    );
    parts.extend(command.wrappers.iter().filter_map(|name| wrapper(name, command, &step.text)));
    parts.extend([shell_word(program), typed(&args)]);
    let line = parts.join(" ").trim_end().to_owned();
    (line.len() <= LONGEST && !line.contains(char::is_control)).then_some(line)
}

/// The arguments without noise, and without the options whose values are not known. To Docker and
/// CMake, `-v` and `-B` are no noise.
fn without_noise(args: &[Word], program: &str) -> Option<Vec<Word>> {
    let (mut kept, mut rest) = (Vec::<Word>::new(), args.iter().peekable());
    while let Some(word) = rest.next() {
        let (name, value) = word
            .text
            .split_once('=')
            .map_or((&*word.text, None), |(name, value)| (name, Some(value)));
        let is_option = name.starts_with('-') && name != "--";
        let mut takes = |test: &dyn Fn(&Word) -> bool| {
            value.is_none()
                && rest.next_if(|next| !next.text.starts_with('-') && test(next)).is_some()
        };

        if listed(VALUED_NOISE, name) || program == "task" && listed("-o, --output", name) {
            takes(&|_| true);
        } else if listed(NOISE, name) && !listed("docker, podman, cmake, meson", program) {
            takes(&|next| name == "--cov" || !next.literal || listed(NOISE_VALUES, &next.text));
        } else if is_option && takes(&|next| !next.literal)
            || !is_option && value.is_some_and(is_report)
        {
            continue;
        } else if word.literal {
            kept.push(word.clone());
        } else if !is_option && value.is_none() && !name.starts_with('+') {
            // This may be the task's name, or the files to check, and nothing can stand for those.
            let is_whole = word.text.starts_with("${") && word.text.ends_with('}')
                || word
                    .text
                    .chars()
                    .skip(1)
                    .all(|letter| letter.is_ascii_uppercase() || letter == '_');
            let has_subject =
                kept.iter().any(|word| !word.text.starts_with('-') && word.text != "run");
            let stands_alone = matches!(
                Command::default().with_words(&[Word::plain(program)]).role(),
                Role::Checks(_)
            );
            let is_prose = word.text.contains(' ') && !word.text.contains("$(");
            if !is_whole && !is_prose || !has_subject && !stands_alone {
                return None;
            }
        }
    }
    kept.pop_if(|last| last.text == "--");
    Some(kept)
}

/// Whether a setting such as make's `FLAGS=…` is there to ask for a report.
fn is_report(value: &str) -> bool {
    ["report", "junit", "checkstyle", "coverprofile"].iter().any(|word| value.contains(word))
}

fn wrapper(name: &str, command: &Command, text: &str) -> Option<String> {
    let (_, subcommand) = WRAPPERS.iter().find(|(names, _)| listed(names, name))?;
    // A command keeps only the names of its wrappers, so their options come from the step's text.
    let text = text.replace("\\\n", " ");
    let between = |line: &str| {
        let words: Vec<_> =
            line.split_whitespace().skip_while(|word| *word != name).map(str::to_owned).collect();
        Some(words[..words.iter().rposition(|word| *word == command.path)?].to_vec())
    };
    let words = text.lines().find_map(between).unwrap_or_default();
    let mut typed = name.to_owned();
    for package in command.packages.iter().filter(|_| listed("npm, npx, pnpm", name)) {
        typed +=
            &format!(" {} {}", if name == "pnpm" { "--filter" } else { "-w" }, shell_word(package));
    }
    typed += if words.iter().any(|word| word == "dlx") { " dlx" } else { subcommand };
    for (index, word) in words.iter().enumerate().filter(|_| listed("uv, uvx", name)) {
        let option = match words.get(index + 1) {
            Some(value) if listed(WRAPPER_OPTIONS, word) => format!(" {word} {value}"),
            _ if listed("--all-extras, --all-groups", word) => format!(" {word}"),
            _ if word.split_once('=').is_some_and(|(name, _)| listed(WRAPPER_OPTIONS, name)) => {
                format!(" {word}")
            }
            _ => continue,
        };
        typed += if option.contains('$') { "" } else { &option };
    }
    Some(typed)
}
