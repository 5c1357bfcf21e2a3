//! Past a stated limit the answer comes under a cap on memory, and says why.

use serde_json::{Value, json};

use crate::host::{Host, Run};

/// What the user is told, by a hook that may use 256 MB.
fn told(host: &Host, event: &str, fields: Value) -> String {
    let mut shell = host.in_session("sh");
    // Not every system has this limit.
    shell.args(["-c", "ulimit -d 262144 2>/dev/null; exec andon hook"]);
    let run = Run::of(shell, host.payload(event, fields).to_string().as_bytes());
    assert!(run.code == 0 && !run.out.contains("permissionDecision"), "{run:?}");
    run.json()["systemMessage"].as_str().unwrap().to_owned()
}

fn bash(command: String) -> Value {
    json!({ "tool_name": "Bash", "tool_input": { "command": command } })
}

#[test]
fn of_a_payload_a_plan_or_a_command() {
    let host = Host::new();
    let plan =
        json!({ "tool_name": "ExitPlanMode", "tool_input": { "plan": "a ".repeat(1 << 20) } });
    for (call, why) in [
        (bash("a".repeat(33 << 20)), "limit of 32 MB"),
        (plan, "limit of 1024 KB"),
        (bash("a; ".repeat(1 << 19)), "too long"),
        (bash("$(".repeat(5000) + &")".repeat(5000)), "nested too deeply"),
    ] {
        let told = told(&host, "PreToolUse", call);
        assert!(told.contains(why), "{told}");
    }
}

#[test]
fn of_a_config_or_a_lesson() {
    for (path, text, why) in [
        (".andon/config.yaml", "# a\n".repeat(1 << 17), "limit of 256 KB"),
        (".andon/config.yaml", format!("verify: {}", "[".repeat(50_000)), "config.yaml:1"),
        (".andon/lessons/long.md", "word ".repeat(1 << 18), "limit of 512 KB"),
    ] {
        let host = Host::new();
        host.put(path, &text);
        let told = told(&host, "UserPromptSubmit", json!({ "prompt": "go on" }));
        assert!(told.contains(why), "{told}");
    }
}
