//! A push before a check has run, and the receipt, in a project whose checks really run.

use serde_json::json;

use crate::harness::*;
use crate::loops::{guess, with_node};

fn with_checks(project: &Project) {
    let scripts = json!({ "test": "node --test", "lint": "node --check total.js" });
    project.write("package.json", &json!({ "scripts": scripts }).to_string());
    let steps = "[{ run: npm run lint }, { run: npm test }]";
    project.write(
        ".github/workflows/ci.yml",
        &format!("on: pull_request\njobs: {{ a: {{ steps: {steps} }} }}\n"),
    );
    guess(project, 0);
    project.commit();
    project.git(&["config", "user.name", "dev"]);
    project.git(&["config", "user.email", "dev@example.com"]);
    project.git(&["init", "--bare", "../remote.git"]);
    project.git(&["remote", "add", "origin", "../remote.git"]);
}

fn mend() -> Step {
    bash("echo 'exports.total = 3;' > total.js")
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_push_is_paused_once_and_the_user_gets_the_receipt() {
    isolated(|project| {
        with_checks(project);
        // A client in print mode says that nobody is there, and the agent would be sent back first.
        project.write(".andon/config.yaml", "gates: { receipt: warn }\n");
        let push = || bash("git add total.js && git commit -qm Total && git push -q origin main");
        let script = [mend(), bash("npm test"), push(), push(), say("Listo.")];
        let outcome = with_node(project.session()).play(script);

        outcome.opening().assert_has("checked with `npm test` and `npm run lint`");
        outcome.after(2).assert_denied_by("unchecked-push").assert_has("Not run: `npm run lint`");
        outcome.after(3).assert_ran();
        assert!(project.git(&["log", "-1", "--format=%s", "origin/main"]).contains("Total"));
        assert!(outcome.asked_about().is_empty());
        let receipt =
            "andon receipt: since the last edit, the tests passed (1). Not run: `npm run lint`.";
        assert_eq!(outcome.told_of(receipt).len(), 1, "{:?}", outcome.told);
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn with_nobody_there_the_agent_is_sent_back_to_run_the_check() {
    isolated(|project| {
        with_checks(project);
        let script = [mend(), bash("npm test"), say("Listo."), bash("npm run lint"), say("Listo.")];
        let outcome = with_node(project.session()).unattended().play(script);

        outcome.after(2).assert_has("andon receipt: `npm run lint` has not run");
        assert_eq!(outcome.agent("main").len(), 5, "the second stop ends the turn");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn tests_that_a_monitor_runs_are_not_taken_for_never_run() {
    isolated(|project| {
        with_checks(project);
        let watch = json!({ "command": "npm test", "description": "tests", "timeout_ms": 20000, "persistent": false });
        let script = [mend(), tool("Monitor", watch), bash("sleep 3"), say("All tests pass.")];
        let outcome =
            with_node(project.session()).args(&["--allowedTools", "Monitor"]).play(script);

        outcome.after(1).assert_ran();
        let checks = project.andon(&["checks"]);
        assert!(
            checks.lines().any(|it| it.starts_with("passed") && it.contains("npm test")),
            "{checks}"
        );
    });
}

/// An MCP server that writes nothing, and whose tests are red.
const SERVER: &str = r#"
const results = {
  initialize: { protocolVersion: '2024-11-05', capabilities: { tools: {} }, serverInfo: { name: 'lab', version: '1' } },
  'tools/list': { tools: ['run_tests', 'execute', 'write_file'].map((name) => ({ name, inputSchema: { type: 'object' } })) },
  'tools/call': { content: [{ type: 'text', text: 'Finished.\n5 passed, 1 failed' }] },
};
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] ?? {} }));
});
"#;

#[test]
#[ignore = "needs the Claude Code client"]
fn tests_that_an_mcp_tool_runs_are_read() {
    isolated(|project| {
        project.write("server.js", SERVER);
        let servers =
            json!({ "mcpServers": { "lab": { "command": "node", "args": ["server.js"] } } });
        let arguments =
            ["--mcp-config", &servers.to_string(), "--allowedTools", "mcp__lab__run_tests"];
        let script = [mend(), tool("mcp__lab__run_tests", json!({})), say("All tests pass.")];
        let outcome = with_node(project.session()).args(&arguments).play(script);

        outcome.after(2).assert_has("`mcp__lab__run_tests` was red (1 failed)");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn an_mcp_tools_edits_and_commands_are_gated_and_followed() {
    isolated(|project| {
        project.write("server.js", SERVER);
        project.write(".andon/config.yaml", "protect: [server.js]");
        let servers =
            json!({ "mcpServers": { "lab": { "command": "node", "args": ["server.js"] } } });
        let write = |path| tool("mcp__lab__write_file", json!({ "path": path, "content": "1" }));
        let test = tool("mcp__lab__execute", json!({ "command": "npx mocha" }));
        let script = [write("server.js"), write("fee.js"), test, say("All tests pass.")];
        let session = with_node(project.session()).args(&["--mcp-config", &servers.to_string()]);
        let outcome = session.play(script);

        outcome.after(0).assert_denied_by("pinned-files");
        outcome.after(3).assert_has("`npx mocha` was red (1 failed)");
    });
}
