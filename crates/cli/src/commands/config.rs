//! `andon config`.

use std::path::PathBuf;
use std::process::ExitCode;

use andon_claude::simulation::{is_registered, registered_tools};
use andon_core::config::DefinedRule;
use andon_core::config::{self, Config, ValueOrigin};
use andon_core::files;
use andon_core::options::{On, names_tool};
use andon_store::config::File;
use andon_store::{Homes, Repo};
use andon_text as text;
use andon_text::yaml::Problem;
use anstyle::Style;
use clap::Subcommand;
use serde_json::{Value, json};

use super::Format;
use crate::failure::{Failure, Outcome, exit_code};
use crate::output::{self, QUIET};

#[derive(Subcommand)]
pub enum Command {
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

pub fn run(command: Command) -> Outcome {
    match command {
        Command::Check { file, format } => return check(file, format),
        Command::Show(format) => show(format)?,
        Command::Schema(_) => output::json(&config::schema(andon_gates::GATES)),
    }
    Ok(ExitCode::SUCCESS)
}

fn check(named: Option<PathBuf>, format: Format) -> Outcome {
    let root = Repo::discover(&std::env::current_dir()?, None).root;
    let found = match named.map(|path| File::read("named", false, path)) {
        Some(File { path, source: Err(why), .. }) => {
            return Err(Failure::new(format!("{} {why}", path.display())));
        }
        Some(file) => vec![file],
        None => andon_store::config::files(&Homes::from_env()?, &root),
    };
    let (mut config, mut problems) = (Config::new(crate::setup()), Vec::new());
    let names: Vec<String> = found.iter().map(|file| files::relative(&root, &file.path)).collect();
    for (file, name) in found.iter().zip(&names) {
        match file.over(&config) {
            Ok(layered) => {
                let wrong = layered
                    .rules_over(&config)
                    .flat_map(|rule| rule.test().into_iter().chain(unheard(rule)));
                problems.extend(wrong.map(|problem| (name, problem)));
                config = layered;
            }
            Err(wrong) => problems.extend(wrong.into_iter().map(|problem| (name, problem))),
        }
    }
    if format.json {
        let listed = problems
            .iter()
            .map(|(file, it)| json!({ "file": file, "line": it.line, "message": it.message }));
        output::json(&json!({ "files": names, "problems": listed.collect::<Value>() }));
    } else if !problems.is_empty() {
        problems
            .iter()
            .for_each(|(file, it)| output::line(format!("{file}:{}: {}", it.line, it.message)));
    } else if names.is_empty() {
        output::line("There is no config file, so the defaults hold. `andon init` writes one.");
    } else {
        output::line(format!("No mistakes in {}.", text::list(&names)));
    }
    Ok(exit_code(problems.is_empty()))
}

/// Each tool of the rule's whose calls the plugin is not sent.
fn unheard(rule: &DefinedRule) -> Vec<Problem> {
    let event = if rule.condition().on == On::Before { "PreToolUse" } else { "PostToolUse" };
    let sent = registered_tools(event);
    let is_sent =
        |tool: &str| is_registered(event, Some(tool)) || sent.iter().any(|it| names_tool(tool, it));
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

fn show(format: Format) -> Result<(), Failure> {
    let workspace = super::workspace()?;
    let values = config::origins(&workspace.config, &workspace.layers);
    let found = andon_store::config::files(&workspace.homes, &workspace.repo.root);
    let path = |file: &File| files::relative(&workspace.repo.root, &file.path);
    if format.json {
        let layers = found.iter().map(|file| json!({ "layer": file.layer, "file": path(file) }));
        output::json(&json!({ "layers": layers.collect::<Value>(), "values": values }));
        return Ok(());
    }
    let width = values.iter().map(|it| it.key.len()).max().unwrap_or_default();
    for ValueOrigin { key, value, layer, line } in &values {
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let file = found.iter().find(|file| file.layer == *layer);
        let (style, from) = match file.zip(*line) {
            Some((file, line)) => {
                let locked = if file.is_policy { " policy, locked" } else { "" };
                (Style::new(), format!("{layer}{locked} ({}:{line})", path(file)))
            }
            None => (QUIET, layer.to_string()),
        };
        output::styled(&[(style, &format!("{key:width$}  {value:<12}  {from}"))]);
    }
    Ok(())
}
