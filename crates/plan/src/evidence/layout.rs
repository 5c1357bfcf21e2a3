//! A plan as lines, each with its Markdown taken off and a note of how it is meant.
//!
//! This is looser than CommonMark on purpose: agents put fences inside XML tags and under list
//! items at any indentation, where a strict parser sees no code.

use andon_text::Phrases;

use super::wording::{self, Tense};
use crate::document::within_limits;

const LONGEST_LINE: usize = 4000;
/// Labels in bold, capitals or tags rank below every `#` heading.
const LABEL: usize = 7;
/// "Test summary:" ranks lowest, and lasts only until the next caption.
const CAPTION: usize = 8;

static SHELLS: Phrases = Phrases::new("sh, bash, zsh, shell");
static DATA_FORMATS: Phrases =
    Phrases::new("yaml, yml, toml, json, ini, env, dockerfile, diff, markdown, md");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Heading,
    Prose,
    /// In a fenced or indented block, known by its first line. A `script` is marked as shell code.
    Code {
        block: usize,
        script: bool,
    },
}

#[derive(Debug)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    pub form: Form,
    pub tense: Tense,
}

/// The lines that hold text. Front matter and fences are left out.
pub(super) fn lines(plan: &str) -> Vec<Line<'_>> {
    let body = andon_text::front_matter(plan).1;
    let skipped = plan.lines().count() - body.lines().count();
    let mut reader = Reader::default();
    for (index, raw) in within_limits(body).lines().enumerate() {
        reader.read(skipped + index + 1, raw);
    }
    reader.finish()
}

struct Fence<'a> {
    marker: &'a str,
    quoted: bool,
    form: Form,
    tense: Tense,
}

#[derive(Default)]
struct Reader<'a> {
    lines: Vec<Line<'a>>,
    /// The level of each heading in `lines`.
    levels: Vec<usize>,
    fence: Option<Fence<'a>>,
    after_blank: bool,
    /// The tense that the paragraph before a block or list gave it.
    lead_in: Tense,
    /// The indentation and tense of each open list item whose tense is later than its parent's.
    items: Vec<(usize, Tense)>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, number: usize, raw: &'a str) {
        if self.fence.is_some() {
            return self.fenced(number, raw);
        }
        let line = unquote(raw);
        let indent = line.len() - line.trim_start().len();
        let (is_item, text) = without_bullet(line.trim());
        let after_blank = std::mem::replace(&mut self.after_blank, text.is_empty());
        if text.is_empty() || text.len() > LONGEST_LINE {
            return;
        }
        if is_item || after_blank && fence_marker(text).is_none() {
            self.items.retain(|(item, _)| *item < indent);
        }
        let tense = self.tense();
        let previous = self.lines.last().map(|line| (line.number, line.form));
        if let Some((marker, info)) = fence_marker(text) {
            let script = wording::mentions(info, &SHELLS);
            let is_data = wording::mentions(info, &DATA_FORMATS);
            let is_expected = is_data || wording::is_hypothetical(info);
            let tense = if is_expected { Tense::Expected } else { tense };
            let form = Form::Code { block: number, script };
            self.fence = Some(Fence { marker, quoted: line.len() < raw.len(), form, tense });
        } else if let Some((level, title)) = heading(text).filter(|_| indent < 4 && !is_item) {
            self.heading(number, level, title);
        } else if let Some(level) = underline(text) {
            let is_title = |line: &mut Line| line.form == Form::Prose && line.number + 1 == number;
            if let Some(title) = self.lines.pop_if(is_title) {
                self.heading(title.number, level, title.text);
            }
        } else if (indent >= 4 || line.starts_with('\t')) && !is_item && !text.contains('`') {
            let form = match previous {
                Some((last, form @ Form::Code { .. })) if last + 1 == number => form,
                _ => Form::Code { block: number, script: false },
            };
            self.lines.push(Line { number, text, form, tense });
        } else {
            let own = wording::of_prose(text);
            let continues = !after_blank && previous.is_some_and(|(_, form)| form == Form::Prose);
            if is_item {
                self.items.extend((own > tense).then_some((indent, own)));
            } else if !text.starts_with(['`', '$', '|']) || after_blank && tense < Tense::Planned {
                // A sentence may be wrapped over several lines.
                let unfinished = self.lines.last().is_some_and(|last| !last.text.ends_with('.'));
                self.lead_in = if continues && unfinished { own.max(self.lead_in) } else { own };
            }
            self.lines.push(Line { number, text, form: Form::Prose, tense: own.max(self.tense()) });
        }
    }

    fn tense(&self) -> Tense {
        self.items.last().map_or(self.lead_in, |(_, tense)| self.lead_in.max(*tense))
    }

    fn fenced(&mut self, number: usize, raw: &'a str) {
        let Some(fence) = &mut self.fence else { return };
        let text = if fence.quoted { unquote(raw) } else { raw }.trim();
        if fence_marker(text)
            .is_some_and(|(m, info)| m.starts_with(fence.marker) && info.is_empty())
        {
            (self.fence, self.lead_in, self.after_blank) = (None, Tense::Observed, true);
        } else if !text.is_empty() && text.len() <= LONGEST_LINE {
            // "# after the change" and "Expected:" speak for the rest of the block.
            let is_remark =
                text.starts_with(['#', '(']) || text.starts_with("//") || is_label(text);
            if is_remark && wording::is_hypothetical(text) {
                fence.tense = Tense::Expected;
            }
            self.lines.push(Line { number, text, form: fence.form, tense: fence.tense });
        }
    }

    fn heading(&mut self, number: usize, level: usize, title: &'a str) {
        self.lead_in = Tense::Observed;
        self.items.clear();
        self.levels.push(level);
        self.lines.push(Line { number, text: title, form: Form::Heading, tense: Tense::Observed });
    }

    /// Gives each line the tense of the nearest heading above it that has one.
    fn finish(mut self) -> Vec<Line<'a>> {
        let has_title = match self.levels.as_slice() {
            [first, rest @ ..] => *first < LABEL && rest.iter().all(|level| level > first),
            [] => false,
        };
        let mut levels = self.levels.iter().copied().enumerate();
        let mut open: Vec<(usize, Tense)> = Vec::new();
        for line in &mut self.lines {
            if line.form == Form::Heading
                && let Some((index, level)) = levels.next()
            {
                let own = wording::of_heading(line.text);
                // The words of a title say what the plan is about, not how to read it.
                let is_name = own.is_none() || self.levels.len() > 1 || line.text.contains(' ');
                if index == 0 && has_title && is_name && (level == 1 || self.levels.len() > 1) {
                    continue;
                }
                open.retain(|(outer, _)| *outer < level);
                let inherited = open.last().map(|(_, tense)| *tense);
                let tense = match own {
                    // "Step 1" under "Verification" is still about the result.
                    Some(Tense::Planned) => own.max(inherited),
                    _ => own.or(inherited),
                };
                open.push((level, tense.unwrap_or(Tense::Unclear)));
            }
            let is_caption =
                line.form == Form::Prose && is_label(line.text) && line.text.contains(' ');
            if is_caption
                && open.pop_if(|(level, _)| *level == CAPTION).is_some()
                && open.is_empty()
            {
                open.push((CAPTION, Tense::Unclear));
            }
            line.tense = open.last().map_or(line.tense, |(_, tense)| line.tense.max(*tense));
        }
        self.lines
    }
}

