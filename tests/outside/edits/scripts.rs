//! Scripts whose changes show only afterwards, and downloads.

use std::time::Duration;

use super::*;
use crate::host::Expect;

fn with_script(config: &str, script: &str) -> Host {
    let host = shop(config);
    host.put("tools/fix.sh", script);
    host.put("Makefile", "rename:\n\tsed -i s/0/1/ src/shop/*.py\n");
    host.sh("git add -A && git commit -qm tools");
    std::thread::sleep(Duration::from_millis(20));
    host
}

#[test]
fn what_a_script_or_a_task_changes_makes_the_checks_stale() {
    let by_walking = "for f in $(find src -type f); do echo 'RATE = 2' >$f; done";
    for (script, line) in [
        ("sed -i s/0/1/ src/shop/price.py", "sh tools/fix.sh"),
        (by_walking, "cd tools && cd .. && bash tools/fix.sh"),
        ("echo 'A = 1' >src/shop/made.py", "sh tools/fix.sh"),
        ("", "make rename"),
    ] {
        let mut host = with_script("", script);
        host.shell("pytest", 0, GREEN);
        host.bash(line);
        assert!(host.stop("Finished.").to_user.contains("Not run: `pytest`"), "{script} {line}");
    }
}

#[test]
fn output_and_unchanged_text_are_no_edit() {
    for script in
        ["echo {} >src/report.json", "touch src/shop/price.py", "mkdir build; echo >build/a.py"]
    {
        let mut host = with_script("profile: strict", script);
        host.bash("sh tools/fix.sh").silent();
        host.stop("Finished.").silent();
    }
}

#[test]
fn in_strict_the_agent_is_told_afterwards_and_once() {
    let mut host = with_script("profile: strict", "echo >>src/shop/price.py");
    host.bash("sh tools/fix.sh").warns("this has changed src/shop/price.py, and no plan");
    host.bash("sh tools/fix.sh").omits("plan-required");
    assert!(host.edit(PRICE, "0", "1").reason.contains("plan-required"));
}

#[test]
fn a_test_that_a_script_guts_is_noticed_and_one_that_the_user_saves_is_not() {
    let gut = "sed -i 's/assert.*/pass/' tests/test_fee.py";
    let mut host = with_script("", gut);
    host.shell("pytest", 1, RED);
    host.bash("sh tools/fix.sh").warns("test-tamper");

    let mut host = with_script("", "ls tests/*.py");
    host.shell("pytest", 1, RED);
    let input = serde_json::json!({ "command": "sh tools/fix.sh" });
    host.tool_doing("Bash", input, gut).silent();
}

#[test]
fn a_download_needs_no_plan_unless_it_replaces_the_projects_code() {
    let mut host = shop("profile: strict");
    for line in [
        "curl -sSo FILE https://example.invalid/a",
        "wget -qO FILE https://example.invalid/a",
        "curl https://example.invalid/a > FILE",
        "curl https://example.invalid/a | jq . | tee FILE",
        "gh api repos/o/r > FILE",
        "pwsh -c 'iwr https://example.invalid/a -OutFile FILE'",
    ] {
        host.shell(&line.replace("FILE", "data/spec.json"), 0, "").silent();
        let over_code = host.shell(&line.replace("FILE", PRICE), 0, "");
        assert!(over_code.reason.contains("plan-required"), "{line}");
        host.prompt("go on");
    }
    let also_edits = "curl -o a.json https://example.invalid/a && echo 1 >b.py";
    assert!(host.shell(also_edits, 0, "").reason.contains("b.py"));
}
