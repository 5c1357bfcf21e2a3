//! Each value in force, with the layer that it came from.

use andon_text::same_name;
use andon_text::yaml::{self, Entry, Node, Value};
use serde::Serialize;
use serde_json::Value as Json;

use super::{Config, GATE_KEYS, KEYS};
use crate::gate::Threshold;
use crate::options::{Choice, Sessions, When};

/// One config file that was taken.
#[derive(Debug, Clone, PartialEq)]
pub struct Layer {
    pub name: &'static str,
    pub is_policy: bool,
    pub source: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ValueOrigin {
    pub key: String,
    pub value: Json,
    pub layer: &'static str,
    /// Its line in that layer's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

const BUILT_IN: &str = "built-in";

/// `config` is what `layers` add up to. A key that a policy adds to or floors is listed twice.
pub fn origins(config: &Config, layers: &[Layer]) -> Vec<ValueOrigin> {
    let trees: Vec<(&Layer, Node)> =
        layers.iter().filter_map(|layer| Some((layer, yaml::parse(&layer.source).ok()?))).collect();
    let mut all = Vec::new();
    let mut add = |key: String, path: &[&str], default: Option<Json>| {
        let set = trees.iter().filter_map(|(layer, root)| Some((*layer, find(root, path)?)));
        let (policies, plain): (Vec<_>, Vec<_>) = set.partition(|(layer, _)| layer.is_policy);
        let origin = |layer, line, value| ValueOrigin { key: key.clone(), value, layer, line };
        let default = default.map(|value| origin(BUILT_IN, None, value));
        let origin =
            |(layer, node): &(&Layer, &Node)| origin(layer.name, Some(node.line), json(node));
        all.extend(plain.last().map(origin).or(default.filter(|_| policies.is_empty())));
        all.extend(policies.iter().map(origin));
    };
    for key in KEYS {
        let default = yaml::parse(key.default).ok().map(|node| json(&node));
        add(key.name.to_owned(), &key.name.split('.').collect::<Vec<_>>(), default);
    }
    let profile = Config { profile: config.profile, ..Config::new(config.setup) };
    for gate in config.setup.gates {
        let preset = profile.settings(gate);
        let scope = GATE_KEYS.map(|(name, _)| match name {
            "level" => (name, Some(preset.level().word().into())),
            "when" if preset.when() != When::Always => (name, Some(preset.when().word().into())),
            "sessions" if preset.sessions() != Sessions::All => {
                (name, Some(preset.sessions().word().into()))
            }
            _ => (name, None),
        });
        let value = |threshold: &Threshold| (threshold.name, Some(preset.get(threshold).into()));
        for (name, default) in scope.into_iter().chain(gate.thresholds.iter().map(value)) {
            add(format!("gates.{}.{name}", gate.id), &["gates", gate.id, name], default);
        }
    }
    for id in config.rules().iter().map(|rule| rule.gate.id) {
        for (name, _) in GATE_KEYS {
            add(format!("gates.{id}.{name}"), &["gates", id, name], None);
        }
    }
    all.extend(config.rules().iter().flat_map(|rule| of_rule(rule.gate.id, &trees)));
    all
}

/// Each key of a rule, from the last layer that defines it.
fn of_rule(id: &str, trees: &[(&Layer, Node)]) -> Vec<ValueOrigin> {
    let has_id = |rule: &&Node| rule.get("id").is_some_and(|node| node.text() == Ok(id));
    let defined = trees.iter().rev().find_map(|(layer, root)| {
        Some((layer.name, root.get("rules")?.items().iter().find(has_id)?))
    });
    let Some((layer, rule)) = defined else { return Vec::new() };
    let is_shown =
        |entry: &&Entry| !same_name(&entry.key, "id") && !same_name(&entry.key, "examples");
    let origin = |Entry { key, line, node }: &Entry| {
        let key = format!("rules.{id}.{key}");
        ValueOrigin { key, value: json(node), layer, line: Some(*line) }
    };
    rule.entries().unwrap_or_default().iter().filter(is_shown).map(origin).collect()
}

fn find<'a>(node: &'a Node, path: &[&str]) -> Option<&'a Node> {
    match (path, &node.value) {
        ([], _) | (["level"], Value::Text(_)) => Some(node),
        ([first, rest @ ..], _) => {
            let dotted =
                || node.entries().ok()?.iter().find(|entry| same_name(&entry.key, &path.join(".")));
            node.get(first).and_then(|inner| find(inner, rest)).or_else(|| Some(&dotted()?.node))
        }
    }
}

fn json(node: &Node) -> Json {
    match &node.value {
        Value::Empty => Json::Null,
        Value::Text(text) => {
            let value = serde_json::from_str::<Json>(text).unwrap_or_default();
            let printed = (value.is_number() || value.is_boolean()).then(|| value.to_string());
            if printed.as_ref() == Some(text) { value } else { text.as_str().into() }
        }
        Value::List(items) => items.iter().map(json).collect(),
        Value::Map(entries) => {
            entries.iter().map(|entry| (entry.key.clone(), json(&entry.node))).collect()
        }
    }
}
