//! Files, folders and clocks that are not as they should be.

use std::fs;

use serde_json::{Value, json};

use super::still_gates;
use crate::host::{ANDON, Expect, Host, Run};
use crate::plan::{GROUNDED, HASTY_MIGRATION, has_plan};

const LESSON: &str = "# Calibrate the spectrometer cold\n\nIt drifts.\n";
const ON_TOPIC: &str = "Calibrate the spectrometer";

#[test]
fn a_torn_or_garbled_journal_keeps_what_is_whole() {
    let mut host = Host::new();
    host.submit_plan(GROUNDED).allowed();
    let mut bytes = fs::read(host.journal_path()).unwrap();
    bytes.extend(b"\xff\x00\x00\n[1]\n{\"checkpoint\":7}\n{\"v\":1,\"event\":{\"at\":1,\"ki");
    fs::write(host.journal_path(), bytes).unwrap();
    host.prompt("go on").silent();
    assert!(has_plan(&host));
    for command in ["status", "log", "stats"] {
        assert_eq!(host.cli(&[command]).code, 0, "{command}");
    }
}

#[test]
fn a_full_disk_blocks_nothing_and_is_reported() {
    let host = Host::strict();
    let call = json!({ "tool_name": "ExitPlanMode", "tool_input": { "plan": HASTY_MIGRATION } });
    let mut shell = host.in_session("sh");
    shell.args(["-c", "ulimit -f 0; exec andon hook"]);
    let run = Run::of(shell, host.payload("PreToolUse", call).to_string().as_bytes());
    assert_eq!((run.code, &run.json()["hookSpecificOutput"]), (0, &Value::Null));
    assert!(run.json()["systemMessage"].as_str().unwrap().contains("cannot be written"));
}

#[test]
fn a_home_that_cannot_be_written_blocks_nothing_and_a_missing_one_is_made() {
    let mut host = Host::new();
    host.env.retain(|(name, _)| name != "ANDON_HOME");
    host.env.push(("HOME".into(), "/dev/null".into()));
    host.submit_plan(HASTY_MIGRATION).allowed().tells_user("nothing is being checked");
    host.submit_plan(HASTY_MIGRATION).silent();
    let missing = host.scratch.join("not/there");
    host.env.push(("HOME".into(), missing.into()));
    still_gates(&mut host);
}

#[test]
fn a_deleted_working_folder_stops_nothing() {
    let mut host = Host::new();
    host.sh("mkdir gone");
    let mut payload = host.payload("UserPromptSubmit", json!({ "prompt": "go on" }));
    payload["cwd"] = json!(host.cwd.join("gone"));
    let mut shell = host.in_session("sh");
    shell.args(["-c", "cd gone && rmdir ../gone && andon hook && andon status"]);
    let run = Run::of(shell, payload.to_string().as_bytes());
    assert!(run.out.is_empty() && run.err.contains("current folder cannot be read"), "{run:?}");
    still_gates(&mut host);
}

#[test]
fn a_clock_that_jumps_trips_no_cap_and_holds_no_circuit_for_ever() {
    for shift in ["9", "0."] {
        let mut host = Host::with_config("budget: { wall_clock: 2h }");
        (0..4).for_each(|_| _ = host.shell("deploy", 1, "error: HTTP 401 Unauthorized"));
        // What is recorded moves far into the future, or back to 1970.
        let moved = host
            .journal()
            .lines()
            .filter(|line| !line.contains("\"checkpoint\""))
            .map(|line| {
                let mut record: Value = serde_json::from_str(line).unwrap();
                let at: f64 = format!("{shift}{}", record["event"]["at"]).parse().unwrap();
                record["event"]["at"] = json!(at as u64);
                format!("{record}\n")
            })
            .collect::<String>();
        fs::write(host.journal_path(), moved).unwrap();
        host.start("resume");
        host.prompt("go on");
        host.shell("deploy", 0, "done").allowed();
    }
}

