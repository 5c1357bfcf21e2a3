//! A Responses API on loopback that plays a script, and records what Codex sends.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

/// Ends the turn.
pub(super) fn say(text: &str) -> Value {
    json!({ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": text }] })
}

pub(super) fn propose(plan: &str) -> Value {
    say(&format!("<proposed_plan>\n{plan}\n</proposed_plan>"))
}

/// A login shell would have its own PATH.
pub(super) fn shell(line: &str) -> Value {
    let input = json!({ "cmd": line, "login": false, "yield_time_ms": 30_000 });
    json!({ "type": "function_call", "name": "exec_command", "arguments": input.to_string() })
}

pub(super) fn envelope(body: &str) -> String {
    format!("*** Begin Patch\n{body}\n*** End Patch\n")
}

pub(super) fn patch(body: &str) -> Value {
    json!({ "type": "custom_tool_call", "name": "apply_patch", "input": envelope(body) })
}

/// What a model writes that calls its tools from JavaScript.
pub(super) fn script(source: &str) -> Value {
    json!({ "type": "custom_tool_call", "name": "exec", "input": source })
}

pub(super) struct Api {
    server: Arc<Server>,
    thread: JoinHandle<Vec<String>>,
}

impl Api {
    /// A script that has run out replies "done".
    pub(super) fn start(script: Vec<Value>) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let listener = Arc::clone(&server);
        let thread = thread::spawn(move || {
            let (mut steps, mut shown) = (script.into_iter(), Vec::new());
            for mut request in listener.incoming_requests() {
                let Ok(body) = serde_json::from_reader(request.as_reader()) else { continue };
                let (news, step) = (since_last_reply(&body), steps.next().unwrap_or(say("done")));
                let ours = news.lines().filter(|line| line.contains("andon"));
                println!(
                    "{}\n[replies] {:.200}",
                    Vec::from_iter(ours).join("\n"),
                    step.to_string()
                );
                shown.push(news);
                let kind = Header::from_bytes("Content-Type", "text/event-stream").unwrap();
                _ = request
                    .respond(Response::from_string(stream(step, shown.len())).with_header(kind));
            }
            shown
        });
        Self { server, thread }
    }

    pub(super) fn url(&self) -> String {
        format!("http://{}/v1", self.server.server_addr())
    }

    /// What was new to the model in each request.
    pub(super) fn stop(self) -> Vec<String> {
        self.server.unblock();
        self.thread.join().unwrap()
    }
}

fn stream(mut item: Value, number: usize) -> String {
    if item["type"] != "message" {
        item["call_id"] = format!("call_{number}").into();
    }
    let usage = json!({
        "input_tokens": 400, "input_tokens_details": { "cached_tokens": 300 },
        "output_tokens": 50, "total_tokens": 450,
    });
    let response = json!({ "id": format!("resp_{number}"), "usage": usage });
    let events = [
        json!({ "type": "response.created", "response": response }),
        json!({ "type": "response.output_item.done", "item": item }),
        json!({ "type": "response.completed", "response": response }),
    ];
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

fn since_last_reply(request: &Value) -> String {
    let is_reply = |item: &Value| {
        item["role"] == "assistant" || item["type"].as_str().is_some_and(|it| it.ends_with("_call"))
    };
    let items = request["input"].as_array().unwrap().rsplit(is_reply).next().unwrap();
    items.iter().flat_map(|item| [&item["content"], &item["output"]]).map(text).collect()
}

fn text(content: &Value) -> String {
    match content {
        Value::String(text) => format!("{text}\n"),
        Value::Array(parts) => parts.iter().map(|part| text(&part["text"])).collect(),
        _ => String::new(),
    }
}
