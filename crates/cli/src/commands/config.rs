//! `andon config`.

use std::path::PathBuf;

use andon_claude::simulation::{is_registered, registered_tools};
use andon_core::config::{self, Config, DefinedRule, ValueOrigin};
use andon_core::options::{On, names_tool};
use andon_store::Homes;
use andon_store::config::File;
use andon_text::yaml::Problem;
use andon_text::{self as text, paths};
use clap::Subcommand;
use serde_json::{Value, json};

use crate::arguments::Format;
use crate::context;
use crate::failure::{DONE, Outcome, exit_code, failure};
use crate::output::{self, PLAIN, QUIET, say};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find mistakes in every config file in effect, or in the one named. Exits 1 if there are any
    #[command(after_help = "Examples:\n  andon config check\n  andon config check new-policy.yaml")]
    Check {
        file: Option<PathBuf>,
        #[command(flatten)]
        format: Format,
    },
    /// Print each value in force, with the layer that it came from
    #[command(after_help = "Example:\n  andon config show")]
    Show(Format),
    /// Print a JSON Schema of the config format, for editors
    #[command(after_help = "Example:\n  andon config schema > .andon/schema.json")]
    Schema(Format),
}

pub(crate) fn run(command: Command) -> Outcome {
    match command {
        Command::Check { file, format } => return check(file, format),
        Command::Show(format) => show(format)?,
        Command::Schema(_) => output::json(&config::schema(andon_gates::GATES)),
    }
    DONE
}

fn check(named: Option<PathBuf>, format: Format) -> Outcome {
    let root = context::root()?;
    // A file elsewhere is taken for the user's own.
    let layer = |path: &PathBuf| match std::path::absolute(path) {
        Ok(path) if path.starts_with(&root) => "project",
        _ => "user",
    };
    let found = match named.map(|path| File::read(layer(&path), false, path)) {
        Some(File { path, source: Err(why), .. }) => {
            return Err(failure!("{} {why}", path.display()));
        }
        Some(file) => vec![file],
        None => andon_store::config::files(&Homes::from_env()?, &root),
    };
    let (mut config, mut problems) = (Config::new(context::setup()), Vec::new());
    let names: Vec<String> = found.iter().map(|file| paths::relative(&root, &file.path)).collect();
    for (file, name) in found.iter().zip(&names) {
        match file.over(&config, &root) {
            Ok((layered, skipped)) => {
                skipped.iter().for_each(|what| output::complain(format!("{name}: {what}")));
                for rule in layered.rules_over(&config) {
                    let wrong = rule.test().into_iter().chain(unsent_tools(rule));
                    problems.extend(wrong.map(|problem| (name, problem)));
                }
                config = layered;
            }
            Err(wrong) => problems.extend(wrong.into_iter().map(|problem| (name, problem))),
        }
    }
    if format.json {
        let listed = problems.iter().map(|(file, problem)| {
            let Problem { line, message } = problem;
            json!({ "file": file, "line": line, "message": message })
        });
        output::json(&json!({ "files": names, "problems": listed.collect::<Value>() }));
    } else if !problems.is_empty() {
        for (file, Problem { line, message }) in &problems {
            say!("{file}:{line}: {message}");
        }
    } else if names.is_empty() {
        say!("There is no config file, so the defaults hold. `andon init` writes one.");
    } else {
        say!("No mistakes in {}.", text::list(&names));
    }
    Ok(exit_code(problems.is_empty()))
}

/// A problem for each tool that the rule names and that `hooks.json` does not register for.
fn unsent_tools(rule: &DefinedRule) -> Vec<Problem> {
    let event = if rule.condition().on == On::Before { "PreToolUse" } else { "PostToolUse" };
    let sent = registered_tools(event);
    let is_sent = |tool: &str| {
        andon_codex::HOST.tools.iter().any(|(name, _)| names_tool(tool, name))
            || is_registered(event, Some(tool))
            || sent.iter().any(|name| names_tool(tool, name))
    };
    let problem = |tool: &String| Problem {
        line: rule.line,
        message: format!(
            "the plugin gets no {event} for `{}`, so {} needs a hook of its own there (`andon hook --only {1}`){}",
            text::excerpt(tool, 60),
            rule.gate.id,
            text::suggestion(tool, sent.iter().map(String::as_str)),
        ),
    };
    rule.condition().tools.iter().filter(|tool| !is_sent(tool)).map(problem).collect()
}

fn show(format: Format) -> Outcome<()> {
    let workspace = context::workspace()?;
    let values = config::origins(&workspace.config, &workspace.layers);
    let found = andon_store::config::files(&workspace.homes, &workspace.repo.root);
    let path = |file: &File| paths::relative(&workspace.repo.root, &file.path);
    if format.json {
        let layers = found.iter().map(|file| json!({ "layer": file.layer, "file": path(file) }));
        output::json(&json!({ "layers": layers.collect::<Value>(), "values": values }));
        return Ok(());
    }
    let width = values.iter().map(|origin| origin.key.len()).max().unwrap_or_default();
    for ValueOrigin { key, value, layer, line } in &values {
        let value = output::bare(value);
        let file = found.iter().find(|file| file.layer == *layer);
        let (style, from) = match file.zip(*line) {
            Some((file, line)) => {
                let locked = if file.is_policy { " policy, locked" } else { "" };
                (PLAIN, format!("{layer}{locked} ({}:{line})", path(file)))
            }
            None => (QUIET, layer.to_string()),
        };
        output::styled(&[(style, &format!("{key:width$}  {value:<12}  {from}"))]);
    }
    Ok(())
}
