//! Front matter as a tree, whether or not it is valid YAML, and the names that its keys go by.

use andon_text::yaml::{self, Entry, Node, Problem, Value};
use andon_text::{self as text, Phrases};

/// Each list is a key followed by its other spellings. Case and word breaks never matter.
static SPELLINGS: [Phrases; 14] = [
    Phrases::new("title, name"),
    Phrases::new("description, summary"),
    Phrases::new("anti_pattern_shape, anti_pattern"),
    Phrases::new("preferred_shape, preferred, preferred_pattern"),
    Phrases::new("surface_trigger_keywords, trigger_keywords, keywords"),
    Phrases::new("triggers, trigger"),
    Phrases::new("paths, path, globs"),
    Phrases::new("commands, command"),
    Phrases::new("errors, error"),
    Phrases::new("guard, guards"),
    Phrases::new("evidence, evidence_tier"),
    Phrases::new("last_confirmed, date_last_confirmed, last_verified"),
    Phrases::new("incidents, incident"),
    Phrases::new("confirmed_recurrences, recurrences"),
];
const DEEPEST: usize = 4;

/// Whether `written` is a way to write `key`.
pub(crate) fn is_spelling_of(written: &str, key: &str) -> bool {
    let names = SPELLINGS.iter().find(|names| names.iter().next() == Some(key));
    names.into_iter().flat_map(Phrases::iter).any(|name| text::same_name(written, name))
        || text::same_name(written, key)
}

#[derive(Default)]
pub(crate) struct FrontMatter(Vec<Entry>);

impl FrontMatter {
    /// `None` if the text between the `---` lines is prose, with no key in it.
    pub(crate) fn read(source: &str) -> Option<Self> {
        let lines: Vec<Line> = (1..).zip(source.lines()).filter_map(Line::new).collect();
        // To YAML, "Fix #12 first" is "Fix" and a comment. No author means that.
        let loses_words = lines.iter().any(|line| cuts_at_hash(line.text));
        match yaml::parse(source) {
            Ok(Node { value: Value::Map(entries), .. }) if !loses_words => Some(Self(entries)),
            Ok(Node { value: Value::Empty, .. }) if !loses_words => Some(Self::default()),
            _ => Some(entries(&lines, 0)).filter(|entries| !entries.is_empty()).map(Self),
        }
    }

    /// Every value given for `key`: at the top, then under `triggers` and `metadata`.
    pub(crate) fn all<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Node> {
        let under = move |entries: &'a [Entry], key: &'a str| {
            let named = entries.iter().filter(move |entry| is_spelling_of(&entry.key, key));
            named.map(|entry| &entry.node)
        };
        let nested = under(&self.0, "triggers").chain(under(&self.0, "metadata"));
        let nested = nested.flat_map(Node::items).flat_map(Node::entries);
        let given = under(&self.0, key).chain(nested.flat_map(move |entries| under(entries, key)));
        given.filter(|node| node.value != Value::Empty)
    }

    /// A key that is one typing mistake away from one of `ours`, and the key that was meant.
    pub(crate) fn misspelt<'a>(&self, ours: &[&'a str]) -> Option<(&Entry, &'a str)> {
        self.0.iter().filter(|entry| entry.key.len() < 40).find_map(|entry| {
            let written = entry.key.to_lowercase();
            let is_slip = |key: &&&str| {
                strsim::osa_distance(&written, key) == 1 && !is_spelling_of(&written, key)
            };
            Some((entry, *ours.iter().find(is_slip)?))
        })
    }

    /// The first value given for `key` as one line, whatever its form.
    pub(crate) fn line(&self, key: &str) -> Option<String> {
        self.all(key).map(flatten).find(|line| !line.is_empty())
    }

    /// The one value given for `key`. Two that disagree are a problem.
    pub(crate) fn one<'a>(&'a self, key: &'a str) -> Result<Option<&'a Node>, Problem> {
        let mut given = self.all(key);
        let first = given.next();
        match given.find(|other| first.is_some_and(|first| first.value != other.value)) {
            Some(other) => Err(other.problem(format!("`{key}` is given twice"))),
            None => Ok(first),
        }
    }
}

/// Any value as one line. An unquoted `a: b` in a list is a map to YAML, and text to its author.
pub(crate) fn flatten(node: &Node) -> String {
    let pair = |entry: &Entry| format!("{}: {}", entry.key, flatten(&entry.node));
    let line = match &node.value {
        Value::Empty => String::new(),
        Value::Text(text) => text.split_whitespace().collect::<Vec<_>>().join(" "),
        Value::List(items) => items.iter().map(flatten).collect::<Vec<_>>().join("; "),
        Value::Map(entries) => entries.iter().map(pair).collect::<Vec<_>>().join("; "),
    };
    line.trim_end().to_owned()
}

/// The key of a `key: value` line, and the rest.
pub(crate) fn split_key(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once([':', '：'])?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_name = key.starts_with(char::is_alphabetic)
        && key.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
        && key.split(' ').count() <= 3;
    (is_name && !rest.starts_with("//")).then_some((key, rest.trim()))
}

