//! `andon audit`: what is wrong with the folder of an unattended loop.

use std::path::PathBuf;

use andon_audit::{self as audit, Audit, Finding, Host, Mode, Status};
use andon_claude::{HOST, PROJECT_SETTINGS};
use andon_core::catalog::Severity;
use andon_store::loop_folder;
use andon_text as text;
use anstyle::Style;
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::Format;
use crate::failure::{Outcome, exit_code};
use crate::output::{self, BAD, DOUBTFUL, GOOD, QUIET, STRONG};

#[derive(Args)]
pub struct Arguments {
    /// The loop folder. By default `loop_folder` in config, or .nexus-loop
    dir: Option<PathBuf>,
    /// Check a loop that is about to start
    #[arg(long)]
    preflight: bool,
    /// Print YAML
    #[arg(long, conflicts_with = "json")]
    yaml: bool,
    #[command(flatten)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let dir = match &arguments.dir {
        Some(dir) => dir.clone(),
        None => super::workspace()
            .map(|workspace| workspace.repo.root.join(workspace.config.options.loop_folder))?,
    };
    let (folder, surroundings) = loop_folder::read(&dir, &std::env::current_dir()?)?;
    let mode = if arguments.preflight { Mode::Preflight } else { Mode::Live };
    let host = Host { name: HOST.name, settings: &PROJECT_SETTINGS };
    let audit = audit::audit(&folder, &surroundings, host, mode);
    if arguments.format.json {
        output::json(&audit);
    } else if arguments.yaml {
        print_yaml("ORBIT_FAILURE_REPORT", &audit.findings);
        print_yaml("checklist", &audit.checklist);
    } else {
        print(&audit);
    }
    Ok(exit_code(audit.passes()))
}

/// Each value is written as JSON, which is YAML too and leaves no text unquoted.
fn print_yaml(key: &str, items: &[impl Serialize]) {
    // Legal in JSON, but a YAML reader refuses these or takes them for line ends.
    let escape = |c: char| match c {
        '\u{7f}'..='\u{9f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{feff}'..='\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    };
    output::line(format!("{key}:{}", if items.is_empty() { " []" } else { "" }));
    for item in items {
        let Value::Object(fields) = json!(item) else { continue };
        for (index, (name, value)) in fields.iter().enumerate() {
            let value: String = value.to_string().chars().map(escape).collect();
            output::line(format!("  {} {name}: {value}", if index == 0 { '-' } else { ' ' }));
        }
    }
}

fn print(audit: &Audit) {
    match audit.findings.split_first() {
        None => output::styled(&[(GOOD, "No findings.")]),
        Some((first, pending)) => {
            print_finding(first);
            output::line(format!("   Impact: {}", first.report.impact));
            output::styled(&[(STRONG, "   Next: "), (Style::new(), &first.report.recommendation)]);
            output::line(format!("   $ {}", first.report.recovery_cmd));
            if !pending.is_empty() {
                output::styled(&[(STRONG, "\nPending")]);
                pending.iter().for_each(print_finding);
            }
        }
    }
    let with = |status| audit.checklist.iter().filter(move |item| item.status == status);
    let [passed, failed, open] =
        [Status::Passed, Status::Failed, Status::NotChecked].map(|it| with(it).count());
    output::line(format!("\nChecklist: {passed} passed, {failed} failed, {open} not checked."));
    for item in with(Status::NotChecked) {
        let reason = item.reason.as_deref().unwrap_or_default();
        output::styled(&[(QUIET, &format!("   not checked: {} ({reason})", item.item))]);
    }
}

fn print_finding(Finding { report, observed }: &Finding) {
    let style = if report.severity == Severity::P2 { DOUBTFUL } else { BAD };
    let id = report.anti_pattern_id.as_ref().map(|id| format!("{id} ")).unwrap_or_default();
    let class = json!(report.class);
    let title = format!(" {id}{} ", class.as_str().unwrap_or_default());
    output::styled(&[
        (style, &format!("{:?}", report.severity)),
        (STRONG, &title),
        (Style::new(), observed),
    ]);
    output::styled(&[(
        QUIET,
        &format!("   at {}", text::excerpt(&report.evidence.join(", "), 1000)),
    )]);
}
