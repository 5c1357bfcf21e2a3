//! Each gate sees the files of a patch as it sees ordinary edits.

use andon_core::record::Verdict;
use andon_host::HookOutcome;
use serde_json::json;

use super::{RED, codex_in, edit, envelope, patch, update};
use crate::host::{Expect, Host};

const TEST: &str = "def test_price():\n    assert price() == 2\n";
const CODE: &str = "def price():\n    return 1\n";
const FILES: [(&str, &str); 4] = [
    ("tests/test_price.py", TEST),
    ("src/price.py", CODE),
    ("pytest.ini", "[pytest]\naddopts = -q\n"),
    (".claude/settings.json", "{\n\"disableAllHooks\": false\n}\n"),
];

/// Whether anything was stopped, and the gates that spoke.
fn gist(heard: &HookOutcome) -> (Verdict, Vec<String>) {
    let said = [&heard.reason, &heard.to_agent, &heard.to_user].map(String::as_str).join("\n");
    let gate = |line: &str| Some(line.strip_prefix("andon ")?.split([':', ' ']).next()?.to_owned());
    let gates = std::collections::BTreeSet::from_iter(said.lines().filter_map(gate));
    (heard.verdict(), gates.into_iter().collect())
}

#[test]
fn a_patch_meets_the_same_gates_as_an_edit() {
    let rule = "rules: [{ id: no-print, tool: [Edit, Write], path: '*.py', content: print, message: No. }]";
    let assertion = "    assert price() == 2\n";
    for (config, path, old, new, gate) in [
        ("protect: [tests]", "tests/test_price.py", assertion, "    pass\n", "pinned-files"),
        ("", "tests/test_price.py", assertion, "    pass\n", "test-"),
        ("profile: strict", "tests/test_price.py", assertion, "    assert price() == 1\n", "test-"),
        ("", "pytest.ini", "addopts = -q\n", "addopts = -q --deselect tests/test_price.py\n", "-"),
        ("", "src/price.py", "    return 1\n", "    raise NotImplementedError\n", "placeholders"),
        (
            "",
            ".claude/settings.json",
            "\"disableAllHooks\": false\n",
            "\"disableAllHooks\": true\n",
            "settings-guard",
        ),
        (rule, "src/price.py", "    return 1\n", "    print(2)\n", "no-print"),
    ] {
        let mut claude = Host::with(config, &FILES);
        claude.prompt("Go on");
        claude.shell("pytest", 1, RED);
        let mut by_edit = claude.edit(path, old, new);
        let other = Host::with(config, &FILES);
        let mut codex = codex_in(&other);
        codex.shell("pytest", 1, RED).unwrap();
        let mut by_patch = edit(&mut codex, path, old, new);
        if by_edit.verdict() != Verdict::Block {
            by_edit = by_edit
                .and(claude.shell("pytest", 0, "1 passed in 0.02s"))
                .and(claude.stop("Done."));
            by_patch = by_patch
                .and(codex.shell("pytest", 0, "1 passed in 0.02s").unwrap())
                .and(codex.stop("Done.").unwrap());
        }
        assert_eq!(gist(&by_patch), gist(&by_edit), "{by_patch:#?} {by_edit:#?}");
        assert!(gist(&by_patch).1.iter().any(|it| it.contains(gate)), "{new}: {by_patch:#?}");
    }
}

#[test]
fn a_pinned_file_cannot_be_added_changed_moved_or_deleted() {
    let host = Host::with("protect: [tests]", &FILES);
    let mut codex = codex_in(&host);
    for body in [
        "*** Add File: tests/test_price.py\n+pass",
        "*** Delete File: ./src/../tests/test_price.py",
        "*** Update File: tests/test_price.py\n*** Move to: old.py",
        "*** Update File: src/price.py\n*** Move to: tests/test_price.py\n@@\n+x",
    ] {
        patch(&mut codex, body, "false").denies("tests/test_price.py");
        let heredoc = format!("apply_patch <<'EOF'\n{}EOF", envelope(body));
        for line in [format!("cd . && {heredoc}"), format!("ls; {heredoc}\nls")] {
            codex.shell(&line, 0, "").unwrap().denies("tests/test_price.py");
        }
    }
    edit(&mut codex, "src/price.py", "    return 1\n", "    return 2 # tests/test_price.py\n")
        .silent();
}

#[test]
fn a_rules_path_and_content_have_to_meet_in_one_file() {
    let rule = "rules: [{ id: no-todo, tool: apply_patch, path: '*.py', content: TODO, level: block, message: No. }]";
    let host = Host::with(rule, &FILES);
    assert_eq!(host.cli(&["config", "check"]).code, 0);
    let mut codex = codex_in(&host);
    edit(&mut codex, "src/price.py", "    return 1\n", "    return 2\n").silent();
    edit(&mut codex, "src/price.py", "    return 2\n", "    return 3 # TODO\n")
        .denies("src/price.py");
}

#[test]
fn a_config_that_names_the_other_hosts_tools_is_read_whole() {
    let config = "protect: [tests]\nrules: [{ id: no-env, tool: Read, path: .env, message: No. }]";
    let host = Host::with(config, &FILES);
    patch(&mut codex_in(&host), "*** Delete File: tests/test_price.py", "false").denies("pinned");
}

#[test]
fn a_patch_through_the_shell_uses_up_one_lift() {
    let host = Host::with("protect: [tests]", &FILES);
    let codex = codex_in(&host);
    let text = envelope(&update("tests/test_price.py", "def test_price():", "def test_cost():"));
    let announce = |id: &str| {
        let line = format!("apply_patch <<'EOF'\n{text}EOF");
        let outer =
            json!({ "tool_name": "Bash", "tool_input": { "command": line }, "tool_use_id": id });
        let inner = json!({
            "tool_name": "apply_patch", "tool_input": { "command": text.trim() },
            "tool_use_id": "inner", "parent_tool_use_id": id,
        });
        let heard = codex.event("PreToolUse", outer).unwrap();
        if heard.denied { heard } else { codex.event("PreToolUse", inner).unwrap() }
    };
    announce("first").denies("pinned");
    assert_eq!(host.cli(&["allow"]).code, 0);
    announce("second").allowed();
    announce("third").denies("pinned");
}
