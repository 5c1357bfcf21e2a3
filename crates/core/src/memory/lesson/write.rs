//! Writes a new lesson, and changes one key of an old one.

use super::front::{self, Front};
use super::{Tier, Triggers, VERSION, date, is_index};
use crate::text;

/// In bytes, which leaves room in a file's name for a number and an ending.
const LONGEST_SLUG: usize = 72;

/// A lesson that is yet to be written. What is empty is left out.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Draft {
    pub title: String,
    pub category: String,
    pub anti_pattern: String,
    pub preferred: String,
    pub keywords: Vec<String>,
    pub triggers: Triggers,
    pub evidence: Option<Tier>,
    pub incidents: Vec<String>,
    /// Markdown. If it has front matter, that is kept, less the keys given above.
    pub body: String,
}

/// The value of one key.
#[derive(Debug, Clone, Copy)]
pub enum Field<'a> {
    Absent,
    Text(&'a str),
    List(&'a [String]),
    /// A number, a date or `true`, written with no quotes.
    Bare(&'a str),
}

impl Draft {
    /// The file's text. `now` is in milliseconds from 1970.
    pub fn text(&self, now: i64) -> String {
        let (version, added) = (VERSION.to_string(), date::moment_text(now));
        let today = date::day_text(date::day_of(now));
        let fields = [
            ("version", Field::Bare(&version)),
            ("title", Field::Text(&self.title)),
            ("category", Field::Text(&self.category)),
            ("anti_pattern_shape", Field::Text(&self.anti_pattern)),
            ("preferred_shape", Field::Text(&self.preferred)),
            ("surface_trigger_keywords", Field::List(&self.keywords)),
            ("paths", Field::List(self.triggers.paths.patterns())),
            ("commands", Field::List(&self.triggers.commands)),
            ("errors", Field::List(&self.triggers.errors)),
            ("guard", Field::Bare(if self.triggers.guard { "true" } else { "" })),
            ("evidence", Field::Bare(self.evidence.map_or("", Tier::name))),
            ("incidents", Field::List(&self.incidents)),
            ("last_confirmed", Field::Bare(&today)),
            ("added", Field::Bare(&added)),
        ];
        let body = format!("{}\n", text::clean(&self.body).trim_matches('\n'));
        let given = fields.into_iter().filter(|(key, field)| !field.written(key).is_empty());
        given
            .fold(set(&body, "retired", Field::Absent), |text, (key, field)| set(&text, key, field))
    }
}

impl Field<'_> {
    fn written(self, key: &str) -> String {
        match self {
            Self::Absent | Self::Text("") | Self::Bare("") | Self::List([]) => String::new(),
            Self::Text(text) => format!("{key}: {}\n", scalar(text)),
            Self::Bare(text) => format!("{key}: {text}\n"),
            Self::List(items) => {
                let items = items.iter().map(|item| format!("  - {}\n", scalar(item)));
                format!("{key}:\n{}", items.collect::<String>())
            }
        }
    }
}

/// One line, in quotes unless every reader of YAML would take it as it stands.
fn scalar(text: &str) -> String {
    let line = text::excerpt(text, usize::MAX);
    let is_plain = line.starts_with(char::is_alphabetic)
        && line.chars().all(|c| c.is_alphanumeric() || " -_./()'".contains(c))
        && !["true", "false", "null", "yes", "no", "on", "off", "y", "n", "nan", "inf"]
            .iter()
            .any(|word| line.eq_ignore_ascii_case(word));
    if is_plain { line } else { serde_json::Value::String(line).to_string() }
}

/// `text` with one top-level key of its front matter changed, added or removed. Every other byte
/// is kept, and new lines end as the file's do.
pub fn set(text: &str, key: &str, field: Field) -> String {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut new = field.written(key).replace('\n', ending);
    let content = text.trim_start_matches('\u{feff}');
    let mark = &text[..text.len() - content.len()];
    let source = text::front_matter(content).0.filter(|source| Front::read(source).is_some());
    let Some(source) = source else {
        return match new.is_empty() {
            true => text.to_owned(),
            false => format!("{mark}---{ending}{new}---{ending}{ending}{content}"),
        };
    };
    let below_rule = content.trim_start().split_once('\n').map_or("", |(_, rest)| rest);
    let start = text.len() - below_rule.len();
    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    let is_filler = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('#');
    let first = lines.iter().find(|line| !is_filler(line)).copied().unwrap_or_default();
    let margin = &first[..first.len() - first.trim_start().len()];
    new = new.split_inclusive('\n').flat_map(|line| [margin, line]).collect();
    let key_of = |line: &&str| Some(front::split_key(line.strip_prefix(margin)?)?.0.to_owned());

    let mut changed = text[..start].to_owned();
    for block in lines.chunk_by(|_, next| key_of(next).is_none()) {
        let replaced = block.first().and_then(key_of).is_some_and(|old| front::spells(&old, key));
        if replaced {
            changed += &std::mem::take(&mut new);
        }
        let value_end = block.iter().rposition(|line| !is_filler(line)).map_or(0, |last| last + 1);
        changed.extend(block.iter().skip(if replaced { value_end } else { 0 }).copied());
    }
    changed + &new + &text[start + source.len()..]
}

/// An id for a title: its letters and digits, in any script, and nothing that a path could use.
pub fn slug(title: &str) -> String {
    let title = title.to_lowercase().replace(['\'', '’'], "");
    let mut slug = String::new();
    for word in title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        if slug.is_empty() {
            slug.push_str(&word[..word.floor_char_boundary(LONGEST_SLUG)]);
        } else if slug.len() + word.len() < LONGEST_SLUG {
            slug.extend(["-", word]);
        } else {
            break;
        }
    }
    match slug.is_empty() || is_index(&slug) {
        true => format!("lesson-{slug}").trim_end_matches('-').to_owned(),
        false => slug,
    }
}
