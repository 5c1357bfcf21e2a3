//! What a project with no CI is checked by: its tasks of the usual names, or else its stack's tools.

use std::path::Path;

use andon_shell::checks::{Check, CheckKind};
use andon_text::{listed, shell_word};

use super::ProjectCheck;
use super::step::entry;
use crate::project::Project;
use crate::runners::{just, make, mise, pre_commit, taskfile, tox};

/// The usual names for each kind of task, the likeliest first.
const NAMES: [&str; 5] = [
    "test tests test:unit test-unit unit",
    "lint lint:check clippy",
    "typecheck type-check check-types check:types tsc:check tsc types mypy phpstan",
    "format:check fmt:check format-check fmt-check check-format check:format check-fmt",
    "check verify",
];

/// A file, a text that it has to hold, and the command that then applies. Of those for one kind of
/// check and one stack, the first holds.
const TOOLS: &[(&str, &str, &str)] = &[
    ("Cargo.toml", "[workspace]", "cargo test --workspace"),
    ("Cargo.toml", "[package]", "cargo test"),
    ("go.mod", "", "go test ./..."),
    (".golangci.*", "", "golangci-lint run"),
    ("pytest.ini, conftest.py", "", "pytest"),
    ("pyproject.toml, setup.cfg", "pytest", "pytest"),
    ("manage.py", "django", "python manage.py test"),
    ("ruff.toml, .ruff.toml", "", "ruff check"),
    ("pyproject.toml", "[tool.ruff", "ruff check"),
    ("mypy.ini", "", "mypy ."),
    ("pyproject.toml", "[tool.mypy]", "mypy ."),
    ("mvnw", "", "./mvnw test"),
    ("pom.xml", "", "mvn test"),
    ("gradlew", "", "./gradlew test"),
    ("build.gradle*, settings.gradle*", "", "gradle test"),
    ("build.sbt", "", "sbt test"),
    ("mix.exs", "", "mix test"),
    (".rspec", "", "bundle exec rspec"),
    ("Gemfile", "rspec", "bundle exec rspec"),
    ("Rakefile", "Rails.application", "bin/rails test"),
    ("Rakefile", "TestTask", "bundle exec rake test"),
    (".rubocop.yml", "", "bundle exec rubocop"),
    ("phpunit.xml*, phpunit.dist.xml", "", "vendor/bin/phpunit"),
    ("Package.swift", "testTarget", "swift test"),
    ("pubspec.yaml", "flutter_test", "flutter test"),
    ("pubspec.yaml", " test:", "dart test"),
    ("build.zig", "\"test\"", "zig build test"),
];
const JAVASCRIPT_LOCKS: [(&str, &str); 4] =
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];
const PYTHON_LOCKS: [(&str, &str); 3] =
    [("uv.lock", "uv run "), ("poetry.lock", "poetry run "), ("pdm.lock", "pdm run ")];
const NOT_PARTS: &str =
    "node_modules, vendor, third_party, target, dist, build, docs, doc, example*,
    sample*, test*, fixtures, e2e, website, .*, _*";
/// A project with one of these at its top is built as a whole, whatever its folders hold.
const BUILD_FILES: &str = "CMakeLists.txt, meson.build, configure.ac, MODULE.bazel, WORKSPACE";
const MOST_PARTS: usize = 24;

/// A runner's tasks: what is typed before a name, the file, and the names.
type Tasks = (String, String, Vec<String>);

pub(super) fn entries(project: &Project) -> Vec<ProjectCheck> {
    let entries = in_folder(project, "");
    let is_one_project = project.list(project.root).iter().any(|name| listed(BUILD_FILES, name));
    if !entries.is_empty() || is_one_project {
        return entries;
    }
    // With nothing at the top, the project may be in parts, such as `backend` and `web`.
    let names = project.list(project.root);
    let parts = names.iter().filter(|name| !listed(NOT_PARTS, name) && !name.contains('.'));
    let only_for = |part: &String| {
        let only_for = super::step::globs([format!("{part}/**").as_str()].into_iter());
        in_folder(project, part)
            .into_iter()
            .map(move |entry| ProjectCheck { only_for: only_for.clone(), ..entry })
    };
    parts.take(MOST_PARTS).flat_map(only_for).collect()
}

