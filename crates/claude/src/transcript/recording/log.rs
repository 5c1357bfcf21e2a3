//! One agent's transcript, a row at a time.

use std::collections::{HashMap, HashSet, VecDeque};
use std::mem;
use std::path::{Path, PathBuf};

use andon_core::files::Unreadable;
use andon_core::input::{
    Agent, Background, Ending, Happening, Input, Millis, Start, Tool, ToolCall,
};
use andon_host::logs::{AgentLog, Step, UnreadLine};
use andon_host::{LARGEST_PAYLOAD, json};
use andon_store::lines::{NumberedLines, Unread};
use andon_text::Fingerprint;

use super::rows::{self, Block, Details, KnownFile, Message, Row};
use crate::tools;

#[derive(Default)]
pub(super) struct Log {
    /// `None` once the file has been read to its end.
    lines: Option<NumberedLines>,
    path: PathBuf,
    /// The number of the line that is being dealt with.
    line: u64,
    /// What the meter calls this log.
    name: String,
    /// The end of the last row that has been dealt with.
    offset: u64,
    unread: Vec<UnreadLine>,
    steps: VecDeque<Step>,
    /// A resumed session can hold copies of earlier rows.
    seen: HashSet<Fingerprint>,
    started: bool,
    agent: Option<Agent>,
    at: Millis,
    cwd: PathBuf,
    branch: String,
    planning: bool,
    unattended: bool,
    reply: Reply,
    /// The calls that await a result, and when and on which line each was made.
    open: HashMap<String, (ToolCall, Millis, u64)>,
    /// The calls that go on in the background.
    background: HashMap<String, Background>,
}

/// The model's latest reply, which has a row for each of its blocks.
#[derive(Default)]
struct Reply {
    id: Option<String>,
    said: String,
    /// The line of its last words or, if it made calls, of their last result.
    line: u64,
    /// It has not ended the turn.
    goes_on: bool,
    ended: Vec<(ToolCall, Ending)>,
}

