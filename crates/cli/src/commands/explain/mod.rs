//! `andon explain`.

mod gate;
mod latest;

use std::process::ExitCode;

use andon_core::config::Config;
use andon_core::gate::Gate;
use andon_text as text;
use anstyle::Style;
use clap::Args;

use super::Format;
use crate::failure::{Failure, Outcome};
use crate::output::{self, STRONG};

const LABEL_WIDTH: usize = 10;
const TEXT_WIDTH: usize = 88;

#[derive(Args)]
#[command(after_help = "Examples:\n  andon explain\n  andon explain done-claim")]
pub struct Arguments {
    /// A gate or a custom rule. Without one, the latest decision in this work tree
    gate: Option<String>,
    #[command(flatten)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let workspace = super::workspace()?;
    match &arguments.gate {
        Some(id) => gate::print(&workspace, find(&workspace.config, id)?, arguments.format),
        None => latest::print(&workspace, arguments.format),
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn find(config: &Config, id: &str) -> Result<&'static Gate, Failure> {
    config.find_gate(id).ok_or_else(|| {
        let ids = || config.gates().map(|gate| gate.id);
        let (shown, meant) = (text::excerpt(id, 64), text::suggestion(id, ids()));
        let failure = Failure::new(format!("there is no gate `{shown}`{meant}"));
        match meant.is_empty() {
            true => failure.hint(format!("The gates are {}.", text::list(ids()))),
            false => failure,
        }
    })
}

/// A labelled paragraph. An empty one is left out.
fn field(mut label: &str, text: &str) {
    for line in text.lines().flat_map(wrap) {
        output::styled(&[(STRONG, &format!("{label:LABEL_WIDTH$}")), (Style::new(), &line)]);
        label = "";
    }
}

/// Breaks at spaces, but not inside backticks, so that a command can be copied.
fn wrap(paragraph: &str) -> Vec<String> {
    let (mut lines, mut line, mut in_code) = (Vec::new(), String::new(), false);
    for word in paragraph.split_inclusive(' ') {
        if !in_code && !line.is_empty() && line.len() + word.len() > TEXT_WIDTH {
            lines.push(std::mem::take(&mut line).trim_end().to_owned());
        }
        line += word;
        in_code ^= word.matches('`').count() % 2 == 1;
    }
    lines.push(line);
    lines
}
