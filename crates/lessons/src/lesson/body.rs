//! A lesson's prose, as its title and its labelled parts.

use std::ops::Range;

use andon_text::Phrases;
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

/// How the labels of each part begin, the most telling first.
pub(super) static PROBLEM: Phrases = Phrases::new(
    "anti pattern, antipattern, avoid, problem, mistake, what went wrong, what happened,
    failure, symptom, root cause, what didn t work, why, context, cause",
);
pub(super) static REMEDY: Phrases = Phrases::new(
    "preferred, prefer, instead, do instead, what to do, rule, how to apply, solution, fix,
    remedy, guidance, resolution, prevention, lesson, takeaway",
);
/// A line under one of these labels is about the note, and no part of it.
static METADATA: Phrases = Phrases::new(
    "date, author, authors, status, severity, tags, created, updated, last updated, owner, category",
);
/// In bytes: more than a card's line holds.
const ENOUGH: usize = 600;
const MOST_BLOCKS: usize = 40;
const LONGEST_LABEL: usize = 40;

#[derive(Default)]
pub(crate) struct Outline {
    /// The heading that the text opens with.
    pub title: Option<String>,
    /// What stands under each heading or label, in order. The first has no label.
    pub(super) parts: Vec<Part>,
    /// Some of the text is in no part.
    pub(super) has_more: bool,
}

#[derive(Default)]
pub(super) struct Part {
    /// In lower case, as plain words.
    pub label: String,
    /// The label as it was written.
    pub heading: String,
    /// Of its heading, if it has one.
    level: Option<HeadingLevel>,
    pub blocks: Vec<Block>,
}

pub(super) struct Block {
    pub form: Form,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Paragraph,
    /// With its number, in a list that has them.
    Item(Option<u64>),
    /// Of a list inside another.
    Subitem,
    Subheading,
    /// Code, or a table.
    Code,
}

impl Outline {
    pub(crate) fn read(body: &str) -> Self {
        let mut outline = Self { parts: vec![Part::default()], ..Self::default() };
        let (mut line, mut form, mut lists) = (String::new(), Form::Paragraph, Vec::new());
        for (event, range) in Parser::new(body).into_offset_iter() {
            match &event {
                Event::Text(text) => line.push_str(text),
                Event::InlineHtml(text) if !text.starts_with("<!--") => line.push_str(text),
                Event::Code(code) => line.extend(["`", code, "`"]),
                Event::SoftBreak | Event::HardBreak => line.push('\n'),
                Event::Start(Tag::HtmlBlock) => {
                    outline.has_more |= !body[range].starts_with("<!--")
                }
                Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
                    line.push_str(marks_of_a_path(body, range, 1));
                }
                Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
                    line.push_str(marks_of_a_path(body, range, 2));
                }
                Event::End(TagEnd::Link) => {
                    let address = body[range].rsplit_once("](http").map(|(_, rest)| rest);
                    line.extend(address.map(|rest| format!(" (http{rest}")));
                }
                Event::Start(Tag::Item) => {
                    form = match &mut lists[..] {
                        [next] => Form::Item(std::mem::replace(
                            next,
                            next.and_then(|n: u64| n.checked_add(1)),
                        )),
                        _ => Form::Subitem,
                    };
                }
                Event::End(TagEnd::List(_)) => _ = lists.pop(),
                Event::End(TagEnd::CodeBlock) => outline.add(Form::Code, line.split_off(0)),
                Event::End(TagEnd::Heading(level)) => outline.heading(*level, line.split_off(0)),
                Event::Start(Tag::List(_) | Tag::CodeBlock(_) | Tag::BlockQuote(_))
                | Event::End(TagEnd::Paragraph | TagEnd::Item) => {
                    if let Event::Start(Tag::List(first)) = event {
                        lists.push(first);
                    }
                    let form = std::mem::replace(&mut form, Form::Paragraph);
                    outline.paragraph(form, &line.split_off(0));
                }
                _ => {}
            }
        }
        outline
    }

    fn heading(&mut self, level: HeadingLevel, text: String) {
        let label = plain_words(&text);
        let names_a_part = PROBLEM.has(&label) || REMEDY.has(&label);
        let opens = self.title.is_none() && self.parts.len() == 1 && self.opening().is_none();
        let is_inside = |part: &Part| !part.has_prose() || part.level.is_some_and(|it| it < level);
        if opens && !names_a_part && level <= HeadingLevel::H2 && !label.is_empty() {
            self.title = Some(text);
        } else if level > HeadingLevel::H2
            && !is_known(&label)
            && self.parts.last().is_some_and(is_inside)
        {
            self.add(Form::Subheading, text);
        } else {
            self.parts.push(Part { label, heading: text, level: Some(level), blocks: Vec::new() });
        }
    }

    fn paragraph(&mut self, mut form: Form, text: &str) {
        let mut words = String::new();
        let (rows, prose): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with('|'));
        for line in prose {
            let labelled = line.split_once([':', '：']).filter(|(label, _)| {
                label.len() <= LONGEST_LABEL && label.starts_with(char::is_uppercase)
            });
            let labelled = labelled.map(|(heading, rest)| (plain_words(heading), heading, rest));
            let mut line = line;
            match labelled {
                Some((label, ..)) if METADATA.has(&label) && self.parts.len() == 1 => continue,
                Some((label, heading, rest)) if is_known(&label) => {
                    let awaits_text = |part: &Part| !part.has_prose() && is_known(&part.label);
                    if !(words.is_empty() && self.parts.last().is_some_and(awaits_text)) {
                        self.add(std::mem::replace(&mut form, Form::Paragraph), words.split_off(0));
                        self.parts.push(Part {
                            label,
                            heading: heading.to_owned(),
                            ..Part::default()
                        });
                        line = rest;
                    } else if self.parts.last().is_some_and(|part| part.label == label) {
                        line = rest;
                    }
                }
                _ => {}
            }
            words.extend([if words.is_empty() { "" } else { " " }, line.trim()]);
        }
        self.add(form, words);
        let rows = rows.into_iter().filter(|row| row.contains(char::is_alphanumeric));
        self.add(Form::Code, Vec::from_iter(rows).join("\n"));
    }

    fn add(&mut self, form: Form, text: String) {
        match self.parts.last_mut().filter(|part| part.blocks.len() < MOST_BLOCKS) {
            _ if text.trim().is_empty() => {}
            Some(part) => part.blocks.push(Block { form, text }),
            None => self.has_more = true,
        }
    }

    pub(super) fn opening(&self) -> Option<&Part> {
        self.parts.iter().find(|part| part.has_prose())
    }

    /// The parts with one of `labels`, the most telling first.
    pub(super) fn under<'a>(&'a self, labels: &'a Phrases) -> impl Iterator<Item = &'a Part> {
        labels.iter().flat_map(|known| {
            let written = self.parts.iter().filter(|part| !part.blocks.is_empty());
            written.filter(move |part| is_form_of(&part.label, known))
        })
    }
}

