//! One tree for JSON, TOML and YAML, in which whatever is missing or of another shape is empty.

use std::ops::Index;
use std::{fmt, iter};

use andon_text::yaml;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use toml::de::{DeTable, DeValue};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Data {
    #[default]
    Empty,
    /// Any scalar.
    Text(String),
    List(Vec<Data>),
    Map(Vec<(String, Data)>),
}

impl Index<&str> for Data {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(&Self::Empty)
    }
}

impl Data {
    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().rfind(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub(crate) fn entries(&self) -> &[(String, Self)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries().iter().map(|(key, _)| key.as_str())
    }

    /// A list's items. A single value stands for a list of one.
    pub(crate) fn items(&self) -> &[Self] {
        match self {
            Self::Empty => &[],
            Self::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Self::text)
    }

    pub(crate) fn is(&self, text: &str) -> bool {
        self.text().is_some_and(|own| own.eq_ignore_ascii_case(text))
    }

    pub(crate) fn exists(&self) -> bool {
        *self != Self::Empty
    }

    /// This value, or the other where there is none.
    pub(crate) fn or<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.exists() { self } else { other }
    }

    /// The value itself, or the one under `key` where the long form was written.
    pub(crate) fn or_under(&self, key: &str) -> &Self {
        if let Self::Map(_) = self { &self[key] } else { self }
    }

    /// Comments and trailing commas are allowed, as Deno, turbo and Nx allow them.
    pub(crate) fn json(text: &str) -> Result<Self, String> {
        serde_json::from_str(text)
            .or_else(|_| serde_json::from_str(&strict_json(text)))
            .map_err(|error| error.to_string())
    }

    pub(crate) fn toml(text: &str) -> Result<Self, String> {
        let table = DeTable::parse(text).map_err(|error| {
            let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            format!("line {}: {}", before.matches('\n').count() + 1, error.message().trim())
        })?;
        Ok(Self::from_toml(&DeValue::Table(table.into_inner())))
    }

    pub(crate) fn yaml(text: &str) -> Result<Self, String> {
        yaml::parse(text).map(Self::from_yaml).map_err(|problem| problem.to_string())
    }

    fn from_toml(value: &DeValue) -> Self {
        match value {
            DeValue::String(text) => Self::Text(text.to_string()),
            DeValue::Integer(number) => Self::Text(number.as_str().to_owned()),
            DeValue::Float(number) => Self::Text(number.as_str().to_owned()),
            DeValue::Boolean(flag) => Self::Text(flag.to_string()),
            DeValue::Datetime(_) => Self::Empty,
            DeValue::Array(items) => {
                Self::List(items.iter().map(|item| Self::from_toml(item.get_ref())).collect())
            }
            DeValue::Table(table) => Self::Map(
                table
                    .iter()
                    .map(|(key, item)| (key.get_ref().to_string(), Self::from_toml(item.get_ref())))
                    .collect(),
            ),
        }
    }

    fn from_yaml(node: yaml::Node) -> Self {
        match node.value {
            yaml::Value::Empty => Self::Empty,
            yaml::Value::Text(text) => Self::Text(text),
            yaml::Value::List(items) => {
                Self::List(items.into_iter().map(Self::from_yaml).collect())
            }
            yaml::Value::Map(entries) => Self::Map(
                entries.into_iter().map(|entry| (entry.key, Self::from_yaml(entry.node))).collect(),
            ),
        }
    }
}

/// The text without comments and trailing commas. Every line keeps its number.
fn strict_json(text: &str) -> String {
    let (mut strict, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if rest.starts_with("//") {
            length = rest.find('\n').unwrap_or(rest.len());
        } else if rest.starts_with("/*") {
            length = rest.find("*/").map_or(rest.len(), |end| end + 2);
            strict.extend(rest[..length].matches('\n'));
        } else {
            let kept = strict.trim_end().len();
            if first == '"' {
                length = string_length(rest);
            } else if matches!(first, '}' | ']') && strict[..kept].ends_with(',') {
                strict.remove(kept - 1);
            }
            strict.push_str(&rest[..length]);
        }
        rest = &rest[length..];
    }
    strict
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = true;
    let end = text.bytes().position(|byte| {
        let ends = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    end.map_or(text.len(), |end| end + 1)
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DataVisitor)
    }
}

struct DataVisitor;

macro_rules! visit_scalars {
    ($($method:ident: $type:ty),*) => {
        $(fn $method<E: de::Error>(self, value: $type) -> Result<Data, E> {
            Ok(Data::Text(value.to_string()))
        })*
    };
}

impl<'de> Visitor<'de> for DataVisitor {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visit_scalars!(visit_str: &str, visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn visit_unit<E: de::Error>(self) -> Result<Data, E> {
        Ok(Data::Empty)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Data, A::Error> {
        iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Data::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Data, A::Error> {
        iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Data::Map)
    }
}