fn unquote(mut line: &str) -> &str {
    while let Some(rest) = line.trim_start().strip_prefix('>') {
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line
}

fn without_bullet(text: &str) -> (bool, &str) {
    let numbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match numbered.len() < text.len() {
        true => numbered.strip_prefix(['.', ')']),
        false => text.strip_prefix(['-', '*', '+', '•']),
    };
    rest.filter(|rest| rest.starts_with(' ')).map_or((false, text), |rest| (true, rest.trim()))
}

fn fence_marker(text: &str) -> Option<(&str, &str)> {
    let mark = text.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let (marker, info) = text.split_at(text.len() - text.trim_start_matches(mark).len());
    (marker.len() >= 3 && !info.contains('`')).then_some((marker, info.trim()))
}

fn underline(text: &str) -> Option<usize> {
    let made_of = |mark| text.len() >= 3 && text.chars().all(|c| c == mark);
    if made_of('=') { Some(1) } else { made_of('-').then_some(2) }
}

fn is_label(text: &str) -> bool {
    text.strip_suffix(':').is_some_and(|name| name.chars().all(|c| c.is_alphabetic() || c == ' '))
}

fn heading(text: &str) -> Option<(usize, &str)> {
    let title = text.trim_start_matches('#');
    let level = text.len() - title.len();
    if (1..LABEL).contains(&level) && title.starts_with(' ') {
        return Some((level, title.trim()));
    }
    let between = |open, close| text.trim_end_matches(':').strip_prefix(open)?.strip_suffix(close);
    let bold = between("**", "**").or(between("__", "__")).filter(|t| !t.contains(['*', '`']));
    let tag = between("<", ">").filter(|tag| tag.starts_with(char::is_alphabetic));
    let capitals = text.chars().all(|c| c.is_ascii_uppercase() || matches!(c, ' ' | ':'));
    let plain = (capitals || is_label(text)) && text.split(' ').count() <= 3;
    let label = bold.or(tag).or(plain.then_some(text))?;
    // A label that names no section, such as "Output:", is part of the one it stands in.
    let names_section = wording::of_heading(label).is_some()
        && (bold.or(tag).is_some() || !wording::is_hypothetical(label));
    names_section.then_some((if is_label(text) && !capitals { CAPTION } else { LABEL }, label))
}
