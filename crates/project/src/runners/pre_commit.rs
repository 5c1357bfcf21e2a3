//! The hooks of pre-commit and prek.

use andon_shell::checks::CheckKind;
use andon_shell::{Command, Options, Word};
use andon_text::listed;

use super::Call;
use crate::data::Data;
use crate::resolver::Resolver;
use crate::template::appended;

pub(crate) const FILES: &[&str] =
    &[".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml"];

/// What the published hooks run whose id is not simply their program.
const HOOKS: &[(&str, &str)] = &[
    ("ruff, ruff-check", "ruff check"),
    ("ruff-format", "ruff format"),
    ("black-jupyter", "black"),
    ("prettier", "prettier --write"),
    ("biome-check", "biome check --write"),
    ("biome-ci", "biome ci"),
    ("golangci-lint, golangci-lint-full", "golangci-lint run"),
    ("go-fmt", "gofmt -l -w"),
    ("go-vet", "go vet ./..."),
    ("fmt, cargo-fmt", "cargo fmt"),
    ("clippy, cargo-clippy", "cargo clippy"),
    ("cargo-check", "cargo check"),
];
const VALUED: &str = "-c, --config, --hook-stage, --stage, --color, -s, --from-ref, -o, --to-ref";

pub(super) fn run(resolver: &mut Resolver, command: &Command) {
    let options = Options::read(&command.args, VALUED);
    let words = options.words();
    let operands = match words.split_first() {
        Some((&"run", operands)) => operands,
        Some(_) => return,
        None => &[],
    };
    // `--files` takes every word that follows it.
    let before_files = command.args.iter().take_while(|word| word.text != "--files");
    let (ids, files): (Vec<&str>, Vec<&str>) = operands
        .iter()
        .partition(|operand| before_files.clone().any(|word| word.text == **operand));
    let stage = options.value("--hook-stage, --stage").map_or("commit", |word| &word.text);
    let found = resolver.project.nearest(command.cwd.as_deref(), FILES);
    let config = found.as_ref().map(|(_, file)| resolver.project.data(file)).unwrap_or_default();
    let cwd = found.map(|(folder, _)| folder).or(command.cwd.clone());
    let call = Call::new("pre-commit", None, cwd);

    let is_chosen = |hook: &&Data| {
        let stages = hook["stages"].or(&config["default_stages"]);
        let is_stage =
            |own: &str| own.trim_start_matches("pre-") == stage.trim_start_matches("pre-");
        (ids.is_empty() || ids.iter().any(|id| hook["id"].is(id) || hook["alias"].is(id)))
            && (!stages.exists() || stages.texts().any(is_stage))
    };
    let hooks = config["repos"].items().iter().flat_map(|repo| repo["hooks"].items());
    let mut runs = resolver.apart(|resolver| match config.exists() {
        true => hooks
            .filter(is_chosen)
            .for_each(|own| hook(resolver, &call, own["id"].text().unwrap_or_default(), own)),
        false => ids.iter().for_each(|id| hook(resolver, &call, id, &Data::Empty)),
    });
    // Hooks that no tool stands for, such as `trailing-whitespace`, still fail the run.
    if !runs.has_known() {
        runs.has_unknown = true;
        runs = call.of("lint", &[]).settle(runs, &[]);
        runs.has_unknown = !config.exists() && ids.is_empty();
        let task = ids.first().copied().unwrap_or("pre-commit");
        runs.checks.iter_mut().for_each(|check| check.task = Some(task.to_owned()));
    }
    for check in runs.checks.iter_mut().filter(|_| !options.has("-a, --all-files")) {
        match files.is_empty() {
            true => check.filters.push("changed files".to_owned()),
            false => check.paths = files.iter().map(|&file| file.to_owned()).collect(),
        }
    }
    resolver.add(runs);
}

fn hook(resolver: &mut Resolver, call: &Call, id: &str, hook: &Data) {
    let args: Vec<Word> = hook["args"].texts().map(Word::plain).collect();
    let cwd = call.cwd.as_deref();
    if let Some(entry) = hook["entry"].text() {
        if !listed(
            "fail, pygrep, docker, docker_image",
            hook["language"].text().unwrap_or_default(),
        ) {
            resolver
                .task(&call.of(id, &[]), |resolver| resolver.shell(&appended(entry, &args), cwd));
        }
        return;
    }
    let program = HOOKS.iter().find(|(ids, _)| listed(ids, id)).map_or(id, |(_, program)| program);
    let files = if listed("cargo*, go *, golangci*", program) { "" } else { "." };
    let line = format!("{} {files}", appended(program, &args));
    let mut runs = resolver.apart(|resolver| resolver.shell(&line, cwd));
    runs.checks.retain(|check| check.kind != CheckKind::Other);
    runs.checks.iter_mut().for_each(|check| check.task = Some(id.to_owned()));
    runs.has_unknown = false;
    resolver.add(runs);
}
