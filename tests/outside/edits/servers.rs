//! The tools of MCP servers.

use serde_json::{Value, json};

use super::*;
use crate::host::Expect;

/// Each changes the file, and no other that is pinned or is code.
fn editors(file: &str) -> Vec<(&'static str, Value)> {
    let swap = json!([{ "oldText": "=", "newText": "!=" }]);
    vec![
        ("filesystem__write_file", json!({ "path": file, "content": "x = 1\n" })),
        ("filesystem__edit_file", json!({ "path": file, "edits": swap, "dryRun": false })),
        ("filesystem__move_file", json!({ "source": file, "destination": "/tmp/a" })),
        ("filesystem__move_file", json!({ "source": "/tmp/a", "destination": file })),
        ("fs__copyFile", json!({ "from": "/etc/hosts", "to": file })),
        ("fs__delete_file", json!({ "filePath": file })),
        ("fs__write_files", json!({ "files": [{ "path": file, "content": "" }] })),
        ("serena__create_text_file", json!({ "relative_path": file, "content": "" })),
        ("serena__replace_symbol_body", json!({ "relative_path": file, "body": "pass" })),
        ("serena__delete_lines", json!({ "relative_path": file, "start_line": 0, "end_line": 0 })),
        (
            "ide__replace_text_in_file",
            json!({ "pathInProject": file, "oldText": "=", "newText": "" }),
        ),
        ("desktop__edit_block", json!({ "file_path": file, "old_string": "=", "new_string": "" })),
        ("desktop__write_file", json!({ "path": file, "content": "x", "mode": "append" })),
        ("fs__find_and_replace", json!({ "path": file, "find": "=", "replace": "" })),
        ("ide__reformat_file", json!({ "path": file })),
        (
            "x__apply_patch",
            json!({ "patch": format!("--- a/{file}\n+++ b/{file}\n@@ -1 +1 @@\n") }),
        ),
        ("shell__shell_execute", json!({ "command": ["rm", file] })),
        ("text__text_editor", json!({ "command": "create", "path": file, "file_text": "" })),
        ("desktop__start_process", json!({ "command": format!("sed -i 1d {file}") })),
        (
            "serena__execute_shell_command",
            json!({ "command": format!("rm ../{file}"), "cwd": "src" }),
        ),
    ]
}

fn is_refused(host: &mut Host, (tool, input): &(&str, Value), gate: &str) -> bool {
    host.prompt("go on");
    let call = host.new_call(&format!("mcp__{tool}"), input.clone());
    host.event("PreToolUse", call).reason.contains(gate)
}

#[test]
fn each_is_refused_on_a_pinned_file_and_needs_a_plan_in_strict() {
    let (mut pinned, mut strict) = (shop(PINS), shop("profile: strict"));
    for call in editors(PINNED) {
        assert!(is_refused(&mut pinned, &call, "pinned-files"), "{call:?}");
    }
    let mounted =
        ("MCP_DOCKER__write_file", json!({ "path": pinned.cwd.join(PINNED), "content": "" }));
    assert!(is_refused(&mut pinned, &mounted, "pinned-files"));
    for call in editors(PRICE) {
        assert!(!is_refused(&mut pinned, &call, "pinned-files"), "{call:?}");
        assert!(is_refused(&mut strict, &call, "plan-required"), "{call:?}");
    }
}

#[test]
fn what_reads_or_works_elsewhere_is_allowed() {
    let mut host = shop(&format!("profile: strict\n{PINS}"));
    for call in [
        ("filesystem__read_text_file", json!({ "path": PINNED })),
        ("filesystem__edit_file", json!({ "path": PINNED, "edits": [], "dryRun": true })),
        ("filesystem__create_directory", json!({ "path": "src/shop/new" })),
        ("fs__copy_file", json!({ "source": PINNED, "destination": "/tmp/a.py" })),
        ("text__text_editor", json!({ "command": "view", "path": PINNED })),
        ("hub__create_or_update_file", json!({ "owner": "o", "path": PINNED, "content": "" })),
        ("ssh__write_file", json!({ "path": PINNED, "content": "" })),
        ("box__exec", json!({ "container": "db", "command": format!("rm {PINNED}") })),
        ("debugger__remove_breakpoint", json!({ "file": PINNED, "line": 2 })),
        ("review__create_comment", json!({ "file_path": PINNED, "text": "Why?" })),
        ("payments__create_file", json!({ "purpose": "evidence", "file": PINNED })),
        ("secrets__delete_secret", json!({ "path": "app/db" })),
        ("browser__file_upload", json!({ "paths": [PINNED] })),
        ("fs__write_file", json!({ "path": 4, "content": [] })),
    ] {
        assert!(!is_refused(&mut host, &call, "andon"), "{call:?}");
    }
}

#[test]
fn an_edit_makes_the_checks_stale_and_can_weaken_a_test() {
    let mut host = shop("");
    host.shell("pytest", 0, GREEN);
    let input = json!({ "relative_path": PRICE, "body": "RATE = 1" });
    host.tool_doing("mcp__serena__replace_symbol_body", input, &format!("echo RATE = 1 >{PRICE}"));
    host.stop("Finished.").tells_user("Not run: `pytest`");

    host.prompt("go on");
    host.shell("pytest", 1, RED);
    let input = json!({ "relative_path": "tests/test_fee.py", "start_line": 1, "end_line": 1 });
    let gut = "sed -i 's/assert.*/pass/' tests/test_fee.py";
    host.tool_doing("mcp__serena__replace_lines", input, gut).warns("test-tamper");
}

#[test]
fn the_other_files_that_a_refactoring_changes_are_seen() {
    let mut host = shop("");
    host.shell("pytest", 0, GREEN);
    let input = json!({ "symbol": "RATE", "new_name": "TAX" });
    host.tool_doing("mcp__ide__rename_symbol", input, &format!("sed -i s/RATE/TAX/ {PRICE}"));
    host.stop("Finished.").tells_user("Not run: `pytest`");
}

#[test]
fn settings_and_the_repository_are_guarded() {
    let mut host = shop("");
    let input =
        json!({ "path": ".claude/settings.json", "content": r#"{"disableAllHooks":true}"# });
    host.tool("mcp__fs__write_file", input, "").asks("settings-guard");
    host.tool("mcp__fs__delete_directory", json!({ "path": ".git" }), "").asks("repo-guard");
    host.put(PRICE, "RATE = 5\n");
    host.tool("mcp__term__execute", json!({ "command": "git reset --hard" }), "")
        .asks("work-guard");
}

#[test]
fn a_servers_success_is_not_the_commands() {
    let mut host = shop("");
    host.edit(PRICE, "0", "1");
    let answer = json!({ "stdout": RED, "return_code": 1 }).to_string();
    host.tool("mcp__serena__execute_shell_command", json!({ "command": "pytest" }), &answer);
    let reply = host.stop("All tests pass.");
    assert!(reply.sent_back && reply.reason.contains("was red"), "{reply:?}");
}
