//! A finished session, read back from its transcript as the inputs that its hooks would have had.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_core::input::{Happening, Input, Millis, Outcome, Start, Syntax, ToolCall};
use andon_host::logs::{self, Step, UnreadLine};
use andon_host::{LARGEST_PAYLOAD, json};
use andon_store::file;
use andon_store::lines::{NumberedLines, Unread};
use serde_json::value::to_raw_value;

use super::rows::{Body, Change, Execution, Item, Row, Session};
use crate::plan::{self, Plan};
use crate::tools;

/// A file with none of Codex's rows among this many lines is not its transcript.
const LINES_TRIED: usize = 20;

pub struct Recording {
    lines: NumberedLines,
    steps: VecDeque<Step>,
    unread: Vec<UnreadLine>,
    /// What each step has in common with the row that is being read.
    now: Step,
    /// The agent's last words, and their line.
    said: (String, u64),
    /// The plan proposed since the agent last stopped, and the last one of the turn before.
    proposed: Option<Plan>,
    offered: Option<Plan>,
}

impl Recording {
    /// `None` if it is not a transcript of Codex's.
    pub fn open(path: &Path) -> Result<Option<Self>, Unreadable> {
        let open = || NumberedLines::open(path, LARGEST_PAYLOAD);
        let read = |line: andon_store::lines::NumberedLine| Row::read(&line.bytes.ok()?).ok();
        let Some(first) = open()?.take(LINES_TRIED).find_map(read) else { return Ok(None) };
        let folder = |Row { payload, .. }| match payload.item {
            Some(Item::CommandExecution(ran)) => ran.folder(),
            _ => payload.cwd,
        };
        let input = Input {
            agent: None,
            cwd: open()?.filter_map(read).find_map(folder).unwrap_or_default(),
            planning: false,
            unattended: Session::of(&file::open(path)?.0).is_unattended(),
            happening: Happening::SessionStart(Start::Fresh),
        };
        let now = Step {
            at: first.timestamp.as_deref().and_then(json::time).unwrap_or_default(),
            input,
            transcript: path.to_owned(),
            line: 1,
            branch: first.payload.git["branch"].as_str().unwrap_or_default().to_owned(),
            worktree: None,
            file: None,
            approved_plan: None,
            place: (String::new(), 0),
        };
        // Older versions of Codex wrote no items, and a start alone is no session.
        let has_items = open()?.filter_map(read).any(|row| row.payload.item.is_some());
        let (steps, said) = ([now.clone()].into(), Default::default());
        let recording = Self {
            lines: open()?,
            steps,
            unread: Vec::new(),
            now,
            said,
            proposed: None,
            offered: None,
        };
        Ok(has_items.then_some(recording))
    }

    fn take_row(&mut self, Row { timestamp, kind, payload: row }: Row) {
        self.now.at = timestamp.as_deref().and_then(json::time).unwrap_or(self.now.at);
        match (&*kind, &*row.kind) {
            ("turn_context", _) => row.cwd.into_iter().for_each(|cwd| self.now.input.cwd = cwd),
            ("compacted", _) => _ = self.emit(Happening::SessionStart(Start::Compacted)),
            _ if row.starts_turn() => self.now.input.planning = row.is_planning(),
            (_, "task_complete") => self.stop(),
            (_, "item_completed") => self.take_item(row),
            _ => {}
        }
    }

    fn take_item(&mut self, Body { item, started_at_ms: began, .. }: Body) {
        match item {
            Some(Item::UserMessage(message)) => {
                let (prompt, offered) = (message.text(), self.offered.take());
                let approval =
                    plan::approval(&prompt, || offered).filter(|_| !self.now.input.planning);
                approval.into_iter().for_each(|approval| _ = self.emit(approval));
                self.emit(Happening::Prompt(prompt));
            }
            Some(Item::AgentMessage(message)) => self.said = (message.text(), self.now.line),
            Some(Item::Plan(plan)) => (self.proposed, self.said.1) = (Some(plan), self.now.line),
            Some(Item::HookPrompt {}) => self.stop(),
            Some(Item::CommandExecution(ran)) => self.command(ran, began),
            Some(Item::FileChange { id, changes, status }) => {
                let call = tools::patch(id, &as_patch(&changes), &self.now.input.cwd);
                let (failed, refused) = (status != "completed", status == "declined");
                self.call(call, Outcome { failed, refused, ..Outcome::default() }, began);
            }
            Some(Item::McpToolCall { id, server, tool, arguments, result }) => {
                let [input, result] = [arguments, result].map(|value| to_raw_value(&value).ok());
                let name = format!("mcp__{server}__{tool}");
                let call = tools::call(id, &name, input.as_deref(), &self.now.input.cwd);
                let outcome = tools::other_outcome(&call.tool, result.as_deref());
                self.call(call, outcome, began);
            }
            Some(Item::Other) | None => {}
        }
    }

