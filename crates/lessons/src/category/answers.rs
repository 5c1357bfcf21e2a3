//! The answers that an agent gives to structural tests which the text left open.

use std::collections::HashMap;

use andon_text::yaml::{self, Node, Value};
use andon_text::{self as text, excerpt, listed};

use super::{Category, Test};

/// By the full name of each test.
#[derive(Debug, Default)]
pub struct Answers(HashMap<String, bool>);

impl Answers {
    /// Takes `id=yes,id=no`, the same on several lines, or a JSON or YAML map.
    pub fn add(&mut self, typed: &str, categories: &[Category]) -> Result<(), String> {
        for (name, value) in pairs(typed)? {
            let answer = match value.to_lowercase().as_str() {
                word if listed("yes, y, true", word) => true,
                word if listed("no, n, false", word) => false,
                // As printed in the command to fill in. The question stays open.
                "?" | "" | "unknown" => continue,
                _ => {
                    let (name, value) = (excerpt(&name, 64), excerpt(&value, 20));
                    return Err(format!("`{name}` is answered `{value}`, which is not yes or no"));
                }
            };
            if self.0.insert(resolve(&name, categories)?, answer) == Some(!answer) {
                return Err(format!("`{}` is answered both yes and no", excerpt(&name, 64)));
            }
        }
        Ok(())
    }

    pub(super) fn to(&self, category: &Category, test: &Test) -> Option<bool> {
        self.0.get(&full_name(category, test)).copied()
    }
}

fn full_name(category: &Category, test: &Test) -> String {
    format!("{}.{}", category.id, test.id)
}

/// The test's own id if that is a word which no other category uses, and otherwise its full name.
pub(super) fn short_name(categories: &[Category], category: &Category, test: &Test) -> String {
    let mut namesakes =
        all_tests(categories).filter(|(_, other)| text::same_name(&other.id, &test.id));
    match test.id.starts_with(char::is_alphabetic) && namesakes.nth(1).is_none() {
        true => test.id.clone(),
        false => full_name(category, test),
    }
}

fn all_tests(categories: &[Category]) -> impl Iterator<Item = (&Category, &Test)> {
    categories
        .iter()
        .flat_map(|category| category.structural_tests.iter().map(move |test| (category, test)))
}

fn resolve(name: &str, categories: &[Category]) -> Result<String, String> {
    let (category_id, test_id) = name.split_once('.').map_or((None, name), |(a, b)| (Some(a), b));
    let is_meant = |(category, test): &(&Category, &Test)| {
        text::same_name(&test.id, test_id)
            && category_id.is_none_or(|id| text::same_name(&category.id, id))
    };
    let meant = all_tests(categories).filter(is_meant);
    let meant: Vec<String> = meant.map(|(category, test)| full_name(category, test)).collect();
    let name = excerpt(name, 64);
    match meant.as_slice() {
        [only] => Ok(only.clone()),
        [] => {
            let hint =
                text::suggestion(test_id, all_tests(categories).map(|(_, test)| test.id.as_str()));
            Err(format!("no structural test has the id `{name}`{hint}"))
        }
        several => Err(format!("`{name}` is the id of {}; give one in full", text::list(several))),
    }
}

fn pairs(typed: &str) -> Result<Vec<(String, String)>, String> {
    if !typed.contains('=') && typed.contains(':') {
        let map = yaml::parse(typed).and_then(|root| map_pairs("", &root));
        return map.map_err(|problem| problem.to_string());
    }
    let joined = typed.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let items = joined.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
    let pair = |item: &str| match item.split_once('=') {
        Some((name, value)) => Ok((name.to_owned(), value.to_owned())),
        None => Err(format!("expected `id=yes` or `id=no`, found `{}`", excerpt(item, 64))),
    };
    items.filter(|item| !item.is_empty()).map(pair).collect()
}

/// The tests may be grouped under their category's id.
fn map_pairs(prefix: &str, map: &Node) -> Result<Vec<(String, String)>, yaml::Problem> {
    let mut pairs = Vec::new();
    for entry in map.entries()? {
        let name = format!("{prefix}{}", entry.key);
        match entry.node.value {
            Value::Empty => {}
            Value::Map(_) => pairs.extend(map_pairs(&format!("{name}."), &entry.node)?),
            _ => pairs.push((name, entry.node.text()?.to_owned())),
        }
    }
    Ok(pairs)
}
