//! Walks a plan's lines, keeping the stack of sections that are open.

use std::collections::HashSet;

use super::markup::{self, Markup};
use super::{Document, Form, Statement, Topic, Topics, Words, line};

const DEEPEST: usize = 32;
const STEPS: [Topic; 5] =
    [Topic::Goal, Topic::DoneWhen, Topic::Survey, Topic::Hypothesis, Topic::Tests];

/// How a section was opened, outermost first. A new section closes those of its own rank or a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// Closed only by its closing tag.
    Tag,
    Heading(usize),
    BoldLine,
    LabelLine,
    /// A paragraph or a table.
    Block,
    Item(usize),
    Leaf,
}

struct Section<'a> {
    rank: Rank,
    tag: &'a str,
    nearest: Topics,
    topics: Topics,
}

/// A paragraph or item whose later lines may be still to come.
struct Pending {
    line: usize,
    item_indent: Option<usize>,
    text: String,
}

#[derive(Default)]
struct Reader<'a> {
    document: Document,
    tags: HashSet<&'a str>,
    open: Vec<Section<'a>>,
    pending: Option<Pending>,
    seen_heading: bool,
}

pub(crate) fn read(markdown: &str, first_line: usize) -> Document {
    // `<name>` opens a section only if it is closed somewhere; otherwise it is a blank to fill in.
    let tags: HashSet<&str> =
        markdown.lines().filter_map(line::closing_tag).map(|(_, name)| name).collect();
    let opens = |text| line::opening_tag(text).is_some_and(|(name, _)| tags.contains(name));
    let lines = markup::lines(markdown, markdown.lines().any(opens));
    let mut reader = Reader { tags, ..Reader::default() };
    for (number, (markup, text)) in (first_line..).zip(lines) {
        if markup != Markup::Prose {
            reader.flush();
        }
        match markup {
            Markup::Prose => reader.prose(number, text),
            Markup::Heading(level) => reader.heading(number, level, text),
            Markup::Code => reader.add(number, Form::Code, Rank::Leaf, text.trim(), None),
            Markup::TableHead => reader.table_head(text),
            Markup::TableRow => reader.row(number, text),
            Markup::Nothing => {}
        }
    }
    reader.flush();
    reader.document
}

impl<'a> Reader<'a> {
    fn heading(&mut self, number: usize, level: usize, text: &str) {
        let text = text.trim().trim_matches('#').trim();
        let (name, body) = line::label(text).unwrap_or((text, ""));
        let is_first = !std::mem::replace(&mut self.seen_heading, true);
        if is_first && (level == 1 || self.open.is_empty()) {
            let is_title = !names_a_section(name, level);
            if (is_title || level == 1) && !line::is_unfilled(text, &Words::new(text)) {
                self.document.title = text.to_owned();
                self.document.title_line = number;
            }
            // A title's words say nothing of the sections under it.
            if is_title {
                return;
            }
        }
        // A lone `# Overview` at the top does not make all that follows an overview.
        let level = if is_first && level == 1 { 2 } else { level };
        self.add(number, Form::Heading, Rank::Heading(level), text, Some((name, body)));
    }

    fn table_head(&mut self, text: &str) {
        use Topic::*;
        let all = text.split('|').map(Topics::named).fold(Topics::default(), Topics::with);
        let topics = all.among(&[Alternatives, Rejected, Seams, DoneWhen, Hypothesis]);
        self.close(Rank::Block);
        self.push(Rank::Block, "", topics);
    }

    fn row(&mut self, number: usize, text: &str) {
        let text = text.trim().trim_matches('|').trim();
        let label = text.split_once('|').map(|(name, rest)| (name, rest.trim()));
        self.add(number, Form::Row, Rank::Leaf, text, label);
    }

