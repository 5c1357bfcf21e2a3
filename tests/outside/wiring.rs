//! `andon hook --only`, alone and beside the plugin's own hook.

use andon_claude::simulation::HookOutcome;
use andon_core::ledger::Session;
use andon_store::Record;
use serde_json::json;

use crate::host::{Expect, Host};

const CONFIG: &str = "rules:
  - { id: no-push, command: git push, level: block, message: Not from here. }
  - { id: no-force, command: git push --force, level: block, message: Not by force. }
";
const PLUGIN: &[&str] = &[];
const PUSH: &[&str] = &["--only", "no-push"];
const FORCE: &[&str] = &["--only", "no-force"];

fn push(host: &mut Host) -> String {
    let call = host.new_call("Bash", json!({ "command": "git push --force" }));
    host.payload("PreToolUse", call).to_string()
}

fn send(host: &Host, payload: &str, hook: &[&str]) -> HookOutcome {
    host.send("PreToolUse", payload.as_bytes(), hook).unwrap()
}

/// How many events of this kind were folded in.
fn counted(host: &Host, kind: &str) -> usize {
    let kind = format!(r#""kind":{{"{kind}""#);
    host.journal()
        .lines()
        .filter(|line| line.contains(&kind) && !line.contains(r#""answered""#))
        .count()
}

#[test]
fn in_any_order_each_gate_speaks_once_and_the_call_counts_once() {
    let orders: [&[&[&str]]; 5] = [
        &[PLUGIN, PUSH],
        &[PUSH, PLUGIN],
        &[PUSH, FORCE],
        &[FORCE, PUSH, PLUGIN],
        &[FORCE, PLUGIN, &["--only", "rules"]],
    ];
    let mut host = Host::with_config(CONFIG);
    for (earlier, hooks) in orders.into_iter().enumerate() {
        let payload = push(&mut host);
        let said: String = hooks.iter().map(|hook| send(&host, &payload, hook).reason).collect();
        let times = |text| said.matches(text).count();
        assert_eq!((times("Not from here"), times("Not by force")), (1, 1), "{hooks:?}: {said}");
        assert_eq!(counted(&host, "before"), earlier + 1);
    }
    let replay = host.cli(&["replay", host.journal_path().to_str().unwrap(), "--json"]).json();
    assert_eq!((&replay["events"], &replay["differences"]), (&json!(6), &json!([])), "{replay}");
}

#[test]
fn hooks_that_race_say_nothing_twice() {
    let mut host = Host::with_config(CONFIG);
    for round in 1..=10 {
        // A new session, so that the plugin has no head start.
        host.session = format!("race-{round}");
        let payload = push(&mut host);
        let (host, payload) = (&host, &payload);
        let said: String = std::thread::scope(|scope| {
            let hooks =
                [PUSH, PLUGIN, FORCE].map(|hook| scope.spawn(move || send(host, payload, hook)));
            hooks.map(|hook| hook.join().unwrap().reason).concat()
        });
        let times = |text| said.matches(text).count();
        assert_eq!(
            (times("Not from here"), times("Not by force"), counted(host, "before")),
            (1, 1, 1)
        );
    }
}

#[test]
fn a_plan_that_either_hook_refuses_is_not_pending() {
    let mut host = Host::with_config("rules: [{ id: undo, sections: Rollback, level: block }]");
    let call = host.new_call("ExitPlanMode", json!({ "plan": "# Cache\n\n- Cache the rows." }));
    let payload = host.payload("PreToolUse", call).to_string();
    send(&host, &payload, &["--only", "test-plan"]).allowed();
    send(&host, &payload, PLUGIN).denies("undo").omits("andon test-plan");
    let mut session = Session::default();
    for record in host.journal().lines().flat_map(serde_json::from_str::<Record>) {
        record.fold_into(&mut session);
    }
    assert_eq!((session.plan.pending, session.plan.refusals), (None, 1));
}

#[test]
fn alone_only_the_named_gates_speak() {
    let mut host = Host::with_config(CONFIG);
    let payload = push(&mut host);
    for _ in 0..2 {
        send(&host, &payload, FORCE).denies("no-force").omits("no-push");
    }
}

#[test]
fn the_same_prompt_again_is_a_new_event_whoever_is_first() {
    let host = Host::with_config(CONFIG);
    let payload = host.payload("UserPromptSubmit", json!({ "prompt": "go on" })).to_string();
    let rounds = [[PUSH, PLUGIN], [PUSH, PLUGIN], [PLUGIN, PUSH], [PUSH, PLUGIN], [PLUGIN, PUSH]];
    for (earlier, hooks) in rounds.into_iter().enumerate() {
        for hook in hooks {
            host.send("UserPromptSubmit", payload.as_bytes(), hook).unwrap();
        }
        assert_eq!(counted(&host, "prompt"), earlier + 1);
    }
}

#[test]
fn a_misspelt_rule_is_reported_even_where_the_plugin_has_answered() {
    let mut host = Host::with_config(CONFIG);
    let payload = push(&mut host);
    send(&host, &payload, PLUGIN).denies("no-push");
    send(&host, &payload, &["--only", "no-psuh"]).allowed().tells_user("did you mean `no-push`");
}

#[test]
fn an_approval_is_listed_once() {
    let mut host = Host::with_config(&CONFIG.replacen("block", "escalate", 1));
    let call = host.new_call("Bash", json!({ "command": "git push" }));
    for event in ["PreToolUse", "PostToolUse"] {
        let payload = host.payload(event, call.clone()).to_string();
        for hook in [PUSH, FORCE] {
            host.send(event, payload.as_bytes(), hook).unwrap();
        }
    }
    assert_eq!(host.cli(&["log"]).out.matches("approved  no-push").count(), 1);
}

#[test]
fn a_call_that_a_later_hook_refused_is_not_taken_to_be_running() {
    let mut host = Host::with_config(CONFIG);
    let call = host.new_call("Bash", json!({ "command": "git push" }));
    let payload = host.payload("PreToolUse", call).to_string();
    send(&host, &payload, FORCE).allowed();
    send(&host, &payload, PUSH).denies("no-push");
    assert!(host.cli(&["allow", "it is meant"]).out.contains("lifted no-push once"));
}
