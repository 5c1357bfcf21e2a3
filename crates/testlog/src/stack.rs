//! Stack traces and error lines, which tests and scripts print alike.

use crate::scan::{self, Place};
use crate::{Failure, kind};

/// `TypeError: …`, `pkg.errors.NotFoundError` or `Error [ERR_X]: …`.
pub fn is_error(line: &str) -> bool {
    let (first, rest) = scan::first_word(line);
    let class = first.trim_end_matches(':');
    (class.ends_with("Error") || class.ends_with("Exception"))
        && is_dotted_name(class)
        && (class != first || rest.is_empty() || rest.starts_with('['))
}

pub fn is_dotted_name(text: &str) -> bool {
    text.starts_with(|it: char| it.is_alphabetic() || it == '_')
        && text.chars().all(|it| it.is_alphanumeric() || "_.$<>".contains(it))
}

/// The place and function of `  File "a.py", line 3, in main`.
pub fn python_frame(line: &str) -> Option<(Place<'_>, &str)> {
    let (path, rest) = line.trim_ascii_start().strip_prefix("File \"")?.split_once("\", line ")?;
    let (line, function) = rest.split_once(", in ").unwrap_or((rest, ""));
    Some((Place { path: path.trim_start_matches("./"), line: scan::number(line)? }, function))
}

/// A Python traceback: its frames, and the error that follows them.
#[derive(Default, Clone, Copy)]
pub struct Traceback<'a> {
    frames: &'a str,
    pub error: &'a str,
}

impl<'a> Traceback<'a> {
    /// Of chained tracebacks, the last is the one that was not caught.
    pub fn last_in(text: &'a str) -> Option<Self> {
        let is_flush =
            |line: &str| !line.is_empty() && !line.starts_with(' ') && !scan::is_cut(line);
        let (mut last, mut frames) = (None, "");
        for (error, following) in scan::sections(text, is_flush) {
            let class = scan::first_word(error).0.trim_end_matches(':');
            let is_raised = is_dotted_name(class)
                && (class == error
                    || error.get(class.len()..).is_some_and(|it| it.starts_with(':')));
            if is_raised && scan::lines(frames).any(|line| python_frame(line).is_some()) {
                last = Some(Self { frames, error });
            }
            frames = following;
        }
        last
    }

    /// Outermost first.
    pub fn frames(self) -> impl DoubleEndedIterator<Item = (Place<'a>, &'a str)> {
        scan::lines(self.frames).filter_map(python_frame)
    }

    pub fn innermost_own(self) -> Option<Place<'a>> {
        self.frames().map(|it| it.0).rfind(Place::is_own)
    }
}

/// `at run (a.js:1:2)` or `at a.js:1:2`; vitest writes `❯ run a.js:1:2`.
pub fn js_frame(line: &str) -> Option<Place<'_>> {
    let line = line.trim_ascii_start();
    match line.strip_prefix("❯ ") {
        Some(frame) => Place::parse(frame.rsplit(' ').next()?),
        None => bare_js_frame(line.strip_prefix("at ")?),
    }
}

pub fn bare_js_frame(frame: &str) -> Option<Place<'_>> {
    let frame = frame.trim().trim_end_matches(" {").trim_start_matches("async ");
    let bracketed = frame.strip_suffix(')').and_then(|it| it.split_once('('));
    Place::parse(bracketed.map_or(frame, |it| it.1))
}

/// The innermost frame in the test's file, or failing that in any test, or in the project.
pub fn in_test<'a>(
    frames: impl Iterator<Item = Place<'a>>,
    file: Option<&str>,
) -> Option<Place<'a>> {
    let rank = |place: &Place| {
        let is_test = scan::contains_any(place.path, &[".test.", ".spec.", "_test.", "__tests__"]);
        (!file.is_some_and(|file| place.is_in(file)), !is_test)
    };
    frames.filter(Place::is_own).min_by_key(rank)
}

/// From an error as JavaScript runners print it: the message first, and then a stack.
pub fn js_failure(text: &str, file: Option<&str>) -> Failure {
    let message = scan::first_line(text);
    let place = in_test(scan::lines(text).filter_map(js_frame), file);
    Failure::new(message, kind::of_any(message)).at(place).in_file(file)
}

/// The end of a failure whose heading was cut off. The quoted source may still name its test.
pub fn js_remnant(text: &str) -> Option<Failure> {
    let place = in_test(scan::lines(text).filter_map(js_frame), None)?;
    let name = scan::lines(text).rev().find_map(|line| {
        let (number, code) = line.trim_start_matches([' ', '>']).split_once('|')?;
        let code = code.trim_start();
        let mut name = code.strip_prefix("test(").or(code.strip_prefix("it("))?.chars();
        let quote = name.next().filter(|it| "\"'`".contains(*it))?;
        let is_above = scan::number(number.trim())? <= place.line;
        name.as_str().split(quote).next().filter(|_| is_above)
    })?;
    let message =
        scan::lines(text).map(str::trim_start).find(|it| is_error(it)).unwrap_or_default();
    Some(Failure::new(message, kind::of_any(message)).named(name).at(Some(place)))
}

/// `\t/src/a.go:12 +0x1d`
pub fn go_frame(line: &str) -> Option<Place<'_>> {
    let frame = line.starts_with(['\t', ' ']).then(|| line.trim_ascii_start())?;
    let place = Place::parse(frame.split_once(" +0x").map_or(frame, |it| it.0))?;
    let is_library = scan::contains_any(place.path, &["/src/runtime/", "/src/testing/"]);
    (place.path.ends_with(".go") && !is_library).then_some(place)
}

/// The thread and failure of `thread 'main' panicked at a.rs:1:2:` and the text after it.
pub fn rust_panic<'a>(line: &'a str, following: &str) -> Option<(&'a str, Failure)> {
    let (thread, rest) = line.trim_ascii_start().strip_prefix("thread '")?.split_once("' ")?;
    let (_, rest) = rest.split_once("panicked at ")?;
    // Before Rust 1.73 the message came first, in quotes.
    let (message, place) = match rest.strip_prefix('\'') {
        Some(rest) => rest.rsplit_once("', ").unwrap_or((rest, "")),
        None => (scan::first_line(following), rest.trim_end_matches(':')),
    };
    let mut failure = Failure::new(message, kind::of_any(message)).at(Place::parse(place));
    // Every `assert_eq!` has the same first line.
    for side in scan::lines(following).skip(1).take(2).map(str::trim_start) {
        if scan::starts_with_any(side, &["left: ", "right: "]) {
            let message = format!("{}, {side}", failure.message);
            failure.message = Failure::new(&message, failure.kind).message;
        }
    }
    Some((thread, failure))
}

pub fn is_rust_panic(line: &str) -> bool {
    line.trim_ascii_start().starts_with("thread '") && line.contains(" panicked at ")
}
