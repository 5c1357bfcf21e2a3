//! A Messages API on loopback that plays a script and records what the client sends.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, JoinHandle};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use super::Project;
use super::outcome::{Shown, ToolResult};
use super::script::{Part, Step, say};

/// What each agent was shown, by its prompt. The main agent's is `MAIN`.
pub(super) type Conversations = HashMap<String, Vec<Shown>>;
pub(super) const MAIN: &str = "main";

pub(super) struct Api {
    server: Arc<Server>,
    thread: JoinHandle<Conversations>,
}

impl Api {
    pub(crate) fn start(project: &Project, script: Vec<Step>, usage: Value) -> Self {
        let mut model = Model {
            usage,
            scripts: HashMap::from([(MAIN.into(), script.into())]),
            shown: Conversations::new(),
            repo: project.repo.display().to_string(),
            plans: project.home.join(".claude/plans/").display().to_string(),
            plan_file: None,
        };
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let listener = Arc::clone(&server);
        let thread = thread::spawn(move || {
            for mut request in listener.incoming_requests() {
                let response = if request.url().split('?').next() == Some("/v1/messages") {
                    let body = serde_json::from_reader(request.as_reader()).unwrap();
                    let kind = Header::from_bytes("Content-Type", "text/event-stream").unwrap();
                    Response::from_string(model.answer(&body)).with_header(kind)
                } else {
                    Response::from_string("").with_status_code(404)
                };
                // The client drops requests that it no longer needs.
                let _ = request.respond(response);
            }
            model.shown
        });
        Self { server, thread }
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    pub(crate) fn stop(self) -> Conversations {
        self.server.unblock();
        self.thread.join().unwrap()
    }
}

struct Model {
    /// What each reply is said to have used, before its 50 tokens of output.
    usage: Value,
    scripts: HashMap<String, VecDeque<Step>>,
    shown: Conversations,
    repo: String,
    plans: String,
    plan_file: Option<String>,
}

impl Model {
    fn answer(&mut self, request: &Value) -> String {
        // Side requests, such as for a session's title, offer no tools.
        let is_agent = request["tools"].as_array().is_some_and(|tools| !tools.is_empty());
        let step = if is_agent { self.next_step(request) } else { say("ok") };
        self.stream(&request["model"], &step)
    }

    fn next_step(&mut self, request: &Value) -> Step {
        let messages = request["messages"].as_array().unwrap();
        let mut opening = texts(&messages[0]["content"]).into_iter();
        let agent = opening.find(|text| self.scripts.contains_key(text)).unwrap_or(MAIN.into());

        let shown = since_last_reply(messages);
        self.plan_file = self.plan_file_in(&shown.text()).or(self.plan_file.take());
        let step = self.scripts.get_mut(&agent).unwrap().pop_front().unwrap_or(say("done"));
        println!("{shown}[{agent} replies]{step}");
        self.shown.entry(agent).or_default().push(shown);

        for part in &step.0 {
            if let Part::Call { input, subagent: Some(script), .. } = part {
                self.scripts
                    .insert(input["prompt"].as_str().unwrap().into(), script.clone().into());
            }
        }
        step
    }

    fn plan_file_in(&self, text: &str) -> Option<String> {
        let (name, _) = text.split_once(&self.plans)?.1.split_once(".md")?;
        Some(format!("{}{name}.md", self.plans))
    }

    fn fill_in(&self, text: &str) -> String {
        let plan_file = self.plan_file.as_deref().unwrap_or("/plan mode has not named a file");
        text.replace("{{repo}}", &self.repo).replace("{{plan_file}}", plan_file)
    }

    /// One reply, as server-sent events.
    fn stream(&self, model: &Value, step: &Step) -> String {
        let usage = &self.usage;
        let message = json!({
            "id": new_id("msg"), "type": "message", "role": "assistant",
            "model": model, "content": [], "usage": usage,
        });
        let mut events = vec![json!({ "type": "message_start", "message": message })];
        let mut stop_reason = "end_turn";
        for (index, part) in step.0.iter().enumerate() {
            let (block, delta) = match part {
                Part::Text(text) => (
                    json!({ "type": "text", "text": "" }),
                    json!({ "type": "text_delta", "text": self.fill_in(text) }),
                ),
                Part::Call { tool, input, .. } => {
                    stop_reason = "tool_use";
                    let input = self.fill_in(&input.to_string());
                    (
                        json!({ "type": "tool_use", "id": new_id("toolu"), "name": tool, "input": {} }),
                        json!({ "type": "input_json_delta", "partial_json": input }),
                    )
                }
            };
            events.extend([
                json!({ "type": "content_block_start", "index": index, "content_block": block }),
                json!({ "type": "content_block_delta", "index": index, "delta": delta }),
                json!({ "type": "content_block_stop", "index": index }),
            ]);
        }
        let delta = json!({ "stop_reason": stop_reason });
        events.push(
            json!({ "type": "message_delta", "delta": delta, "usage": { "output_tokens": 50 } }),
        );
        events.push(json!({ "type": "message_stop" }));
        let frame = |event: &Value| {
            format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap())
        };
        events.iter().map(frame).collect()
    }
}

/// Ids stay unique across sessions, since a resumed one holds those of the last.
fn new_id(kind: &str) -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    format!("{kind}_{:024}", COUNT.fetch_add(1, Ordering::Relaxed))
}

fn since_last_reply(messages: &[Value]) -> Shown {
    let mut shown = Shown::default();
    for message in messages.rsplit(|message| message["role"] == "assistant").next().unwrap() {
        shown.context.extend(texts(&message["content"]));
        let blocks = message["content"].as_array().into_iter().flatten();
        shown.results.extend(blocks.filter(|block| block["type"] == "tool_result").map(|block| {
            ToolResult {
                text: texts(&block["content"]).join("\n"),
                is_error: block["is_error"] == true,
            }
        }));
    }
    shown
}

/// Content is either a string or a list of blocks.
fn texts(content: &Value) -> Vec<String> {
    match content {
        Value::String(text) => vec![text.clone()],
        Value::Array(blocks) => blocks.iter().flat_map(|block| texts(&block["text"])).collect(),
        _ => Vec::new(),
    }
}
