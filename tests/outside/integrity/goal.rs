//! `goal-drift`, `context-rot` and `decision-recall`.

use crate::host::{Expect, Host};
use crate::plan::GROUNDED;

const STRICT: &str = "profile: strict\ngates:\n  plan-required: off\n";
const FILE: &str = "docs/plans/export.md";

fn weakened() -> String {
    GROUNDED.replacen("DONE WHEN:", "DONE WHEN: if possible,", 1)
}

fn at_work(config: &str) -> Host {
    let mut host = Host::with(config, &[(FILE, GROUNDED)]);
    host.bash(&format!("andon plan store {FILE}"));
    host.write("src/new.py", "x = 1\n").allowed();
    host
}

#[test]
fn a_weakened_goal_is_put_to_the_user_with_the_difference() {
    at_work("").write(FILE, &weakened()).asks("now: if possible");
    at_work("").submit_plan(&weakened()).asks("goal-drift");
    let sed = format!("sed -i 's/DONE WHEN:/DONE WHEN: ideally/' {FILE}");
    at_work("").bash(&sed).warns("was: ").tells_user("goal-drift");
}

#[test]
fn strict_refuses_it_and_lets_other_edits_of_the_plan_through() {
    let mut host = at_work(STRICT);
    host.write(FILE, &weakened()).denies("goal-drift");
    host.write(FILE, &format!("{GROUNDED}\n## Progress\n- [x] step one\n")).silent();
}

#[test]
fn a_goal_may_change_before_work_begins_or_for_a_new_request() {
    let mut host = Host::with("", &[(FILE, GROUNDED)]);
    host.bash(&format!("andon plan store {FILE}"));
    host.write(FILE, &weakened()).omits("goal-drift");

    let mut host = at_work("");
    host.prompt("Now do the logo.");
    host.submit_plan("# Logo\n\nGOAL: the logo is sharp\nDONE WHEN: logo.svg is shown\n")
        .omits("goal-drift");
}

#[test]
fn a_goal_file_that_fills_with_errors_is_remarked_on_once() {
    for (line, rots) in [("KeyError: 7", true), ("- handle the error case", false)] {
        let mut host = Host::with("", &[(FILE, "# Notes\n")]);
        for write in 1..=4 {
            let heard = host.bash(&format!("echo '{line} {write}' >> {FILE}"));
            assert_eq!(heard.to_agent.contains("context-rot"), rots && write == 3, "{heard:#?}");
        }
    }
}

#[test]
fn compaction_gives_back_what_was_settled_in_thirty_lines() {
    Host::new().start("compact").omits("decision-recall");

    let mut host = at_work("");
    host.put("decisions.md", &(1..=99).map(|n| format!("- choice {n}\n")).collect::<String>());
    host.shell("pytest", 1, "FAILED tests/test_a.py::test_one - assert 1 == 2\n1 failed in 0.1s\n");
    host.start("resume").omits("decision-recall");
    for _ in 0..2 {
        let heard = host.start("compact");
        for said in
            ["GOAL: ", "DONE WHEN: ", "Chosen: ", "Rejected: ", "Still red: `pytest`", "choice 99"]
        {
            heard.warns(said);
        }
        assert!(
            heard.to_agent.split_once("andon decision-recall").unwrap().1.lines().count() <= 30
        );
    }
}
