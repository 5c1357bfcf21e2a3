//! The variables of a Makefile.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::Path;

use andon_shell::Word;

use crate::template::{LONGEST, UNKNOWN};

const DEEPEST: usize = 16;
/// The most bytes that all the expansions in one Makefile may read.
const MOST_WORK: usize = 1 << 20;
const BUILT_IN: [(&str, &str); 4] =
    [("MAKE", "make"), ("CC", "cc"), ("CXX", "c++"), ("RM", "rm -f")];

#[derive(Default)]
pub(super) struct Variables {
    values: BTreeMap<String, String>,
    /// Those from the command line, which the file cannot change.
    fixed: BTreeMap<String, String>,
    /// An included file is missing, so a variable with no value may have one.
    pub is_incomplete: bool,
    pub work: Cell<usize>,
}

impl Variables {
    pub(super) fn new(cwd: &Path, settings: &[Word], env: &[(String, String)]) -> Self {
        let owned = |(name, value): (&str, &str)| (name.to_owned(), value.to_owned());
        let cwd = cwd.to_string_lossy();
        let built_in = BUILT_IN.into_iter().chain([("CURDIR", &*cwd), ("PWD", &*cwd)]);
        Self {
            values: built_in.map(owned).chain(env.iter().cloned()).collect(),
            fixed: settings
                .iter()
                .filter_map(|word| word.text.split_once('='))
                .map(owned)
                .collect(),
            ..Self::default()
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.fixed.get(name).or_else(|| self.values.get(name)).map(String::as_str)
    }

    /// `operator` is what stands before the `=`.
    pub(super) fn assign(&mut self, name: &str, operator: &str, value: &str) {
        let value = match (operator, self.values.get(name)) {
            ("?", Some(_)) => return,
            ("+", Some(old)) if old.len() < LONGEST => format!("{old} {value}"),
            ("!", _) => format!("$(shell {value})"),
            (":", _) => self.expand(value, &[]).replace('$', "$$"),
            _ => value.to_owned(),
        };
        self.values.insert(name.to_owned(), value);
    }

    /// `local` has the automatic variables, such as `@`.
    pub(super) fn expand(&self, text: &str, local: &[(&str, &str)]) -> String {
        self.expand_at(text, local, 0)
    }

    fn expand_at(&self, text: &str, local: &[(&str, &str)], depth: usize) -> String {
        self.work.set(self.work.get() + text.len() + DEEPEST);
        let (mut done, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            done += before;
            if depth > DEEPEST || self.work.get() > MOST_WORK || done.len() > LONGEST {
                return UNKNOWN.to_owned();
            }
            let name;
            (name, rest) = match after.strip_prefix(['(', '{']) {
                Some(inside) => match outside_references(inside, &[')', '}']) {
                    Some(end) => (&inside[..end], &inside[end + 1..]),
                    None => return done + UNKNOWN,
                },
                None => after.split_at(after.chars().next().map_or(0, char::len_utf8)),
            };
            done += &self.reference(name, local, depth + 1);
        }
        done + rest
    }

    fn reference(&self, name: &str, local: &[(&str, &str)], depth: usize) -> String {
        let expand = |text: &str| self.expand_at(text, local, depth);
        if let Some((_, value)) = local.iter().find(|(own, _)| *own == name) {
            return (*value).to_owned();
        }
        match name.split_once(' ') {
            Some(("shell", "pwd")) => expand("$(CURDIR)"),
            // Looking a program up gives that program.
            Some(("shell", line)) => match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["which", program, ..] | ["command", "-v", program, ..] => expand(program),
                _ => format!("$({})", expand(line)),
            },
            Some(("strip", text)) => expand(text).trim().to_owned(),
            Some(("info" | "warning", _)) => String::new(),
            Some(("if", arguments)) => {
                let parts = split_arguments(arguments);
                let is_empty = expand(parts[0]).trim().is_empty();
                parts.get(1 + usize::from(is_empty)).map(|part| expand(part)).unwrap_or_default()
            }
            Some(("or", arguments)) => {
                let mut values = split_arguments(arguments).into_iter().map(expand);
                values.find(|value| !value.trim().is_empty()).unwrap_or_default()
            }
            None if name == "$" => name.to_owned(),
            None if !name.contains([':', '<', '^', '?']) => match self.get(&expand(name)) {
                Some(value) => expand(value),
                None if self.is_incomplete || name == "HOME" => UNKNOWN.to_owned(),
                None => String::new(),
            },
            _ => UNKNOWN.to_owned(),
        }
    }
}

fn split_arguments(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(at) = outside_references(text, &[',']) {
        parts.push(&text[..at]);
        text = &text[at + 1..];
    }
    parts.push(text);
    parts
}

/// Where the first of these marks stands that is in no brackets.
pub(super) fn outside_references(text: &str, marks: &[char]) -> Option<usize> {
    let mut depth = 0_usize;
    text.find(|letter| {
        let is_found = depth == 0 && marks.contains(&letter);
        match letter {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_found
    })
}
