//! What each line of a plan is, as Markdown sees it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Markup {
    Prose,
    Heading(usize),
    Code,
    TableHead,
    TableRow,
    /// A fence, a rule or a comment.
    Nothing,
}

/// Each line of `text`, with its markup. Where tags give the structure, as `tagged` says,
/// an indented line is not code.
pub(crate) fn lines(text: &str, tagged: bool) -> Vec<(Markup, &str)> {
    let mut lines: Vec<_> = text.split('\n').map(|line| (Markup::Prose, line)).collect();
    let ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_of = |offset: usize| ends.partition_point(|&end| end < offset);
    let mut mark = |range: &Range<usize>, first: Markup, rest: Markup| {
        let span = line_of(range.start)..=line_of(range.end.saturating_sub(1));
        for (index, line) in lines.get_mut(span).into_iter().flatten().enumerate() {
            line.0 = if index == 0 { first } else { rest };
        }
    };
    let blocks = blocks_only(text);
    let mut in_code = false;
    for (event, range) in Parser::new_ext(&blocks, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            // A rule typed right under a paragraph does not make the paragraph a heading.
            Event::Start(Tag::Heading { level, .. })
                if line_of(range.end.saturating_sub(1)) <= line_of(range.start) + 1 =>
            {
                mark(&range, Markup::Heading(level as usize), Markup::Nothing);
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) if tagged => {}
            Event::Start(Tag::CodeBlock(_)) => {
                mark(&range, Markup::Nothing, Markup::Nothing);
                in_code = true;
            }
            Event::Text(_) if in_code => mark(&range, Markup::Code, Markup::Code),
            Event::End(_) => in_code = false,
            Event::Start(Tag::Table(_)) => mark(&range, Markup::TableHead, Markup::TableRow),
            Event::Start(Tag::HtmlBlock) | Event::Rule => {
                mark(&range, Markup::Nothing, Markup::Nothing);
            }
            _ => {}
        }
    }
    lines
}

/// `text`, at the same length, without its tags and links. Markdown would take all that follows a
/// tag for HTML, and plans put Markdown inside their tags. Comments stay.
fn blocks_only(text: &str) -> String {
    let plain = |(offset, c): (usize, char)| match c {
        '<' if text[offset..].starts_with("<!--") => c,
        '<' | '[' => '.',
        _ => c,
    };
    text.char_indices().map(plain).collect()
}
