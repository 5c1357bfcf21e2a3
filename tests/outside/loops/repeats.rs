//! The same call, for the same output.

use andon_claude::simulation::{HookOutcome, Ran};
use serde_json::json;

use crate::host::{Expect, Host};

fn install(host: &mut Host) -> HookOutcome {
    host.shell("npm install", 0, "up to date")
}

#[test]
fn it_warns_at_three_halts_after_four_and_an_edit_clears_it() {
    let mut host = Host::new();
    install(&mut host).silent();
    let described = json!({ "command": "npm install", "description": "Once more" });
    host.call("Bash", described, |_| Ok(Ran::shell(0, "up to date"))).unwrap().silent();
    install(&mut host).warns("same result 3 times");
    install(&mut host).warns("(halted)");
    install(&mut host).asks("andon repeat-call");
    host.shell("npm ls", 0, "app").silent();
    host.write("package.json", "{}").silent();
    install(&mut host).silent();
}

#[test]
fn a_change_that_is_no_edit_earns_one_more_try() {
    let mut host = Host::new();
    (0..4).for_each(|_| _ = install(&mut host));
    host.shell("npm cache clean --force", 0, "").silent();
    install(&mut host).allowed();
    install(&mut host).asks("repeat-call");
}

#[test]
fn strict_warns_at_two_and_halts_after_three_until_the_user_speaks() {
    for code in [0, 1] {
        let mut host = Host::strict();
        let run = |host: &mut Host| host.shell("docker build .", code, "no space");
        run(&mut host).silent();
        run(&mut host).warns("2 times");
        run(&mut host).warns("(halted)");
        run(&mut host).asks("repeat-call");
        host.prompt("go on");
        run(&mut host).silent();
    }
}

#[test]
fn polling_and_reading_get_one_note_and_no_halt() {
    for (command, code, output) in [
        ("gh run view 7", 0, "in_progress"),
        ("gh pr checks 7", 8, "build\tpending"),
        ("kubectl get job import", 0, "0/1"),
        ("sleep 30; ./progress.sh", 0, "40%"),
        ("curl -s localhost:8000/job", 0, "{}"),
        ("git status", 0, "clean"),
    ] {
        let mut host = Host::new();
        for n in 1..=7 {
            host.shell("sleep 5", 0, "").silent();
            let heard = host.shell(command, code, output);
            if n == 3 { _ = heard.warns("single blocking wait") } else { heard.silent() }
        }
    }
    let mut host = Host::new();
    let notes =
        (0..6).map(|_| host.read("src/export.py")).filter(|answer| !answer.allowed().is_silent());
    assert_eq!(notes.count(), 1);
}

#[test]
fn a_check_on_a_timer_is_polling() {
    let mut host = Host::new();
    host.tool("CronCreate", json!({ "prompt": "sync it" }), "Scheduled.");
    for _ in 0..6 {
        host.prompt("sync it");
        install(&mut host).allowed();
    }
}

#[test]
fn productive_work_is_left_alone() {
    let mut host = Host::with_config("gates: { plan-required: off }");
    (0..5).for_each(|n| host.shell("npm run migrate", 0, &format!("applied {n}")).silent());
    for n in 0..10 {
        let file = format!("src/m{n}.py");
        host.shell("grep -rl old src", 0, "src").silent();
        host.shell(&format!("mv lib/m{n}.py {file}"), 0, "").silent();
        host.write(&file, "new = 1\n").silent();
        install(&mut host).silent();
    }
    for agent in ["a", "b", "c", "d"] {
        host.agent = Some(agent.into());
        install(&mut host).silent();
    }
}

#[test]
fn a_subagents_edit_counts_for_its_parent() {
    let mut host = Host::new();
    for n in 0..5 {
        host.agent = None;
        install(&mut host).silent();
        host.agent = Some("helper".into());
        host.write("package.json", &format!("[{n}]")).silent();
    }
}

#[test]
fn repeats_far_apart_do_not_add_up() {
    let mut host = Host::new();
    for round in 0..4 {
        install(&mut host).silent();
        (0..4).for_each(|n| host.shell(&format!("cat f{round}{n}"), 0, "text").silent());
    }
}
