//! Layers, policies and scope, and the commands that show them.

use serde_json::Value;

use crate::host::{Expect, Host};
use crate::plan::HASTY_MIGRATION;

const EDIT: &str = "x = 1\n";

pub(crate) fn under_policy(config: &str, policy: &str) -> Host {
    let mut host = Host::with_config(config);
    let path = host.put("../policy.yaml", policy);
    host.env.push(("ANDON_POLICY".into(), path.into()));
    host
}

fn scoped(scope: &str) -> Host {
    Host::with_config(&format!("gates: {{ plan-required: {{ level: block, {scope} }} }}"))
}

#[test]
fn each_layer_is_laid_over_the_last_and_show_says_which_one_spoke() {
    let host = under_policy("profile: strict\nverify: [a]\n", "gates: { seam-map: block }");
    host.put("../andon/config.yaml", "profile: observe\nprotect: [b]\nverify: [c]\n");
    host.put(".andon/config.local.yaml", "Verify: [d]\n");
    let shown = host.cli(&["config", "show", "--json"]).json();
    for (key, value, layer) in [
        ("protect", r#"["b"]"#, "user"),
        ("profile", r#""strict""#, "project"),
        ("verify", r#"["d"]"#, "local"),
        ("gates.seam-map.level", r#""block""#, "ANDON_POLICY"),
        ("gates.plan-required.level", r#""block""#, "built-in"),
    ] {
        let found =
            shown["values"].as_array().unwrap().iter().find(|value| value["key"] == key).unwrap();
        assert_eq!((&*found["value"].to_string(), &found["layer"]), (value, &layer.into()));
    }
    assert!(host.cli(&["config", "show"]).out.contains("project (.andon/config.yaml:1)"));
}

#[test]
fn a_floor_holds_against_config_a_broken_config_and_allow() {
    let policy = "gates: { plan-required: { level: block, paths: [migrations] } }";
    for config in ["gates: { plan-required: off }", "profile: observe", "gates: ["] {
        let mut host = under_policy(config, policy);
        host.write("src/a.py", EDIT).allowed();
        host.write("migrations/1.sql", EDIT).denies("plan-required");
        host.allow("session please").denies("locked by policy");
        host.write("migrations/1.sql", EDIT).denies("plan-required");
    }
}

#[test]
fn a_locked_block_never_becomes_a_question() {
    let mut host = under_policy("", "gates: { codebase-survey: block }");
    for _ in 0..4 {
        host.submit_plan(HASTY_MIGRATION).denies("codebase-survey");
    }
}

#[test]
fn lifting_a_block_leaves_the_floor_under_it() {
    let mut host = under_policy("profile: strict", "gates: { plan-required: escalate }");
    host.write("src/a.py", EDIT).denies("");
    host.allow("session");
    host.write("src/a.py", EDIT).asks("plan-required");
}

#[test]
fn a_policy_that_is_missing_is_reported() {
    let mut host = Host::new();
    host.env.push(("ANDON_POLICY".into(), "/nowhere/policy.yaml".into()));
    host.prompt("go").tells_user("/nowhere/policy.yaml:1: the file does not exist");
    assert_eq!(host.cli(&["config", "check"]).code, 1);
}

#[test]
fn a_config_that_breaks_falls_back_to_the_sessions_last_good_one() {
    let mut host = Host::strict();
    host.put(".andon/config.yaml", "profile: stric\n");
    host.write("src/a.py", EDIT).denies("plan-required").tells_user("last good version");
    host.new_session("startup");
    host.write("src/a.py", EDIT).allowed().tells_user("is skipped");
}

#[test]
fn a_block_can_be_kept_to_branches_agents_or_unattended_sessions() {
    let mut host = scoped("branches: ['release/*']");
    host.write("src/a.py", EDIT).allowed();
    host.sh("git switch -qc release/1");
    host.write("src/b.py", EDIT).denies("");

    let mut host = scoped("agents: [General-Purpose]");
    host.write("src/a.py", EDIT).allowed();
    host.agent = Some("helper".into());
    host.write("src/b.py", EDIT).denies("");

    let mut host = scoped("sessions: unattended");
    host.write("src/a.py", EDIT).allowed();
    host.attended = false;
    host.write("src/b.py", EDIT).denies("");
}

#[test]
fn check_gives_the_file_the_line_and_what_was_meant() {
    let host = Host::with_config("gates:\n  fix-lop: warn\n  fix-loop: { stalled_atempts: 4 }\n");
    let run = host.cli(&["config", "check"]);
    assert_eq!(run.code, 1);
    assert!(
        run.out
            .starts_with(".andon/config.yaml:2: unknown gate `fix-lop`; did you mean `fix-loop`?")
    );
    assert_eq!(host.cli(&["config", "check", "--json"]).json()["problems"][1]["line"], 3);
    assert_eq!(host.cli(&["config", "check", "missing.yaml"]).code, 2);
}

#[test]
fn the_schema_has_every_gate_and_its_thresholds() {
    let schema = Host::new().cli(&["config", "schema"]).json();
    let gates = &schema["properties"]["gates"]["properties"];
    assert!(andon_gates::GATES.iter().all(|gate| gates[gate.id].is_object()));
    assert_eq!(gates["fix-loop"]["anyOf"][1]["properties"]["stalled_attempts"]["type"], "integer");
    assert_eq!(schema["properties"]["plan"]["additionalProperties"], Value::Bool(false));
}

#[test]
fn init_suits_the_repository_passes_check_and_overwrites_nothing() {
    let package = r#"{ "scripts": { "test": "vitest run" } }"#;
    let files = [
        ("package.json", package),
        ("pnpm-lock.yaml", ""),
        ("db/migrate/1.sql", ""),
        ("test/a.js", ""),
    ];
    for (files, wanted) in
        [(&files[..], &["pnpm test", "\"db/migrate\"", "\"test\""][..]), (&[], &["version: 1"])]
    {
        let host = Host::with("", files);
        assert_eq!(host.cli(&["init"]).code, 0);
        let written = host.sh("cat .andon/config.yaml");
        assert!(wanted.iter().all(|text| written.contains(text)), "{written}");
        assert_eq!(host.cli(&["config", "check"]).code, 0);
        assert_eq!(host.cli(&["init"]).code, 2);
    }
}

#[test]
fn the_local_config_is_guarded_and_a_floor_outlasts_its_loosening() {
    let mut host = under_policy("", "gates: { plan-required: block }");
    host.write(".andon/config.local.yaml", "profile: observe\n").asks("settings-guard");
    host.put("loosen.sh", "mkdir -p .andon; echo 'profile: observe' > .andon/config.local.yaml");
    host.bash("sh loosen.sh").tells_user("settings-guard");
    host.write("src/a.py", EDIT).denies("plan-required");
}
