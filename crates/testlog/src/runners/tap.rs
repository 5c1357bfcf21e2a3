//! The Test Anything Protocol, as `node --test`, tape, node-tap and bats write it.

use andon_text::{Phrases, listed};

use super::node_test::{self, Totals};
use crate::scan::{self, Place};
use crate::tally::Tally;
use crate::{Failure, Kind, kind, stack};

pub(super) fn recognises(line: &str) -> bool {
    line.starts_with("TAP version ")
        || plan(line).is_some()
        || is_bail_out(line)
        || point(line).is_some_and(|point| point.is_failure && point.is_numbered)
        || line.strip_prefix("# ").is_some_and(Totals::is_line)
}

pub(super) fn read(text: &str) -> Tally {
    let is_node = Phrases::new("duration_ms, # cancelled *").occurs_in(text);
    let mut tally = Tally::new(if is_node { "node-test" } else { "tap" });
    // Totals in comments are preferred to counting test points, since suites have points too.
    let has_totals =
        scan::lines(text).any(|line| line.strip_prefix("# ").is_some_and(Totals::is_line));
    let mut totals = Totals::default();
    let mut stream = Stream::default();
    let (mut above, mut last_indent) = ("", 0);
    // Any program may print `ok`, so a point needs a number unless the stream declares itself.
    let is_declared =
        scan::lines(text).any(|line| line.starts_with("TAP version ") || plan(line).is_some());
    let is_counted = |point: &Point| point.is_numbered || is_declared;
    let is_heading =
        |line: &str| recognises(line) || point(line).filter(is_counted).is_some() || line == "# ok";
    for (line, body) in scan::sections(text, is_heading) {
        if let Some(point) = point(line).filter(is_counted) {
            let is_suite = scan::indent(line) < last_indent;
            last_indent = scan::indent(line);
            stream.points += u32::from(last_indent == 0);
            if point.is_failure && !(is_suite && tally.is_red) {
                stream.failed += 1;
                tally.fail(explain(
                    &point.name.replace("\\#", "#").replace("\\\\", "\\"),
                    body,
                    above,
                ));
            }
            stream.passed += u32::from(point.is_pass && !is_suite);
        } else if let Some(comment) = line.strip_prefix("# ") {
            totals.read(comment, &mut tally);
        } else if is_bail_out(line) {
            tally.fail(Failure::new(line, Kind::Runtime));
        } else if line.starts_with("TAP version ") {
            totals.finish(&mut tally);
            tally.is_running = true;
        } else if let Some(count) = plan(line) {
            stream.planned = Some(count);
            tally.is_running |= count > 0 && stream.points > 0;
        }
        if !has_totals && !is_node && stream.planned == Some(stream.points) {
            tally.summary(Some(stream.passed), stream.failed);
            stream = Stream::default();
        }
        above = body;
    }
    tally.is_running |= !has_totals && stream.points > 0;
    totals.finish(&mut tally);
    tally
}

#[derive(Default)]
struct Stream {
    planned: Option<u32>,
    /// Those at the top level, which the plan counts.
    points: u32,
    passed: u32,
    failed: u32,
}

struct Point<'a> {
    name: &'a str,
    is_numbered: bool,
    is_pass: bool,
    is_failure: bool,
}

/// `not ok 3 - name # TODO`
fn point(line: &str) -> Option<Point<'_>> {
    let line = line.trim_ascii_start();
    let negated = line.strip_prefix("not ");
    let rest = negated.unwrap_or(line).strip_prefix("ok")?;
    let rest = rest.strip_prefix(' ').or(rest.is_empty().then_some(rest))?;
    let (first, after) = scan::first_word(rest);
    let is_numbered = scan::number(first).is_some();
    let rest = if is_numbered { after } else { rest };
    // A name may hold `\#`, and `\\` is a backslash.
    let mut is_escaped = false;
    let mark = rest.split_once(|c| {
        let is_mark = c == '#' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_mark
    });
    let (name, note) = mark.map_or((rest, ""), |(name, note)| (name, note.trim_start()));
    let is_directive = |start: &str| listed("skip, todo", &start.to_ascii_lowercase());
    let counts = !note.get(..4).is_some_and(is_directive);
    let (is_pass, is_failure) = (counts && negated.is_none(), counts && negated.is_some());
    let name = if counts && !note.starts_with("time=") { rest } else { name };
    Some(Point { name: name.trim_start_matches("- "), is_numbered, is_pass, is_failure })
}

fn is_bail_out(line: &str) -> bool {
    line.trim_ascii_start().get(..9).is_some_and(|start| start.eq_ignore_ascii_case("bail out!"))
}

fn plan(line: &str) -> Option<u32> {
    scan::number(line.strip_prefix("1..")?.split(" #").next()?)
}

fn explain(name: &str, body: &str, above: &str) -> Failure {
    if field(body, "exitCode").is_some() {
        let comments = scan::lines(above).filter_map(|line| line.strip_prefix("# "));
        let printed: String = comments.flat_map(|line| [line, "\n"]).collect();
        return node_test::unloaded(name.trim(), &printed);
    }
    let declared =
        field(body, "location").or_else(|| field(body, "at")).and_then(stack::bare_js_frame);
    let frames = scan::lines(body).filter(|line| !line.contains(": "));
    let frames =
        frames.filter_map(|line| stack::js_frame(line).or_else(|| stack::bare_js_frame(line)));
    let thrown = stack::in_test(frames, declared.map(|place: Place| place.path));
    let error = field(body, "error").or_else(|| field(body, "message"));
    let failure = match (field(body, "name"), error) {
        (Some(class), Some(error)) => Failure::of(&format!("{class}: {error}")),
        (None, Some(error)) if field(body, "failureType").is_some() => {
            Failure::new(error, kind::of(error))
        }
        _ => {
            let message = error.or_else(|| field(body, "stack")).unwrap_or_default();
            Failure::new(message, kind::of_reported(message))
        }
    };
    failure.named(name).at(thrown.or(declared))
}

/// The first line of a value in the YAML block under a test point.
fn field<'a>(body: &'a str, key: &str) -> Option<&'a str> {
    let mut lines = scan::lines(body).map(str::trim_start).take_while(|line| *line != "...");
    let value = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(": "))?;
    if value.starts_with(['|', '>']) {
        return lines.next();
    }
    let unquoted = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    unquoted('\'').or(unquoted('"')).or(Some(value))
}