fn cuts_at_hash(line: &str) -> bool {
    let is_quoted = |text: &&str| text.starts_with(['"', '\'']);
    let item = item(line);
    let after_key = split_key(item.unwrap_or(line)).map(|(_, value)| value);
    let value = item.filter(is_quoted).or(after_key).or(item).unwrap_or_default();
    let starts_word = |after: &str| after.starts_with(char::is_alphanumeric);
    !value.starts_with(['"', '\'', '[']) && format!(" {value}").split(" #").skip(1).any(starts_word)
}

fn item(line: &str) -> Option<&str> {
    line.strip_prefix(['-', '*', '–', '•'])?.strip_prefix(char::is_whitespace).map(str::trim)
}

struct Line<'a> {
    number: usize,
    indent: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn new((number, line): (usize, &'a str)) -> Option<Self> {
        let text = line.trim();
        let indent = line.chars().take_while(|c| c.is_whitespace()).count();
        (!text.is_empty() && !text.starts_with('#')).then_some(Self { number, indent, text })
    }
}

/// Reads `key: value` lines as their author meant them, with what is written under each.
fn entries(lines: &[Line], depth: usize) -> Vec<Entry> {
    let margin = lines.first().map_or(0, |line| line.indent);
    let continues = |_: &Line, next: &Line| next.indent > margin || split_key(next.text).is_none();
    let entry = |block: &[Line]| {
        let (first, below) = block.split_first()?;
        let (key, rest) = split_key(first.text)?;
        let node = Node { line: first.number, value: value(rest, below, depth) };
        Some(Entry { key: key.to_owned(), line: first.number, node })
    };
    lines.chunk_by(continues).filter_map(entry).collect()
}

fn value(rest: &str, below: &[Line], depth: usize) -> Value {
    let rest = if rest.starts_with("# ") { "" } else { rest };
    let joined = |first: &str, lines: &[Line]| {
        let lines = lines.iter().map(|line| line.text);
        std::iter::once(first).chain(lines).collect::<Vec<_>>().join(" ")
    };
    match below.first().filter(|_| rest.is_empty()) {
        Some(first) if item(first.text).is_some() => {
            let read = |block: &[Line]| {
                let (first, more) = block.split_first()?;
                let text = joined(item(first.text)?, more);
                Some(Node { line: first.number, value: Value::Text(unquote(&text)) })
            };
            let blocks = below.chunk_by(|_, next| item(next.text).is_none());
            Value::List(blocks.filter_map(read).collect())
        }
        Some(first) if depth < DEEPEST && split_key(first.text).is_some() => {
            Value::Map(entries(below, depth + 1))
        }
        _ if matches!(rest, "|" | "|-" | "|+" | ">" | ">-" | ">+") => {
            Value::Text(joined("", below))
        }
        _ => inline(joined(rest, below).trim()),
    }
}

fn inline(text: &str) -> Value {
    if matches!(text, "" | "~" | "null") {
        return Value::Empty;
    }
    if text.starts_with(['[', '{'])
        && let Ok(node) = yaml::parse(text)
    {
        return node.value;
    }
    match uncommented(text).strip_prefix('[').and_then(|text| text.strip_suffix(']')) {
        Some(list) => {
            let node = |item: &str| Node { line: 1, value: Value::Text(unquote(item)) };
            Value::List(split_commas(list).into_iter().map(node).collect())
        }
        None => Value::Text(unquote(text)),
    }
}

fn uncommented(text: &str) -> &str {
    text.split_once(" # ").map_or(text, |(value, _)| value).trim()
}

fn unquote(text: &str) -> String {
    let text = text.trim();
    if text.starts_with(['"', '\''])
        && let Ok(Node { value: Value::Text(text), .. }) = yaml::parse(text)
    {
        return text;
    }
    strip_quotes(uncommented(text)).to_owned()
}

/// Text without the quotes around it, straight or as a word processor curls them.
pub(crate) fn strip_quotes(text: &str) -> &str {
    let inside = |(open, close): (char, char)| {
        text.strip_prefix(open)?.strip_suffix(close).filter(|inner| !inner.contains(close))
    };
    let pairs = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('`', '`')];
    pairs.into_iter().find_map(inside).unwrap_or(text)
}

/// Splits at the commas outside quotes and braces, so that `*.{c,h}` stays whole.
pub(crate) fn split_commas(text: &str) -> Vec<&str> {
    let (mut braces, mut quoted) = (0_usize, false);
    let splits = |c: char| {
        match c {
            '{' => braces += 1,
            '}' => braces = braces.saturating_sub(1),
            '"' | '“' | '”' => quoted = !quoted,
            _ => {}
        }
        matches!(c, ',' | '，' | '、') && braces == 0 && !quoted
    };
    text.split(splits).map(str::trim).filter(|part| !part.is_empty()).collect()
}
