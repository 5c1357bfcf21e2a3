//! One gate: its page of the manual, and how it is set here.

use andon_core::config;
use andon_core::gate::{Gate, Threshold};
use andon_core::options::{Choice, Sessions, When};
use andon_core::record::Level;
use andon_store::Workspace;
use serde_json::{Value, json};

use super::field;
use crate::arguments::Format;
use crate::output::{self, QUIET, STRONG, say};

pub(crate) fn print(workspace: &Workspace, gate: &'static Gate, format: Format) {
    let settings = workspace.config.settings(gate);
    let (floor, set, lines) =
        (settings.floor(), set_here(workspace, gate), config_lines(workspace, gate));
    if format.json {
        let threshold = |threshold: &Threshold| {
            let Threshold { name, about, .. } = threshold;
            json!({ "name": name, "about": about, "value": settings.get(threshold) })
        };
        return output::json(&json!({
            "gate": gate.id,
            "group": gate.group.into_str(),
            "what": gate.doc.what,
            "why": gate.doc.why,
            "example": gate.doc.example,
            "remedy": gate.doc.remedy,
            "profile": workspace.config.profile.word(),
            "level": settings.level(),
            "when": settings.when().word(),
            "locked": floor > Level::Off,
            "floor": floor,
            "thresholds": gate.thresholds.iter().map(threshold).collect::<Value>(),
            "set": set,
            "config": lines.join("\n"),
        }));
    }
    output::styled(&[(STRONG, gate.id), (QUIET, &format!("  {}\n", gate.group.into_str()))]);
    field("Checks", gate.doc.what);
    field("Why", gate.doc.why);
    field("Example", gate.doc.example);
    field("Remedy", gate.doc.remedy);
    let when = match settings.when() {
        When::Irreversible if settings.level().blocks() => " what cannot be undone, and else warn",
        _ if settings.sessions() == Sessions::Unattended && settings.level() > Level::Warn => {
            " if unattended, and else warn"
        }
        _ => "",
    };
    let (level, profile) = (settings.level().word(), workspace.config.profile.word());
    field("Level", &format!("{level}{when} (the profile is {profile})"));
    field("Set here", &set.join("\n"));
    if floor > Level::Off {
        let held =
            format!("A policy holds it at {} or above, and fixes its thresholds.", floor.word());
        field("Locked", &held);
    }
    say!("\nTo tune it, in .andon/config.yaml:\n");
    lines.iter().for_each(|line| say!("  {line}"));
}

/// What config files say of the gate, and which of them says it.
fn set_here(workspace: &Workspace, gate: &Gate) -> Vec<String> {
    let prefix = format!("gates.{}.", gate.id);
    let described = |origin: config::ValueOrigin| {
        let (key, line) = (origin.key.strip_prefix(&prefix)?, origin.line?);
        let value = output::bare(&origin.value);
        Some(format!("{key}: {value} ({} config, line {line})", origin.layer))
    };
    let origins = config::origins(&workspace.config, &workspace.layers);
    origins.into_iter().filter_map(described).collect()
}

/// The values in force, as a file would give them.
fn config_lines(workspace: &Workspace, gate: &'static Gate) -> Vec<String> {
    let settings = workspace.config.settings(gate);

    let mut lines = vec![
        "gates:".to_owned(),
        format!("  {}:", gate.id),
        format!("    level: {}  # {}", settings.level().word(), Level::words().join(" | ")),
        format!("    when: {}  # always | irreversible", settings.when().word()),
    ];
    for threshold @ Threshold { name, about, .. } in gate.thresholds {
        lines.push(format!("    {name}: {}  # {about}", settings.get(threshold)));
    }
    lines
}
