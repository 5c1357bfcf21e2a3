//! "Halted" has one meaning, for `status`, for a stop and for the plan in force.

use serde_json::json;

use super::{PLAN, RED, status};
use crate::host::{Expect, Host};

fn stall(host: &mut Host) {
    for guess in 0..4 {
        host.write("src/cart.py", &format!("GUESS = {guess}\n"));
        host.shell("pytest", 1, RED);
    }
}

fn repeat(host: &mut Host, code: i32, output: &str) {
    for _ in 0..4 {
        host.shell("npm publish", code, output);
    }
}

type Trip = fn(&mut Host);

const WAYS: [(&str, Trip); 5] = [
    ("fix-loop", stall),
    ("circuit", |host| repeat(host, 1, "npm error 403 Forbidden")),
    ("repeat-call", |host| repeat(host, 0, "published")),
    ("oscillation", |host| {
        for value in [1, 2, 1, 2, 1] {
            host.write("src/cart.py", &format!("TIMEOUT = {value}\n"));
        }
    }),
    ("repo-guard", |host| {
        let call = host.new_call("Bash", json!({ "command": "npm install" }));
        host.event("PreToolUse", call.clone());
        host.sh("mv .git/objects ../objects");
        host.event("PostToolUse", call);
    }),
];

fn at_work(config: &str) -> Host {
    let mut host = Host::with_config(config);
    host.submit_plan(PLAN);
    host.write("src/cart.py", "GUESS = None\n");
    host.approves = false;
    host
}

#[test]
fn done_during_any_halt_is_not_sent_back_and_leaves_the_plan_in_force() {
    for (gate, trip) in WAYS {
        let mut host = at_work("");
        trip(&mut host);
        assert_eq!(status(&host)["halted_by"], json!([gate]));
        host.stop("Done. All tests pass.").allowed();
        assert!(status(&host)["plan"].is_string(), "{gate}");
    }
}

#[test]
fn a_gate_that_cannot_block_halts_nothing() {
    for (gate, trip) in WAYS {
        for tuning in ["warn", "pause", "{ branches: [release] }", "{ sessions: unattended }"] {
            let mut host = at_work(&format!("gates: {{ {gate}: {tuning} }}"));
            trip(&mut host);
            let status = status(&host);
            assert_eq!(status["halted_by"], json!([]), "{gate}: {tuning}");
            assert_ne!(status["loops"][0]["state"], "halted", "{gate}: {tuning}");

            assert!(host.stop("Done. All tests pass.").sent_back, "{gate}: {tuning}");
        }
    }
}

#[test]
fn a_gate_lifted_for_the_session_halts_nothing() {
    let mut host = at_work("");
    stall(&mut host);
    host.write("src/cart.py", "GUESS = 9\n").asks("fix-loop");
    host.allow("session a spike");
    stall(&mut host);
    host.shell("pytest", 1, RED).omits("halted");
    assert_eq!(status(&host)["halted_by"], json!([]));
}
