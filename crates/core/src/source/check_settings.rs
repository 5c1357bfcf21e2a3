//! The files, and the parts of manifests, that say how a project is checked.

use std::collections::BTreeMap;

use andon_text::{Phrases, listed};
use serde_json::Value;

use super::directives::changed_lines;
use crate::files;

/// What a changed setting decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Tests,
    /// Lint or formatting.
    Lint,
    Types,
    Task,
    /// Dependencies, and whatever else the product is built from.
    Product,
}

/// In lower case.
static FILES: [(Setting, Phrases); 4] = [
    (
        Setting::Tests,
        Phrases::new(
            "pytest.ini, pytest.toml, conftest.py, .coveragerc, jest.config.*, jest.setup.*,
            vitest.config.*, vitest.workspace.*, vite.config.*, playwright.config.*,
            cypress.config.*, karma.conf.*, .mocharc*, .nycrc*, .c8rc*, bunfig.toml, .rspec,
            nextest.toml, phpunit.xml*, dart_test.yaml, test_helper.exs, testng.xml, .runsettings",
        ),
    ),
    (
        Setting::Lint,
        Phrases::new(
            ".eslintrc*, eslint.config.*, .eslintignore, biome.json*, .oxlintrc*, .prettier*,
            prettier.config.*, .stylelint*, stylelint.config.*, .markdownlint*, ruff.toml, .ruff.toml,
            .flake8, .pylintrc, pylintrc, .bandit, .golangci.*, staticcheck.conf, clippy.toml,
            .clippy.toml, rustfmt.toml, .rustfmt.toml, .rubocop*, .standard.yml, .swiftlint*,
            .clang-tidy, .clang-format, detekt*, checkstyle*, phpcs.xml*, .php-cs-fixer*, .credo.exs,
            .shellcheckrc, .yamllint*, .editorconfig, .globalconfig, .pre-commit-config.*",
        ),
    ),
    (
        Setting::Types,
        Phrases::new(
            "tsconfig*, jsconfig*, .flowconfig, mypy.ini, .mypy.ini, pyrightconfig.json, ty.toml,
            phpstan*, psalm*, analysis_options.yaml, .dialyzer_ignore*",
        ),
    ),
    (
        Setting::Task,
        Phrases::new(
            "makefile, gnumakefile, justfile, .justfile, taskfile.*, rakefile, noxfile.py, mise.toml,
            .mise.toml, turbo.json",
        ),
    ),
];

/// The words in the name of a manifest's section or key.
static SECTIONS: [(Setting, Phrases); 5] = [
    (Setting::Product, Phrases::new("dependencies, devDependencies")),
    (Setting::Tests, Phrases::new("pytest, coverage, jest, mocha, ava, nyc, c8, test")),
    (
        Setting::Lint,
        Phrases::new(
            "lint, lints, ruff, flake8, pylint, pycodestyle, black, isort, bandit, eslint*, prettier,
            stylelint, xo, fmt",
        ),
    ),
    (Setting::Types, Phrases::new("mypy, pyright, basedpyright, ty, compilerOptions")),
    (Setting::Task, Phrases::new("scripts, tasks, testenv, tox, poe, taskipy")),
];
static MANIFESTS: Phrases = Phrases::new(
    "package.json, composer.json, deno.json, pyproject.toml, cargo.toml, setup.cfg, tox.ini",
);
/// Build scripts have no sections, so the changed lines themselves have to tell.
static BUILD_LINES: [(Setting, Phrases); 2] = [
    (
        Setting::Tests,
        Phrases::new(
            "skipTests, test.skip, testFailureIgnore, ignoreFailures, <exclude>, excludeTests,
            exclude ', exclude \", exclude(\", <Compile Remove",
        ),
    ),
    (
        Setting::Lint,
        Phrases::new("Werror, -Wno-, NoWarn, WarningsAsErrors, failOnViolation, failOnWarning"),
    ),
];

