//! Text to syntax tree.
//!
//! brush-parser supplies the grammar. Its own tokenizer and word parser recurse without limit, and
//! a limit can only be checked by a scan that understands quotes and heredocs. So that one linear
//! scan also cuts the tokens: the grammar sees keywords, operators, and an index into
//! [`Tree::items`] for everything else.

mod tokens;
mod words;

use brush_parser::ast::CompoundList;

use crate::{Problem, RedirectKind};

/// Deepest nesting of groups, loops, substitutions and shells, all counted together.
pub(crate) const MAX_DEPTH: usize = 24;

/// A piece of a word, before expansion.
pub(crate) enum Part {
    Text {
        text: String,
        quoted: bool,
    },
    Variable {
        name: String,
        quoted: bool,
    },
    /// `$(...)` or backticks.
    Output {
        lists: Vec<CompoundList>,
        typed: String,
        quoted: bool,
    },
    /// An expansion that is not evaluated, though substitutions inside it still run.
    Opaque {
        inner: Vec<Part>,
        typed: String,
    },
}

pub(crate) enum Item {
    Word(Vec<Part>),
    Redirect {
        fd: u32,
        kind: RedirectKind,
        target: Vec<Part>,
    },
    /// A heredoc or here-string.
    Input(Vec<Part>),
}

#[derive(Default)]
pub(crate) struct Tree {
    /// The lines before any problem: the shell runs those too.
    pub lists: Vec<CompoundList>,
    pub items: Vec<Item>,
    pub problem: Option<Problem>,
}

impl Tree {
    pub(crate) fn read(text: &str, depth: usize) -> Self {
        let mut tree = Self::default();
        let mut scanner = Scanner::new(text, &mut tree.items, depth);
        tree.problem = scanner.lists(&mut tree.lists, false).err();
        tree
    }
}

struct Scanner<'a> {
    rest: &'a str,
    items: &'a mut Vec<Item>,
    depth: usize,
    /// Heredocs whose bodies start on the next line.
    heredocs: Vec<tokens::Heredoc>,
}

impl<'a> Scanner<'a> {
    fn new(rest: &'a str, items: &'a mut Vec<Item>, depth: usize) -> Self {
        Self { rest, items, depth, heredocs: Vec::new() }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next_char(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn take_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(stop).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// The text read since `start` was the rest.
    fn since<'s>(&self, start: &'s str) -> &'s str {
        start.get(..start.len() - self.rest.len()).unwrap_or_default()
    }

    fn descend(&mut self) -> Result<(), Problem> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(Problem::TooDeep) } else { Ok(()) }
    }
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_char)
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
