//! A lesson's prose, as its title and its labelled parts.

use andon_text::Phrases;
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

/// How the labels of each part begin, the most telling first.
pub(super) static PROBLEM: Phrases = Phrases::new(
    "anti pattern, antipattern, problem, avoid, mistake, what went wrong, what happened,
    failure, symptom, root cause, what didn t work, why, context, cause",
);
pub(super) static REMEDY: Phrases = Phrases::new(
    "preferred, prefer, instead, do instead, what to do, rule, how to apply, solution, fix,
    remedy, guidance, resolution, prevention, lesson, takeaway",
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
    parts: Vec<Part>,
}

#[derive(Default)]
pub(super) struct Part {
    /// In lower case, as plain words.
    label: String,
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
    Item,
    /// Of a list inside another.
    Subitem,
    Subheading,
    Code,
}

impl Outline {
    pub(crate) fn read(body: &str) -> Self {
        let mut outline = Self { title: None, parts: vec![Part::default()] };
        let (mut line, mut form, mut depth) = (String::new(), Form::Paragraph, 0);
        for event in Parser::new(body) {
            match event {
                Event::Text(text) => line.push_str(&text),
                Event::InlineHtml(text) if !text.starts_with("<!--") => line.push_str(&text),
                Event::Code(code) => line.extend(["`", &code, "`"]),
                Event::SoftBreak | Event::HardBreak => line.push('\n'),
                Event::Start(Tag::Item) => {
                    form = if depth == 0 { Form::Item } else { Form::Subitem };
                    depth += 1;
                }
                Event::End(TagEnd::CodeBlock) => outline.add(Form::Code, line.split_off(0)),
                Event::End(TagEnd::Heading(level)) => outline.heading(level, line.split_off(0)),
                Event::Start(Tag::List(_) | Tag::CodeBlock(_) | Tag::BlockQuote(_))
                | Event::End(TagEnd::Paragraph | TagEnd::Item) => {
                    depth -= usize::from(event == Event::End(TagEnd::Item));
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
            self.parts.push(Part { label, level: Some(level), blocks: Vec::new() });
        }
    }

    fn paragraph(&mut self, mut form: Form, text: &str) {
        let mut words = String::new();
        for line in text.lines().filter(|line| !line.starts_with('|')) {
            let labelled = line.split_once([':', '：']).filter(|(label, _)| {
                label.len() <= LONGEST_LABEL
                    && label.starts_with(char::is_uppercase)
                    && is_known(&plain_words(label))
            });
            let awaits_text = |part: &Part| !part.has_prose() && is_known(&part.label);
            let is_awaited = words.is_empty() && self.parts.last().is_some_and(awaits_text);
            if let Some((label, _)) = labelled.filter(|_| !is_awaited) {
                self.add(std::mem::replace(&mut form, Form::Paragraph), words.split_off(0));
                self.parts.push(Part { label: plain_words(label), ..Part::default() });
            }
            let line = labelled.map_or(line, |(_, rest)| rest).trim();
            words.extend([if words.is_empty() { "" } else { " " }, line]);
        }
        self.add(form, words);
    }

    fn add(&mut self, form: Form, text: String) {
        let part = self.parts.last_mut().filter(|part| part.blocks.len() < MOST_BLOCKS);
        if let Some(part) = part.filter(|_| !text.trim().is_empty()) {
            part.blocks.push(Block { form, text });
        }
    }

    pub(super) fn opening(&self) -> Option<&Part> {
        self.parts.iter().find(|part| part.has_prose())
    }

    /// The opening, unless its label gives it to the problem or the remedy.
    pub(super) fn preamble(&self) -> Option<&Part> {
        self.opening().filter(|part| !is_known(&part.label))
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
