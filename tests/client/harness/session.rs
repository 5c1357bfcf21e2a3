//! One run of the client, with the test in the user's seat.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::isolation::{client, is_root};
use super::model::Api;
use super::project::succeed;
use super::{Outcome, Project, Question, Step};

/// How long the client may stay silent before it counts as hung.
const PATIENCE: Duration = Duration::from_secs(180);
const NOBODY: u32 = 65534;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Answer {
    Yes,
    No,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Plugin {
    /// The project's checkout, through `--plugin-dir`.
    Checkout,
    /// Whatever is installed in the project's home.
    Installed,
}

#[must_use = "a session does nothing until `play`"]
pub(crate) struct Session<'a> {
    project: &'a Project,
    command: Command,
    prompts: Vec<String>,
    answers: Vec<Answer>,
    mode: String,
    plugin: Plugin,
    usage: Value,
}

impl<'a> Session<'a> {
    pub(super) fn new(project: &'a Project) -> Self {
        Self {
            project,
            command: project.command(client()),
            prompts: Vec::new(),
            answers: vec![Answer::Yes],
            mode: "default".into(),
            plugin: Plugin::Checkout,
            usage: json!({ "input_tokens": 100, "output_tokens": 1 }),
        }
    }

    /// Types a prompt or a slash command, once the turn before it has ended. The default is "go".
    pub(crate) fn prompt(mut self, text: &str) -> Self {
        self.prompts.push(text.into());
        self
    }

    /// Answers permission prompts in order, repeating the last. The default is always yes.
    pub(crate) fn answers(mut self, answers: impl Into<Vec<Answer>>) -> Self {
        self.answers = answers.into();
        self
    }

    /// Leaves nobody to ask. The client then has no plan-mode tools.
    pub(crate) fn unattended(self) -> Self {
        self.answers([])
    }

    /// Starts in a permission mode, such as "plan", "acceptEdits" or "bypassPermissions".
    pub(crate) fn mode(mut self, mode: &str) -> Self {
        self.mode = mode.into();
        self
    }

    pub(crate) fn plugin(mut self, plugin: Plugin) -> Self {
        self.plugin = plugin;
        self
    }

    /// Starts somewhere else than in the project's repository.
    pub(crate) fn folder(mut self, path: impl AsRef<std::path::Path>) -> Self {
        self.command.current_dir(path);
        self
    }

    pub(crate) fn resume(self, earlier: &Outcome) -> Self {
        self.args(&["--resume", &earlier.session_id])
    }

    /// What the API reports for each reply, besides its output.
    pub(crate) fn using(mut self, usage: Value) -> Self {
        self.usage = usage;
        self
    }

    pub(crate) fn args(mut self, args: &[&str]) -> Self {
        self.command.args(args);
        self
    }

    pub(crate) fn env(mut self, name: &str, value: &str) -> Self {
        let isolates =
            name.starts_with("ANTHROPIC_") || ["HOME", "CLAUDE_CONFIG_DIR"].contains(&name);
        assert!(!isolates, "{name} is part of the isolation");
        self.command.env(name, value);
        self
    }

    /// Runs the client until the last prompt's turn has ended.
    pub(crate) fn play(mut self, script: impl IntoIterator<Item = Step>) -> Outcome {
        let api = Api::start(self.project, script.into_iter().collect(), self.usage.clone());
        self.configure(&api);
        // The client refuses this mode to root.
        let as_nobody = self.mode == "bypassPermissions" && is_root();
        if as_nobody {
            self.give_scratch_to(NOBODY);
            self.command.uid(NOBODY).gid(NOBODY);
        }
        let mut client = self.command.spawn().unwrap();
        let mut outcome = self.converse(&mut client);
        let status = client.wait().unwrap();
        if as_nobody {
            self.give_scratch_to(0);
        }
        outcome.shown = api.stop();
        assert!(
            status.success(),
            "the client ended with {status} after {:?}",
            outcome.events.last()
        );
        outcome
    }

