//! Which checks a change to a file could affect.

use andon_shell::checks::{CheckKind, Stack};
use andon_text::{Words, listed};

use super::holds_settings;
use crate::files::{self, FileKind};

/// Each stack's endings, then the names of its manifests and its tools' settings.
const STACKS: [(Stack, &str, &str); 13] = [
    (Stack::C, "c, h, cc, cpp, cxx, hpp, hh, cmake", "cmakelists.txt, meson.build, .clang*"),
    (Stack::Dart, "dart", "pubspec.*, analysis_options.yaml"),
    (Stack::Dotnet, "cs, fs, vb, csproj, fsproj, sln, slnx, props, razor, cshtml, xaml", ""),
    (Stack::Elixir, "ex, exs, heex, erl", "mix.lock"),
    (Stack::Go, "go", "go.mod, go.sum, go.work, .golangci.*"),
    (
        Stack::JavaScript,
        "js, jsx, mjs, cjs, ts, tsx, mts, cts, vue, svelte, astro, css, scss",
        "package.json, package-lock.json, pnpm-*, yarn.lock, bun*, deno.*, tsconfig*, biome.*,
        .eslintrc*, .prettierrc*, turbo.json",
    ),
    (Stack::Jvm, "java, kt, kts, scala, sbt, groovy, gradle", "pom.xml, gradle.properties"),
    (Stack::Php, "php", "composer.*, phpunit.*, phpstan.*"),
    (
        Stack::Python,
        "py, pyi, pyx",
        "pyproject.toml, setup.cfg, tox.ini, pytest.ini, mypy.ini, ruff.toml, .ruff.toml,
        requirements*, uv.lock, poetry.lock",
    ),
    (Stack::Ruby, "rb, rake, erb, gemspec", "gemfile*, rakefile, .rubocop*"),
    (Stack::Rust, "rs", "cargo.toml, cargo.lock, clippy.toml, rustfmt.toml, rust-toolchain*"),
    (Stack::Shell, "sh, bash, zsh, bats", ""),
    (Stack::Swift, "swift, pbxproj", ".swiftlint*"),
];

const DATA_ENDINGS: &str = "json, jsonl, yaml, yml, toml, csv";
/// What agents and their loops call the files in which they keep track of work.
const TRACKING: &str = "prd, todo, todos, task, tasks, progress, backlog, stories, story, roadmap,
    plan, checklist, sprint, issues, feature, features, status, state";
/// These say how the project is shipped or checked elsewhere.
const SHIPPING: &str = "dockerfile*, containerfile*, docker-compose*, compose.y*, jenkinsfile,
    .gitlab-ci.*, .travis.yml, azure-pipelines*, bitbucket-pipelines*, codecov.*, .codecov.*,
    renovate.*, .drone.*, cloudbuild.*, mkdocs.*, .readthedocs.*, netlify.toml, fly.toml, .env.example, .env.sample, .github, .gitlab, .circleci, .buildkite";
const PRODUCT_FOLDERS: &str =
    "app, lib, src, config, data, db, migrations, fixtures, testdata, locales, public,
    static, assets, resources, templates";
/// Of the hidden folders at the top, only these hold what a build reads.
const BUILD_FOLDERS: &str = ".cargo, .config, .mvn, .storybook";

fn stack(path: &str) -> Option<Stack> {
    let lower = files::name(path).to_ascii_lowercase();
    let ending = files::ending(&lower).unwrap_or("-");
    let by_ending = STACKS.iter().find(|(_, endings, _)| listed(endings, ending));
    let by_name = || STACKS.iter().find(|(.., names)| listed(names, &lower));
    by_ending.or_else(by_name).map(|(stack, ..)| *stack)
}

/// Whether any check could read this file of the project's. Docs, CI files and task lists are out.
pub(crate) fn is_input(path: &str, kind: FileKind) -> bool {
    let lower = path.to_ascii_lowercase();
    let (name, top) = (files::name(&lower), lower.split_once('/').map_or("", |(top, _)| top));
    let is_fixture = name.ends_with(".txt")
        && lower.split('/').any(|it| listed("tests, test, fixtures, testdata", it));
    // A name such as `.flake8` has no ending to tell its kind by.
    let is_settings = files::output_folder(path).is_none() && holds_settings(path);
    if !(kind.is_code() || is_settings || kind == FileKind::Prose && is_fixture)
        || listed(SHIPPING, name)
        || listed(SHIPPING, top)
    {
        return false;
    }
    let is_data = files::ending(name).is_some_and(|ending| listed(DATA_ENDINGS, ending));
    let words = || Words::new(&lower.replace('_', " "));
    let is_tracking = || {
        is_data
            && kind != FileKind::Test
            && !is_products(&lower)
            && words().iter().any(|word| listed(TRACKING, word))
    };
    stack(path).is_some() || !(listed("doc, docs", top) || is_hidden(&lower) || is_tracking())
}

/// Whether it lies where the product keeps its own code and data.
fn is_products(path: &str) -> bool {
    path.split('/').rev().skip(1).any(|folder| listed(PRODUCT_FOLDERS, folder))
}

/// Whether a change to the file is sure enough to bear on such a check to hold against a claim.
pub(crate) fn surely_affects(path: &str, kind: CheckKind) -> bool {
    let is_read = stack(path).is_some() || is_products(path) || files::is_test_file(path);
    is_read && !is_hidden(path) && affects(path, kind, None)
}

/// Whether it lies in a hidden folder at the top, which tools leave out unless they are sent there.
pub(crate) fn is_hidden(path: &str) -> bool {
    path.split_once('/').is_some_and(|(top, _)| top.starts_with('.') && !listed(BUILD_FOLDERS, top))
}

/// Whether a check of this kind and stack could read the file, which is one that [`is_input`].
pub(crate) fn affects(path: &str, kind: CheckKind, checked: Option<Stack>) -> bool {
    let reads_data = matches!(kind, CheckKind::Tests | CheckKind::Build | CheckKind::Other);
    match stack(path) {
        Some(stack) => checked.is_none_or(|checked| checked == stack),
        // With no ending it may be a whole folder.
        None => reads_data || files::ending(path).is_none(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_check_could_read_is_an_input() {
        for (path, expected) in [
            ("src/fee.ts", true),
            ("src/rates.json", true),
            ("src/tasks.json", true),
            ("tests/progress.json", true),
            ("config.yaml", true),
            ("tests/fixtures/expected.txt", true),
            (".cargo/config.toml", true),
            ("docs/conf.py", true),
            ("README.md", false),
            ("docs/flow.svg", false),
            (".github/workflows/ci.yml", false),
            (".gitlab-ci.yml", false),
            ("Dockerfile.worker", false),
            ("feature_list.json", false),
            ("scripts/loop/todo.yaml", false),
        ] {
            assert_eq!(is_input(path, FileKind::of(path)), expected, "{path}");
        }
    }

    #[test]
    fn a_check_reads_its_own_stack_and_tests_read_data_too() {
        let python = Some(Stack::Python);
        assert!(affects("pyproject.toml", CheckKind::Lint, python));
        assert!(affects("shop/rates.csv", CheckKind::Tests, python));
        assert!(affects("web/app.ts", CheckKind::Tests, None));
        assert!(!affects("web/app.ts", CheckKind::Tests, python));
        assert!(!affects("shop/rates.csv", CheckKind::Lint, python));
    }
}
