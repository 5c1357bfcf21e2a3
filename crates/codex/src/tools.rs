//! Reads the inputs and results of Codex's tools.

use std::path::{Path, PathBuf};

use andon_core::input::{Outcome, Syntax, Tool, ToolCall};
use andon_host::json::{fields, fingerprint};
use andon_host::mcp;
use andon_shell::{Join, Place, Write, writes_of_patch};
use andon_text::{Fingerprint, paths};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::host::{PATCH, SHELL};

#[derive(Default, Deserialize)]
struct Given {
    command: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ServerAnswer<'a> {
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    is_error: Option<bool>,
}

pub(crate) fn call(id: String, name: &str, input: Option<&RawValue>, cwd: &Path) -> ToolCall {
    match (name, fields::<Given>(input).command) {
        (SHELL, Some(line)) => match lone_patch(&line, cwd) {
            Some((text, cwd)) => patch(id, &text, &cwd),
            // Hooks are told `Bash` whichever shell it is.
            None => shell(id, line, if cfg!(windows) { Syntax::PowerShell } else { Syntax::Bash }),
        },
        (PATCH, Some(text)) => patch(id, &text, cwd),
        _ => {
            let tool = mcp::tool(name, input).unwrap_or(Tool::Other);
            ToolCall { id, name: name.to_owned(), tool, input: fingerprint(name, input) }
        }
    }
}

pub(crate) fn shell(id: String, command: String, syntax: Syntax) -> ToolCall {
    let input = Fingerprint::of(SHELL).and(&command);
    ToolCall { id, name: SHELL.to_owned(), tool: Tool::Shell { command, syntax }, input }
}

pub(crate) fn patch(id: String, text: &str, cwd: &Path) -> ToolCall {
    let placed = |mut write: Write| {
        write.path = paths::resolve(cwd, &write.path);
        write.source = write.source.take().map(|source| paths::resolve(cwd, source));
        write
    };
    let tool = Tool::Patch(writes_of_patch(text).into_iter().map(placed).collect());
    ToolCall { id, name: PATCH.to_owned(), tool, input: Fingerprint::of(PATCH).and(text.trim()) }
}

/// The patch and its folder, if the line does nothing else. Codex runs no shell for such a line.
fn lone_patch(line: &str, cwd: &Path) -> Option<(String, PathBuf)> {
    line.contains("*** Begin Patch").then_some(())?;
    let script = andon_shell::parse(line, Place { cwd, home: None });
    let last = match &script.commands[..] {
        [only] => only,
        [cd, last] if cd.program == "cd" && cd.redirects.is_empty() && last.join == Join::And => {
            last
        }
        _ => return None,
    };
    let is_plain = script.problem.is_none() && last.redirects.iter().all(|it| it.fd == 0);
    Some((last.patch().filter(|_| is_plain)?.to_owned(), last.cwd.clone()?))
}

/// A status below 0 is that of a command which was stopped.
pub(crate) fn command_outcome(status: Option<i32>, output: String) -> Outcome {
    match status {
        Some(0) => Outcome { output, ..Outcome::default() },
        Some(code @ 1..) => Outcome {
            failed: true,
            code: Some(code),
            output: format!("Exit code {code}\n{output}"),
            ..Outcome::default()
        },
        _ => Outcome { lacks_status: true, output, ..Outcome::default() },
    }
}

/// A patch that does not apply is never reported, but one that cannot be written is.
pub(crate) fn patch_outcome(response: String) -> Outcome {
    let status = response.lines().next().and_then(|line| line.strip_prefix("Exit code: "));
    match status.is_some_and(|status| status.trim() != "0") {
        true => {
            let output = response.split_once("Output:\n").map_or(&*response, |(_, rest)| rest);
            Outcome { failed: true, output: output.to_owned(), ..Outcome::default() }
        }
        false => Outcome::default(),
    }
}

pub(crate) fn other_outcome(tool: &Tool, response: Option<&RawValue>) -> Outcome {
    let answer: ServerAnswer = fields(response);
    let shown = mcp::shown(answer.content.or(response));
    let output = if matches!(tool, Tool::Shell { .. }) { mcp::printed(shown) } else { shown };
    Outcome { failed: answer.is_error == Some(true), output, ..Outcome::default() }
}