impl Part {
    fn has_prose(&self) -> bool {
        self.blocks.iter().any(Block::is_prose)
    }

    /// Its first paragraph, and as much more as that needs to make sense, on one line.
    pub(super) fn line(&self) -> Option<String> {
        let mut text = String::new();
        for block in self.blocks.iter().filter(|block| block.is_prose()) {
            text.extend([if text.is_empty() { "" } else { " " }, &block.text]);
            // A line that ends in a colon leads into the list below it.
            if !(text.contains(": ") || text.ends_with(':')) || text.len() > ENOUGH {
                break;
            }
        }
        Some(text).filter(|text| !text.is_empty())
    }
}

impl Block {
    fn is_prose(&self) -> bool {
        !matches!(self.form, Form::Subheading | Form::Code)
    }
}

/// To Markdown, `__init__.py` and `*.py and *.ts` hold emphasis. This gives back the marks.
fn marks_of_a_path(body: &str, span: Range<usize>, width: usize) -> &str {
    let Some((marks, inner)) = body[span.clone()].split_at_checked(width) else { return "" };
    let goes_on = body[span.end..]
        .strip_prefix(['.', '/'])
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase() || c == '*'));
    let is_path = goes_on || inner.starts_with(['.', '/']) || body[..span.start].ends_with('/');
    if is_path { marks } else { "" }
}

fn is_known(label: &str) -> bool {
    PROBLEM.iter().chain(REMEDY.iter()).any(|known| is_form_of(label, known))
}

/// Whether `label` is `known`, its plural, or a phrase that starts with it. "The fixes" and "Fix
/// that held" are forms of `fix`, but "Fixture" is not, and "Why this works" names no problem.
fn is_form_of(label: &str, known: &str) -> bool {
    let rest = label.strip_prefix("the ").unwrap_or(label).strip_prefix(known);
    rest.is_some_and(|rest| {
        matches!(rest, "" | "s" | "es") || (rest.starts_with(' ') && !rest.ends_with(" works"))
    })
}

fn plain_words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}
