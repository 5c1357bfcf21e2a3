//! A JSON Schema for editors, made from the tables of keys and gates.

use serde_json::{Map, Value, json};

use super::{GATE_KEYS, KEYS, RULE_KEYS, Shape};
use crate::gate::Gate;
use crate::options::{Choice, On, Profile, Sessions, When};
use crate::record::Level;

impl Shape {
    fn schema(self) -> Value {
        match self {
            Self::Flag => json!({ "type": "boolean" }),
            Self::Count => json!({ "type": "integer", "minimum": 0 }),
            Self::Text => json!({ "type": "string" }),
            Self::Texts => json!({ "type": ["array", "string"], "items": { "type": "string" } }),
            Self::Amount => json!({ "type": ["number", "string"] }),
            Self::Profile => choice::<Profile>(),
            Self::Prices => prices(),
        }
    }
}

pub fn schema(gates: &[&Gate]) -> Value {
    let mut root = table(Map::new());
    for key in KEYS {
        let (parent, name) = match key.name.split_once('.') {
            Some((section, name)) => (&mut root["properties"][section], name),
            None => (&mut root, key.name),
        };
        if parent.is_null() {
            *parent = table(Map::new());
        }
        parent["properties"][name] = described(key.shape.schema(), key.about);
    }
    let gates = gates.iter().map(|gate| (gate.id.to_owned(), gate_schema(gate)));
    root["properties"]["gates"] = table(gates.collect());
    // Any other name may be a rule's.
    root["properties"]["gates"]["additionalProperties"] =
        json!({ "anyOf": [choice::<Level>(), table(scope_properties())] });
    root["properties"]["rules"] = json!({ "type": "array", "items": rule_schema() });
    root["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    root["title"] = "andon configuration".into();
    root
}

/// The keys that set a gate's level and scope.
fn scope_properties() -> Map<String, Value> {
    let property = |(name, about): (&str, &str)| {
        let shape = match name {
            "level" => choice::<Level>(),
            "when" => choice::<When>(),
            "sessions" => choice::<Sessions>(),
            _ => Shape::Texts.schema(),
        };
        (name.to_owned(), described(shape, about))
    };
    GATE_KEYS.into_iter().map(property).collect()
}

fn rule_schema() -> Value {
    let mut properties = scope_properties();
    for (name, about) in RULE_KEYS {
        let shape = match name {
            "on" => choice::<On>(),
            "id" | "regex" | "message" | "remedy" => Shape::Text.schema(),
            "examples" => {
                let list = |name: &str| (name.to_owned(), json!({ "type": ["array", "string"] }));
                table(["match", "no_match"].map(list).into_iter().collect())
            }
            _ => Shape::Texts.schema(),
        };
        properties.insert(name.into(), described(shape, about));
    }
    let mut rule = table(properties);
    rule["required"] = json!(["id"]);
    rule
}

fn gate_schema(gate: &Gate) -> Value {
    let mut properties = scope_properties();
    for threshold in gate.thresholds {
        properties.insert(threshold.name.into(), described(Shape::Count.schema(), threshold.about));
    }
    described(json!({ "anyOf": [choice::<Level>(), table(properties)] }), gate.doc.what)
}

fn prices() -> Value {
    let kinds = super::budget::KINDS.map(|kind| (kind.to_owned(), Shape::Amount.schema()));
    let mut price = table(kinds.into_iter().collect());
    price["required"] = json!(["input", "output"]);
    json!({ "type": "object", "additionalProperties": price })
}

fn table(properties: Map<String, Value>) -> Value {
    json!({ "type": "object", "additionalProperties": false, "properties": properties })
}

fn choice<C: Choice>() -> Value {
    json!({ "enum": C::words() })
}

fn described(mut schema: Value, about: &str) -> Value {
    schema["description"] = about.into();
    schema
}