pub(crate) fn holds_settings(path: &str) -> bool {
    let name = files::name(path).to_ascii_lowercase();
    let is_known = MANIFESTS.has(&name) || is_build_script(&name) || by_name(&name).is_some();
    is_known && !files::is_outside(path) && !files::is_cache(path)
}

/// What the change to such a file bears on. `texts` are its two versions, if they are known.
pub(crate) fn changed_settings(path: &str, texts: Option<(&str, &str)>) -> Vec<Setting> {
    let name = files::name(path).to_ascii_lowercase();
    let in_lines = || {
        let (old, new) = texts.map(|(before, after)| changed_lines(before, after))?;
        let differs = |sign: &str| old.matches(sign).count() != new.matches(sign).count();
        let is_changed = |signs: &Phrases| {
            signs.iter().any(differs) || (new.lines().count() == 1 && signs.occurs_in(new))
        };
        BUILD_LINES.iter().find(|(_, signs)| is_changed(signs)).map(|(setting, _)| *setting)
    };
    match texts {
        Some((before, after)) if MANIFESTS.has(&name) => {
            let (old, new) = (sections(&name, before), sections(&name, after));
            let changed = old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key));
            changed.map(|key| by_section(key)).collect()
        }
        _ if is_build_script(&name) => {
            vec![in_lines().or(by_name(&name)).unwrap_or(Setting::Product)]
        }
        _ => vec![by_name(&name).unwrap_or(Setting::Product)],
    }
}

/// Whether it may say how the product is compiled.
pub(crate) fn is_build_script(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    listed("pom.xml, build.gradle*, cmakelists.txt, makefile, directory.build.props", &name)
        || name.ends_with(".csproj")
}

fn by_name(name: &str) -> Option<Setting> {
    FILES.iter().find(|(_, names)| names.has(name)).map(|(setting, _)| *setting)
}

fn by_section(key: &str) -> Setting {
    let has =
        |names: &Phrases| key.split(|c: char| !c.is_alphanumeric()).any(|word| names.has(word));
    SECTIONS.iter().find(|(_, names)| has(names)).map_or(Setting::Product, |(setting, _)| *setting)
}

/// The text under each top-level key of JSON, or each heading of TOML or INI.
fn sections(name: &str, text: &str) -> BTreeMap<String, String> {
    if name.ends_with(".json") {
        return match serde_json::from_str(text) {
            Ok(Value::Object(keys)) => {
                keys.into_iter().map(|(key, it)| (key, it.to_string())).collect()
            }
            _ => BTreeMap::from([(String::new(), text.to_owned())]),
        };
    }
    let (mut sections, mut heading) = (BTreeMap::<String, String>::new(), "");
    for line in text.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
        match line.starts_with('[') && line.ends_with(']') {
            true => heading = line,
            false => sections.entry(heading.to_owned()).or_default().push_str(line),
        }
    }
    sections
}

#[cfg(test)]
mod tests {
    use super::Setting::*;
    use super::*;

    #[test]
    fn a_manifest_is_judged_by_the_part_that_changed() {
        for (path, before, after, expected) in [
            ("package.json", r#"{"scripts":{"a":"b"}}"#, r#"{"scripts":{"a":"c"}}"#, Task),
            ("package.json", "{}", r#"{"devDependencies":{"jest":"1"}}"#, Product),
            (
                "pyproject.toml",
                "[project]\na = 1\n",
                "[project]\na = 1\n\n[tool.ruff]\nb = 2\n",
                Lint,
            ),
            ("pyproject.toml", "[project]\na = 1\n", "[project]\na = 2\n", Product),
            ("Cargo.toml", "", "[lints.clippy]\nall = 'allow'\n", Lint),
            ("pom.xml", "<a/>\n", "<a/>\n<skipTests>true</skipTests>\n", Tests),
            ("pom.xml", "<version>1</version>\n", "<version>2</version>\n", Product),
        ] {
            let found = changed_settings(path, Some((before, after)));
            assert!(!found.is_empty() && found.iter().all(|it| *it == expected), "{after}");
        }
    }
}
