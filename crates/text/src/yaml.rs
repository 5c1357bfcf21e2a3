//! The one place that reads YAML. It gives a small tree in which every value knows its line.

use std::{fmt, iter};

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{NonFiniteFloatPolicy, Spanned};

use crate::Globs;

const MOST_NODES: usize = 20_000;
const DEEPEST: usize = 16;

/// What is wrong with a file, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Problem {
    pub line: usize,
    pub message: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub line: usize,
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Empty,
    /// Any scalar, as it was written. Whoever reads it decides whether it is a number or a flag.
    Text(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub key: String,
    pub line: usize,
    pub node: Node,
}

pub fn parse(source: &str) -> Result<Node, Problem> {
    let source = crate::clean(source);
    if let Some(index) = source.lines().position(|line| line.starts_with("<<<<<<< ")) {
        return Err(Problem { line: index + 1, message: "an unresolved merge conflict".into() });
    }
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        with_snippet: false,
        budget: serde_saphyr::budget! { max_nodes: MOST_NODES, max_depth: DEEPEST },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MOST_NODES },
    };
    let root = serde_saphyr::from_str_with_options(&source, options).map_err(|error| {
        let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Problem {
            line: error.location().map_or(1, |location| location.line() as usize),
            message: crate::excerpt(message, 200),
        }
    })?;
    Ok(Node::new(root, &source))
}

impl Node {
    fn new(parsed: Spanned<Parsed>, source: &str) -> Self {
        let entry = |(key, value): (Spanned<String>, _)| Entry {
            line: key.referenced.line() as usize,
            key: key.value,
            node: Self::new(value, source),
        };
        let value = match parsed.value {
            Parsed::Null => Value::Empty,
            Parsed::Text(text) => Value::Text(text),
            Parsed::Converted => {
                let span = parsed.defined.span();
                let start = span.byte_offset().unwrap_or(0) as usize;
                let written = source.get(start..start + span.byte_len().unwrap_or(0) as usize);
                // A quoted scalar is converted too if it has a tag, as in `!!int "5"`.
                Value::Text(written.unwrap_or_default().trim_matches(['"', '\'']).to_owned())
            }
            Parsed::List(items) => {
                Value::List(items.into_iter().map(|item| Self::new(item, source)).collect())
            }
            Parsed::Map(pairs) => Value::Map(pairs.into_iter().map(entry).collect()),
        };
        Self { line: parsed.referenced.line() as usize, value }
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem { line: self.line, message: message.into() }
    }

    /// The value under `key`, however the key's case and word breaks were typed.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let entries = self.entries().ok()?;
        entries.iter().find(|entry| crate::same_name(&entry.key, key)).map(|entry| &entry.node)
    }

    pub fn entries(&self) -> Result<&[Entry], Problem> {
        match &self.value {
            Value::Empty => Ok(&[]),
            Value::Map(entries) => Ok(entries),
            _ => Err(self.unexpected("`key: value` lines")),
        }
    }

    /// A list's items. A single value stands for a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::Empty => &[],
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Result<&str, Problem> {
        match &self.value {
            Value::Text(text) => Ok(text.trim()),
            _ => Err(self.unexpected("a single value")),
        }
    }

    pub fn texts(&self) -> Result<Vec<String>, Problem> {
        self.items().iter().map(|item| item.text().map(str::to_owned)).collect()
    }

    pub fn flag(&self) -> Result<bool, Problem> {
        match self.text().map(str::to_ascii_lowercase).as_deref() {
            Ok("true" | "yes" | "on") => Ok(true),
            Ok("false" | "no" | "off") => Ok(false),
            _ => Err(self.unexpected("true or false")),
        }
    }

    /// A number that is not negative. Underscores may group its digits, and `0x`, `0o` or `0b`
    /// may give its base.
    pub fn number(&self) -> Result<f64, Problem> {
        let text = self.text().unwrap_or_default().replace('_', "").to_ascii_lowercase();
        let in_base = |(prefix, base)| {
            let digits = text.strip_prefix('+').unwrap_or(&text).strip_prefix(prefix)?;
            u64::from_str_radix(digits, base).ok().map(|number| number as f64)
        };
        let number = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(in_base);
        number
            .or_else(|| text.parse().ok())
            .filter(|number| number.is_finite() && *number >= 0.0)
            .ok_or_else(|| self.unexpected("a number, 0 or more, with `.` for decimals"))
    }

    pub fn whole_number(&self) -> Result<u64, Problem> {
        let number = self.number().ok().filter(|number| number.fract() == 0.0);
        number.map(|number| number as u64).ok_or_else(|| self.unexpected("a whole number"))
    }

    pub fn globs(&self) -> Result<Globs, Problem> {
        Globs::new(self.texts()?).map_err(|why| self.problem(why))
    }

    pub fn unexpected(&self, expected: &str) -> Problem {
        let found = match &self.value {
            Value::Empty => "nothing".to_owned(),
            Value::Text(text) => format!("`{}`", crate::excerpt(text, 40)),
            Value::List(_) => "a list".to_owned(),
            Value::Map(_) => "`key: value` lines".to_owned(),
        };
        self.problem(format!("expected {expected}, found {found}"))
    }
}

/// A value as the YAML library hands it over.
enum Parsed {
    Null,
    Text(String),
    /// A number or a boolean. The library turns `1.10` into 1.1, so the text has to be taken
    /// from the source.
    Converted,
    List(Vec<Spanned<Parsed>>),
    Map(Vec<(Spanned<String>, Spanned<Parsed>)>),
}

impl<'de> Deserialize<'de> for Parsed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ParsedVisitor)
    }
}

