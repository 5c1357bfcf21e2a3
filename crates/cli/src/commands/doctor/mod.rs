//! `andon doctor`.

mod plugin;
mod stores;

use andon_store::{Homes, Workspace};
use andon_text as text;
use serde::Serialize;
use serde_json::json;

use super::Format;
use crate::failure::{Outcome, exit_code};
use crate::output;

#[derive(Serialize)]
struct Check {
    name: &'static str,
    passed: bool,
    detail: String,
    fix: Option<String>,
}

/// What is well, or else what is wrong and its fix.
type Finding = Result<String, (String, String)>;

fn wrong(what: impl Into<String>, fix: impl Into<String>) -> Finding {
    Err((what.into(), fix.into()))
}

pub fn run(format: Format) -> Outcome {
    // Not `workspace()`: a broken config is one of the findings here, and not an aside.
    let workspace =
        Workspace::new(crate::setup(), Homes::from_env()?, &std::env::current_dir()?, None, None);
    workspace.repo.renew_key(&workspace.homes);
    let check = |(name, finding): (&'static str, Finding)| match finding {
        Ok(detail) => Check { name, passed: true, detail, fix: None },
        Err((detail, fix)) => Check { name, passed: false, detail, fix: Some(fix) },
    };
    let findings = plugin::examine(&workspace).into_iter().chain(stores::examine(&workspace));
    let checks: Vec<Check> = findings.map(check).collect();
    let failed = checks.iter().filter(|check| !check.passed).count();
    if format.json {
        output::json(&json!({ "passed": failed == 0, "checks": checks }));
        return Ok(exit_code(failed == 0));
    }
    for Check { name, passed, detail, fix } in &checks {
        let lines =
            detail.lines().map(str::to_owned).chain(fix.iter().map(|it| format!("Fix: {it}")));
        let text = lines.collect::<Vec<_>>().join(&format!("\n{:21}", ""));
        output::check(*passed, &format!("{name:14}{text}"));
    }
    match failed {
        0 => output::line("\nandon is working."),
        _ => output::line(format!("\n{} failed.", text::count(failed, "check"))),
    }
    Ok(exit_code(failed == 0))
}
