//! The files that a plan names.

use andon_text::{Phrases, excerpt, listed};

pub(crate) const LONGEST_PATH: usize = 260;
const PRODUCTS: &str = "Node.js, Next.js, Vue.js";
static SOURCE_EXTENSIONS: Phrases = Phrases::new(
    "rs, py, ts, tsx, js, jsx, mjs, cjs, mts, go, rb, java, kt, swift, c, h, cc, cpp, hpp, cs,
    fs, php, ex, exs, erl, hs, ml, elm, scala, clj, lua, dart, zig, m, mm, r, jl, pl, sh, bash,
    bats, ps1, vue, svelte, gd, sql, feature, tf",
);
static OTHER_EXTENSIONS: Phrases = Phrases::new(
    "md, mdx, json, yaml, yml, toml, xml, html, css, scss, proto, prisma, graphql, txt, ini,
    cfg, lock, csv, gradle, csproj",
);
static TEST_CLASS_ENDINGS: Phrases = Phrases::new("Test, Tests, Spec");

/// The words of `text` that look like paths, without any `:line` or `::test` after them.
pub fn paths(text: &str) -> impl Iterator<Item = &str> {
    let breaks = |c: char| c.is_whitespace() || "`'\"()[]<>,;|（）、。".contains(c);
    let words =
        text.split(breaks).filter(|word| word.contains(['.', '/']) && !word.contains("://"));
    words.filter_map(|word| {
        let path = word.split([':', '#']).next()?.trim_start_matches("**");
        let path = path.trim_start_matches('@').trim_end_matches(['.', '*', '!', '?']);
        let is_folder = path.ends_with('/') || path.matches('/').count() >= 2;
        let is_file =
            has_extension(path, &SOURCE_EXTENSIONS) || has_extension(path, &OTHER_EXTENSIONS);
        let is_product = listed(PRODUCTS, path);
        let fits = (3..=LONGEST_PATH).contains(&path.len());
        (fits && (is_file || is_folder) && !is_product).then_some(path)
    })
}

fn has_extension(path: &str, known: &Phrases) -> bool {
    path.rsplit_once('.').is_some_and(|(stem, extension)| !stem.is_empty() && known.has(extension))
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file's ending, with `tsx` taken for `ts`.
pub(crate) fn language_of(path: &str) -> Option<&str> {
    path.rsplit_once('.').map(|(_, ending)| ending.trim_end_matches('x'))
}

/// `path` or `path:line`, for a message.
pub(crate) fn place(path: &str, line: Option<usize>) -> String {
    let path = excerpt(path, 100);
    line.map_or_else(|| path.clone(), |line| format!("{path}:{line}"))
}

pub(crate) fn is_document(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| listed("md, mdx, txt", ending))
}

/// Whether it is source or a test.
pub(crate) fn is_code_file(path: &str) -> bool {
    has_extension(path, &SOURCE_EXTENSIONS)
}

/// Whether the whole of `word` is the path of one file.
pub(crate) fn is_file(word: &str) -> bool {
    let name = file_name(word);
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let has_ending =
        (1..=6).contains(&ending.len()) && ending.chars().all(|c| c.is_ascii_lowercase());
    let is_known = is_code_file(word)
        || has_extension(word, &OTHER_EXTENSIONS)
        || listed("Makefile, Dockerfile, Gemfile, Justfile", name);
    (is_known || has_ending && name != word)
        && word.len() <= LONGEST_PATH
        && word.chars().all(|c| c.is_alphanumeric() || "/._-+@[]()$".contains(c))
        && word.matches('(').count() == word.matches(')').count()
        && !listed(PRODUCTS, word)
        && !word.contains("...")
        && !word.contains("//")
        && !word.contains("path/to/")
}

pub(crate) fn is_source_file(path: &str) -> bool {
    has_extension(path, &SOURCE_EXTENSIONS) && !is_test_file(path)
}

pub(crate) fn is_test_file(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let marks = |word: &str| listed("test, tests, spec, e2e, cy", word);
    let named = stem.split(['.', '_', '-']).any(marks)
        || TEST_CLASS_ENDINGS.iter().any(|end| stem.ends_with(end));
    let placed = folders.split('/').any(|folder| marks(folder.trim_matches('_')));
    let supports = path.contains("fixtures/") || stem == "conftest" || stem.ends_with(".config");
    (named || placed) && !supports && !name.contains('*') && has_extension(path, &SOURCE_EXTENSIONS)
}
