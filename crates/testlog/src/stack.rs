//! Stack traces and error lines, which tests and scripts print alike.

use andon_text::{Phrases, listed};

use crate::scan::{self, Place};
use crate::{Failure, Kind};

/// `TypeError: …`, `pkg.errors.NotFoundError` or `Error [ERR_X]: …`.
pub(crate) fn is_error(line: &str) -> bool {
    let (first, rest) = scan::first_word(line);
    let class = first.trim_end_matches(':');
    (class.ends_with("Error") || class.ends_with("Exception"))
        && is_dotted_name(class)
        && (class != first || rest.is_empty() || rest.starts_with('['))
}

pub(crate) fn is_dotted_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || "_.$<>".contains(c))
}

/// The place and function of `  File "a.py", line 3, in main`.
pub(crate) fn python_frame(line: &str) -> Option<(Place<'_>, &str)> {
    let (path, rest) = line.trim_ascii_start().strip_prefix("File \"")?.split_once("\", line ")?;
    let (line, function) = rest.split_once(", in ").unwrap_or((rest, ""));
    Some((Place { path: path.trim_start_matches("./"), line: scan::number(line)? }, function))
}

/// A Python traceback: its frames, and the error that follows them.
#[derive(Default, Clone, Copy)]
pub(crate) struct Traceback<'a> {
    frames: &'a str,
    pub error: &'a str,
}

impl<'a> Traceback<'a> {
    /// Of chained tracebacks, the last is the one that was not caught.
    pub(crate) fn last_in(text: &'a str) -> Option<Self> {
        let is_flush =
            |line: &str| !line.is_empty() && !line.starts_with(' ') && !scan::is_cut(line);
        let (mut last, mut frames) = (None, "");
        for (error, following) in scan::sections(text, is_flush) {
            let class = scan::first_word(error).0.trim_end_matches(':');
            let is_raised = is_dotted_name(class)
                && (class == error
                    || error.get(class.len()..).is_some_and(|rest| rest.starts_with(':')));
            if is_raised && scan::lines(frames).any(|line| python_frame(line).is_some()) {
                last = Some(Self { frames, error });
            }
            frames = following;
        }
        last
    }

    /// Outermost first.
    pub(crate) fn frames(self) -> impl DoubleEndedIterator<Item = (Place<'a>, &'a str)> {
        scan::lines(self.frames).filter_map(python_frame)
    }

    pub(crate) fn places(self) -> impl DoubleEndedIterator<Item = Place<'a>> {
        self.frames().map(|(place, _)| place)
    }
}

/// `at run (a.js:1:2)` or `at a.js:1:2`; vitest writes `❯ run a.js:1:2`.
pub(crate) fn js_frame(line: &str) -> Option<Place<'_>> {
    let line = line.trim_ascii_start();
    match line.strip_prefix("❯ ") {
        Some(frame) => Place::parse(frame.rsplit(' ').next()?),
        None => bare_js_frame(line.strip_prefix("at ")?),
    }
}

pub(crate) fn bare_js_frame(frame: &str) -> Option<Place<'_>> {
    let frame = frame.trim().trim_end_matches(" {").trim_start_matches("async ");
    let bracketed = frame.strip_suffix(')').and_then(|call| call.split_once('('));
    Place::parse(bracketed.map_or(frame, |(_, place)| place))
}

/// The innermost frame in the test's file, or failing that in any test, or in the project.
pub(crate) fn in_test<'a>(
    frames: impl Iterator<Item = Place<'a>>,
    file: Option<&str>,
) -> Option<Place<'a>> {
    let rank = |place: &Place| {
        let is_test = Phrases::new(".test., .spec., _test., __tests__, _spec., Test., Tests.")
            .occurs_in(place.path);
        (!file.is_some_and(|file| place.is_in(file)), !is_test)
    };
    frames.filter(Place::is_own).min_by_key(rank)
}

/// From an error as JavaScript runners print it: the message first, and then a stack.
pub(crate) fn js_failure(text: &str, file: Option<&str>) -> Failure {
    Failure::of(scan::first_line(text)).at(js_place(text, file)).in_file(file)
}

/// Where in a test a JavaScript stack points.
pub(crate) fn js_place<'a>(text: &'a str, file: Option<&str>) -> Option<Place<'a>> {
    in_test(scan::lines(text).filter_map(js_frame), file)
}

/// The end of a failure whose heading was cut off. The quoted source may still name its test.
pub(crate) fn js_cut_failure(text: &str) -> Option<Failure> {
    let place = js_place(text, None)?;
    let name = scan::lines(text).rev().find_map(|line| {
        let (number, code) = line.trim_start_matches([' ', '>']).split_once('|')?;
        let code = code.trim_start();
        let mut name = code.strip_prefix("test(").or(code.strip_prefix("it("))?.chars();
        let quote = name.next().filter(|c| "\"'`".contains(*c))?;
        let is_above = scan::number(number.trim())? <= place.line;
        name.as_str().split(quote).next().filter(|_| is_above)
    })?;
    let message =
        scan::lines(text).map(str::trim_start).find(|line| is_error(line)).unwrap_or_default();
    Some(Failure::of(message).named(name).at(Some(place)))
}

/// `\t/src/a.go:12 +0x1d`
pub(crate) fn go_frame(line: &str) -> Option<Place<'_>> {
    let frame = line.starts_with(['\t', ' ']).then(|| line.trim_ascii_start())?;
    let place = Place::parse(frame.split_once(" +0x").map_or(frame, |(place, _)| place))?;
    let is_library = Phrases::new("/src/runtime/, /src/testing/").occurs_in(place.path);
    (place.path.ends_with(".go") && !is_library).then_some(place)
}

/// The thread and failure of `thread 'main' panicked at a.rs:1:2:` and the text after it.
pub(crate) fn rust_panic<'a>(line: &'a str, following: &str) -> Option<(&'a str, Failure)> {
    let (thread, rest) = line.trim_ascii_start().strip_prefix("thread '")?.split_once("' ")?;
    let (_, rest) = rest.split_once("panicked at ")?;
    // Before Rust 1.73 the message came first, in quotes.
    let (message, place) = match rest.strip_prefix('\'') {
        Some(rest) => rest.rsplit_once("', ").unwrap_or((rest, "")),
        None => (scan::first_line(following), rest.trim_end_matches(':')),
    };
    let mut failure = Failure::of(message).at(Place::parse(place));
    // Every `assert_eq!` has the same first line.
    for side in scan::lines(following).skip(1).take(2).map(str::trim_start) {
        if listed("left: *, right: *", side) {
            let message = format!("{}, {side}", failure.message);
            failure.message = Failure::new(&message, failure.kind).message;
        }
    }
    Some((thread, failure))
}

pub(crate) fn is_rust_panic(line: &str) -> bool {
    line.trim_ascii_start().starts_with("thread '") && line.contains(" panicked at ")
}

/// The failure of a Rust test that did not panic, from what it printed.
pub(crate) fn rust_error(body: &str) -> Failure {
    let is_sign = |line: &&str| listed("Error: *, error[*, note: test did not panic*", line);
    match scan::lines(body).map(str::trim_start).find(is_sign).unwrap_or_default() {
        message if message.starts_with("Error") => Failure::of(message),
        message if message.starts_with("error") => Failure::new(message, Kind::Compile),
        message => Failure::new(message, Kind::Assertion),
    }
}