    fn configure(&mut self, api: &Api) {
        self.command
            .env("ANTHROPIC_BASE_URL", api.url())
            .args([
                "--print",
                "--verbose",
                "--include-hook-events",
                "--permission-mode",
                &self.mode,
            ])
            .args(["--input-format", "stream-json", "--output-format", "stream-json"])
            // Auto mode has a real model judge each command.
            .args(["--settings", r#"{"useAutoModeDuringPlan": false}"#])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        if self.plugin == Plugin::Checkout {
            self.command.arg("--plugin-dir").arg(&self.project.checkout);
        }
        if !self.answers.is_empty() {
            self.command.args(["--permission-prompt-tool", "stdio"]);
        }
        if self.prompts.is_empty() {
            self.prompts.push("go".into());
        }
    }

    fn give_scratch_to(&self, user: u32) {
        let mut chown = self.project.command("chown");
        succeed(chown.arg("-hR").arg(format!("{user}:{user}")).arg(self.project.scratch.path()));
    }

    fn converse(&self, client: &mut Child) -> Outcome {
        let (sender, lines) = mpsc::channel();
        let stdout = BufReader::new(client.stdout.take().unwrap());
        thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });

        let mut outcome = Outcome::default();
        let mut prompts = self.prompts.iter();
        type_prompt(client, prompts.next());
        loop {
            let event: Value = match lines.recv_timeout(PATIENCE) {
                Ok(line) => serde_json::from_str(&line).unwrap(),
                Err(mpsc::RecvTimeoutError::Disconnected) => return outcome,
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    client.kill().unwrap();
                    return outcome;
                }
            };
            match event["type"].as_str() {
                Some("result") => {
                    outcome.session_id = text(&event["session_id"]);
                    type_prompt(client, prompts.next());
                }
                Some("control_request") => {
                    let answer = self.answers.get(outcome.asked.len()).or(self.answers.last());
                    outcome.asked.push(answer_question(client, &event, *answer.unwrap()));
                }
                Some("system") => {
                    if let Some(notice) = notice(&event) {
                        println!("[user is told] {notice}");
                        outcome.told.push(notice);
                    }
                }
                _ => {}
            }
            outcome.events.push(event);
        }
    }
}

/// What a terminal would show of this event. Print mode makes no notice of a SessionStart hook's
/// `systemMessage`, so that one is read from the hook's reply.
fn notice(event: &Value) -> Option<String> {
    if event["hook_event"] == "SessionStart" {
        let reply: Value = serde_json::from_str(event["stdout"].as_str()?).ok()?;
        return reply["systemMessage"].as_str().map(String::from);
    }
    (event["subtype"] == "informational").then(|| text(&event["content"]))
}

/// With no prompt left, closes the client's input, which ends it.
fn type_prompt(client: &mut Child, prompt: Option<&String>) {
    let Some(prompt) = prompt else { return drop(client.stdin.take()) };
    println!("[user types] {prompt}");
    send(client, &json!({ "type": "user", "message": { "role": "user", "content": prompt } }));
}

fn answer_question(client: &mut Child, event: &Value, answer: Answer) -> Question {
    let request = &event["request"];
    let question = Question {
        tool: text(&request["tool_name"]),
        input: request["input"].clone(),
        reason: text(&request["decision_reason"]),
    };
    println!("[user is asked] {} {}", question.tool, question.reason);
    let decision = match answer {
        Answer::Yes => json!({ "behavior": "allow" }),
        Answer::No => json!({ "behavior": "deny", "message": "The user said no." }),
    };
    let response =
        json!({ "subtype": "success", "request_id": event["request_id"], "response": decision });
    send(client, &json!({ "type": "control_response", "response": response }));
    question
}

fn send(client: &mut Child, message: &Value) {
    if let Some(stdin) = &mut client.stdin {
        // A client that has died is reported by its exit status.
        let _ = stdin.write_all(format!("{message}\n").as_bytes());
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}