#[test]
fn data_from_a_newer_andon_is_reported_and_left_as_it_is() {
    let lesson = format!("---\nversion: 99\n---\n{LESSON}");
    let mut host =
        Host::with("version: 99\nprofile: observe", &[(".andon/lessons/new.md", &lesson)]);
    host.put(host.journal_path(), &(host.journal() + "{\"v\":99,\"novel\":true}\n"));
    host.prompt(ON_TOPIC)
        .tells_user("not version 99")
        .tells_user("new.md")
        .tells_user("a newer andon");
    still_gates(&mut host);
    assert!(host.journal().contains("\"novel\""));
}

#[test]
fn conflict_markers_are_named_and_hide_nothing_else() {
    let conflict = "<<<<<<< HEAD\nprofile: strict\n=======\nprofile: observe\n>>>>>>> other\n";
    let files = [(".andon/lessons/torn.md", conflict), (".andon/lessons/whole.md", LESSON)];
    let mut host = Host::with(conflict, &files);
    let heard = host.prompt(ON_TOPIC);
    heard
        .warns("whole")
        .tells_user("config.yaml:1: an unresolved merge conflict")
        .tells_user("torn.md");
    still_gates(&mut host);
}

#[test]
fn a_pipe_a_device_or_a_link_loop_is_never_waited_on() {
    let places = [
        ".andon/config.yaml",
        ".andon/lessons/odd.md",
        ".andon/categories/odd.yaml",
        ".claude/settings.json",
        ".nexus-loop/goal.md",
        "docs/plans/odd.md",
        "tests/test_odd.py",
        "decisions.md",
        "../session-2.jsonl",
    ];
    for make in ["mkfifo", "ln -s /dev/zero", "loop"] {
        let mut host = Host::with("", &[(".andon/lessons/whole.md", LESSON)]);
        let each =
            format!("for f in {}; do mkdir -p $(dirname $f); {make} $f; done", places.join(" "));
        host.sh(&format!("loop() {{ ln -s $(basename $1) $1; }}; {each}"));
        host.new_session("startup");
        host.prompt(ON_TOPIC).warns("whole").tells_user("config.yaml");
        host.shell("sed -i s/a/b/ docs/plans/odd.md tests/test_odd.py", 0, "").omits("deadline");
        host.start("compact").omits("deadline");
        still_gates(&mut host);
        assert_eq!(host.cli(&["plan", "check", "docs/plans/odd.md"]).code, 2);

        host.sh(&format!("loop() {{ ln -s $(basename $1) $1; }}; rm $0; {make} $0")
            .replace("$0", host.journal_path().to_str().unwrap()));
        host.prompt("go on").allowed().tells_user("nothing is being checked");
    }
}

#[test]
fn an_id_with_dots_reaches_nothing_outside_its_folder() {
    let mut host = Host::with("profile: standard", &[("secret.md", "# Keep\n\nMine.\n")]);
    host.session = "../../../escaped".into();
    host.start("startup");
    host.bash("touch x");
    still_gates(&mut host);
    for command in ["show", "confirm", "retire"] {
        assert_ne!(host.cli(&["lesson", command, "../../secret"]).code, 0, "{command}");
    }
    host.cli(&["lesson", "add", "--title", "../../../escaped", "--body", "A spectrometer drifts."]);
    let found = host.sh("find .. -name '*escaped*' -not -path '*/lessons/*'; git diff --name-only");
    assert_eq!(found, "");
}

#[test]
fn spaces_and_other_scripts_work_in_every_path() {
    let mut host =
        Host::with("protect: ['受け入れ tests']", &[("受け入れ tests/é a.py", "assert 1\n")]);
    host.sh("mv ../project '../mon projet é'");
    host.cwd = host.scratch.join("mon projet é");
    let home = host.scratch.join("家 home");
    host.env.push(("ANDON_HOME".into(), home.into()));
    host.new_session("startup");
    host.cli_with_input(&["lesson", "add"], LESSON);
    host.prompt(ON_TOPIC).warns("lesson-recall");
    host.bash("cd '受け入れ tests' && sed -i s/1/2/ é\\ a.py").denies("pinned-files");
    host.put("docs/plans/le plan é.md", GROUNDED);
    host.bash(&format!("'{ANDON}' plan store 'docs/plans/le plan é.md'")).allowed();
    assert!(has_plan(&host));
}
