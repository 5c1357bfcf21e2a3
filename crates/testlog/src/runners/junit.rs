//! JUnit XML. It is scanned rather than parsed, because it may have been cut anywhere.

use crate::scan::{self, Place};
use crate::tally::Tally;
use crate::{Failure, Kind, kind, stack};

pub(super) fn recognises(line: &str) -> bool {
    let line = line.trim_ascii_start();
    line.starts_with("<testsuite") || (line.starts_with("<?xml") && line.contains("<testsuite"))
}

pub(super) fn read(text: &str) -> Tally {
    let mut tally = Tally::new("junit");
    let (mut passed, mut failed, mut depth) = (0, 0, 0_usize);
    // The open test case's tag, until it is known not to have passed.
    let mut case = None;
    let (mut suite, mut in_case) = ("", false);
    for (name, attributes, content) in tags(text) {
        let is_empty = attributes.ends_with('/');
        in_case = (in_case || (name == "testcase" && !is_empty)) && name != "/testcase";
        match name {
            "testsuite" | "testsuites" if !is_empty => {
                (depth, tally.is_running, suite) = (depth + 1, true, attributes)
            }
            "/testsuite" | "/testsuites" if depth > 0 => {
                depth -= 1;
                if depth == 0 {
                    tally.summary(Some(std::mem::take(&mut passed)), std::mem::take(&mut failed));
                }
            }
            "testcase" if is_empty => passed += 1,
            "testcase" => case = Some(attributes),
            "/testcase" => passed += u32::from(case.take().is_some()),
            "skipped" => case = None,
            "failure" | "error" => {
                // One that is in no test case is the suite's own, as when its setup fails.
                if let Some(case) = case.take().or((!in_case && depth > 0).then_some(suite)) {
                    failed += 1;
                    tally.fail(explain(case, attributes, &unescape(content), name == "error"));
                }
            }
            _ => {}
        }
    }
    tally
}

fn explain(case: &str, problem: &str, trace: &str, is_error: bool) -> Failure {
    let given = attribute(problem, "message").unwrap_or_default();
    let raised = scan::lines(trace).filter_map(|line| line.strip_prefix("E ")).next_back();
    let message = match scan::first_line(&given) {
        "collection failure" => raised.unwrap_or_default().trim_start(),
        "" => scan::first_line(trace),
        given => given,
    };
    let class = attribute(problem, "type").unwrap_or_default();
    let kind = match kind::of(format!("{class}: {message}").trim_start_matches(": ")) {
        Kind::Runtime if !is_error && !stack::is_error(message) && !stack::is_error(&class) => {
            Kind::Assertion
        }
        kind => kind,
    };
    let file = attribute(case, "file");
    let frames =
        scan::lines(trace).filter(|line| !line.contains("at org.junit")).filter_map(|line| {
            let python = || Some(stack::python_frame(line)?.0);
            stack::js_frame(line).or_else(python).or_else(|| Some(Place::leading(line)?.0))
        });
    let place = stack::in_test(frames, file.as_deref());
    let names = [attribute(case, "classname"), attribute(case, "name")];
    let names: Vec<_> = names.into_iter().flatten().filter(|name| !name.is_empty()).collect();
    let mut failure =
        Failure::new(message, kind).named(&names.join(".")).at(place).in_file(file.as_deref());
    failure.line = failure.line.or_else(|| scan::number(&attribute(case, "line")?));
    failure
}

/// Each tag's name, its attributes, and the text up to the next tag.
fn tags(mut rest: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    std::iter::from_fn(move || {
        let (_, tag) = rest.split_once('<')?;
        // A comment may hold an apostrophe that is never closed.
        let (mut quote, has_values) = (None, !tag.starts_with('!'));
        let (tag, after) = tag.split_once(|c| {
            if has_values && matches!(c, '"' | '\'') && quote.is_none_or(|open| open == c) {
                quote = quote.xor(Some(c));
            }
            c == '>' && quote.is_none()
        })?;
        let content;
        (content, rest) = match after.trim_start().strip_prefix("<![CDATA[") {
            Some(data) => data.split_once("]]>").unwrap_or((data, "")),
            None => after.split_at(after.find('<').unwrap_or(after.len())),
        };
        let (name, attributes) =
            tag.split_at(tag.find(char::is_whitespace).unwrap_or(tag.trim_end_matches('/').len()));
        Some((name, attributes, content))
    })
}

fn attribute(mut attributes: &str, key: &str) -> Option<String> {
    loop {
        let (name, rest) = attributes.split_once('=')?;
        let mut rest = rest.trim_start().chars();
        let quote = rest.next()?;
        let value;
        (value, attributes) = rest.as_str().split_once(quote)?;
        if name.trim() == key {
            return Some(unescape(value));
        }
    }
}

fn unescape(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let known = piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest)));
        let (character, rest) = known.unwrap_or(('&', piece));
        plain.push(character);
        plain.push_str(rest);
    }
    plain
}

fn entity(name: &str) -> Option<char> {
    match name {
        "lt" => Some('<'),
        "gt" => Some('>'),
        "amp" => Some('&'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        _ => char::from_u32(match name.strip_prefix("#x") {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => scan::number(name.strip_prefix('#')?)?,
        }),
    }
}