fn in_folder(project: &Project, part: &str) -> Vec<ProjectCheck> {
    let folder = project.root.join(part);
    let entry = |line: &str, file: &str| {
        let line = if part.is_empty() {
            line.to_owned()
        } else {
            format!("cd {} && {line}", shell_word(part))
        };
        entry(project, &line, &project.relative(&folder.join(file))?)
    };
    let mut entries: Vec<ProjectCheck> = Vec::new();
    // An entry is wanted if it checks something of a kind, and for a stack, that no earlier one does.
    let mut add = |entry: Option<ProjectCheck>| {
        let is_new = |entry: &ProjectCheck| {
            let earlier = || entries.iter().flat_map(|entry| &entry.checks);
            // Most tools build as they go, and `check` may mean anything, so those say little.
            let counts = |check: &&Check| check.kind < CheckKind::Build || entries.is_empty();
            entry.checks.iter().filter(counts).any(|check| {
                !earlier().any(|other| {
                    other.kind == check.kind
                        && (other.stack == check.stack
                            || other.stack.is_none()
                            || check.stack.is_none())
                })
            })
        };
        let entry = entry.filter(is_new);
        entries.extend(entry);
    };
    for (runner, file, tasks) in runners(project, &folder) {
        for names in NAMES {
            let names = names.split(' ').filter(|name| tasks.iter().any(|task| task == name));
            let mut lines = names.map(|name| match (runner.as_str(), name) {
                ("npm run" | "pnpm run" | "yarn run", "test") => runner.replace("run", name),
                _ => format!("{runner} {name}"),
            });
            add(lines.find_map(|line| entry(&line, &file)));
        }
    }
    if let Some(config) = tox::Config::read(project, &folder) {
        let file = config.source.to_string_lossy();
        add(entry("tox -e py", &file));
        for name in config.default_names() {
            add(entry(&format!("tox -e {}", shell_word(&name)), &file));
        }
    }
    if let Some(file) = project.first(&folder, pre_commit::FILES) {
        add(entry("pre-commit run --all-files", &file.to_string_lossy()));
    }
    for (line, file) in tools(project, &folder) {
        add(entry(&line, &file));
    }
    entries
}

fn runners(project: &Project, folder: &Path) -> Vec<Tasks> {
    let mut runners = Vec::new();
    let mut add = |runner: &str, file: &Path, names: &mut dyn Iterator<Item = &str>| {
        runners.push((
            runner.to_owned(),
            file.to_string_lossy().into_owned(),
            names.map(str::to_owned).collect(),
        ));
    };
    let file = folder.join("package.json");
    add(
        &format!("{} run", manager(project, folder)),
        &file,
        &mut project.data(&file)["scripts"].keys(),
    );
    if let Some(file) = project.first(folder, just::FILES) {
        add("just", &file, &mut just::Justfile::read(project, &file).names());
    }
    for task in mise::tasks(project, folder) {
        add("mise run", &task.source, &mut [task.name.as_str()].into_iter());
    }
    if let Some(file) = project.first(folder, make::FILES) {
        add("make", &file, &mut make::Makefile::read(project, folder, &file, &[], &[]).targets());
    }
    let tables = [
        ("task", taskfile::FILES, &["tasks"][..]),
        ("deno task", &["deno.json", "deno.jsonc"], &["tasks"]),
        ("composer", &["composer.json"], &["scripts"]),
        ("poe", &["pyproject.toml"], &["tool", "poe", "tasks"]),
        ("pdm run", &["pyproject.toml"], &["tool", "pdm", "scripts"]),
    ];
    for (runner, files, keys) in tables {
        if let Some(file) = project.first(folder, files) {
            add(
                runner,
                &file,
                &mut keys.iter().fold(&*project.data(&file), |data, key| &data[key]).keys(),
            );
        }
    }
    runners
}

fn manager(project: &Project, folder: &Path) -> &'static str {
    let manifest = project.data(&folder.join("package.json"));
    let declared = manifest["packageManager"].text().unwrap_or_default();
    let mut locks = JAVASCRIPT_LOCKS.iter();
    let found = locks.clone().find(|(_, manager)| declared.starts_with(manager));
    found
        .or_else(|| locks.find(|(lock, _)| project.has(folder, lock)))
        .map_or("npm", |(_, manager)| manager)
}

/// The stacks' own commands that apply in a folder, each with the file that shows it.
fn tools(project: &Project, folder: &Path) -> Vec<(String, String)> {
    let names = project.list(folder);
    let lock = PYTHON_LOCKS.iter().find(|(lock, _)| project.has(folder, lock));
    let applies = |&(files, text, line): &(&str, &str, &str)| {
        let holds = |name: &str| {
            text.is_empty()
                || project.text(&folder.join(name)).is_some_and(|own| own.contains(text))
        };
        let file = names.iter().find(|name| listed(files, name) && holds(name))?;
        let wrapper =
            lock.filter(|_| listed("py*, ruff*, mypy*", line)).map_or("", |(_, wrapper)| wrapper);
        Some((format!("{wrapper}{line}"), file.clone()))
    };
    let solution = names.iter().find(|name| name.ends_with(".sln") || name.ends_with(".slnx"));
    let dotnet = solution.map(|file| ("dotnet test".to_owned(), file.clone()));
    TOOLS.iter().filter_map(applies).chain(dotnet).collect()
}
