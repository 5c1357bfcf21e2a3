//! `seam-map`: each behaviour has a home where a test can reach it, and a test file.

use andon_text::{Phrases, Words};

use super::{Mark, cite};
use crate::assessment::Found;
use crate::document::{
    Document, Form, Statement, Topic, is_source_file, is_test_file, paths, starts_as_work,
};

const MOST_TEST_FILES: usize = 50;
const MAP: &str =
    "For each behaviour, add `BEHAVIOR:`, `LIVES IN:`, `TESTED IN:` and `SEAM:` lines.";

static ENTRY_POINT: Phrases = Phrases::new("main, entry point, entrypoint");
static IN_MAIN: Phrases =
    Phrases::new("* in main(, * in `main(, * in `main`, * inside `main, * inside main(");
static NOT_IN_ENTRY_POINT: Phrases = Phrases::new(
    "not, never, from, out of, outside, instead, rather, call*, wire*, wiring, regist*, thin,
    only, import*",
);
static WRITES: Phrases =
    Phrases::new("new, add*, create*, write, extend*, update*, modify, cover*, tested in");
static ONLY_RUNS: Phrases = Phrases::new(
    "run, rerun, existing, unchanged, still, follow*, see, like, mirror*, delete, remove, pytest,
    npx, npm, keep",
);
static INLINE_TESTS: Phrases = Phrases::new("mod tests, cfg test, same file, inline, doctest*");

/// The mark, and whether the plan has a seam map under any heading.
pub(crate) fn mark(document: &Document, found: &mut Found) -> (Mark, bool) {
    let test = planned(document).find(|Statement { topics, label, words, text, .. }| {
        let mapped = topics.has(Topic::Seams) && label.has(Topic::Tests);
        paths(text).any(is_test_file)
            || (mapped && (paths(text).next().is_some() || words.has(&INLINE_TESTS)))
    });
    let home = planned(document).find(|statement| {
        statement.label.has(Topic::Home) || statement.paths().any(is_source_file)
    });
    let map = document.about(Topic::Seams).next();
    found.seams = test.is_some();
    let mark = match (test, home, map) {
        _ if let Some(placed) = planned(document).find(places_in_entry_point) => Mark::partial(
            format!(
                "The behaviour on {} lives in an entry point, where a unit test cannot call it.",
                cite(placed)
            ),
            "Move it to a function in a module of its own, and let the entry point only call that.",
        ),
        (Some(test), Some(home), _) => Mark::pass(format!(
            "Line {} says where the code lives and line {} where it is tested.",
            home.line, test.line
        )),
        (Some(test), None, _) => Mark::partial(
            format!("Line {} names a test file, but nothing says where the code lives.", test.line),
            "Add a `LIVES IN:` line with the file and function for each behaviour.",
        ),
        (None, _, Some(map)) => Mark::partial(
            format!("The seam map on line {} names no test file.", map.line),
            "Add a `TESTED IN:` line with the test file for each behaviour.",
        ),
        (None, _, None) => Mark::fail("No behaviour is mapped to a test file.", MAP),
    };
    (mark, map.or(test.and(home)).is_some())
}

/// The test files that the plan will write or extend, as against those it only cites or runs.
pub(crate) fn promised_test_files(document: &Document) -> Vec<String> {
    let named = planned(document).filter(|Statement { topics, nearest, words, form, .. }| {
        let in_plan = topics.has_any(&[Topic::Seams, Topic::Tests, Topic::Tasks]);
        let checks = nearest.has_any(&[Topic::Verification, Topic::Hypothesis, Topic::Expected]);
        let writes = || words.has(&WRITES) && !words.starts_with(&ONLY_RUNS);
        *form != Form::Code && !checks && (writes() || (in_plan && !words.has(&ONLY_RUNS)))
    });
    let mut files: Vec<String> = Vec::new();
    for path in named.flat_map(Statement::paths).filter(|path| is_test_file(path)) {
        let path = path.trim_start_matches("./");
        let ends = |file: &String| {
            file.strip_suffix(path).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
        };
        if files.len() < MOST_TEST_FILES && !files.iter().any(ends) {
            files.push(path.to_owned());
        }
    }
    files
}

/// The statements and headings that are about work to be done.
fn planned(document: &Document) -> impl Iterator<Item = &Statement> {
    document.statements.iter().filter(|statement| {
        (statement.filled || statement.form == Form::Heading)
            && !statement.is_set_aside()
            && !statement.describes()
            && (!statement.topics.has(Topic::Hypothesis) || statement.nearest.has(Topic::Seams))
    })
}

fn places_in_entry_point(Statement { topics, label, words, text, body, .. }: &&Statement) -> bool {
    let in_map = topics.has(Topic::Seams) && (label.has(Topic::Home) || label.is_empty());
    if !in_map {
        return starts_as_work(words) && IN_MAIN.occurs_in(text) && !words.has(&NOT_IN_ENTRY_POINT);
    }
    // `src/main/java` is a folder, and `main.py, parse()` is a function that a test can import.
    let names_function = body.contains("()") && !body.contains("main()");
    let words = Words::new(&body.replace("main/", ""));
    let Some(at) = words.positions(&ENTRY_POINT).next() else { return false };
    let is_place = label.has(Topic::Home) || body.contains("main(") || body.contains("main.");
    is_place && !names_function && words.positions(&NOT_IN_ENTRY_POINT).all(|word| word > at + 1)
}
