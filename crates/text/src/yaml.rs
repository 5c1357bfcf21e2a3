//! The one place that reads YAML. It gives a small tree in which every value knows its line.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;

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
    /// Any scalar. Whoever reads it decides whether it is a number or a flag.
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
        with_snippet: false,
        budget: serde_saphyr::budget! { max_nodes: MOST_NODES, max_depth: DEEPEST },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MOST_NODES },
    };
    serde_saphyr::from_str_with_options(&source, options).map_err(|error| {
        let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Problem {
            line: error.location().map_or(1, |location| location.line() as usize),
            message: crate::excerpt(message, 200),
        }
    })
}

impl Node {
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

    /// A number that is not negative. Underscores may group its digits.
    pub fn number(&self) -> Result<f64, Problem> {
        let number = self.text().ok().and_then(|text| text.replace('_', "").parse::<f64>().ok());
        number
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

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spanned = Spanned::<Value>::deserialize(deserializer)?;
        Ok(Self { line: spanned.referenced.line() as usize, value: spanned.value })
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value, a list or a map")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Empty)
    }

    fn visit_none<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Empty)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Text(value.to_string()))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Text(value.to_string()))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Text(value.to_string()))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Text(value.to_string()))
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Text(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, node)) = map.next_entry::<Spanned<String>, Node>()? {
            entries.push(Entry { line: key.referenced.line() as usize, key: key.value, node });
        }
        Ok(Value::Map(entries))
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
