//! `andon plan`.

use super::*;
use crate::host::Expect;

fn check(host: &Host, plan: impl AsRef<[u8]>) -> Value {
    host.cli_with_input(&["plan", "check", "--json", "-"], plan).json()
}

#[test]
fn check_reports_with_no_session_and_changes_nothing() {
    let host = Host::new();
    host.put("plan.md", GROUNDED);
    std::fs::remove_dir_all(host.scratch.join("andon")).unwrap();
    let run = host.cli(&["plan", "check", "--json", "plan.md"]);
    let report = run.json();
    assert_eq!(
        (run.code, &report["verdict"], &report["irreversible"]),
        (0, &"allow".into(), &true.into())
    );
    assert!(report["found"].as_object().unwrap().values().all(|found| found == true));
    assert!(report["dimensions"].as_object().unwrap().values().all(|grade| grade == "pass"));
    assert_eq!(report["evidence"][0]["status"], "confirmed");
    assert_eq!(
        host.sh("find ../andon -name '*.jsonl' -o -name plans; git status -s"),
        "?? plan.md\n"
    );
}

#[test]
fn a_blocked_plan_reads_well_and_exits_1() {
    let run = Host::new().cli_with_input(&["plan", "check", "-"], HASTY_MIGRATION);
    assert_eq!(run.code, 1);
    insta::assert_snapshot!(run.out);
}

#[test]
fn the_way_a_plan_is_typed_or_saved_does_not_change_the_verdict() {
    let host = Host::strict();
    for plan in [GROUNDED.to_owned(), without("Design Alternatives")] {
        let clean = check(&host, &plan);
        for variant in [
            format!("\u{feff}{}", plan.replace('\n', "\r\n")),
            plan.replace("\n1. ", "\n- ").replace("\n2. ", "\n- "),
            plan.replace("GOAL:", "**Goal:**").replace("DONE WHEN:", "**Done when**:"),
            plan.replace("\n#", "\n##"),
        ] {
            let report = check(&host, &variant);
            assert_eq!(report["verdict"], clean["verdict"], "{variant}");
            assert_eq!(report["dimensions"], clean["dimensions"], "{variant}");
        }
    }
}

#[test]
fn the_unfilled_template_has_no_parts() {
    let host = Host::new();
    let report = check(&host, host.cli(&["plan", "template"]).out);
    assert!(report["found"].as_object().unwrap().values().all(|found| found == false));
}

#[test]
fn unreadable_input_exits_2_and_says_why() {
    let host = Host::new();
    host.put("huge.md", &"x".repeat(2 << 20));
    host.put("empty.md", "\n");
    host.put("binary.md", "\0\0");
    for (command, file, why) in [
        ("check", "missing.md", "missing.md does not exist"),
        ("check", "src", "not a regular file"),
        ("check", "huge.md", "larger than the limit"),
        ("check", "binary.md", "not a text file"),
        ("store", "empty.md", "is empty"),
    ] {
        let run = host.cli(&["plan", command, file]);
        assert!(run.code == 2 && run.err.contains(why), "{run:?}");
    }
}

#[test]
fn a_validation_command_is_confirmed_once_it_has_run() {
    let mut host = Host::new();
    host.put("plan.md", &GROUNDED.replace("Killing an export", "`pytest tests/test_export.py`"));
    let status = |host: &Host| {
        let report = host.cli_in_session(&["plan", "check", "--json", "plan.md"]).json();
        let mut evidence = report["evidence"].as_array().unwrap().iter();
        evidence.find(|claim| claim["kind"] == "validation").unwrap()["status"].clone()
    };
    assert_eq!(status(&host), "unverified");
    host.shell("pytest tests/test_export.py 2>&1 | tail -3", 0, "1 failed in 0.1s");
    assert_eq!(status(&host), "confirmed");
}

#[test]
fn a_plan_stored_from_a_terminal_goes_to_the_next_session_of_that_work_tree() {
    let mut host = Host::new();
    host.put("plan.md", GROUNDED);
    assert_eq!(host.cli(&["plan", "store", "plan.md"]).code, 0);
    assert!(host.cli(&["plan", "show"]).out.contains("waiting for the next session"));
    assert!(!has_plan(&host));

    let main = host.cwd.clone();
    host.sh("git worktree add -q ../linked");
    host.cwd = host.scratch.join("linked");
    host.new_session("startup").omits("is in force");
    host.cwd = main;
    host.new_session("startup").warns("is in force in this session");
    host.prompt("go");
    assert!(host.cli(&["plan", "show"]).out.contains("GOAL: Customers"));
    host.new_session("startup");
    assert!(!has_plan(&host));
}

#[test]
fn store_escalates_to_a_typed_allow() {
    let mut host = Host::new();
    host.put("plan.md", HASTY_MIGRATION);
    let asks_user = [(); 3].map(|()| {
        let (heard, printed) = host.bash_output("andon plan store plan.md");
        heard.omits("goal-traceability");
        printed.contains("/andon:allow")
    });
    assert_eq!(asks_user, [false, false, true]);
    // What a scheduled prompt would send: the text, but no expansion.
    host.prompt("/andon:allow");
    host.bash("andon plan store plan.md");
    assert!(!has_plan(&host));
    host.allow("").tells_user("lifted");
    host.bash("andon plan store plan.md");
    assert_eq!(shown(&host)["overridden"][0], "goal-traceability");
}

#[test]
fn the_hook_completes_a_store_that_could_not_write() {
    let mut host = Host::new();
    host.put("good.md", GROUNDED);
    host.put("bad.md", HASTY_MIGRATION);
    host.bash("echo andon plan store good.md");
    host.bash("ANDON_HOME=/dev/null/x andon plan store bad.md").warns("was not stored");
    assert!(!has_plan(&host));
    let (_, printed) =
        host.bash_output("cd src && ANDON_HOME=/dev/null/x andon plan store ../good.md");
    assert!(printed.contains("hook will put it in force"), "{printed}");
    assert_eq!(shown(&host)["revisions"], 1);
}

#[test]
fn a_store_that_does_not_know_its_session_still_belongs_to_it() {
    let mut host = Host::new();
    host.put("plan.md", GROUNDED);
    host.bash("env -u CLAUDE_CODE_SESSION_ID andon plan store plan.md");
    assert!(has_plan(&host));
    host.new_session("startup");
    assert!(!has_plan(&host));
}
