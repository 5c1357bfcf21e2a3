//! `andon explain`, `andon log` and `andon completions`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use andon_gates::GATES;

use crate::allow::blocked;
use crate::host::{ANDON, Host, Run};

#[test]
fn the_lines_offered_for_each_gate_are_valid_config_with_the_values_in_force() {
    let host = Host::with_config("gates: { plan-required: { note_after_files: 9 } }");
    for gate in GATES {
        let explained = host.cli(&["explain", gate.id, "--json"]).json();
        host.put("lines.yaml", explained["config"].as_str().unwrap());
        assert_eq!(host.cli(&["config", "check", "lines.yaml"]).code, 0, "{}", gate.id);
    }
    let out = host.cli(&["explain", "Plan_Required"]).out;
    assert!(out.contains("note_after_files: 9 (project config, line 1)"), "{out}");
}

#[test]
fn a_wrong_id_gets_a_suggestion() {
    for command in [&["explain", "done-clam"][..], &["log", "--gate", "done-clam"]] {
        let run = Host::new().cli(command);
        assert!(run.code == 2 && run.err.contains("did you mean `done-claim`?"), "{run:?}");
    }
}

#[test]
fn the_latest_decision_is_explained_and_a_brief_is_passed_over() {
    let mut host = blocked();
    host.enter_plan_mode();
    let out = host.cli(&["explain"]).out;
    for part in
        ["Write pinned", "pinned-files  denied  at level block", "severity=", "/andon:allow"]
    {
        assert!(out.contains(part), "{part}: {out}");
    }
}

#[test]
fn the_log_is_filtered_by_gate_session_count_and_work_tree() {
    let mut host = blocked();
    host.new_session("startup");
    host.write("pinned", "new");
    host.enter_plan_mode();
    let count = |host: &Host, flags: &[&str]| {
        let run = host.cli(&[&["log", "--json"], flags].concat());
        run.json()["decisions"].as_array().unwrap().len()
    };
    let flags = [&[][..], &["-n", "1"], &["--session", "session-1"], &["--gate", "plan-brief"]];
    assert_eq!(flags.map(|flags| count(&host, flags)), [2, 1, 1, 1]);
    host.cwd = host.scratch.clone();
    assert_eq!([count(&host, &[]), count(&host, &["--all"])], [0, 2]);
}

#[test]
fn following_prints_what_is_decided_later() {
    let host = blocked();
    let mut log = host.in_terminal(ANDON);
    let mut log = log.args(["log", "-f", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(log.stdout.take().unwrap()).lines();
    let first = lines.next().unwrap().unwrap();
    host.allow("later");
    let second = lines.next().unwrap().unwrap();
    log.kill().and_then(|()| log.wait()).unwrap();
    assert!(first.contains("denied") && second.contains(r#""reason":"later""#), "{second}");
}

#[test]
fn logged_text_cannot_steer_a_terminal() {
    let host = blocked();
    let journal = host.journal().replace(r#""message":""#, r#""message":"\u001b[2J\u009b\u202e"#);
    host.put(host.journal_path(), &journal);
    for command in [&["log"][..], &["log", "--json"], &["explain"], &["explain", "--json"]] {
        let out = host.cli(command).out;
        assert!(out.contains("\u{fffd}[2J\u{fffd}\u{fffd}") && !out.contains('\u{1b}'), "{out}");
    }
}

#[test]
fn no_color_beats_forced_colour() {
    let host = blocked();
    let is_coloured = |variables: &[&str]| {
        let mut log = host.in_terminal(ANDON);
        log.arg("log").envs(variables.iter().map(|name| (name, "1")));
        Run::of(log, b"").out.contains('\u{1b}')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn bash_completes_a_command() {
    let script = "source <(andon completions bash); COMP_WORDS=(andon expl) COMP_CWORD=1; \
                  _andon andon expl andon; echo $COMPREPLY";
    assert_eq!(Host::new().sh(script), "explain\n");
}
