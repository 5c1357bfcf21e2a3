//! One run of Codex, with the test in the seat of its front end.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Map, Value, json};

use super::model::Api;
use crate::harness::{Project, succeed};

const PATIENCE: Duration = Duration::from_secs(180);
/// The one model that calls its tools directly.
const MODEL: &str = "gpt-5.5";
/// The sandbox is kept out of the scratch home, as it is out of a real one.
const CONFIG: &str = r#"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
sandbox_workspace_write.exclude_slash_tmp = true
# Nothing listens here. A session replaces it with its scripted API.
model_providers.scripted = { name = "scripted", base_url = "http://127.0.0.1:9", env_key = "OPENAI_API_KEY" }
"#;

pub(super) struct Codex<'a> {
    project: &'a Project,
    pub model: &'static str,
}

pub(super) struct Outcome {
    /// What was new to the model: at first, and then after each step of the script.
    pub shown: Vec<String>,
    /// What the hooks have told the user.
    pub told: String,
}

impl Outcome {
    #[track_caller]
    pub(super) fn has(&self, step: usize, text: &str) -> &Self {
        let shown = self.shown.get(step + 1).expect("the model was not called again");
        assert!(
            shown.contains(text),
            "after step {step} the model was not shown {text:?}, only:\n{shown}"
        );
        self
    }
}

impl<'a> Codex<'a> {
    /// Puts Codex on the project's machine.
    pub(super) fn on(project: &'a Project) -> Self {
        let binary =
            std::env::var_os("CODEX_BIN").expect("set CODEX_BIN to the native Codex executable");
        std::os::unix::fs::symlink(binary, project.scratch().join("bin/codex")).unwrap();
        std::fs::create_dir(project.home.join(".codex")).unwrap();
        std::fs::write(project.home.join(".codex/config.toml"), CONFIG).unwrap();
        Self { project, model: MODEL }
    }

    pub(super) fn with_andon(project: &'a Project) -> Self {
        let codex = Self::on(project);
        project.andon(&["install", "--host", "codex"]);
        codex
    }

    fn command(&self, api: Option<&Api>) -> Command {
        let mut codex = self.project.command(self.project.scratch().join("bin/codex"));
        let url = api.map(|api| format!("model_providers.scripted.base_url=\"{}\"", api.url()));
        codex.env("PATH", env!("PATH")).args(url.iter().flat_map(|url| ["-c", url]));
        codex
    }

    pub(super) fn run(&self, arguments: &[&str]) -> String {
        succeed(self.command(None).args(arguments))
    }

    /// `codex exec`, which has nobody to ask about hooks.
    pub(super) fn exec(&self, script: Vec<Value>) -> Outcome {
        let api = Api::start(script);
        succeed(self.command(Some(&api)).args([
            "exec",
            "-m",
            self.model,
            "-s",
            "workspace-write",
            "go",
        ]));
        Outcome { shown: api.stop(), told: String::new() }
    }

    /// Trusts the hooks, and types each prompt in its mode. No hook's reply may be dropped.
    pub(super) fn play(&self, prompts: &[(&str, &str)], script: Vec<Value>) -> Outcome {
        let api = Api::start(script);
        let mut command = self.command(Some(&api));
        let mut server =
            command.arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, messages) = mpsc::channel();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines().map_while(Result::ok);
        std::thread::spawn(move || {
            lines
                .map(|line| serde_json::from_str(&line).unwrap())
                .try_for_each(|it| sender.send(it))
        });
        let mut front =
            FrontEnd { requests: server.stdin.take().unwrap(), messages, told: String::new() };

        let client = json!({ "name": "test", "version": "0" });
        front.call(
            "initialize",
            json!({ "clientInfo": client, "capabilities": { "experimentalApi": true } }),
        );
        let listed = front.call("hooks/list", json!({ "cwds": [self.project.repo] }));
        let trust = |hook: &Value| {
            (
                hook["key"].as_str().unwrap().to_owned(),
                json!({ "trusted_hash": hook["currentHash"] }),
            )
        };
        let trusted: Map<_, _> =
            listed["data"][0]["hooks"].as_array().unwrap().iter().map(trust).collect();
        front.call(
            "config/value/write",
            json!({ "keyPath": "hooks.state", "value": trusted, "mergeStrategy": "upsert" }),
        );
        let start = json!({ "cwd": self.project.repo, "model": self.model, "sandbox": "workspace-write", "approvalPolicy": "never" });
        let thread = front.call("thread/start", start)["thread"]["id"].take();
        for (mode, text) in prompts {
            let mode = json!({ "mode": mode, "settings": { "model": self.model } });
            let input = json!([{ "type": "text", "text": text }]);
            front.call(
                "turn/start",
                json!({ "threadId": thread, "input": input, "collaborationMode": mode }),
            );
            front.until(|message| message["method"] == "turn/completed");
        }
        let FrontEnd { told, requests, .. } = front;
        drop(requests);
        server.wait().unwrap();
        Outcome { shown: api.stop(), told }
    }
}

struct FrontEnd {
    requests: ChildStdin,
    messages: Receiver<Value>,
    told: String,
}

impl FrontEnd {
    fn call(&mut self, method: &str, params: Value) -> Value {
        writeln!(self.requests, "{}", json!({ "id": method, "method": method, "params": params }))
            .unwrap();
        let mut reply = self.until(|message| message["id"] == method);
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].take()
    }

    fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect("Codex has gone quiet");
            let hook = &message["params"]["run"];
            assert!(hook["status"] != "failed", "Codex dropped a reply: {hook}");
            let entries = hook["entries"].as_array().into_iter().flatten();
            for entry in entries.filter(|entry| entry["kind"] != "context") {
                println!("[user is told] {}", entry["text"].as_str().unwrap());
                self.told += entry["text"].as_str().unwrap();
            }
            if is_wanted(&message) {
                return message;
            }
        }
    }
}
