//! Asks Codex which hooks it would run. Only its app server says.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc;

use andon_host::install::{ClientError, QUESTION_DEADLINE, Step};
use andon_host::json::items;
use serde_json::{Value, json};

use super::CODEX;

/// How many of andon's hooks are not trusted, or are switched off.
pub(super) fn skipped_hooks(root: &Path) -> Result<usize, ClientError> {
    let step = Step::new(CODEX.name, ["app-server"]);
    let mut command = step.command();
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = command.spawn().map_err(|why| step.failure(why))?;
    let listed = list_hooks(&mut server, root);
    _ = server.kill().and_then(|()| server.wait());
    let listed = listed.map_err(|why| step.failure(why))?;
    let is_ours = |hook: &&Value| {
        hook["command"]
            .as_str()
            .is_some_and(|line| line.contains("andon") && line.contains(" hook"))
    };
    let runs = |hook: &Value| {
        hook["enabled"] == true && (hook["trustStatus"] == "trusted" || hook["isManaged"] == true)
    };
    Ok(items(&listed["data"][0]["hooks"]).filter(is_ours).filter(|hook| !runs(hook)).count())
}

fn list_hooks(server: &mut Child, root: &Path) -> io::Result<Value> {
    let pipes = server.stdin.take().zip(server.stdout.take());
    let (mut requests, replies) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || {
        let lines = BufReader::new(replies).lines().map_while(Result::ok);
        let messages = lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok());
        messages.filter(|message| message["id"] == "andon").try_for_each(|it| sender.send(it))
    });
    let mut ask = |method: &str, params: Value| {
        writeln!(requests, "{}", json!({ "id": "andon", "method": method, "params": params }))?;
        let mut answer = answers
            .recv_timeout(QUESTION_DEADLINE)
            .map_err(|_| io::Error::other("it gave no answer"))?;
        match answer.get("error") {
            Some(error) => Err(io::Error::other(error["message"].to_string())),
            None => Ok(answer["result"].take()),
        }
    };
    ask(
        "initialize",
        json!({ "clientInfo": { "name": "andon", "version": env!("CARGO_PKG_VERSION") } }),
    )?;
    ask("hooks/list", json!({ "cwds": [root.to_string_lossy()] }))
}
