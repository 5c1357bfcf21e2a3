//! A finished session, read back from its transcript as the inputs that its hooks would have had.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::path::Path;

use andon_core::files::Unreadable;
use andon_core::input::{Agent, Happening, Input, Millis, Outcome, Start, Syntax, ToolCall};
use andon_host::logs::{AgentLog, Recording, Step, UnreadLine};
use andon_host::{LARGEST_PAYLOAD, json};
use andon_store::file;
use andon_store::lines::{NumberedLines, Unread};
use serde_json::value::to_raw_value;

use super::rows::{Body, Change, Execution, Item, Row, Session};
use super::{Transcript, files};
use crate::plan::{self, Answer, Offer, Plan, Since};
use crate::{HOST, tools};

/// A file with none of Codex's rows among this many lines is not its transcript.
const LINES_TRIED: usize = 20;

/// `None` if it is not a transcript of Codex's.
pub fn recording(path: &Path) -> Result<Option<Recording>, Unreadable> {
    let Some(main) = Log::open(path, None)? else { return Ok(None) };
    Ok(Some(Recording::new(main, files::spawned_from(path), |path, id| {
        let is_reviewer = Transcript::open(Some(path), None).is_reviewers();
        let kind = if is_reviewer { HOST.plan_reviewer } else { "default" }.to_owned();
        let log = Log::open(path, Some(Agent { id: id.to_owned(), kind }))?;
        Ok(Box::new(log.ok_or(Unreadable::Failed("it holds no conversation".to_owned()))?))
    })))
}

struct Log {
    lines: NumberedLines,
    steps: VecDeque<Step>,
    unread: Vec<UnreadLine>,
    /// What each step has in common with the row that is being read.
    now: Step,
    /// The agent's last words, and their line.
    said: (String, u64),
    /// The plan proposed since the agent last stopped.
    proposed: Option<Plan>,
    /// The latest plan that it stopped on.
    offered: Option<Offer>,
}

impl Log {
    fn open(path: &Path, agent: Option<Agent>) -> Result<Option<Self>, Unreadable> {
        let open = || NumberedLines::open(path, LARGEST_PAYLOAD);
        let read = |line: andon_store::lines::NumberedLine| Row::read(&line.bytes.ok()?).ok();
        let Some(first) = open()?.take(LINES_TRIED).find_map(read) else { return Ok(None) };
        let folder = |Row { payload, .. }| match payload.item {
            Some(Item::CommandExecution(ran)) => ran.folder(),
            _ => payload.cwd,
        };
        let (id, happening) = match &agent {
            Some(agent) => (agent.id.clone(), Happening::SubagentStart),
            None => (String::new(), Happening::SessionStart(Start::Fresh)),
        };
        let input = Input {
            agent,
            cwd: open()?.filter_map(read).find_map(folder).unwrap_or_default(),
            planning: false,
            unattended: Session::of(&file::open(path)?.0).is_unattended(),
            happening,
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
            place: (id, 0),
        };
        // Older versions of Codex wrote no items, and a start alone is no session.
        let has_items = open()?.filter_map(read).any(|row| row.payload.item.is_some());
        let (steps, said) = ([now.clone()].into(), Default::default());
        let log = Self {
            lines: open()?,
            steps,
            unread: Vec::new(),
            now,
            said,
            proposed: None,
            offered: None,
        };
        Ok(has_items.then_some(log))
    }

    fn take_row(&mut self, Row { timestamp, kind, payload: row }: Row) {
        self.now.at = timestamp.as_deref().and_then(json::time).unwrap_or(self.now.at);
        let agent = self.now.input.agent.as_ref();
        match (&*kind, &*row.kind) {
            // A subagent may begin with a copy of its parent's rows.
            _ if agent.zip(row.thread_id.as_ref()).is_some_and(|(own, id)| own.id != *id) => {}
            ("compacted", _) if agent.is_some() => {}
            (_, "task_complete") if agent.is_some() && self.said.1 == 0 => {}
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
            Some(Item::UserMessage(message)) if self.now.input.agent.is_none() => {
                self.prompt(message.text())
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
            _ => {}
        }
    }

    fn prompt(&mut self, prompt: String) {
        let planning = self.now.input.planning;
        let latest = |at_most| self.offered.clone().filter(|offer| offer.since <= at_most);
        if let Some(Answer::Approves(plan)) = plan::answer(&prompt, planning, latest) {
            self.emit(plan.approval());
        }
        self.offered.iter_mut().for_each(|offer| offer.since = offer.since.and(planning));
        self.emit(Happening::Prompt(prompt));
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
            Some(plan) => {
                self.offered.insert(Offer { plan, since: Since::None }).plan.clone().submission()
            }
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

impl AgentLog for Log {
    fn next_time(&mut self) -> Option<Millis> {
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
        self.steps.front().map(|step| step.at)
    }

    fn take_step(&mut self) -> Option<Step> {
        self.steps.pop_front()
    }

    fn unread(&mut self) -> Vec<UnreadLine> {
        mem::take(&mut self.unread)
    }
}