    fn command(&mut self, mut ran: Execution, began: Option<Millis>) {
        let folder = ran.folder().unwrap_or_else(|| self.now.input.cwd.clone());
        let is_powershell = ran.command.iter().rev().nth(1).is_some_and(|flag| flag == "-Command");
        let syntax = if is_powershell { Syntax::PowerShell } else { Syntax::Bash };
        let call = tools::shell(ran.id, ran.command.pop().unwrap_or_default(), syntax);
        let outcome =
            tools::command_outcome(ran.exit_code, ran.aggregated_output.unwrap_or_default());
        let project = mem::replace(&mut self.now.input.cwd, folder);
        self.call(call, Outcome { refused: ran.status == "declined", ..outcome }, began);
        self.now.input.cwd = project;
    }

    fn call(&mut self, call: ToolCall, outcome: Outcome, began: Option<Millis>) {
        let at = began.unwrap_or(self.now.at);
        self.emit(Happening::Before(call.clone())).at = at;
        if !outcome.refused {
            self.emit(Happening::After(call, outcome));
        }
    }

    fn stop(&mut self) {
        let ((message, line), now) = (mem::take(&mut self.said), self.now.line);
        let happening = match self.proposed.take() {
            Some(plan) => self.offered.insert(plan).clone().submission(),
            None => Happening::Stop { message, background: Vec::new() },
        };
        self.emit(happening).line = if line > 0 { line } else { now };
    }

    fn emit(&mut self, happening: Happening) -> &mut Step {
        let input = Input { happening, ..self.now.input.clone() };
        self.steps.push_back_mut(Step { input, ..self.now.clone() })
    }
}

/// A patch that would make these changes.
fn as_patch(changes: &BTreeMap<String, Change>) -> String {
    let mut patch = String::new();
    for (path, change) in changes {
        let (verb, lines): (_, Vec<String>) = match change {
            Change::Add { content } => {
                ("Add", content.lines().map(|it| format!("+{it}")).collect())
            }
            Change::Delete {} => ("Delete", Vec::new()),
            Change::Update { unified_diff, move_path } => {
                let unnumbered =
                    |line: &str| if line.starts_with("@@") { "@@" } else { line }.to_owned();
                let moved = move_path.iter().map(|to| format!("*** Move to: {to}"));
                ("Update", moved.chain(unified_diff.lines().map(unnumbered)).collect())
            }
        };
        patch += &format!("*** {verb} File: {path}\n{}\n", lines.join("\n"));
    }
    patch
}

impl Iterator for Recording {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        while self.steps.is_empty() {
            let line = self.lines.next()?;
            self.now.line = line.number;
            let row = line.bytes.and_then(|bytes| match Row::read(&bytes) {
                // Every version adds types and shapes of row, and those stand for no hook event.
                Err(why) if why.is_data() || bytes.trim_ascii().is_empty() => Ok(None),
                read => read.map(Some).map_err(|_| Unread::Torn),
            });
            match row {
                Ok(row) => row.into_iter().for_each(|row| self.take_row(row)),
                Err(why) => self.unread.push(UnreadLine {
                    path: self.now.transcript.clone(),
                    line: line.number,
                    why,
                }),
            }
            self.now.place.1 += line.length;
        }
        self.steps.pop_front()
    }
}

impl logs::Recording for Recording {
    fn unread(self: Box<Self>) -> (Vec<UnreadLine>, Vec<(PathBuf, Unreadable)>) {
        (self.unread, Vec::new())
    }
}
