//! Gathers a failure from its heading and the lines below it.

use andon_shell::checks::CheckKind;
use andon_text::listed;

use super::Role;
use super::reader::Match;
use crate::scan::Place;
use crate::template::Found;
use crate::{Failure, kind, stack};

const MOST_FRAMES: usize = 50;

pub(super) struct Explanation<'a> {
    pub role: Role,
    name: String,
    heading: Found<'a>,
    message: Option<String>,
    first_line: Option<&'a str>,
    /// Where the message itself says that the fault is.
    cause: Option<Place<'a>>,
    /// Each with its Java method, if it has one.
    frames: Vec<(Place<'a>, &'a str)>,
}

impl<'a> Explanation<'a> {
    pub(super) fn new(matched: &Match<'a>, context: Found<'a>) -> Self {
        let heading = matched.found.or(context);
        let name = match matched.names.as_slice() {
            [] => heading.name.unwrap_or_default().to_owned(),
            names => names.join(" "),
        };
        let (role, message) = (matched.role, heading.message.map(str::to_owned));
        Self { role, name, heading, message, first_line: None, cause: None, frames: Vec::new() }
    }

    pub(super) fn add(&mut self, Match { role, lines, found, .. }: &Match<'a>) {
        if *role == Role::Message && self.message.is_none() {
            let whole = || lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ");
            self.message = Some(found.message.map_or_else(whole, str::to_owned));
            self.cause = found.place();
        } else if *role == Role::Frame && self.frames.len() < MOST_FRAMES {
            let method = found.name.unwrap_or_default();
            let is_library = listed("java.*, jdk.*, org.junit.*, org.assertj.*, kotlin.*", method);
            self.frames.extend(found.place().filter(|_| !is_library).map(|place| (place, method)));
        }
    }

    pub(super) fn add_other(&mut self, line: &'a str) {
        // What follows an entry in a list, or a stack, is about something else.
        if self.role == Role::Failure && self.frames.is_empty() && !line.is_empty() {
            self.first_line = self.first_line.or(Some(line.trim_start()));
        }
    }

    pub(super) fn finish(self, check: CheckKind) -> Failure {
        let is_test = check == CheckKind::Tests;
        let message = self.message.as_deref().or(self.first_line.filter(|_| is_test));
        let message = message.unwrap_or_default();
        let kind = if is_test { kind::of_test(message) } else { kind::of_build(message) };
        let failure = Failure::new(message, kind).named(&self.name);
        if self.cause.is_some() {
            return failure.at(self.cause);
        }
        let file = self.heading.path;
        let thrown = stack::in_test(self.frames.iter().map(|(place, _)| *place), file);
        let thrown = thrown.filter(|place| file.is_none_or(|file| place.is_in(file)));
        let frame = self.frames.iter().find(|(place, _)| Some(*place) == thrown);
        let in_package = frame.and_then(|(place, method)| java_path(place.path, method));
        failure.at(thrown.or(self.heading.place())).in_file(file.or(in_package.as_deref()))
    }
}

/// `shop/FeeTest.java`, from `FeeTest.java` and `shop.FeeTest.one`.
fn java_path(file: &str, method: &str) -> Option<String> {
    let package = method.rsplitn(3, '.').nth(2)?;
    Some(format!("{}/{file}", package.rsplit('/').next()?.replace('.', "/")))
}
