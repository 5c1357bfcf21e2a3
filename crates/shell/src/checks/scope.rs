//! How much of the code a tool's arguments cover.

use std::path::Path;

use andon_text::listed;

use super::arguments::Arguments;
use super::tool::{Operands, Tool};
use super::{Check, CheckKind};
use crate::Word;
use crate::command::{base_name, resolve};

/// An option that is in no list, such as a plugin's, narrows a run if its name has one of these.
const NARROWING: &str = "only, skip, exclude, deselect, filter, grep, shard, changed, since";
/// Unless it has one of these too, as `--forbid-only` and `--skip-gitignore` do.
const NOT_NARROWING: &str = "no, force, forbid, allow, gitignore, cache, install, errors, string,
    comma";
/// The filters of a test run that also leave code out of its build.
const TARGETS: &str =
    "--lib, --bin*, --test *, --example*, --bench*, --doc, --exclude *, --target *,
    --no-default-features, -f *, -N, -rf *, !*";
/// Naming the settings that a tool would read anyway chooses no other suite.
const USUAL_SETTINGS: &str = "jest.config.js, jest.config.ts, jest.config.cjs, jest.config.mjs,
    jest.config.json, vitest.config.ts, vitest.config.js, vitest.config.mts, vitest.config.mjs,
    vite.config.ts, vite.config.js, playwright.config.ts, playwright.config.js, cypress.config.ts,
    cypress.config.js, karma.conf.js, .mocharc.*, pytest.ini, pyproject.toml, setup.cfg, tox.ini,
    phpunit.xml, phpunit.xml.dist, phpunit.dist.xml";

pub(super) fn read(tool: &Tool, arguments: &Arguments, check: &mut Check) {
    let values = |list| arguments.among(list).filter_map(|(_, value)| value);
    if let Some(folder) = values(tool.folder).last() {
        let is_known = !folder.contains(['$', '`']);
        check.cwd = resolve(check.cwd.as_deref(), folder_of(folder)).filter(|_| is_known);
    }
    for package in values(tool.packages).flat_map(|names| names.split(',')) {
        // Maven leaves a module out with `!`.
        if package.contains(['$', '`', '!']) {
            check.filters.push(package.to_owned());
        } else {
            check.packages.push(tidy(package.trim_start_matches(':'), None));
        }
    }
    check.filters.extend(arguments.among(tool.filters).map(spelled));
    for given in arguments.options.iter().filter(|given| !given.is_known) {
        let has = |words| given.name.split(['-', '.']).any(|part| listed(words, part));
        if has(NARROWING) && !has(NOT_NARROWING) {
            check.filters.push(spelled((&given.name, given.value)));
        }
    }
    for (name, value) in arguments.among(tool.extras) {
        let parts = value.unwrap_or_default().split([',', ' ']);
        let parts = parts.filter(|part| !part.is_empty() || value.is_none());
        check.extras.extend(parts.map(|part| spelled((name, value.and(Some(part))))));
    }
    for (name, value) in arguments.among(tool.suites) {
        let value = value.map(|value| tidy(value, check.cwd.as_deref()));
        if !value.as_ref().is_some_and(|value| listed(USUAL_SETTINGS, value)) {
            check.set_apart(spelled((name, value.as_deref())));
        }
    }
    let mut paths: Vec<&str> = values(tool.paths).flat_map(|paths| paths.split(',')).collect();
    paths.extend(read_operands(tool.operands, &arguments.operands, check));
    set_paths(&paths, check);
    check.settle();
}

/// Adds what the operands say to the check, and gives those that are paths.
fn read_operands<'a>(meaning: Operands, operands: &[&'a Word], check: &mut Check) -> Vec<&'a str> {
    let (known, unknown): (Vec<&Word>, _) = operands.iter().partition(|word| word.literal);
    let known: Vec<&str> = known.into_iter().map(|word| word.text.as_str()).collect();
    check.filters.extend(unknown.iter().map(|word| word.text.clone()));
    match meaning {
        Operands::Paths => return known,
        Operands::GoPackages if operands.is_empty() => return go_packages(vec!["."], check),
        Operands::GoPackages => return go_packages(known, check),
        Operands::Labels => {
            return known.iter().map(|label| label.trim_start_matches("//")).collect();
        }
        Operands::Filters => check.filters.extend(known.into_iter().map(str::to_owned)),
        Operands::Projects => check.packages.extend(known.into_iter().filter_map(project_name)),
        Operands::Goals(_) | Operands::Ignored => {}
    }
    Vec::new()
}

