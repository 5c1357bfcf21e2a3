//! One session, with the test as the agent and the user.

use std::mem;

use andon_core::config::{Config, Setup};
use andon_core::decide::{self, Reply, Response};
use andon_core::input::{
    Agent, Ending, Happening, Input, Millis, Outcome, PlanText, Start, Syntax, Tool, ToolCall,
};
use andon_core::ledger::Session;
use andon_core::record::Wiring;
use andon_core::spending::{Tokens, Usage};
use andon_engine::Delivery;
use andon_text::Fingerprint;

use crate::Answer;
use crate::world::{FakeWorld, ROOT, absolute};

const CONFIG: &str = ".andon/config.yaml";
/// Midnight on day 20,000 from 1970.
const START: Millis = 20_000 * 24 * 60 * 60 * 1000;

/// Each action takes one second, and each tool call is a model reply of its own.
pub struct Scenario {
    pub world: FakeWorld,
    pub session: Session,
    /// The host is in plan mode.
    pub planning: bool,
    pub unattended: bool,
    pub policy: Option<&'static str>,
    /// Every reply so far.
    pub replies: Vec<Reply>,
    setup: Setup,
    wiring: Wiring,
    now: Millis,
    approves_next: bool,
    agent: Option<Agent>,
}

impl Scenario {
    /// Only the gate or group that `only` names is wired. `config` is the project's config file,
    /// which is read again for each event.
    pub fn new(setup: Setup, only: &str, config: &str) -> Self {
        let scenario = Self {
            world: FakeWorld::new(),
            session: Session::default(),
            planning: false,
            unattended: false,
            policy: None,
            replies: Vec::new(),
            setup,
            wiring: Wiring { only: vec![only.to_owned()], ..Wiring::default() },
            now: START,
            approves_next: false,
            agent: None,
        };
        scenario.with_file(CONFIG, config)
    }

    #[must_use]
    pub fn with_file(mut self, path: &str, text: &str) -> Self {
        self.world.put(path, text);
        self
    }

    /// The user approves the next call, if asked. Otherwise they decline.
    pub fn approving(&mut self) -> &mut Self {
        self.approves_next = true;
        self
    }

    pub fn wait(&mut self, seconds: u64) {
        self.now += seconds * 1000;
    }

    /// Logs a model reply with this many input tokens, which cost $10 a million.
    pub fn spend(&mut self, input: u64) {
        self.world.usage.push(Usage {
            reply: Fingerprint::of(self.world.usage.len().to_le_bytes()),
            model: "model".to_owned(),
            at: Some(self.now),
            tokens: Tokens { input, ..Tokens::default() },
        });
    }

