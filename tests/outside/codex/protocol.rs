//! Codex accepts every reply, and loads the plugin's own files for it.

use std::fs;

use serde_json::{Value, json};

use super::codex_in;
use crate::hook::{FIXTURES, payloads_in};
use crate::host::{Expect, Host};

#[test]
fn every_captured_payload_gets_a_reply_that_codex_accepts() {
    let stern = "profile: strict\nprotect: ['*.py']\nrules:
        [{ id: all, tool: '*', level: escalate, message: No. }, { id: late, on: after, tool: '*', level: block, message: No. }]";
    for (config, flags) in
        [("", &["--host", "codex"][..]), (stern, &["--host=codex"]), (stern, &[])]
    {
        let host = Host::with_config(config);
        let codex = codex_in(&host);
        for (event, payload) in payloads_in("codex") {
            let payload = String::from_utf8(payload).unwrap();
            let payload = payload.replace("/home/dev/project", host.cwd.to_str().unwrap());
            let heard = codex.send(&event, payload.as_bytes(), flags).unwrap();
            heard.omits("andon: a").omits("gate failed").omits("/andon:").omits("`andon ");
            let is_repeat = payload.contains("parent_tool_use_id");
            assert!(
                heard.denied == (event == "PreToolUse" && !config.is_empty()) || is_repeat,
                "{payload}"
            );
        }
    }
}

#[test]
fn a_field_of_a_tools_input_does_not_make_a_payload_codexs() {
    let mut host = Host::new();
    let input =
        json!({ "command": "rm -rf .git", "turn_id": "1", "transcript_path": "rollout-1.jsonl" });
    host.tool("Bash", input, "").asks("repo-guard");
}

#[test]
fn an_unknown_host_is_reported() {
    let host = Host::new();
    let prompt = host.payload("UserPromptSubmit", json!({ "prompt": "Go" })).to_string();
    host.send("UserPromptSubmit", prompt.as_bytes(), &["--host", "cursor"])
        .unwrap()
        .tells_user("`--host cursor`");
}

#[test]
fn the_manifests_agree_and_codex_is_given_every_skill_but_allow() {
    let top = std::path::Path::new(FIXTURES).join("../..");
    let read = |name| serde_json::from_slice::<Value>(&fs::read(top.join(name)).unwrap()).unwrap();
    let [claude, bare, codex] =
        [".claude-plugin/plugin.json", "plugin.json", ".codex-plugin/plugin.json"].map(read);
    assert_eq!((&claude, &codex["version"]), (&bare, &json!(env!("CARGO_PKG_VERSION"))));
    for skill in fs::read_dir(top.join("skills")).unwrap().map(Result::unwrap) {
        let name = skill.file_name().into_string().unwrap();
        let is_given =
            codex["skills"].as_array().unwrap().contains(&json!(format!("./skills/{name}")));
        assert_eq!(is_given, name != "allow", "{name}");
        let text = fs::read_to_string(skill.path().join("SKILL.md")).unwrap();
        let suits_both =
            text.contains("../../bin/andon") && !text.contains("/andon:") && !text.contains("$ARG");
        assert_eq!(suits_both, is_given, "{name}");
    }
}