/// A path takes in the folders below it, which Go does only after `...`. So a run without that
/// also keeps to packages, each named for the files of its folder: `./a/b` is `b/*.go`.
fn go_packages<'a>(mut patterns: Vec<&'a str>, check: &mut Check) -> Vec<&'a str> {
    let cwd = check.cwd.as_deref();
    if patterns.iter().any(|pattern| pattern.ends_with("...") || pattern.ends_with(".go")) {
        patterns.retain(|pattern| pattern.ends_with("...") || !tidy(pattern, cwd).is_empty());
        return patterns;
    }
    for pattern in &patterns {
        let folder = resolve(cwd, pattern).unwrap_or_else(|| pattern.into());
        let name = folder.file_name().map_or(".".into(), |name| name.to_string_lossy());
        check.packages.push(format!("{name}/*.go"));
    }
    patterns
}

fn set_paths(paths: &[&str], check: &mut Check) {
    let (unknown, known): (Vec<&str>, _) =
        paths.iter().partition(|path| path.starts_with(['$', '`']));
    check.filters.extend(unknown.into_iter().map(str::to_owned));
    // A project is its folder, whether or not the usual file in it is named.
    let tidied = |path: &&str| match base_name(path) {
        "tsconfig.json" => tidy(folder_of(path), check.cwd.as_deref()),
        _ => tidy(path, check.cwd.as_deref()),
    };
    check.paths = known.iter().map(tidied).collect();
    if check.paths.iter().any(String::is_empty) {
        check.paths.clear();
    }
}

/// A path in its shortest spelling, which is empty for the folder that the command runs in.
pub(super) fn tidy(path: &str, cwd: Option<&Path>) -> String {
    let inside = cwd.and_then(|cwd| Path::new(path).strip_prefix(cwd).ok()?.to_str());
    let path = inside.unwrap_or(path).trim_start_matches("./");
    let path = path.strip_suffix("...").unwrap_or(path);
    match path.trim_end_matches('/') {
        "." => String::new(),
        "" if path == "/" => path.to_owned(),
        path => path.to_owned(),
    }
}

fn folder_of(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((_, "toml" | "xml" | "json")) => {
            path.rsplit_once('/').map_or(".", |(folder, _)| folder)
        }
        _ => path,
    }
}

/// A project's file and its folder nearly always share a name. A solution is every project, and a
/// word such as `/p:Name=value` is a setting.
fn project_name(operand: &str) -> Option<String> {
    let name = operand.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next()?;
    match name.rsplit_once('.') {
        _ if operand.contains('=') || name.contains(':') || name == "." => None,
        Some((_, "sln" | "slnx")) => None,
        Some((stem, "csproj" | "fsproj" | "vbproj")) => Some(stem.to_owned()),
        _ => Some(name.to_owned()),
    }
}

pub(super) fn spelled((name, value): (&str, Option<&str>)) -> String {
    value.map_or_else(|| name.to_owned(), |value| format!("{name} {value}"))
}

impl Check {
    /// Marks a run that neither covers the usual one nor is covered by it.
    pub(super) fn set_apart(&mut self, suite: String) {
        self.filters.push(suite.clone());
        self.extras.push(suite);
    }

    /// The build that comes before these tests, which is the same whichever of them are to run.
    pub(super) fn build_for_tests(&self, tool: &str) -> Self {
        let mut build = self.named((CheckKind::Build, tool));
        build.filters.retain(|filter| filter.contains(['$', '`']) || listed(TARGETS, filter));
        build
    }

    /// Makes the order of arguments, and repeats, count for nothing.
    pub(super) fn settle(&mut self) {
        for list in [&mut self.packages, &mut self.paths, &mut self.filters, &mut self.extras] {
            list.sort_unstable();
            list.dedup();
        }
    }
}