struct ParsedVisitor;

macro_rules! visit_converted {
    ($($method:ident: $type:ty),*) => {
        $(fn $method<E: de::Error>(self, _: $type) -> Result<Parsed, E> {
            Ok(Parsed::Converted)
        })*
    };
}

impl<'de> Visitor<'de> for ParsedVisitor {
    type Value = Parsed;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value, a list or a map")
    }

    visit_converted!(visit_bool: bool, visit_f64: f64);
    visit_converted!(visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);

    fn visit_unit<E: de::Error>(self) -> Result<Parsed, E> {
        Ok(Parsed::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Parsed, E> {
        Ok(Parsed::Null)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Parsed, E> {
        Ok(Parsed::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Parsed, A::Error> {
        let items = iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Parsed::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Parsed, A::Error> {
        let pairs = iter::from_fn(|| map.next_entry().transpose());
        pairs.collect::<Result<_, _>>().map(Parsed::Map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_know_their_lines() {
        let root = parse("\u{feff}a: off\r\nLong-Key:\r\n  - 1\r\n  - x\r\n").unwrap();
        assert_eq!(root.get("a").unwrap().text(), Ok("off"));
        let list = root.get("long_key").unwrap();
        assert_eq!(list.texts().unwrap(), ["1", "x"]);
        assert_eq!(list.items()[1].number().unwrap_err().line, 4);
    }

    /// Every key and scalar, in order.
    fn scalars(node: &Node) -> Vec<String> {
        let entry = |entry: &Entry| [vec![entry.key.clone()], scalars(&entry.node)].concat();
        match &node.value {
            Value::Empty => Vec::new(),
            Value::Text(text) => vec![text.clone()],
            Value::List(items) => items.iter().flat_map(scalars).collect(),
            Value::Map(entries) => entries.iter().flat_map(entry).collect(),
        }
    }

    #[test]
    fn a_scalar_keeps_its_text_wherever_it_stands() {
        let written = "1.10 1. .5 -0 -0.0 1e3 1E+3 1e999 0x1F 0o17 0b11 1_000 +5 007 00.50 .inf \
            -.INF .NaN True FALSE off 12:30 2026-03-09 18446744073709551616 -18446744073709551616 \
            1234567890123456789012345678901234567890 123456789012345678901234567890123456e789";
        for (source, expected) in [
            ("$", "$"),
            ("a: $  # note\nb:\n  $\n", "a $ b $"),
            ("- $\n- [$, $ ]\n- {a: $}", "$ $ $ a $"),
            ("$: a\nb: {$: c}\nd:\n  ? $\n  : e", "$ a b $ c d $ e"),
            ("a: &x $\nb: *x\nc: &y [*x, $]\nd: *y", "a $ b $ c $ $ d $ $"),
            ("a: &x $\n*x : b\nc: {&y $: *y}", "a $ $ b c $ $"),
            ("a: &x {b: $}\nc: &y {<<: *x}\nd: {<<: [*y]}", "a b $ c b $ d b $"),
            ("a: '$'\nb: \"$\"\nc: !!str $", "a $ b $ c $"),
            ("a: |-\n  $\nb: >-\n  $\n", "a $ b $"),
            ("\u{feff}---\r\na: $\r\nb:\r\n  - $\r\n", "a $ b $"),
            ("# 数据\né: [🙂, 'ü', $]\nb: |-\n  ñ\nc: $", "é 🙂 ü $ b ñ c $"),
        ] {
            for scalar in written.split_whitespace() {
                let source = source.replace('$', scalar);
                let found = parse(&source).map(|root| scalars(&root).join(" "));
                assert_eq!(found, Ok(expected.replace('$', scalar)), "{source}");
            }
        }
    }

    #[test]
    fn versions_that_are_equal_as_numbers_are_different_keys() {
        assert_eq!(scalars(&parse("1.1: a\n1.10: b").unwrap()), ["1.1", "a", "1.10", "b"]);
    }

    #[test]
    fn only_an_unquoted_null_is_empty() {
        assert_eq!(scalars(&parse("- null\n- ~\n-\n- 'null'\n- '~'").unwrap()), ["null", "~"]);
    }

    #[test]
    fn numbers_and_flags_are_read_in_any_spelling() {
        for source in "31,+31,031,3_1,31.0,3.1e1,0x1F,+0X1_f,0o37,0b11111,!!int '31'".split(',') {
            assert_eq!(parse(source).unwrap().whole_number(), Ok(31), "{source}");
        }
        for source in ["-1", "-0x1", "0x", ".inf", ".nan", "1e999", "true", "[1]"] {
            assert!(parse(source).unwrap().number().is_err(), "{source}");
        }
        for source in ["true", "True", "YES", "on", "!!bool true"] {
            assert_eq!(parse(source).unwrap().flag(), Ok(true), "{source}");
        }
    }

    #[test]
    fn an_empty_file_has_no_entries() {
        for source in ["", "# only a comment\n", "---\n"] {
            assert_eq!(parse(source).unwrap().entries(), Ok(&[][..]));
        }
    }

    #[test]
    fn broken_files_name_the_line() {
        for source in ["a: 1\na: 2\n", "a: 1\n<<<<<<< HEAD\nb: 2\n", "a: 1\nb: c: d\n"] {
            assert_eq!(parse(source).unwrap_err().line, 2, "{source}");
        }
    }

    #[test]
    fn aliases_cannot_blow_up() {
        let mut source = String::from("a0: &a0 [x, x, x, x, x, x, x, x]\n");
        for n in 1..10 {
            source += &format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 8].join(", "));
        }
        assert!(parse(&source).is_err());
    }
}
