//! The examples that a rule must match, or must not.

use andon_text::yaml::{Node, Problem, Value};
use andon_text::{excerpt, list, same_name};

use super::unknown::unknown;

use crate::options::{Condition, On};

const PARTS: [&str; 4] = ["tool", "command", "path", "content"];

/// A sample call or text. Any part that it leaves out is taken to match.
#[derive(Debug, Default, Clone)]
pub(crate) struct Example {
    pub line: usize,
    pub matches: bool,
    tool: Option<String>,
    command: Option<String>,
    path: Option<String>,
    content: Option<String>,
}

pub(super) fn read(node: &Node, condition: &Condition) -> Result<Vec<Example>, Problem> {
    let mut examples = Vec::new();
    for entry in node.entries()? {
        let matches = same_name(&entry.key, "match");
        if !matches && !same_name(&entry.key, "no_match") {
            return Err(unknown("kind of example", entry, ["match", "no_match"]));
        }
        for item in entry.node.items() {
            examples.push(Example { line: item.line, matches, ..Example::read(item, condition)? });
        }
    }
    Ok(examples)
}

impl Example {
    fn read(node: &Node, condition: &Condition) -> Result<Self, Problem> {
        let mut example = Self::default();
        let Value::Map(entries) = &node.value else {
            let part = match condition {
                _ if !condition.commands.is_empty() => &mut example.command,
                _ if condition.reads_content() || condition.on == On::Plan => &mut example.content,
                _ if !condition.path.is_empty() => &mut example.path,
                _ => &mut example.tool,
            };
            *part = Some(node.text()?.to_owned());
            return Ok(example);
        };
        for entry in entries {
            let part = match entry.key.to_ascii_lowercase().as_str() {
                "tool" => &mut example.tool,
                "command" => &mut example.command,
                "path" => &mut example.path,
                "content" => &mut example.content,
                _ => return Err(unknown("part of an example", entry, PARTS)),
            };
            *part = Some(entry.node.text()?.to_owned());
        }
        Ok(example)
    }

    pub(crate) fn shown(&self) -> String {
        let parts = [&self.tool, &self.command, &self.path, &self.content].into_iter().flatten();
        list(parts.map(|part| format!("`{}`", excerpt(part, 60))))
    }

    pub(super) fn fits(&self, condition: &Condition) -> bool {
        let has = |text: &str| match condition.on {
            On::Plan => !andon_plan::sections::missing(&condition.sections, text).is_empty(),
            _ if condition.reads_content() => {
                condition.is_added(text, String::new).unwrap_or(false)
            }
            _ => true,
        };
        let takes_path = |path| condition.path.is_empty() || condition.path.matches(path);
        // Before a shell call, the content is the command line.
        let line = self.command.as_deref().filter(|_| condition.on == On::Before);
        self.tool.as_deref().is_none_or(|tool| condition.takes_tool(tool))
            && self.command.as_deref().is_none_or(|line| condition.takes_line(line))
            && self.path.as_deref().is_none_or(takes_path)
            && self.content.as_deref().or(line).is_none_or(has)
    }
}
