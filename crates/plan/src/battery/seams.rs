//! `seam-map`: each behaviour has a home where a test can reach it, and a test file.

use andon_text::{Phrases, Words};

use super::{Mark, cite};
use crate::document::{
    Document, Form, Statement, Topic, is_source_file, is_test_file, starts_as_work,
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

pub struct Seams<'a> {
    test: Option<&'a Statement>,
    home: Option<&'a Statement>,
    map: Option<&'a Statement>,
    in_entry_point: Option<&'a Statement>,
}

impl<'a> Seams<'a> {
    pub fn read(document: &'a Document) -> Self {
        let planned = document.statements.iter().filter(|statement| is_planned(statement));
        let names_test = |statement: &&Statement| {
            let mapped = statement.topics.has(Topic::Seams) && statement.label.has(Topic::Tests);
            statement.paths().any(is_test_file)
                || (mapped
                    && (statement.paths().next().is_some() || statement.words.has(&INLINE_TESTS)))
        };
        let names_home = |statement: &&Statement| {
            statement.label.has(Topic::Home) || statement.paths().any(is_source_file)
        };
        Self {
            test: planned.clone().find(names_test),
            home: planned.clone().find(names_home),
            map: document.about(Topic::Seams).next(),
            in_entry_point: planned.clone().find(|statement| places_in_entry_point(statement)),
        }
    }

    pub fn is_present(&self) -> bool {
        self.test.is_some()
    }

    pub fn has_map(&self) -> bool {
        self.map.or(self.test.and(self.home)).is_some()
    }

    pub fn mark(&self) -> Mark {
        if let Some(placed) = self.in_entry_point {
            return Mark::partial(
                format!(
                    "The behaviour on {} lives in an entry point, where a unit test cannot call it.",
                    cite(placed)
                ),
                "Move it to a function in a module of its own, and let the entry point only call that.",
            );
        }
        match (self.test, self.home, self.map) {
            (Some(test), Some(home), _) => Mark::pass(format!(
                "Line {} says where the code lives and line {} where it is tested.",
                home.line, test.line
            )),
            (Some(test), None, _) => Mark::partial(
                format!(
                    "Line {} names a test file, but nothing says where the code lives.",
                    test.line
                ),
                "Add a `LIVES IN:` line with the file and function for each behaviour.",
            ),
            (None, _, Some(map)) => Mark::partial(
                format!("The seam map on line {} names no test file.", map.line),
                "Add a `TESTED IN:` line with the test file for each behaviour.",
            ),
            (None, _, None) => Mark::fail("No behaviour is mapped to a test file.", MAP),
        }
    }
}

/// The test files that the plan will write or extend, as against those it only cites or runs.
pub fn promised_test_files(document: &Document) -> Vec<String> {
    let promises = |statement: &&Statement| {
        let in_plan = statement.topics.has_any(&[Topic::Seams, Topic::Tests, Topic::Tasks]);
        let checks =
            statement.nearest.has_any(&[Topic::Verification, Topic::Hypothesis, Topic::Expected]);
        let writes = || statement.words.has(&WRITES) && !statement.words.starts_with(&ONLY_RUNS);
        statement.form != Form::Code
            && !checks
            && (writes() || (in_plan && !statement.words.has(&ONLY_RUNS)))
    };
    let named =
        document.statements.iter().filter(|statement| is_planned(statement)).filter(promises);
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

fn is_planned(statement: &Statement) -> bool {
    let is_in_hypothesis =
        statement.topics.has(Topic::Hypothesis) && !statement.nearest.has(Topic::Seams);
    (statement.filled || statement.form == Form::Heading)
        && !statement.is_set_aside()
        && !statement.describes()
        && !is_in_hypothesis
}

fn places_in_entry_point(statement: &Statement) -> bool {
    let in_map = statement.topics.has(Topic::Seams)
        && (statement.label.has(Topic::Home) || statement.label.is_empty());
    if !in_map {
        return starts_as_work(&statement.words)
            && IN_MAIN.occurs_in(&statement.text)
            && !statement.words.has(&NOT_IN_ENTRY_POINT);
    }
    // `src/main/java` is a folder, and `main.py, parse()` is a function that a test can import.
    let names_function = statement.body.contains("()") && !statement.body.contains("main()");
    let words = Words::new(&statement.body.replace("main/", ""));
    let Some(at) = words.positions(&ENTRY_POINT).next() else { return false };
    let is_place = statement.label.has(Topic::Home)
        || statement.body.contains("main(")
        || statement.body.contains("main.");
    is_place && !names_function && words.positions(&NOT_IN_ENTRY_POINT).all(|word| word > at + 1)
}
