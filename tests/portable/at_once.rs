//! Processes that run at the same time. On Windows a lock, or an open file, shuts the others out.

use andon_claude::simulation::save;
use serde_json::json;

use crate::machine::{ANDON, Machine};

fn at_once<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = (0..count).map(|n| scope.spawn(move || work(n))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn hooks_that_race_all_answer_and_are_all_recorded() {
    let machine = Machine::new("protect: [tests]");
    let heard = at_once(8, |thread| {
        let ask = |n: usize| {
            let input = json!({ "command": format!("echo {thread}-{n} > tests/test_price.py") });
            let id = format!("toolu_{thread}_{n}");
            let call = json!({ "tool_name": "Bash", "tool_input": input, "tool_use_id": id });
            machine.host.event("PreToolUse", call).unwrap()
        };
        Vec::from_iter((0..5).map(ask))
    });
    for reply in heard.iter().flatten() {
        assert!(reply.denied || reply.asked, "{reply:#?}");
    }
    let log = machine.run(ANDON, &["log", "--json", "-n", "100"]);
    assert_eq!(log.out.matches("\"pinned-files\"").count(), 40, "{log:#?}");
}

#[test]
fn writers_of_one_lesson_lose_none_of_each_others_changes() {
    let machine = Machine::new("");
    let lesson = machine.host.cwd.join(".andon/lessons/cold.md");
    save(&lesson, "# Calibrate the spectrometer cold\n\nIt drifts.\n").unwrap();
    let trigger = |n| format!("calibrate-{n}");
    at_once(8, |n| {
        let run = machine.run(ANDON, &["lesson", "confirm", "cold", "--command", &trigger(n)]);
        assert_eq!(run.code, 0, "{run:#?}");
    });
    let text = std::fs::read_to_string(lesson).unwrap();
    assert!((0..8).all(|n| text.contains(&trigger(n))), "{text}");
}
