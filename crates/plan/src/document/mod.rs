//! A plan as statements, each of which knows its line and what its sections are about.
//!
//! Headings, labels, list items, table heads and tags all open sections, so the checks never
//! ask how a plan was formatted.

mod line;
mod markup;
mod paths;
mod reader;
mod topic;

use andon_text::{Phrases, Words};
pub use line::{bare, label};
pub use paths::paths;
pub(crate) use paths::{
    LONGEST_PATH, file_name, is_code_file, is_document, is_file, is_source_file, is_test_file,
    language_of, place,
};
pub use topic::{Topic, Topics};

// These limit the time spent on one plan. No plan that a person could review is longer.
const MOST_LINES: usize = 10_000;
const MOST_BYTES: usize = 256 * 1024;

/// A plan as it is read, whichever system it was written on.
pub(crate) fn tidied(plan: &str) -> String {
    andon_text::paths::with_forward_slashes(&andon_text::clean(plan)).into_owned()
}

/// As much of a plan as is read. It ends with a whole line, so that no quotation is cut in two.
pub(crate) fn within_limits(text: &str) -> &str {
    let mut length = 0;
    let ends = text.split_inclusive('\n').take(MOST_LINES).map(|line| {
        length += line.len();
        length
    });
    let end = ends.take_while(|&end| end <= MOST_BYTES).last();
    text.get(..end.unwrap_or(0)).unwrap_or_default()
}

#[derive(Debug, Default)]
pub struct Document {
    pub title: String,
    pub title_line: usize,
    pub statements: Vec<Statement>,
    /// Whether it goes on past what is [`within_limits`].
    pub is_cut: bool,
}

/// A heading, paragraph, list item, table row or line of code.
#[derive(Debug)]
pub struct Statement {
    pub line: usize,
    pub form: Form,
    /// How many sections it stands in.
    pub depth: usize,
    /// All of it but the list marker, on one line.
    pub text: String,
    pub words: Words,
    /// What follows its label, or all of it if it has none.
    pub body: String,
    /// Whether the body is content, and not empty, "TBD" or a template's blank.
    pub filled: bool,
    /// The topics of its own label.
    pub label: Topics,
    /// The topics of its label, or else of the nearest section that has any.
    pub nearest: Topics,
    /// The topics of its label and of every section that it stands in.
    pub topics: Topics,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Heading,
    Paragraph,
    Item,
    Row,
    Code,
}

static WORK: Phrases = Phrases::new(
    "add, create, write, implement, update, modify, change, edit, remove, delete, drop, rename,
    move, replace, extract, refactor, rewrite, migrate, extend, introduce, wire, register,
    install, make, convert, switch, put, handle, define, generate, set up, alter,
    sunset, retire, bump, backfill, purge, wipe, truncate, adds, creates, removes, drops, moves",
);

/// Whether the words give an order, as a task does.
pub(crate) fn starts_as_work(words: &Words) -> bool {
    let is_number = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit());
    words.has_at(words.iter().take_while(is_number).count(), &WORK)
}

impl Document {
    /// Reads the whole text of a plan, less its front matter.
    pub(crate) fn of_plan(plan: &str) -> Self {
        let plan = tidied(plan);
        let markdown = andon_text::front_matter(&plan).1;
        Self::read(markdown, plan[..plan.len() - markdown.len()].matches('\n').count() + 1)
    }

    /// Reads Markdown with `\n` line ends, whose first line has this number.
    pub fn read(markdown: &str, first_line: usize) -> Self {
        let start = within_limits(markdown);
        Self { is_cut: start.len() < markdown.trim_end().len(), ..reader::read(start, first_line) }
    }

    /// The statements that say something, code included.
    pub(crate) fn content(&self) -> impl Iterator<Item = &Statement> + Clone {
        self.statements.iter().filter(|statement| statement.filled)
    }

    pub fn prose(&self) -> impl Iterator<Item = &Statement> + Clone {
        self.content().filter(|statement| statement.form != Form::Code)
    }

    /// The prose, less what is about things that the plan will not do.
    pub(crate) fn in_scope(&self) -> impl Iterator<Item = &Statement> + Clone {
        self.prose().filter(|statement| !statement.is_set_aside())
    }

    pub(crate) fn about(&self, topic: Topic) -> impl Iterator<Item = &Statement> + Clone {
        self.prose().filter(move |statement| statement.topics.has(topic))
    }
}

impl Statement {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        paths(&self.text)
    }

    /// Whether it is about something that the plan will not do.
    pub fn is_set_aside(&self) -> bool {
        self.topics.has_any(&[Topic::OutOfScope, Topic::Rejected])
    }

    /// Whether it stands where a plan describes what there is already.
    pub(crate) fn describes(&self) -> bool {
        self.nearest.has_any(&[Topic::Survey, Topic::Background, Topic::Cause, Topic::Goal])
            && !self.nearest.has(Topic::Tasks)
    }

    pub(crate) fn sentences(&self) -> impl Iterator<Item = &str> {
        self.text.split(". ").flat_map(|sentence| sentence.split([';', '。']))
    }
}
