//! `andon doctor`.

mod plugin;
mod stores;

use andon_store::{Homes, Workspace};
use andon_text as text;
use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;

use crate::arguments::InHost;
use crate::client::Client;
use crate::failure::{Outcome, exit_code};
use crate::output::{self, say};

#[derive(Serialize)]
struct Check {
    name: &'static str,
    passed: bool,
    detail: String,
    fix: Option<String>,
}

/// What was found to work, or else what is wrong and how to fix it.
type Finding<T = String> = Result<T, (String, String)>;

fn wrong<T>(what: impl Into<String>, fix: impl Into<String>) -> Finding<T> {
    Err((what.into(), fix.into()))
}

pub(crate) fn run(InHost { host, format }: &InHost) -> Outcome {
    // `context::workspace` would print the config's troubles, which are a finding here.
    let workspace =
        Workspace::new(host.setup(), Homes::from_env()?, &std::env::current_dir()?, None, None);
    workspace.repo.renew_key(&workspace.homes);
    let check = |(name, finding): (&'static str, Finding)| match finding {
        Ok(detail) => Check { name, passed: true, detail, fix: None },
        Err((detail, fix)) => Check { name, passed: false, detail, fix: Some(fix) },
    };
    let findings =
        plugin::examine(&workspace, *host).into_iter().chain(stores::examine(&workspace));
    let checks: Vec<Check> = findings.map(check).collect();
    let failed = checks.iter().filter(|check| !check.passed).count();
    if format.json {
        output::json(&json!({ "passed": failed == 0, "checks": checks }));
        return Ok(exit_code(failed == 0));
    }
    for Check { name, passed, detail, fix } in &checks {
        let fix = fix.as_ref().map(|fix| format!("Fix: {fix}"));
        let text =
            Vec::from_iter(detail.lines().chain(fix.as_deref())).join(&format!("\n{:21}", ""));
        output::check(*passed, &format!("{name:14}{text}"));
    }
    match failed {
        0 => say!("\nandon is working."),
        _ => say!("\n{} failed.", text::count(failed, "check")),
    }
    let has_andon = |client: &Client| client.installer().known_source().is_some();
    let mut others = Client::value_variants().iter().filter(|client| *client != host);
    if !has_andon(host)
        && let Some(other) = others.find(|client| has_andon(client))
    {
        say!(
            "andon is installed in {}. To check that, add `--host {}`.",
            other.host().name,
            other.word()
        );
    }
    Ok(exit_code(failed == 0))
}