    fn prose(&mut self, number: usize, text: &'a str) {
        let bare = line::bare(text);
        let mut text = bare.text;
        if let Some((name, rest)) = line::opening_tag(text).filter(|tag| self.tags.contains(tag.0))
        {
            self.flush();
            self.close(Rank::BoldLine);
            self.push(Rank::Tag, name, Topics::named(name));
            text = rest;
        }
        let closing = line::closing_tag(text);
        text = closing.map_or(text, |(before, _)| before);
        if text.is_empty() || bare.is_item || line::label(text).is_some() {
            self.flush();
        }
        match &mut self.pending {
            Some(pending) => pending.text.extend([" ", text]),
            None if text.is_empty() => {}
            None => {
                // An indented paragraph belongs to the list item above it.
                let in_item = self.open.last().is_some_and(|open| open.rank >= Rank::Item(0));
                let listed = bare.is_item || (in_item && bare.indent > 0);
                let item_indent = listed.then_some(bare.indent);
                self.pending = Some(Pending { line: number, item_indent, text: text.to_owned() });
                if line::label(text).is_some_and(|(_, body)| body.is_empty()) || is_bold(text) {
                    self.flush();
                }
            }
        }
        if let Some((_, name)) = closing {
            self.flush();
            if let Some(index) = self.open.iter().rposition(|open| open.tag == name) {
                self.open.truncate(index);
            }
        }
    }

    fn flush(&mut self) {
        let Some(Pending { line, item_indent, text }) = self.pending.take() else { return };
        let label = line::label(&text);
        let is_section =
            |(name, body): (&str, &str)| body.is_empty() && !Topics::named(name).is_empty();
        let has_colon = text.trim_end_matches(['*', '_']).ends_with(':');
        let (form, rank) = match item_indent {
            Some(indent) => (Form::Item, Rank::Item(indent)),
            None if is_bold(&text) && !has_colon => (Form::Heading, Rank::BoldLine),
            None if label.is_some_and(is_section) => (Form::Heading, Rank::LabelLine),
            None => (Form::Paragraph, Rank::Block),
        };
        self.add(line, form, rank, &text, label);
    }

    fn add(
        &mut self,
        line: usize,
        form: Form,
        rank: Rank,
        text: &str,
        label: Option<(&str, &str)>,
    ) {
        let words = Words::new(text);
        if words.is_empty() {
            return;
        }
        let (name, body) = label.unwrap_or(("", text));
        let mut own = if name.is_empty() { Topics::default() } else { Topics::named(name) };
        if form == Form::Heading && own.has(Topic::Tasks) {
            // "Phase 5: Tests" is a test plan as well as a task.
            own = own.with(Topics::named(body).among(&[Topic::Tests, Topic::Verification]));
        }
        let filled = match form {
            Form::Heading | Form::Row if body.is_empty() => false,
            _ if label.is_none() => !line::is_unfilled(text, &words),
            _ if body.is_empty() => own.is_empty() && !line::is_unfilled(text, &words),
            _ => !line::is_unfilled(body, &Words::new(body)),
        };
        // A list under `Alternatives:` ends where the next step's label begins.
        let starts_step = form == Form::Paragraph && own.has_any(&STEPS);
        self.close(if starts_step { Rank::LabelLine } else { rank });
        let depth = self.open.len();
        let (nearest, topics) = self.inherit(own);
        if rank != Rank::Leaf {
            self.push(rank, "", own);
        }
        let (text, body) = (text.to_owned(), body.to_owned());
        let statement =
            Statement { line, form, depth, text, words, body, filled, label: own, nearest, topics };
        self.document.statements.push(statement);
    }

    fn close(&mut self, rank: Rank) {
        while self.open.pop_if(|open| open.rank >= rank).is_some() {}
    }

    fn push(&mut self, rank: Rank, tag: &'a str, own: Topics) {
        if self.open.len() < DEEPEST {
            let (nearest, topics) = self.inherit(own);
            self.open.push(Section { rank, tag, nearest, topics });
        }
    }

    fn inherit(&self, own: Topics) -> (Topics, Topics) {
        let Some(parent) = self.open.last() else { return (own, own) };
        (if own.is_empty() { parent.nearest } else { own }, parent.topics.with(own))
    }
}

/// Whether a plan's first heading is one of its sections, as in a plan with no title.
fn names_a_section(name: &str, level: usize) -> bool {
    let (topics, words) = (Topics::named(name), Words::new(name));
    if level == 1 {
        return words.len() <= 2 && !topics.is_empty() && !topics.has(Topic::Tasks);
    }
    words.iter().next() == Some("option")
        || (words.len() <= 4 && !topics.is_empty() && !super::starts_as_work(&words))
}

fn is_bold(text: &str) -> bool {
    let inside = text.strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    inside.is_some_and(|inside| !inside.contains("**"))
}
