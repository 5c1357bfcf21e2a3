//! Rewrites what a record of format version 1 says of checks, edits and claims.

use andon_core::files::FileKind;
use andon_text::listed;
use serde_json::{Value, json};

pub(super) fn rewrite(event: &mut Value) {
    let mut facts = json!({ "changes": changes(event) });
    if let Some(required) = event.pointer("/integrity/done/checks") {
        facts["required"] = required.clone();
    }
    let fact = |name: &str| event.pointer(&format!("/loops/fixing/{name}"));
    if let Some(old) = fact("starting") {
        facts["starting"] = json!([scope(old)]);
    } else if let Some(old) = fact("launched") {
        facts["runs"] = json!([{ "scope": scope(old), "running": true }]);
    } else if let Some(mut run) = fact("ran").filter(|run| run.is_object()).cloned() {
        run["scope"] = scope(&run["scope"]);
        facts["runs"] = json!([run]);
    }
    event["checks"] = facts;
    if let Some(claim) = event.pointer_mut("/kind/stop").filter(|claim| claim.is_object()) {
        let tests = claim["tests"].take();
        claim["passing"] = if tests.is_null() { json!([]) } else { json!(["tests"]) };
        claim["extent"] = json!(if tests == "all" { "all" } else { "unsaid" });
    }
}

/// Version 1 kept no text of an edit, so each stands for a new one.
fn changes(event: &Value) -> Vec<Value> {
    let Some(call) = event.pointer("/integrity/done/edits_code").and(event.pointer("/kind/after"))
    else {
        return Vec::new();
    };
    let files = call["writes"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let mut paths: Vec<&str> = files.filter(|path| FileKind::of(path).is_code()).collect();
    if paths.is_empty() {
        paths.push("");
    }
    let to = call["id"].as_u64().unwrap_or(1);
    paths
        .into_iter()
        .map(|path| json!({ "edited": { "path": path, "from": null, "to": to } }))
        .collect()
}

fn scope(old: &Value) -> Value {
    let selectors = old["selectors"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let (mut packages, mut paths, mut filters) = (Vec::new(), Vec::new(), Vec::new());
    let is_informal = old["informal"] == true;
    for selector in selectors {
        match selector.strip_prefix("-p ") {
            Some(package) => packages.push(package),
            None if selector.starts_with('-') => filters.push(selector),
            None => paths.push(selector),
        }
    }
    // A build had its program or its task for a selector.
    let is_build = is_informal && paths.iter().any(|word| listed("cargo, go, tsc, build*", word));
    if is_build {
        paths.clear();
    }
    let kind = if is_build {
        "build"
    } else if is_informal {
        "other"
    } else {
        "tests"
    };
    // Only a fingerprint of the folder was kept, which is enough to tell it from the others.
    let folder =
        if old["folder"] == old["tree"] { String::new() } else { old["folder"].to_string() };
    json!({
        "command": old["command"].as_str().unwrap_or_default(),
        "tree": old["tree"].as_u64().unwrap_or_default(),
        "runner": old["runner"],
        "kind": kind, "folder": folder, "packages": packages, "paths": paths, "filters": filters,
    })
}
