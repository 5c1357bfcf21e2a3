//! `andon explain`.

mod gate;
mod latest;

use clap::Args;

use crate::arguments::Format;
use crate::context;
use crate::failure::{DONE, Outcome};
use crate::output::{self, PLAIN, STRONG};

const LABEL_WIDTH: usize = 10;
const TEXT_WIDTH: usize = 88;

#[derive(Args)]
#[command(after_help = "Examples:\n  andon explain\n  andon explain done-claim")]
pub(crate) struct Arguments {
    /// A gate or a custom rule. Without one, the latest decision in this work tree
    gate: Option<String>,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(Arguments { gate, format }: &Arguments) -> Outcome {
    let workspace = context::workspace()?;
    match gate {
        Some(id) => gate::print(&workspace, context::gate(&workspace.config, id)?, *format),
        None => latest::print(&workspace, *format),
    }
    DONE
}

/// A labelled paragraph. An empty one is left out.
fn field(mut label: &str, text: &str) {
    for line in text.lines().flat_map(wrap) {
        output::styled(&[(STRONG, &format!("{label:LABEL_WIDTH$}")), (PLAIN, &line)]);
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