    /// Every gate that is waiting for a person, wired or not.
    pub fn halted_by(&self) -> Vec<&'static str> {
        decide::halted_by(&self.session, &self.config(), self.now)
    }

    pub fn start(&mut self, start: Start) -> Answer {
        self.send(&format!("session start: {start:?}"), Happening::SessionStart(start))
    }

    pub fn prompt(&mut self, text: &str) -> Answer {
        self.send(&format!("prompt: {text}"), Happening::Prompt(text.to_owned()))
    }

    /// The user lifts the latest block, with these words after the command.
    pub fn allow(&mut self, words: &str) -> Answer {
        self.send("allow", Happening::Allow(words.to_owned()))
    }

    pub fn stop(&mut self, message: &str) -> Answer {
        let stop = Happening::Stop { message: message.to_owned(), background: Vec::new() };
        self.send(&format!("stop: {message}"), stop)
    }

    /// The host is about to load a changed settings file.
    pub fn reload(&mut self, path: &str) -> Answer {
        self.send(&format!("reload {path}"), Happening::SettingsChanged(absolute(path)))
    }

    /// `andon plan store`, of a file in the world.
    pub fn store_plan(&mut self, path: &str) -> Answer {
        let text = self.world.file(path).expect("a plan to store");
        let plan = PlanText { text, path: Some(absolute(path)) };
        self.send(&format!("store {path}"), Happening::StorePlan(plan))
    }

    /// Has a subagent of this kind take these steps.
    pub fn as_agent<T>(&mut self, kind: &str, steps: impl FnOnce(&mut Self) -> T) -> T {
        self.agent =
            Some(Agent { id: format!("agent {}", self.replies.len()), kind: kind.to_owned() });
        let result = steps(self);
        self.agent = None;
        result
    }

    /// Any event that is not a tool call.
    pub fn send(&mut self, action: &str, happening: Happening) -> Answer {
        let mut answer = self.begin(action.to_owned());
        self.step("", happening, &mut answer);
        answer
    }

    pub fn shell(&mut self, command: &str, code: i32, output: &str) -> Answer {
        let outcome = match code {
            0 => Outcome { output: output.to_owned(), ..Outcome::default() },
            _ => Outcome {
                failed: true,
                code: Some(code),
                output: format!("Exit code {code}\n{output}"),
                ..Outcome::default()
            },
        };
        let tool = Tool::Shell { command: command.to_owned(), syntax: Syntax::Bash };
        self.call("Shell", command, tool, outcome, |world| world.run(command))
    }

    /// A command that succeeds and prints nothing, and has this effect if it runs.
    pub fn script(&mut self, command: &str, effect: impl FnOnce(&mut FakeWorld)) -> Answer {
        let tool = Tool::Shell { command: command.to_owned(), syntax: Syntax::Bash };
        self.call("Shell", command, tool, Outcome::default(), effect)
    }

    pub fn write(&mut self, path: &str, text: &str) -> Answer {
        let tool = Tool::Write { path: absolute(path), content: text.to_owned() };
        self.call("Save", path, tool, Outcome::default(), |world| world.put(path, text))
    }

    #[track_caller]
    pub fn edit(&mut self, path: &str, old: &str, new: &str) -> Answer {
        let text = self.world.file(path).filter(|text| text.contains(old));
        let text = text.expect("a file with the old text").replacen(old, new, 1);
        let (old, new) = (old.to_owned(), new.to_owned());
        let tool = Tool::Edit { path: absolute(path), old, new, everywhere: false };
        self.call("Patch", path, tool, Outcome::default(), |world| world.put(path, &text))
    }

    /// An edit that the host rejects before any hook sees it, so only the reply's end reports it.
    pub fn invalid_edit(&mut self, path: &str, error: &str) -> Answer {
        let mut answer = self.begin(format!("Patch {path}"));
        let (old, new) = Default::default();
        let tool = Tool::Edit { path: absolute(path), old, new, everywhere: false };
        let ending = (self.tool_call("Patch", tool), Ending::Invalid(error.to_owned()));
        self.step("reply's end: ", Happening::Replied(vec![ending]), &mut answer);
        answer
    }

    pub fn read(&mut self, path: &str) -> Answer {
        let output = self.world.file(path).unwrap_or_default();
        let outcome = Outcome { output, ..Outcome::default() };
        self.call("Open", path, Tool::Read { path: absolute(path) }, outcome, |_| {})
    }

    pub fn enter_plan(&mut self) -> Answer {
        let answer = self.call("StartPlan", "", Tool::EnterPlan, Outcome::default(), |_| {});
        self.planning = true;
        answer
    }

    /// The user approves a plan that andon lets through.
    pub fn submit_plan(&mut self, text: &str) -> Answer {
        let tool = Tool::SubmitPlan(PlanText { text: text.to_owned(), path: None });
        self.call("SubmitPlan", "", tool, Outcome::default(), |_| {})
    }

    /// As in a host, a call that is refused or declined does not run.
    fn call(
        &mut self,
        name: &str,
        subject: &str,
        tool: Tool,
        outcome: Outcome,
        effect: impl FnOnce(&mut FakeWorld),
    ) -> Answer {
        let mut answer = self.begin(format!("{name} {subject}").trim_end().to_owned());
        let (call, approves) = (self.tool_call(name, tool), mem::take(&mut self.approves_next));
        let ending = match self.step("before: ", Happening::Before(call.clone()), &mut answer) {
            Response::RefuseAndEndTurn => return answer,
            Response::Refuse => Ending::Refused,
            Response::Ask if !approves => Ending::Refused,
            Response::Ask | Response::None => {
                effect(&mut self.world);
                let shown = Ending::Shown(outcome.output.clone());
                self.step("after: ", Happening::After(call.clone(), outcome), &mut answer);
                shown
            }
        };
        self.step("reply's end: ", Happening::Replied(vec![(call, ending)]), &mut answer);
        answer
    }

    fn tool_call(&self, name: &str, tool: Tool) -> ToolCall {
        let input = Fingerprint::of(format!("{tool:?}"));
        ToolCall { id: self.now.to_string(), name: name.to_owned(), tool, input }
    }

    fn begin(&mut self, action: String) -> Answer {
        self.wait(1);
        Answer { action, replies: Vec::new() }
    }

    fn step(
        &mut self,
        moment: &'static str,
        happening: Happening,
        answer: &mut Answer,
    ) -> Response {
        let Self { planning, unattended, .. } = *self;
        let input =
            Input { agent: self.agent.clone(), cwd: ROOT.into(), planning, unattended, happening };
        let delivery = Delivery::New { input: &input, at: self.now, wiring: self.wiring.clone() };
        let config = self.config();
        let handled = self.world.memory.step(delivery, &self.world, &config, &mut self.session);
        let reply = Reply::new(&handled.event, &handled.decision, self.setup.host);
        let response = reply.response;
        if reply != Reply::default() {
            self.replies.push(reply.clone());
            answer.replies.push((moment, reply));
        }
        response
    }

    fn config(&self) -> Config {
        let source = self.world.file(CONFIG).unwrap_or_default();
        let config = Config::new(self.setup).with_file(&source).expect("a valid config");
        match self.policy {
            Some(policy) => config.under_policy(policy).expect("a valid policy"),
            None => config,
        }
    }
}
