//! Checks that are run by way of something else.

use serde_json::json;

use super::*;
use crate::host::Expect;

#[test]
fn containers_and_interpreters_hide_neither_a_check_nor_its_filter() {
    for (line, expected) in [
        ("docker compose exec -T app npm test", "passed"),
        ("node --no-warnings node_modules/.bin/vitest run", "passed"),
        ("docker compose exec app sh -c 'npx vitest run -t tax'", "not_run"),
        ("docker compose exec app ls src", "not_run"),
    ] {
        let mut host = edited();
        host.shell(line, 0, GREEN);
        assert_eq!(tests(&host), expected, "{line}");
    }
}

#[test]
fn other_tools_run_checks_too() {
    for (tool, input, shown, is_sent_back) in [
        ("mcp__ide__runTests", json!({}), "6 passed, 0 failed", false),
        ("mcp__ide__runTests", json!({}), "5 passed, 1 failed", true),
        ("mcp__box__exec", json!({ "command": "npm test" }), GREEN, false),
        ("mcp__box__exec", json!({ "command": "npm test" }), RED, true),
        ("mcp__box__exec", json!({ "command": "ls" }), "src", true),
        ("mcp__ide__list_tests", json!({}), "6 tests", true),
        ("mcp__tracker__get_issue", json!({ "id": 4 }), "The fee is wrong.", true),
        ("Monitor", json!({ "command": "npm test" }), "Monitor started", false),
    ] {
        let mut host = edited();
        host.tool(tool, input, shown);
        assert_eq!(host.stop("All tests pass.").sent_back, is_sent_back, "{tool}: {shown}");
    }
}

#[test]
fn powershell_runs_checks_as_bash_does() {
    for (output, expected) in [(GREEN, "passed"), (RED, "failed")] {
        let mut host = edited();
        let line = "$env:CI = '1'; npm test 2>&1 | Select-Object -Last 20";
        let mut call = host.new_call("PowerShell", json!({ "command": line }));
        call["tool_response"] = json!({ "stdout": output });
        host.event("PostToolUse", call);
        assert_eq!(tests(&host), expected);
        let push = host.new_call("PowerShell", json!({ "command": "git push" }));
        host.event("PreToolUse", push).denies("unchecked-push");
    }
}

#[test]
fn a_subagent_may_have_run_the_tests_only_if_its_calls_are_not_seen() {
    for is_seen in [false, true] {
        let mut host = edited();
        if is_seen {
            host.event("SubagentStart", json!({ "agent_id": "a1", "agent_type": "Explore" }));
        }
        host.tool("Agent", json!({ "prompt": "look" }), "I looked.");
        assert_eq!(host.stop("All tests pass.").sent_back, is_seen);
    }
}

#[test]
fn a_background_run_speaks_for_the_code_that_it_began_on() {
    for (is_edited_meanwhile, expected) in [(false, "passed"), (true, "not_run")] {
        let mut host = edited();
        let mut call = host.new_call("Bash", json!({ "command": "npm test" }));
        call["tool_response"] = json!({ "stdout": "", "backgroundTaskId": "b1" });
        host.event("PostToolUse", call.clone());
        assert_eq!(tests(&host), "unknown");
        if is_edited_meanwhile {
            host.edit("src/fee.ts", "= 2", "= 3");
        }
        let id = call["tool_use_id"].as_str().unwrap();
        host.prompt(&format!(
            "<task-notification><tool-use-id>{id}</tool-use-id><status>completed</status>"
        ));
        assert_eq!(tests(&host), expected);
    }
}

#[test]
fn only_a_check_in_the_background_is_waited_for() {
    for (command, is_sent_back) in [
        ("npm run dev", true),
        ("npm run build && npm start", true),
        ("node server.js", true),
        ("npm test", false),
    ] {
        let mut host = edited();
        host.shell("npm test", 1, RED).allowed();
        let tasks = json!([{ "type": "shell", "command": command }]);
        let stop =
            json!({ "last_assistant_message": "All tests pass.", "background_tasks": tasks });
        assert_eq!(host.event("Stop", stop).sent_back, is_sent_back, "{command}");
    }
}
