//! Writes a new lesson, and changes one key of an old one.

use andon_text::yaml::Node;
use andon_text::{self as text, date, listed};

use super::front::{self, FrontMatter};
use super::{Lesson, Tier, Triggers, VERSION, is_index};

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
    pub situations: Vec<String>,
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
    /// Keys of its own.
    Map(&'a [(&'a str, Field<'a>)]),
}

impl From<&Lesson> for Draft {
    fn from(lesson: &Lesson) -> Self {
        Self {
            title: lesson.card.title.clone(),
            category: lesson.card.category.clone().unwrap_or_default(),
            anti_pattern: lesson.card.anti_pattern.clone(),
            preferred: lesson.card.preferred.clone(),
            keywords: lesson.keywords.clone(),
            situations: lesson.situations.clone(),
            triggers: lesson.triggers.clone(),
            evidence: lesson.evidence,
            incidents: lesson.incidents.clone(),
            body: lesson.body.clone(),
        }
    }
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
            ("situations", Field::List(&self.situations)),
            ("paths", Field::List(self.triggers.paths.patterns())),
            ("commands", Field::List(&self.triggers.commands)),
            ("errors", Field::List(&self.triggers.errors)),
            ("guard", Field::Bare(if self.triggers.guard { "true" } else { "" })),
            ("evidence", Field::Bare(self.evidence.map_or("", <&str>::from))),
            ("incidents", Field::List(&self.incidents)),
            ("last_confirmed", Field::Bare(&today)),
            ("added", Field::Bare(&added)),
        ];
        let body = format!("{}\n", text::clean(&self.body).trim_matches('\n'));
        let body = set(&body, "retired", Field::Absent);
        let given = fields.into_iter().filter(|(key, field)| !field.entry_lines(key).is_empty());
        given.fold(body, |text, (key, field)| set(&text, key, field))
    }
}

impl Field<'_> {
    fn entry_lines(self, key: &str) -> String {
        match self {
            Self::Absent | Self::Text("") | Self::Bare("") | Self::List([]) => String::new(),
            Self::Text(text) => format!("{key}: {}\n", scalar(text)),
            Self::Bare(text) => format!("{key}: {text}\n"),
            Self::List(_) | Self::Map(_) => format!("{key}:\n{}", self.item_lines("  ")),
        }
    }

    /// The value as the lines of a list item, or of several items if it is a list.
    fn item_lines(self, indent: &str) -> String {
        let text = match self {
            Self::Map(fields) => fields.iter().map(|(key, field)| field.entry_lines(key)).collect(),
            Self::Text(text) => scalar(text),
            Self::Bare(text) => text.to_owned(),
            Self::List(items) => {
                return items.iter().map(|item| Field::Text(item).item_lines(indent)).collect();
            }
            Self::Absent => String::new(),
        };
        let marks = std::iter::once("- ").chain(std::iter::repeat("  "));
        marks.zip(text.lines()).flat_map(|(mark, line)| [indent, mark, line, "\n"]).collect()
    }
}

/// One line, in quotes unless every reader of YAML would take it as it stands.
fn scalar(text: &str) -> String {
    let line = text::one_line(text, usize::MAX);
    let keywords = "true, false, null, yes, no, on, off, y, n, nan, inf";
    let is_plain = line.starts_with(char::is_alphabetic)
        && line.chars().all(|c| c.is_alphanumeric() || " -_./()'".contains(c))
        && !listed(keywords, &line.to_ascii_lowercase());
    if is_plain { line } else { serde_json::Value::String(line).to_string() }
}

/// `text` with one top-level key of its front matter changed, added or removed. Every other byte
/// is kept, and new lines end as the file's do.
pub fn set(text: &str, key: &str, field: Field) -> String {
    change(text, key, |_| (0, field.entry_lines(key)))
}

