//! Going back and forth, and work that leaves no net change.

use andon_claude::simulation::HookOutcome;

use crate::host::{Expect, Host};

const FILE: &str = "src/limits.py";
const RED: &str = "FAILED tests/test_a.py::test_a - assert 1 == 2\n1 failed in 0.1s";

fn host(config: &str) -> Host {
    Host::with(config, &[(FILE, "timeout = 5\n")])
}

fn set(host: &mut Host, from: u32, to: u32) -> HookOutcome {
    host.edit(FILE, &format!("timeout = {from}"), &format!("timeout = {to}"))
}

#[test]
fn an_edit_undone_twice_is_halted_and_a_different_one_goes_ahead() {
    let mut host = host("");
    for (from, to) in [(5, 30), (30, 5), (5, 30)] {
        set(&mut host, from, to).silent();
    }
    set(&mut host, 30, 5).warns("(halted)").warns(FILE);
    set(&mut host, 5, 30).asks("andon oscillation");
    set(&mut host, 5, 12).silent();
    assert!(!host.journal().contains("timeout ="));
}

#[test]
fn it_is_seen_whichever_tool_or_agent_undoes_it() {
    let mut host = host("");
    host.write(FILE, "timeout = 30\n").silent();
    host.bash("sed -i.bak s/30/5/ src/limits.py").silent();
    host.write(FILE, "timeout = 30\n").silent();
    host.agent = Some("helper".into());
    set(&mut host, 30, 5).warns("oscillation");
    host.agent = None;
    host.write(FILE, "timeout = 30\n").asks("oscillation");
    host.prompt("30 is right");
    host.write(FILE, "timeout = 30\n").silent();
}

#[test]
fn breaking_code_in_different_ways_to_try_the_tests_is_left_alone() {
    let mut host = host("");
    for wrong in [0, 1, 2, 3] {
        set(&mut host, 5, wrong).silent();
        host.shell("pytest", 1, RED).silent();
        set(&mut host, wrong, 5).silent();
        host.shell("pytest", 0, "1 passed in 0.1s").silent();
    }
}

#[test]
fn a_cycle_is_halted_only_if_its_results_are_unchanged() {
    let calls = ["docker compose down", "docker compose up -d", "npm run seed", "cat app.log"];
    for length in 2..=4 {
        let mut host = host("gates: { repeat-call: off }");
        let mut cycle = calls[..length].iter().cycle();
        cycle.by_ref().take(3 * length - 1).for_each(|line| host.shell(line, 0, "ok").silent());
        host.shell(cycle.next().unwrap(), 0, "ok").warns("3 times with unchanged results");
        host.shell(calls[0], 0, "ok").asks("andon oscillation");
        host.shell("docker compose build", 0, "ok").silent();
        for round in 0..4 {
            for call in &calls[..length] {
                host.shell(call, 0, &format!("round {round}")).silent();
            }
        }
    }
}

#[test]
fn attempts_that_leave_no_net_change_warn_and_in_strict_halt() {
    let others = "fix-loop: off, oscillation: off, plan-required: off";
    for profile in ["standard", "strict"] {
        let mut host = host(&format!("profile: {profile}\ngates: {{ {others} }}"));
        host.shell("pytest", 1, RED).silent();
        for n in 1..=3 {
            set(&mut host, 5, n).silent();
            set(&mut host, n, 5).silent();
            let heard = host.shell("pytest", 1, RED);
            if n == 3 { _ = heard.warns("no net change") } else { heard.silent() }
        }
        if profile == "strict" {
            set(&mut host, 5, 9).asks("andon convergence-stall");
            host.prompt("go on");
        }
        set(&mut host, 5, 9).silent();
    }
}

#[test]
fn forced_turns_count_only_if_nothing_changes() {
    let mut host = host("");
    for n in 5..10 {
        host.stop("More to do.").silent();
        set(&mut host, n, n + 1).silent();
    }
    for _ in 0..5 {
        host.prompt("<task-notification>done</task-notification>");
        host.stop("Waiting.").silent();
    }
    (0..2).for_each(|_| host.stop("Stuck.").silent());
    host.stop("Stuck.").allowed().tells_user("no net change");
    host.read(FILE).warns("convergence-stall");
}

#[test]
fn unattended_and_strict_the_forced_turns_are_ended() {
    let mut host = host("profile: strict");
    host.attended = false;
    assert_eq!([0; 4].map(|_| host.stop("Stuck.").ended_turn), [false, false, false, true]);
}