impl AgentLog for Log {
    fn next_time(&mut self) -> Option<Millis> {
        while self.steps.is_empty() {
            let Some(line) = self.lines.as_mut()?.next() else {
                self.lines = None;
                self.end_reply();
                break;
            };
            self.line = line.number;
            if let Err(why) = line.bytes.and_then(|bytes| self.take_line(&bytes)) {
                self.unread.push(UnreadLine { path: self.path.clone(), line: self.line, why });
            }
            self.offset += line.length;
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

impl Log {
    pub(super) fn open(path: &Path, agent: Option<Agent>) -> Result<Self, Unreadable> {
        let name = agent.as_ref().map(|agent| agent.id.clone()).unwrap_or_default();
        let lines = Some(NumberedLines::open(path, LARGEST_PAYLOAD)?);
        Ok(Self { lines, path: path.to_owned(), name, agent, ..Self::default() })
    }

    fn take_line(&mut self, bytes: &[u8]) -> Result<(), Unread> {
        let text = String::from_utf8_lossy(bytes);
        let text = json::mend(&text);
        match serde_json::from_str(&text) {
            Ok(row) => self.take_row(row),
            Err(_) if !text.is_empty() && Unread::of(text.as_bytes()) == Unread::Torn => {
                return Err(Unread::Torn);
            }
            // Every client adds types and shapes of row, and those stand for no hook event.
            Err(_) => {}
        }
        Ok(())
    }

    fn take_row(&mut self, mut row: Row) {
        if row.uuid.as_ref().is_some_and(|id| !self.seen.insert(Fingerprint::of(id))) {
            return;
        }
        // Early clients mixed subagents' rows into the main file, with nothing to tell them apart.
        if self.started && self.agent.is_none() && row.is_sidechain == Some(true) {
            return;
        }
        if let Some(mode) = &row.permission_mode {
            self.planning = mode == "plan";
        }
        let message = row.message.take();
        match (row.kind.as_str(), row.subtype.as_deref(), message) {
            ("assistant", _, Some(message)) => self.assistant(&row, message),
            ("user", _, Some(message)) => self.user(&row, &rows::blocks(message.content)),
            ("attachment", ..) => self.attachment(&row),
            ("system", Some("stop_hook_summary" | "turn_duration"), _) => self.end_reply(),
            ("system", Some("compact_boundary"), _) => {
                self.end_reply();
                self.move_to(&row);
                if self.agent.is_none() {
                    self.emit(Happening::SessionStart(Start::Compacted), self.line, None);
                }
            }
            _ => {}
        }
    }

    /// Takes the time, the folder and the branch from a row. The first row also starts the session.
    fn move_to(&mut self, row: &Row) {
        self.at = row.timestamp.as_deref().and_then(json::time).unwrap_or(self.at);
        if let Some(cwd) = &row.cwd {
            self.cwd.clone_from(cwd);
        }
        if let Some(branch) = &row.git_branch {
            self.branch.clone_from(branch);
        }
        if let Some(entrypoint) = &row.entrypoint {
            self.unattended = entrypoint == "sdk-cli";
        }
        if !mem::replace(&mut self.started, true) {
            if self.agent.is_none() && row.is_sidechain == Some(true) {
                let id = row.agent_id.clone().unwrap_or_else(|| "subagent".to_owned());
                self.agent = Some(Agent { id, kind: "general-purpose".to_owned() });
            }
            let start = match self.agent {
                Some(_) => Happening::SubagentStart,
                None => Happening::SessionStart(Start::Fresh),
            };
            self.emit(start, self.line, None);
        }
    }

    fn assistant(&mut self, row: &Row, message: Message) {
        if message.id.is_none() || message.id != self.reply.id {
            self.end_reply();
        }
        // The client's own words, such as an API error.
        if message.model.as_deref() == Some("<synthetic>") {
            return;
        }
        self.move_to(row);
        let blocks = rows::blocks(message.content);
        self.reply.id = message.id;
        self.reply.goes_on |=
            matches!(message.stop_reason.as_deref(), Some("tool_use" | "max_tokens"));
        let said = rows::text_of(&blocks);
        if !said.is_empty() && self.reply.ended.is_empty() {
            self.reply.line = self.line;
        }
        self.reply.said += &said;
        for block in &blocks {
            if let Some(call) = tools::call(block.id.as_deref(), block.name.as_deref(), block.input)
            {
                self.reply.goes_on = true;
                self.open.insert(call.id.clone(), (call, self.at, self.line));
            }
        }
    }

    fn user(&mut self, row: &Row, blocks: &[Block]) {
        if blocks.iter().any(|block| block.tool_use_id.is_some()) {
            return blocks.iter().for_each(|block| self.result(row, block));
        }
        let text = rows::text_of(blocks);
        self.reply.goes_on |= text.starts_with(rows::INTERRUPTED);
        if let Some(plan) = self.approved_plan(row, &text) {
            return self.start_cleared(row, plan);
        }
        let is_meta = row.is_meta == Some(true) || row.is_compact_summary == Some(true);
        let is_sent = |prompt: &_| !is_meta || matches!(prompt, Happening::Notification(_));
        self.prompt(row, rows::prompt(text).filter(is_sent));
    }

    /// Only the client's own mark makes an approval of a row that does not open the session.
    fn approved_plan(&self, row: &Row, text: &str) -> Option<String> {
        if self.agent.is_some() || row.is_sidechain == Some(true) {
            return None;
        }
        let marked = row.plan_content.as_deref().filter(|plan| !plan.trim().is_empty());
        marked.or_else(|| rows::plan_in(text).filter(|_| !self.started)).map(str::to_owned)
    }

    /// No hook gets this row as a prompt: the hooks see only a session that starts cleared.
    fn start_cleared(&mut self, row: &Row, plan: String) {
        self.end_reply();
        (self.started, self.planning) = (true, false);
        self.move_to(row);
        let start = self.step(Happening::SessionStart(Start::Cleared), self.line);
        self.steps.push_back(Step { approved_plan: Some(plan), ..start });
    }

    fn attachment(&mut self, row: &Row) {
        let Some(attachment) = &row.attachment else { return };
        match attachment.kind.as_deref() {
            Some("plan_mode") => self.planning = true,
            Some("plan_mode_exit") => self.planning = false,
            // What arrived while the agent was at work.
            Some("queued_command") => {
                self.prompt(row, rows::prompt(rows::text_of(&rows::blocks(attachment.prompt))));
            }
            _ => {}
        }
    }

    fn prompt(&mut self, row: &Row, prompt: Option<Happening>) {
        let Some(prompt) = prompt else { return };
        self.end_reply();
        self.move_to(row);
        if let Happening::Notification(note) = &prompt {
            self.background.remove(note.call.as_deref().unwrap_or_default());
        }
        // A subagent's prompt comes from the main agent, and no hook gets it.
        if self.agent.is_none() {
            self.emit(prompt, self.line, None);
        }
    }

    /// Only the result tells whether a call reached the hooks, so both of its steps come from here.
    fn result(&mut self, row: &Row, block: &Block) {
        let made = block.tool_use_id.as_ref().and_then(|id| self.open.remove(id));
        let Some((mut call, made, made_on)) = made else { return };
        let shown = rows::text_of(&rows::blocks(block.content));
        let failed = block.is_error == Some(true);
        let ending = if failed { tools::ending(shown) } else { Ending::Shown(shown) };
        let outcome = match &ending {
            Ending::Shown(shown) if failed => Some(tools::failure(Some(shown.clone()), false)),
            Ending::Shown(shown) => {
                let mut outcome = tools::success(&mut call, row.tool_use_result);
                // Subagents' rows often have only what the model was shown.
                if row.tool_use_result.is_none() && matches!(call.tool, Tool::Shell { .. }) {
                    outcome.output.clone_from(shown);
                }
                Some(outcome)
            }
            Ending::Invalid(_) | Ending::Refused => None,
        };
        let details: Details = json::fields(row.tool_use_result);
        let is_in_background = outcome.as_ref().is_some_and(|outcome| outcome.background);
        if is_in_background || details.is_async == Some(true) {
            let work = match &call.tool {
                Tool::Shell { command, .. } => Background::Command(command.clone()),
                _ => Background::Other,
            };
            self.background.insert(call.id.clone(), work);
        }
        let (before, after) = if failed { (None, None) } else { details.file(&call.tool) };
        if !matches!(ending, Ending::Invalid(_)) {
            self.at = self.at.max(made);
            self.emit(Happening::Before(call.clone()), made_on, before);
        }
        self.move_to(row);
        match call.tool {
            Tool::EnterPlan if !failed => self.planning = true,
            Tool::SubmitPlan(_) if !failed => self.planning = false,
            _ => {}
        }
        if let Some(outcome) = outcome {
            self.emit(Happening::After(call.clone(), outcome), self.line, after);
        }
        self.reply.line = self.line;
        self.reply.ended.push((call, ending));
    }

    fn end_reply(&mut self) {
        let Reply { said, line, goes_on, ended, .. } = mem::take(&mut self.reply);
        if !ended.is_empty() {
            self.emit(Happening::Replied(ended), line, None);
        } else if !goes_on && !said.is_empty() {
            let background = self.background.values().cloned().collect();
            self.emit(Happening::Stop { message: said, background }, line, None);
        }
    }

    fn emit(&mut self, happening: Happening, line: u64, file: KnownFile) {
        self.steps.push_back(Step { file, ..self.step(happening, line) });
    }

    fn step(&self, happening: Happening, line: u64) -> Step {
        let input = Input {
            agent: self.agent.clone(),
            cwd: self.cwd.clone(),
            planning: self.planning,
            unattended: self.unattended,
            happening,
        };
        let is_top =
            |path: &&Path| path.parent().is_some_and(|up| up.ends_with(".claude/worktrees"));
        Step {
            worktree: self.cwd.ancestors().find(is_top).map(Path::to_owned),
            at: self.at,
            input,
            transcript: self.path.clone(),
            line,
            branch: self.branch.clone(),
            file: None,
            approved_plan: None,
            place: (self.name.clone(), self.offset),
        }
    }
}
