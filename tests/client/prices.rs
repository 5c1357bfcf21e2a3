//! andon's dollars against the client's own.

use serde_json::{Value, json};

use crate::harness::*;

const ALIASES: [&str; 9] =
    ["default", "best", "opus", "opus[1m]", "opusplan", "sonnet", "sonnet[1m]", "haiku", "fable"];

fn usage(cache_reads: u64) -> Value {
    json!({
        "input_tokens": 1_300,
        "output_tokens": 1,
        "cache_read_input_tokens": cache_reads,
        "cache_creation_input_tokens": 9_000,
        "cache_creation": { "ephemeral_5m_input_tokens": 7_000, "ephemeral_1h_input_tokens": 2_000 },
    })
}

/// What andon has counted once the transcripts are whole, and what the client says it has cost.
fn spending(project: &Project, outcome: &Outcome) -> (Value, f64) {
    let result = outcome.events.iter().rfind(|event| event["type"] == "result").unwrap();
    // A prompt is counted before it is answered, and this one's answer uses nothing of note.
    project
        .session()
        .resume(outcome)
        .using(json!({ "input_tokens": 0 }))
        .args(&["--model", "haiku"])
        .play([]);
    let status = project.andon(&["status", "--json", "--session", &outcome.session_id]);
    let status: Value = serde_json::from_str(&status).unwrap();
    (status["spending"].clone(), result["total_cost_usd"].as_f64().unwrap())
}

fn assert_agrees(project: &Project, outcome: &Outcome, what: &str) {
    let (ours, theirs) = spending(project, outcome);
    assert_eq!(ours["estimated_models"], json!([]), "{what}");
    let difference = (ours["dollars"].as_f64().unwrap() - theirs).abs();
    assert!(theirs > 0.001 && difference < 0.000_06, "{what}: {ours} against {theirs}");
}

fn assert_agrees_on(project: &Project, model: &str, usage: Value) {
    let what = format!("{model} using {usage}");
    assert_agrees(
        project,
        &project.session().args(&["--model", model]).using(usage).play([]),
        &what,
    );
}

#[test]
#[ignore = "needs the Claude Code client"]
fn every_alias_costs_what_the_client_says() {
    isolated(|project| {
        for model in ALIASES.into_iter().chain(["claude-sonnet-5-5", "claude-mythos-5-2"]) {
            assert_agrees_on(project, model, usage(50_000));
        }
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn so_do_a_long_prompt_fast_mode_and_a_region() {
    isolated(|project| {
        assert_agrees_on(project, "haiku", usage(95_000));
        for model in ["opus", "claude-opus-4-8", "claude-opus-4-7", "claude-opus-4-6"] {
            let mut usage = usage(50_000);
            (usage["speed"], usage["inference_geo"]) = ("fast".into(), "us".into());
            assert_agrees_on(project, model, usage);
        }
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn so_do_an_organisations_own_rates() {
    isolated(|project| {
        let row = json!({ "input": 3, "output": 7, "cacheRead": 0.5, "cacheWrite": 4 });
        let rows =
            json!({ "modelPricing": { "overrides": { "claude-opus-5-6": row, "gateway": row } } });
        project.manage(&[
            ("managed-settings.json", r#"{"modelPricing": {"multiplier": 0.8}}"#),
            ("managed-settings.d/rates.json", &rows.to_string()),
        ]);
        for model in ["opus", "sonnet", "gateway"] {
            assert_agrees_on(project, model, usage(50_000));
        }
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_workflows_agents_are_counted() {
    isolated(|project| {
        let script = "export const meta = { name: 'pair', description: 'Two agents', phases: [] }\n\
                      await parallel([() => agent('One'), () => agent('Two')])";
        let steps = [tool("Workflow", json!({ "script": script })), bash("sleep 3")];
        let outcome = project.session().using(usage(50_000)).play(steps);
        outcome.after(0).assert_has("Workflow launched");
        assert_agrees(project, &outcome, "a workflow");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_dollar_cap_stops_an_unknown_model_on_an_estimate() {
    isolated(|project| {
        project.write(".andon/config.yaml", "budget: { usd_per_run: 0.50 }");
        let script = (0..10).map(|n| bash(&format!("sleep 0.3; touch {n}.txt")));
        let session = project.session().args(&["--model", "claude-opus-9"]).using(usage(50_000));
        let outcome = session.unattended().mode("bypassPermissions").play(script);
        outcome.after(2).assert_has("the cap is reached: an estimated $");
        assert_eq!(outcome.told_of("`claude-opus-9` has no known price").len(), 1);
        assert!(!project.repo.join("2.txt").exists());
    });
}
