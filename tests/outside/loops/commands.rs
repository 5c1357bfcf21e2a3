//! `andon diagnose`, `andon status` and `andon reset`.

use crate::host::{Expect, Host};

fn red(failing: &[&str]) -> String {
    let lines: String =
        failing.iter().map(|test| format!("FAILED {test} - assert 1 == 2\n")).collect();
    format!("{lines}{} failed, 3 passed in 0.10s\n", failing.len())
}

const A: &str = "tests/test_a.py::test_one";
const ALSO_A: &str = "tests/test_a.py::test_two";
const B: &str = "tests/test_b.py::test_one";

/// A session that has made three attempts at one failure.
fn halted() -> Host {
    let mut host = Host::new();
    for attempt in 0..4 {
        host.write("src/export.py", &format!("x = {attempt}\n"));
        host.shell("pytest", 1, &red(&[A]));
    }
    host
}

#[test]
fn one_run_is_read_from_a_pipe_with_no_session() {
    let run = Host::new().cli_with_input(&["diagnose", "--json"], red(&[A]));
    let report = run.json();
    assert_eq!((run.code, &report["passed"], &report["failed"]), (0, &3.into(), &1.into()));
    assert_eq!(report["failures"][0]["path"], "tests/test_a.py");
    assert_eq!(
        (&report["diagnosis"], &report["decision"]),
        (&"fixable".into(), &"continue".into())
    );
}

#[test]
fn text_that_does_not_say_is_unknown() {
    for text in ["", "collected 9 items\n", "hello\n"] {
        assert_eq!(
            Host::new().cli_with_input(&["diagnose", "--json"], text).json()["result"],
            "unknown"
        );
    }
}

#[test]
fn earlier_iterations_give_the_trend_and_the_decision() {
    let host = Host::new();
    let cases: [(&str, &[&[&str]], &str, i32); 6] = [
        ("standard", &[&[A], &[A], &[A]], "same_failure", 0),
        ("standard", &[&[A], &[A], &[A], &[A]], "same_failure", 1),
        ("standard", &[&[A], &[A, ALSO_A]], "new_failure_same_file", 0),
        ("strict", &[&[A, ALSO_A], &[A]], "same_failure", 0),
        ("strict", &[&[A], &[A]], "same_failure", 1),
        ("strict", &[&[A, ALSO_A], &[B]], "new_failure_new_file", 1),
    ];
    for (profile, runs, trend, code) in cases {
        let (last, earlier) = runs.split_last().unwrap();
        let saved = (0..).zip(earlier).map(|(n, run)| host.put(format!("{n}.log"), &red(run)));
        let saved: Vec<String> =
            saved.map(|path| format!("--previous={}", path.display())).collect();
        let mut arguments = vec!["diagnose", "--json", "--profile", profile];
        arguments.extend(saved.iter().map(String::as_str));
        let run = host.cli_with_input(&arguments, red(last));
        assert_eq!((&run.json()["trend"], run.code), (&trend.into(), code), "{profile} {runs:?}");
    }
}

#[test]
fn with_no_input_it_reports_on_the_session() {
    let run = halted().cli_in_session(&["diagnose"]);
    assert_eq!(run.code, 1);
    insta::assert_snapshot!(run.out);
}

#[test]
fn status_shows_a_halt_and_a_reset_from_the_terminal_clears_it() {
    let mut host = halted();
    assert_eq!(host.cli(&["status", "--json"]).json()["loops"][0]["state"], "halted");
    assert!(host.cli(&["status"]).out.contains("test_one"));
    assert_eq!(host.cli(&["reset"]).code, 0);
    assert!(host.cli(&["status"]).out.contains("none open"));
    host.write("src/export.py", "x = 9\n").silent();
}

#[test]
fn an_unknown_session_is_a_wrong_call() {
    let run = Host::new().cli(&["status", "--session", "nobody"]);
    assert!(run.code == 2 && run.err.contains("nobody"), "{run:?}");
}

#[test]
fn the_agents_own_reset_is_put_to_the_user_and_works_from_a_sandbox() {
    let mut host = halted();
    host.bash("andon status; echo andon reset").allowed();
    host.bash("cd src && andon reset").asks("settings-guard");
    host.write("src/export.py", "x = 9\n").asks("fix-loop");
    host.approves = true;
    host.bash("ANDON_HOME=/dev/null/x andon reset").asks("settings-guard");
    host.write("src/export.py", "x = 9\n").silent();
}

#[test]
fn status_shows_circuits_and_caps() {
    let mut host = Host::with_config("budget: { tokens_per_run: 2M }");
    for attempt in 0..4 {
        host.shell(&format!("deploy --try {attempt}"), 1, "error: HTTP 401 Unauthorized");
    }
    let status = host.cli(&["status"]).out;
    for line in ["Circuit:  OPEN, 4 like errors", "tokens_per_run: 0% of 2M", "Halted:   circuit"] {
        assert!(status.contains(line), "{status}");
    }
}
