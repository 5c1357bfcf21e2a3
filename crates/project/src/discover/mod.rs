//! The checks that a project expects of a change.

mod condition;
mod conventions;
mod github;
mod gitlab;
mod line;
mod programs;
mod select;
mod step;

use std::path::Path;

use andon_shell::checks::{Check, CheckKind};
use andon_text::listed;

use crate::project::{Files, Project};
use crate::runners::{just, make, mise, pre_commit, script, taskfile};
use step::Step;

/// The files that are read or looked for, besides those of the runners' own lists.
const SOURCES: &str = "package.json, pnpm-workspace.yaml, pnpm-lock.yaml, yarn.lock, bun.lock,
    bun.lockb, deno.json, deno.jsonc, composer.json, tox.ini, tox.toml, pyproject.toml, setup.cfg,
    pytest.ini, conftest.py, manage.py, uv.lock, poetry.lock, pdm.lock, ruff.toml, .ruff.toml,
    mypy.ini, Cargo.toml, go.mod, .golangci.*, pom.xml, mvnw, gradlew, build.gradle*, mix.exs,
    settings.gradle*, Gemfile, Rakefile, .rspec, .rubocop.yml, phpunit.xml*, phpunit.dist.xml,
    CMakeLists.txt, meson.build,
    configure.ac, MODULE.bazel, WORKSPACE, Package.swift, pubspec.yaml, build.zig, build.sbt, action.yml, action.yaml, Taskfile*";
const SOURCE_ENDINGS: &str = "mk, just, sh, bash, sln, slnx";
const SOURCE_FOLDERS: &str = ".github/workflows/*, .gitlab/*, .gitlab-ci/*, .cargo/config.toml";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProjectCheck {
    /// What to type at the top of the work tree, such as `npm run lint` or `cd web && pnpm test`.
    pub command: String,
    /// The file that asks for it, relative to the work tree.
    pub source: String,
    /// What [`resolve`](crate::resolve) gives for the command. It is never empty.
    pub checks: Vec<Check>,
    /// It is owed only for changes that fit these [`Globs`](andon_text::Globs), if there are any.
    pub only_for: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Discovery {
    /// The most useful first.
    pub checks: Vec<ProjectCheck>,
    /// A sentence for each file that could not be parsed.
    pub unreadable: Vec<String>,
}

/// What CI runs on a pull request or, where that shows no check, the project's conventional tasks.
pub fn discover(root: &Path, files: &dyn Files) -> Discovery {
    let project = Project::new(root, files);
    let mut steps = github::steps(&project, github::Event::PullRequest);
    steps.extend(gitlab::steps(&project));
    let mut entries = step::entries(&project, &steps);
    // Where only a build can be seen, it usually hides the tests, or they are run by hand.
    let only_builds = |entries: &[ProjectCheck]| {
        entries.iter().flat_map(|entry| &entry.checks).all(|check| check.kind == CheckKind::Build)
    };
    if only_builds(&entries) {
        entries.extend(step::entries(&project, &github::steps(&project, github::Event::Push)));
    }
    if only_builds(&entries) {
        entries.extend(conventions::entries(&project));
    } else {
        entries.extend(stand_ins(&project, &steps, &entries));
    }
    Discovery { checks: select::shortlist(entries), unreadable: project.unreadable() }
}

/// The conventional checks of the kinds that CI leaves to workflows in other repositories.
fn stand_ins(project: &Project, steps: &[Step], found: &[ProjectCheck]) -> Vec<ProjectCheck> {
    let unseen: Vec<CheckKind> = steps.iter().filter_map(|step| step.unseen).collect();
    if unseen.is_empty() {
        return Vec::new();
    }
    let is_missing = |check: &Check| {
        check.kind < CheckKind::Build
            && (unseen.contains(&check.kind) || unseen.contains(&CheckKind::Other))
            && found.iter().flat_map(|entry| &entry.checks).all(|other| other.kind != check.kind)
    };
    let mut entries = conventions::entries(project);
    entries.retain(|entry| entry.checks.iter().any(is_missing));
    entries
}

/// Whether a change to this file, relative and with forward slashes, could change what is found.
pub fn is_source(path: &str) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let ending = name.rsplit_once('.').map(|(_, ending)| ending);
    let lists = [just::FILES, make::FILES, mise::FILES, pre_commit::FILES, taskfile::FILES];
    let is_named = |file: &&str| {
        path.strip_suffix(file).is_some_and(|above| above.is_empty() || above.ends_with('/'))
    };
    let is_in_ci_folder = folder.split('/').any(|part| listed("ci, .ci", part));
    listed(SOURCES, name)
        || listed(SOURCE_FOLDERS, path)
        || lists.iter().any(|files| files.iter().any(is_named))
        || mise::TASK_FOLDERS.iter().any(|tasks| path.contains(&format!("{tasks}/")))
        || match ending {
            Some("yml" | "yaml") => name.contains("gitlab-ci") || is_in_ci_folder,
            Some(ending) => listed(SOURCE_ENDINGS, ending),
            None => script::is_in_script_folder(path),
        }
}
