//! `andon install`.

use std::path::Path;

use andon_claude::install::client::{self, ClientError, Step};
use andon_claude::install::{self, Check};
use andon_store::Homes;
use andon_text as text;
use serde_json::json;

use crate::arguments::Format;
use crate::failure::{Outcome, exit_code, failure};
use crate::output::{self, DOUBTFUL, say};

pub(crate) fn run(format: Format) -> Outcome {
    let folder = Homes::from_env()?.plugin();
    install::write_plugin(&folder, &std::env::current_exe()?).map_err(|error| {
        failure!("the plugin cannot be written to {}: {error}", folder.display())
    })?;
    if !format.json {
        let version = env!("CARGO_PKG_VERSION");
        output::check(true, &format!("Wrote andon {version} to {}", folder.display()));
    }
    let too_old = client::version().ok().and_then(|version| client::too_old(&version));
    let registration = client::register(&folder);
    let checks = install::self_test(&folder)?;

    let refused = matches!(registration, Err(ClientError::Failed { .. }));
    let passed = !refused && checks.iter().all(|check| check.passed);
    let later = if registration.is_ok() { Vec::new() } else { client::registration(&folder) };
    if format.json {
        output::json(&json!({
            "folder": folder.to_string_lossy(),
            "registered": registration.is_ok(),
            "problem": registration.err().map(|error| error.to_string()),
            "run_later": later.iter().map(|step| client::as_typed(step)).collect::<Vec<_>>(),
            "self_test": checks,
            "warning": too_old,
        }));
        return Ok(exit_code(passed));
    }

    if registration.is_ok() {
        output::check(true, "Registered the plugin with Claude Code");
    }
    for Check { name, passed, detail } in &checks {
        let colon = if *passed { "" } else { ": " };
        output::check(*passed, &format!("Self-test: {name}{colon}{detail}"));
    }
    match &registration {
        Ok(()) if passed => say!("\nandon is on from your next Claude Code session."),
        Ok(()) => {}
        Err(why) => print_later(&format!("The plugin is not registered yet, as {why}."), &later),
    }
    if let Some(why) = too_old {
        say!(DOUBTFUL, "\n{why}. {}", client::UPDATE);
    }
    suggest_path(&install::binary_in(&folder));
    Ok(exit_code(passed))
}

pub(super) fn print_later(why: &str, steps: &[Step]) {
    say!("\n{why} To finish, run:");
    steps.iter().for_each(|step| say!("  {}", client::as_typed(step)));
}

/// Claude Code puts the plugin on the agent's PATH, but not on the user's.
fn suggest_path(binary: &Path) {
    let (Some(bin), Some(name)) = (binary.parent(), binary.file_name()) else { return };
    let path = std::env::var_os("PATH").unwrap_or_default();
    if !std::env::split_paths(&path).any(|folder| folder.join(name).is_file()) {
        let bin = text::shell_word(&bin.to_string_lossy());
        say!("\nTo use `andon` in your own terminal too:\n  export PATH=\"$PATH\":{bin}");
    }
}
