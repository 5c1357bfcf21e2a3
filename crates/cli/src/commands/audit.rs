//! `andon audit`: what is wrong with the folder of an unattended loop.

use std::path::PathBuf;

use andon_audit::{self as audit, Audit, Finding, Host, Mode, Status};
use andon_claude::{HOST, PROJECT_SETTINGS};
use andon_core::catalog::Severity;
use andon_core::files;
use andon_store::{Bounds, loop_folder};
use andon_text as text;
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use crate::arguments::Format;
use crate::context;
use crate::failure::{Outcome, exit_code, failure};
use crate::output::{self, BAD, DOUBTFUL, GOOD, PLAIN, QUIET, STRONG, say};

#[derive(Args)]
pub(crate) struct Arguments {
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

fn configured_folder() -> Outcome<PathBuf> {
    let workspace = context::workspace()?;
    let (root, name) = (&workspace.repo.root, &workspace.config.options.loop_folder);
    // If it is written as a folder elsewhere, the user wrote it.
    if !files::names_outside(root, name) && !Bounds::of(root).holds(&root.join(name)) {
        return Err(failure!("{name} leads outside the work tree, so it is not read")
            .hint("Name it as an argument, or as `loop_folder` in your own config."));
    }
    Ok(root.join(name))
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    let dir = match &arguments.dir {
        Some(dir) => dir.clone(),
        None => configured_folder()?,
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
    let escape = |c: char| match u32::from(c) {
        code @ (0x7f..=0x9f | 0x2028..=0x202e | 0x2066..=0x2069 | 0xfeff..=0xffff) => {
            format!("\\u{code:04x}")
        }
        _ => c.to_string(),
    };
    say!("{key}:{}", if items.is_empty() { " []" } else { "" });
    for item in items {
        let Value::Object(fields) = json!(item) else { continue };
        for (index, (name, value)) in fields.iter().enumerate() {
            let value: String = value.to_string().chars().map(escape).collect();
            say!("  {} {name}: {value}", if index == 0 { '-' } else { ' ' });
        }
    }
}

fn print(audit: &Audit) {
    match audit.findings.split_first() {
        None => say!(GOOD, "No findings."),
        Some((first, pending)) => {
            print_finding(first);
            say!("   Impact: {}", first.report.impact);
            output::styled(&[(STRONG, "   Next: "), (PLAIN, &first.report.recommendation)]);
            output::line(format!("   $ {}", first.report.recovery_cmd));
            if !pending.is_empty() {
                say!(STRONG, "\nPending");
                pending.iter().for_each(print_finding);
            }
        }
    }
    let with = |status| audit.checklist.iter().filter(move |item| item.status == status);
    let [passed, failed, open] =
        [Status::Passed, Status::Failed, Status::NotChecked].map(|status| with(status).count());
    say!("\nChecklist: {passed} passed, {failed} failed, {open} not checked.");
    for item in with(Status::NotChecked) {
        let reason = item.reason.as_deref().unwrap_or_default();
        say!(QUIET, "   not checked: {} ({reason})", item.item);
    }
}

fn print_finding(Finding { report, observed }: &Finding) {
    let style = if report.severity == Severity::P2 { DOUBTFUL } else { BAD };
    let id = report.anti_pattern_id.as_ref().map(|id| format!("{id} ")).unwrap_or_default();
    let title = format!(" {id}{} ", output::bare(&json!(report.class)));
    let severity = format!("{:?}", report.severity);
    output::styled(&[(style, &severity), (STRONG, &title), (PLAIN, observed)]);
    say!(QUIET, "   at {}", text::excerpt(&report.evidence.join(", "), 1000));
}
