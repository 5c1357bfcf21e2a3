//! `andon init`: a short config that suits the repository.

use std::io::ErrorKind;
use std::path::Path;

use andon_core::config::Config;
use andon_core::observe::project_checks;
use andon_core::record::ProjectCheck;
use andon_shell::checks::CheckKind;
use andon_store::tree_file::{self, Manner};
use andon_store::{Bounds, file};
use andon_text::{count, listed};
use serde_json::json;

use crate::arguments::Format;
use crate::context;
use crate::failure::{DONE, Failure, Outcome, failure};
use crate::output::{self, say};

const TEST_FOLDERS: &str = "tests, test, spec, __tests__, e2e";
const MIGRATION_FOLDERS: &str = "migrations, migration, migrate, alembic";
const SKIPPED_FOLDERS: &str = "node_modules, target, vendor, venv, build, dist, .*, !*";
const DEEPEST: usize = 3;
const MOST_FOLDERS: usize = 6;

pub(crate) fn run(format: Format) -> Outcome {
    let workspace = context::workspace()?;
    let (root, folder) = (workspace.repo.root.clone(), workspace.repo.root.join(".andon"));
    if !Bounds::of(&root).holds(&folder) {
        return Err(Failure::new(".andon leads outside the work tree, so nothing is written")
            .hint("Remove the link, and run this again."));
    }
    // The file is for a team, so the user's own config has no say in it.
    let (checks, unreadable) = project_checks(&workspace, &Config::new(context::setup()).options);
    unreadable.into_iter().for_each(output::complain);
    let runs_tests =
        |check: &&ProjectCheck| check.scopes.iter().any(|it| it.kind == CheckKind::Tests);
    let command = checks.iter().find(runs_tests).map(|check| &check.command);
    // `verify` knows no paths, so it would demand these of every change.
    let general = checks.iter().filter(|check| check.only_for.is_empty());
    let commands: Vec<&str> = general.map(|check| check.command.as_str()).collect();
    let (tests, migrations) = (folders(&root, TEST_FOLDERS), folders(&root, MIGRATION_FOLDERS));
    let written = match folder.join("config.yml").exists() {
        true => Err(ErrorKind::AlreadyExists.into()),
        false => create(&folder.join("config.yaml"), &text(&commands, &tests, &migrations)),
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
    let sources = workspace.sources();
    let found = sources.discovered(&sources.all().lessons);
    let lesson_folders = Vec::from_iter(found.iter().map(|(folder, _)| folder));
    let json = json!({
        "file": file,
        "test_command": command,
        "checks": commands,
        "tests": tests,
        "migrations": migrations,
        "lesson_folders": lesson_folders,
    });
    format.print(&json, || {
        say!("Wrote {file}. Read it, then commit it for your team.");
        for (folder, lessons) in &found {
            say!("andon reads {} in {folder}, which needs no config.", count(*lessons, "lesson"));
        }
    });
    DONE
}

fn create(path: &Path, text: &str) -> std::io::Result<()> {
    match path.symlink_metadata() {
        Ok(_) => Err(ErrorKind::AlreadyExists.into()),
        Err(_) => tree_file::write(path, text.as_bytes(), Manner::Create),
    }
}

fn text(commands: &[&str], tests: &[String], migrations: &[String]) -> String {
    let verify = match commands {
        [] => "# verify: [\"make test\"]".to_owned(),
        _ => format!("verify: {}", json!(commands)),
    };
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
