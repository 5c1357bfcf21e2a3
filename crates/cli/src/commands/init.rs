//! `andon init`: a short config that suits the repository.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use andon_store::file;
use andon_text::listed;
use serde_json::{Value, json};

use crate::arguments::Format;
use crate::context;
use crate::failure::{DONE, Failure, Outcome, failure};
use crate::output::say;

/// A file at the top of a project, a text that it has to hold, and the test command that follows.
const TEST_COMMANDS: &[(&str, &str, &str)] = &[
    ("Cargo.toml", "[workspace]", "cargo test --workspace"),
    ("Cargo.toml", "", "cargo test"),
    ("go.mod", "", "go test ./..."),
    ("manage.py", "", "python manage.py test"),
    ("pytest.ini", "", "pytest"),
    ("pyproject.toml", "", "pytest"),
    ("setup.py", "", "pytest"),
    ("Gemfile", "rspec", "bundle exec rspec"),
    ("mix.exs", "", "mix test"),
    ("pom.xml", "", "mvn test"),
    ("gradlew", "", "./gradlew test"),
    ("Makefile", "\ntest:", "make test"),
];
const LOCK_FILES: [(&str, &str); 3] =
    [("pnpm-lock.yaml", "pnpm test"), ("yarn.lock", "yarn test"), ("bun.lock", "bun run test")];
const TEST_FOLDERS: &str = "tests, test, spec, __tests__, e2e";
const MIGRATION_FOLDERS: &str = "migrations, migration, migrate, alembic";
const SKIPPED_FOLDERS: &str = "node_modules, target, vendor, venv, build, dist, .*, !*";
const DEEPEST: usize = 3;
const MOST_FOLDERS: usize = 6;

pub(crate) fn run(format: Format) -> Outcome {
    let root = context::root()?;
    let (command, folder) = (test_command(&root), root.join(".andon"));
    let (tests, migrations) = (folders(&root, TEST_FOLDERS), folders(&root, MIGRATION_FOLDERS));
    fs::create_dir_all(&folder)?;
    let written = match folder.join("config.yml").exists() {
        true => Err(ErrorKind::AlreadyExists.into()),
        false => create(&folder.join("config.yaml"), &text(command, &tests, &migrations)),
    };
    written.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            Failure::new("this project has a config already, and it is left as it is")
                .hint("`andon config show` prints the values in force.")
        }
        _ => failure!(".andon/config.yaml cannot be written: {error}"),
    })?;
    // An existing `.gitignore` is left alone.
    _ = create(&folder.join(".gitignore"), "config.local.yaml\n");

    let file = ".andon/config.yaml";
    let json =
        json!({ "file": file, "test_command": command, "tests": tests, "migrations": migrations });
    format.print(&json, || say!("Wrote {file}. Read it, then commit it for your team."));
    DONE
}

fn create(path: &Path, text: &str) -> std::io::Result<()> {
    fs::File::create_new(path)?.write_all(text.as_bytes())
}

fn text(command: Option<&str>, tests: &[String], migrations: &[String]) -> String {
    let verify = command.map_or("# verify: [\"make test\"]".to_owned(), |command| {
        format!("verify: {}", json!([command]))
    });
    let tests = if tests.is_empty() { json!(["tests/acceptance"]) } else { json!(tests) };
    let irreversible = match migrations.is_empty() {
        true => "# plan: { irreversible: [\"migrations\"] }".to_owned(),
        false => format!("plan:\n  irreversible: {}", json!(migrations)),
    };
    format!(
        "# Every key is optional. `andon config check` finds mistakes, and `andon explain GATE` describes a gate.
version: 1

# observe records and says nothing; strict suits unattended pipelines.
profile: standard

# What must have passed since the last edit before the agent says that it is done.
{verify}

# Changes here are hard to undo, so a plan that makes one has to be grounded.
{irreversible}

# Files that the agent may not change. Editing tests is normal, so pin only those that define success.
# protect: {tests}

# Each gate's level: off, observe, warn, pause, escalate or block.
# gates:
#   plan-required: block
"
    )
}

fn test_command(root: &Path) -> Option<&'static str> {
    let read = |name: &str| file::read_text(&root.join(name), 1024 * 1024).ok();
    let package: Value =
        serde_json::from_str(&read("package.json").unwrap_or_default()).unwrap_or_default();
    let script = package["scripts"]["test"].as_str();
    if script.is_some_and(|script| !script.contains("no test specified")) {
        let locked = LOCK_FILES.iter().find(|(lock, _)| root.join(lock).exists());
        return Some(locked.map_or("npm test", |(_, command)| command));
    }
    TEST_COMMANDS.iter().find_map(|&(name, text, command)| {
        format!("\n{}", read(name)?).contains(text).then_some(command)
    })
}

/// The folders with one of these names near the top of the tree, shallowest first.
fn folders(root: &Path, names: &str) -> Vec<String> {
    let (mut found, mut level) = (Vec::new(), vec![String::new()]);
    for _ in 0..DEEPEST {
        let mut next = Vec::new();
        for parent in level {
            let entries = file::entries(&root.join(&parent));
            let inner = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            for name in inner.filter_map(|entry| entry.file_name().into_string().ok()) {
                let is_pattern = name.contains(['*', '?', '[', '{', '\\']);
                if listed(names, &name) {
                    found.push(format!("{parent}{name}"));
                } else if !is_pattern && !listed(SKIPPED_FOLDERS, &name) {
                    next.push(format!("{parent}{name}/"));
                }
            }
        }
        level = next;
    }
    // A name with no slash matches at any depth, and so can stand for a long list.
    if found.len() > MOST_FOLDERS {
        found =
            found.iter().filter_map(|path| path.rsplit('/').next().map(str::to_owned)).collect();
    }
    found.sort();
    found.dedup();
    found
}
