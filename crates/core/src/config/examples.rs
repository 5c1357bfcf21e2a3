//! A rule's examples, and the checks that are too slow to make whenever a config is read.

use andon_text::yaml::{Node, Problem, Value};
use andon_text::{excerpt, list, same_name};

use super::DefinedRule;
use super::unknown::unknown;
use crate::commands;
use crate::options::{Condition, On, compile};

/// What it leaves out is taken to match.
#[derive(Debug, Default, Clone)]
pub(crate) struct Example {
    line: usize,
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
                _ => {
                    return Err(unknown(
                        "part of an example",
                        entry,
                        ["tool", "command", "path", "content"],
                    ));
                }
            };
            *part = Some(entry.node.text()?.to_owned());
        }
        Ok(example)
    }

    pub fn shown(&self) -> String {
        let parts = [&self.tool, &self.command, &self.path, &self.content].into_iter().flatten();
        list(parts.map(|part| format!("`{}`", excerpt(part, 60))))
    }

    fn fits(&self, it: &Condition) -> bool {
        let has = |text: &str| match it.on {
            On::Plan => !andon_plan::sections::missing(&it.sections, text).is_empty(),
            _ => !it.reads_content() || it.is_added(text, String::new).unwrap_or(false),
        };
        let runs =
            |line: &str| it.commands.is_empty() || it.command_in(&commands::parse(line)).is_some();
        // Before a shell call, the content is the command line.
        let line = self.command.as_deref().filter(|_| it.on == On::Before);
        self.tool.as_deref().is_none_or(|tool| it.takes_tool(tool))
            && self.command.as_deref().is_none_or(runs)
            && self.path.as_deref().is_none_or(|path| it.path.is_empty() || it.path.matches(path))
            && self.content.as_deref().or(line).is_none_or(has)
    }
}

impl DefinedRule {
    /// Compiles its regex and runs its examples.
    pub fn test(&self) -> Vec<Problem> {
        let id = self.gate.id;
        if let Some(Err(why)) = self.condition().regex.as_deref().map(compile) {
            let why = why.to_string();
            let why = why.lines().last().unwrap_or_default().trim_start_matches("error: ");
            let message = format!("the regex of {id} cannot be used: {why}");
            return vec![Problem { line: self.line, message }];
        }
        let failing = self.examples.iter().filter(|it| it.fits(self.condition()) != it.matches);
        let problem = |example: &Example| {
            let should = if example.matches { "should match" } else { "should not match" };
            Problem { line: example.line, message: format!("{id} {should} {}", example.shown()) }
        };
        failing.map(problem).collect()
    }
}
