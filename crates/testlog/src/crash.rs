//! The uncaught error that ended a script.

use andon_text::{Phrases, listed};

use crate::scan::{self, Place};
use crate::stack::{self, Traceback};
use crate::{Failure, Kind, kind, screen};

/// The error's type and message, and the innermost place in the project's own code.
pub fn crash(output: &str) -> Option<Failure> {
    let text = screen::plain(output);
    [python, rust, go, java, node, ruby, never_started].iter().find_map(|read| read(&text))
}

fn python(text: &str) -> Option<Failure> {
    if let Some(traceback) = Traceback::last_in(text) {
        return Some(Failure::of(traceback.error).at(traceback.places().rfind(Place::is_own)));
    }
    // After `| tail -1` only the error's line is left. A bare `Error:` could be from any language.
    let mut lines =
        scan::lines(text).filter(|line| !line.is_empty() && !line.starts_with("Exit code "));
    let last = lines.next_back()?;
    let is_alone = lines.all(|line| line.starts_with("    "));
    (is_alone && stack::is_error(last) && !last.starts_with("Error")).then(|| Failure::of(last))
}

fn rust(text: &str) -> Option<Failure> {
    let mut panics = scan::sections(text, stack::is_rust_panic);
    panics.find_map(|(line, following)| Some(stack::rust_panic(line, following)?.1))
}

fn go(text: &str) -> Option<Failure> {
    let is_panic = |line: &str| listed("panic: *, fatal error: *", line);
    let (message, trace) = scan::sections(text, is_panic)
        .skip(1)
        .find(|(_, trace)| scan::lines(trace).any(|line| line.starts_with("goroutine ")))?;
    let place = scan::lines(trace).filter_map(stack::go_frame).find(Place::is_own);
    Some(Failure::of(message).at(place))
}

fn java(text: &str) -> Option<Failure> {
    const START: &str = "Exception in thread \"";
    let (line, trace) = scan::sections(text, |line| line.starts_with(START)).nth(1)?;
    let (_, message) = line.split_once("\" ")?;
    let frames = scan::lines(trace).filter_map(|line| line.trim_start().strip_prefix("at "));
    let mut own = frames.filter(|frame| !listed("java.*, javax.*, jdk.*, sun.*", frame));
    Some(Failure::new(message, kind::of(message)).at(own.find_map(stack::bare_js_frame)))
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
    // Node prints the place of the offending line above the error. A syntax error has only that.
    let quoted = scan::lines(before).rev().take(5).find_map(Place::parse).filter(Place::is_own);
    let framed = scan::lines(trace).filter_map(stack::js_frame).find(Place::is_own);
    let is_syntax = kind::of(message) == Kind::Compile;
    Some(Failure::of(message).at(if is_syntax { quoted.or(framed) } else { framed.or(quoted) }))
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
        None => Place::leading(rest.split_once(".rb: ").map_or(rest, |(_, after)| after))
            .map(|(place, message)| (Some(place), message))?,
    };
    let callers = scan::lines(trace)
        .filter_map(|line| Place::parse(line.trim().strip_prefix("from ")?.split(":in ").next()?));
    let place = place.into_iter().chain(callers).find(Place::is_own);
    let failure = Failure::of(&format!("{class}: {message}")).at(place);
    class.starts_with(char::is_uppercase).then_some(failure)
}

/// The interpreter or the script was not found.
fn never_started(text: &str) -> Option<Failure> {
    static SIGNS: Phrases =
        Phrases::new(": command not found, : No module named *, : can't open file *");
    let last = scan::lines(text).rfind(|line| !line.is_empty())?;
    let is_missing =
        SIGNS.occurs_in(last) || (last.starts_with("sh: ") && last.ends_with(": not found"));
    is_missing.then(|| Failure::new(last, Kind::Environment))
}
