//! What a lesson's prose gives as its title, its problem and its remedy.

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
/// In bytes: more than a card shows.
const ENOUGH: usize = 600;
const LONGEST_LABEL: usize = 40;

#[derive(Default)]
pub(crate) struct Outline {
    /// The heading that the text opens with.
    pub title: Option<String>,
    /// The text under each heading or label, in order. The first has no label.
    parts: Vec<Part>,
}

#[derive(Default)]
struct Part {
    /// In lower case, as plain words.
    label: String,
    text: String,
    /// Its first paragraph is over, and needs nothing after it to make sense.
    complete: bool,
}

impl Outline {
    pub(crate) fn read(body: &str) -> Self {
        let mut outline = Self { title: None, parts: vec![Part::default()] };
        let (mut line, mut in_code) = (String::new(), false);
        for event in Parser::new(body) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => in_code = true,
                Event::End(TagEnd::CodeBlock) => in_code = false,
                Event::Text(text) if !in_code => line.push_str(&text),
                Event::InlineHtml(text) if !text.starts_with("<!--") => line.push_str(&text),
                Event::Code(code) => line.extend(["`", &code, "`"]),
                Event::SoftBreak | Event::HardBreak => line.push('\n'),
                Event::End(TagEnd::Heading(level)) => outline.heading(level, &line.split_off(0)),
                Event::Start(Tag::List(_)) | Event::End(TagEnd::Paragraph | TagEnd::Item) => {
                    outline.paragraph(&line.split_off(0));
                }
                _ => {}
            }
        }
        outline
    }

    fn heading(&mut self, level: HeadingLevel, text: &str) {
        let label = plain_words(text);
        let names_a_part = PROBLEM.has(&label) || REMEDY.has(&label);
        let opens = self.title.is_none() && self.opening().is_none() && self.parts.len() == 1;
        let awaits_text = self.parts.last().is_some_and(|part| part.text.is_empty());
        if opens && !names_a_part && level <= HeadingLevel::H2 && !label.is_empty() {
            self.title = Some(text.to_owned());
        } else if is_known(&label) || !awaits_text || level <= HeadingLevel::H2 {
            self.parts.push(Part { label, ..Part::default() });
        }
    }

    fn paragraph(&mut self, text: &str) {
        for line in text.lines().filter(|line| !line.starts_with('|')) {
            let labelled = line.split_once([':', '：']).filter(|(label, _)| {
                label.len() <= LONGEST_LABEL
                    && label.starts_with(char::is_uppercase)
                    && is_known(&plain_words(label))
            });
            let awaited =
                self.parts.last().is_some_and(|part| part.text.is_empty() && is_known(&part.label));
            if let Some((label, _)) = labelled.filter(|_| !awaited) {
                self.parts.push(Part { label: plain_words(label), ..Part::default() });
            }
            let words = labelled.map_or(line, |(_, rest)| rest).trim();
            if let Some(part) = self.parts.last_mut().filter(|part| !part.complete) {
                part.text.extend([if part.text.is_empty() { "" } else { " " }, words]);
            }
        }
        if let Some(part) = self.parts.last_mut() {
            // A line that ends in a colon leads into the list below it.
            let leads_on =
                part.text.is_empty() || part.text.contains(": ") || part.text.ends_with(':');
            part.complete |= !leads_on || part.text.len() > ENOUGH;
        }
    }

    pub(crate) fn opening(&self) -> Option<&str> {
        self.parts.iter().map(|part| part.text.as_str()).find(|text| !text.is_empty())
    }

    /// The text under the most telling of `labels` that has any.
    pub(crate) fn under(&self, labels: &Phrases) -> Option<&str> {
        let written = || self.parts.iter().filter(|part| !part.text.is_empty());
        let part =
            labels.iter().find_map(|known| written().find(|part| is_form_of(&part.label, known)));
        part.map(|part| part.text.as_str())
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
