//! The uncaught error that ended a script.

use crate::scan::{self, Place};
use crate::stack::{self, Traceback};
use crate::{Failure, Kind, kind, screen};

/// The error's type and message, and the innermost place in the project's own code.
pub fn crash(output: &str) -> Option<Failure> {
    let text = screen::plain(output);
    [python, rust, go, java, node, ruby, launch].iter().find_map(|read| read(&text))
}

fn thrown(message: &str, place: Option<Place>) -> Failure {
    Failure::new(message, kind::of(message)).at(place)
}

fn python(text: &str) -> Option<Failure> {
    if let Some(traceback) = Traceback::last_in(text) {
        return Some(thrown(traceback.error, traceback.innermost_own()));
    }
    // `| tail -1` leaves the error alone. A bare `Error:` is anybody's.
    let mut lines = scan::lines(text).filter(|it| !it.is_empty() && !it.starts_with("Exit code "));
    let last = lines.next_back()?;
    let is_alone = lines.all(|line| line.starts_with("    "));
    (is_alone && stack::is_error(last) && !last.starts_with("Error")).then(|| thrown(last, None))
}

fn rust(text: &str) -> Option<Failure> {
    let panics = scan::sections(text, stack::is_rust_panic);
    panics.filter_map(|(line, following)| stack::rust_panic(line, following)).next().map(|it| it.1)
}

fn go(text: &str) -> Option<Failure> {
    let is_panic = |line: &str| scan::starts_with_any(line, &["panic: ", "fatal error: "]);
    let (message, trace) = scan::sections(text, is_panic)
        .skip(1)
        .find(|(_, trace)| scan::lines(trace).any(|line| line.starts_with("goroutine ")))?;
    Some(thrown(message, scan::lines(trace).filter_map(stack::go_frame).find(Place::is_own)))
}

fn java(text: &str) -> Option<Failure> {
    const START: &str = "Exception in thread \"";
    let (line, trace) = scan::sections(text, |line| line.starts_with(START)).nth(1)?;
    let (_, message) = line.split_once("\" ")?;
    let frames = scan::lines(trace).filter_map(|line| line.trim_start().strip_prefix("at "));
    let mut own =
        frames.filter(|it| !scan::starts_with_any(it, &["java.", "javax.", "jdk.", "sun."]));
    Some(thrown(message, own.find_map(stack::bare_js_frame)))
}

pub(crate) fn node(text: &str) -> Option<Failure> {
    let is_error = |line: &str| stack::is_error(line) || line.starts_with("error: ");
    let is_frame = |line: &str| line.starts_with("    at ") || line.starts_with("      at ");
    let (mut last, mut before) = (None, "");
    for (message, trace) in scan::sections(text, is_error) {
        if !message.is_empty() && scan::lines(trace).any(is_frame) {
            last = Some((before, message, trace));
        }
        before = trace;
    }
    let (before, message, trace) = last?;
    // Node quotes the offending line under its place. A syntax error has no other.
    let quoted = scan::lines(before).rev().take(5).find_map(Place::parse).filter(Place::is_own);
    let framed = scan::lines(trace).filter_map(stack::js_frame).find(Place::is_own);
    let is_syntax = kind::of(message) == Kind::Compile;
    Some(thrown(message, if is_syntax { quoted.or(framed) } else { framed.or(quoted) }))
}

/// `a.rb:3:in 'main': boom (RuntimeError)`, then `from` lines.
fn ruby(text: &str) -> Option<Failure> {
    let is_error = |line: &str| {
        line.ends_with(')') && (line.contains(":in ") || line.ends_with("(SyntaxError)"))
    };
    let (line, trace) = scan::sections(text, is_error).nth(1)?;
    let (rest, class) = line.strip_suffix(')')?.rsplit_once(" (")?;
    let (place, message) = match rest.split_once(":in ") {
        Some((place, rest)) => (Place::parse(place), rest.split_once("': ")?.1),
        None => Place::leading(rest.split_once(".rb: ").map_or(rest, |it| it.1))
            .map(|(place, message)| (Some(place), message))?,
    };
    let callers = scan::lines(trace)
        .filter_map(|line| Place::parse(line.trim().strip_prefix("from ")?.split(":in ").next()?));
    let place = place.into_iter().chain(callers).find(Place::is_own);
    class.starts_with(char::is_uppercase).then(|| thrown(&format!("{class}: {message}"), place))
}

/// The script never started.
fn launch(text: &str) -> Option<Failure> {
    const SIGNS: &[&str] = &[": command not found", ": No module named ", ": can't open file "];
    let last = scan::lines(text).rfind(|line| !line.is_empty())?;
    let is_missing = scan::contains_any(last, SIGNS)
        || (last.starts_with("sh: ") && last.ends_with(": not found"));
    is_missing.then(|| Failure::new(last, Kind::Environment))
}