/// `text` with more at the end of the list under `key`. The rest is kept as by [`set`].
pub fn append(text: &str, key: &str, more: Field) -> String {
    change(text, key, |old| {
        let heads_list = |line: &&str| {
            front::split_key(line.trim())
                .is_some_and(|(_, rest)| rest.is_empty() || rest.starts_with('#'))
        };
        let first_item = old.iter().skip(1).find(|line| !is_blank_or_comment(line));
        match first_item.filter(|line| line.trim_start().starts_with('-')) {
            Some(item) if old.first().is_some_and(heads_list) => {
                let margin = old.first().map_or("", |line| indent(line));
                (old.len(), more.item_lines(indent(item).strip_prefix(margin).unwrap_or("")))
            }
            // A list on one line, or a single value, has to become a list of lines.
            _ => {
                let front = FrontMatter::read(&text::clean(&old.concat())).unwrap_or_default();
                let items = front.all(key).flat_map(Node::items).map(front::flatten);
                let kept = Field::List(&Vec::from_iter(items)).item_lines("  ");
                (0, format!("{key}:\n{kept}{}", more.item_lines("  ")))
            }
        }
    })
}

/// `text` with an evidence tier. If it names none it gets the lowest, before whatever it does say.
pub fn with_tier(text: &str) -> String {
    change(text, "evidence", |old| {
        let front = FrontMatter::read(&text::clean(&old.concat())).unwrap_or_default();
        let lowest = Tier::Reported.into_str();
        match front.line("evidence") {
            Some(said) if Tier::named(&said).is_some() => (old.len(), String::new()),
            Some(said) => (0, Field::Text(&format!("{lowest} ({said})")).entry_lines("evidence")),
            None => (0, Field::Bare(lowest).entry_lines("evidence")),
        }
    })
}

/// `rewrite` gets the key's lines, and gives how many of them stay and what follows those.
fn change(text: &str, key: &str, rewrite: impl Fn(&[&str]) -> (usize, String)) -> String {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let content = text.trim_start_matches('\u{feff}');
    let source = text::front_matter(content).0.filter(|source| FrontMatter::read(source).is_some());
    let Some(source) = source else {
        let mark = &text[..text.len() - content.len()];
        return match rewrite(&[]).1.replace('\n', ending) {
            new if new.is_empty() => text.to_owned(),
            new => format!("{mark}---{ending}{new}---{ending}{ending}{content}"),
        };
    };
    let below_rule = content.trim_start().split_once('\n').map_or("", |(_, rest)| rest);
    let start = text.len() - below_rule.len();
    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    let margin =
        lines.iter().find(|line| !is_blank_or_comment(line)).map_or("", |line| indent(line));
    let key_of = |line: &&str| Some(front::split_key(line.strip_prefix(margin)?)?.0.to_owned());
    let rewritten = |old: &[&str]| {
        let (kept, new) = rewrite(old);
        let new = new.lines().flat_map(|line| [margin, line, ending]);
        old.iter().take(kept).copied().chain(new).collect::<String>()
    };

    let (mut changed, mut done) = (text[..start].to_owned(), false);
    for block in lines.chunk_by(|_, next| key_of(next).is_none()) {
        let value_end =
            block.iter().rposition(|line| !is_blank_or_comment(line)).map_or(0, |last| last + 1);
        let (value, comments) = block.split_at(value_end);
        if value.first().and_then(key_of).is_some_and(|old| front::is_spelling_of(&old, key)) {
            // Of a key given twice, the first is changed. The second goes if the first was replaced.
            match (done, rewrite(value).0) {
                (false, _) => changed += &rewritten(value),
                (true, kept) => changed.extend(value.iter().take(kept).copied()),
            }
            done = true;
        } else {
            changed += &value.concat();
        }
        changed += &comments.concat();
    }
    if !done {
        changed += &rewritten(&[]);
    }
    changed + &text[start + source.len()..]
}

fn is_blank_or_comment(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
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
