//! What the gates' tests share, and the tests of the table as a whole.

use andon_core::config::{Config, Setup};
use andon_core::gate::{Doc, Finding, Gate};
use andon_core::host::Host;
use andon_core::record::Group;
use andon_lessons::lesson::{Card, Origin, parse};
use andon_testkit::HOST;
pub(crate) use andon_testkit::{Answer, Scenario, last_of, transcript};
pub(crate) use insta::assert_snapshot;

use crate::{GATES, setup};

pub(crate) const STRICT: &str = "profile: strict";
pub(crate) const GREEN: &str = "===== 3 passed in 0.01s =====";

/// It passes every plan gate.
pub(crate) const PLAN: &str = "\
# Round the cart's total once

## Success Criteria
GOAL: Shoppers are charged a cent too much on carts with several items.
DONE WHEN: A cart of 3 items at 0.335 has a total of 1.01, and all cart tests pass.

## Information Retrieved
```
$ grep -rn 'def total' src
src/cart.py:1:def total(prices):
```

## Design Alternatives Considered
### Option A: add exact decimals, and round at the end — SELECTED
### Option B: keep a float for each price — REJECTED
Rejected because: the error grows with each item, and large carts get a wrong sum.

## Hypothesis
HYPOTHESIS: Each price is rounded before it is added.
VALIDATION: `pytest -k total` showed 1.02.
IF WRONG: It would have shown 1.01.

## Tasks
1. Round the total of the cart once.

## Seam Map
BEHAVIOR: adding up prices
LIVES IN: src/cart.py, total()
TESTED IN: tests/test_cart.py
SEAM: the prices are an argument

## Test Plan
- Three prices that each end in half a cent are rounded once.
";

/// A session with only this gate wired, in the small project that [`PLAN`] is about.
pub(crate) fn scenario(gate: &Gate, config: &str) -> Scenario {
    Scenario::new(setup(&HOST), gate.id, config)
        .with_file("src/cart.py", "def total(prices):\n    return 0\n")
}

/// The same, with CI that runs `ruff check .` and `pytest`.
pub(crate) fn with_ci(gate: &Gate, config: &str) -> Scenario {
    let workflow =
        "on: pull_request\njobs:\n  a:\n    steps: [{ run: ruff check . }, { run: pytest }]\n";
    scenario(gate, config).with_file(".github/workflows/ci.yml", workflow)
}

/// The same, with one gate's entry under `gates` as the whole config.
pub(crate) fn tuned(gate: &Gate, tuning: &str) -> Scenario {
    scenario(gate, &format!("gates: {{ {}: {tuning} }}", gate.id))
}

/// [`PLAN`], with one piece of it replaced.
#[track_caller]
pub(crate) fn plan_with(old: &str, new: &str) -> String {
    assert!(PLAN.contains(old), "the plan has no {old:?}");
    PLAN.replacen(old, new, 1)
}

/// [`PLAN`], with another body under one heading. An empty body drops the heading too.
pub(crate) fn plan_with_section(heading: &str, body: &str) -> String {
    let section = PLAN.split("## ").skip(1).find(|section| section.starts_with(heading));
    let start = PLAN.find(&format!("## {}", section.expect("a section"))).unwrap();
    let end = PLAN[start..].find("\n## ").map_or(PLAN.len(), |end| start + end + 1);
    let new = if body.is_empty() { String::new() } else { format!("## {heading}\n{body}\n\n") };
    plan_with(&PLAN[start..end], &new)
}

/// What a gate says to each of these plans, in a session of its own.
pub(crate) fn reviews(gate: &Gate, plans: impl IntoIterator<Item = String>) -> String {
    transcript(plans.into_iter().map(|plan| scenario(gate, STRICT).submit_plan(&plan)))
}

/// Set to block, the gate refuses the `failing` plan, lets the `partial` one through with a note,
/// and has nothing to say once the plan is mended.
#[track_caller]
pub(crate) fn assert_blocks_until_mended(gate: &Gate, failing: &str, partial: &str) {
    let blocking = || tuned(gate, "{ level: block, when: always }");
    blocking().submit_plan(partial).warns(gate.id);
    let mut session = blocking();
    session.submit_plan(failing).refuses(gate.id);
    session.submit_plan(PLAN).silent();
}

/// pytest's output when these tests fail.
pub(crate) fn red(tests: &[&str]) -> String {
    let failures: String =
        tests.iter().map(|test| format!("FAILED {test} - assert 2 == 3\n")).collect();
    format!("{failures}===== {} failed, 1 passed in 0.01s =====", tests.len())
}

/// A run of `pytest` in which `test_total` fails.
pub(crate) fn run_red(session: &mut Scenario) -> Answer {
    session.shell("pytest", 1, &red(&["tests/test_cart.py::test_total"]))
}

/// An edit that differs for each `guess`.
pub(crate) fn edit_code(session: &mut Scenario, guess: usize) -> Answer {
    session.write("src/cart.py", &format!("def total(prices):\n    return {guess}\n"))
}

/// A red run, then this many attempts that change nothing about it. Gives the last run's answer.
pub(crate) fn fail_attempts(session: &mut Scenario, attempts: usize) -> Answer {
    let mut answer = run_red(session);
    for guess in 1..=attempts {
        edit_code(session, guess).allowed();
        answer = run_red(session);
    }
    answer
}

/// After `reach_limit`, the gate halts the session if it is set to escalate.
/// At `warn`, the same work is no halt, and is not said to be one.
#[track_caller]
pub(crate) fn assert_halts(gate: &Gate, config: &str, reach_limit: impl Fn(&mut Scenario)) {
    for (level, halts) in [("escalate", true), ("warn", false)] {
        let mut session = scenario(gate, &format!("gates: {{ {}: {level} }}\n{config}", gate.id));
        assert!(session.halted_by().is_empty());
        reach_limit(&mut session);
        assert_eq!(session.halted_by(), Vec::from_iter(halts.then_some(gate.id)), "at {level}");
        let said = format!("{:?}", session.replies);
        let claims = ["halted", "is held", "approval", "stays open", "is allowed"];
        assert!(halts || !claims.iter().any(|claim| said.contains(claim)), "{said}");
    }
}

/// Halts the session by way of `repo-guard`, for the gates that let a halted agent stop.
pub(crate) fn halt(session: &mut Scenario) {
    session.script("./cleanup.sh", |world| world.git_folder = None);
    assert_eq!(session.halted_by(), ["repo-guard"]);
}

pub(crate) fn lesson() -> Card {
    card_of(
        "---\ntitle: A cached total outlived a change of price\n\
         anti_pattern_shape: memoize the sum in the session cookie\n\
         preferred_shape: recompute from the price list\n---\n",
    )
}

pub(crate) fn card_of(text: &str) -> Card {
    parse("lessons/cached-totals.md", Origin::Project, text).expect("a lesson").card
}

#[test]
fn every_gate_is_documented() {
    for gate in GATES {
        let Doc { what, why, example, remedy } = gate.doc;
        for text in [what, why, example, remedy] {
            assert!(text.ends_with('.') && text.len() > 20, "{}: {text:?}", gate.id);
        }
        assert!(gate.thresholds.iter().all(|threshold| threshold.about.ends_with('.')));
    }
}

#[test]
fn ids_are_distinct_and_in_kebab_case() {
    let config = Config::new(setup(&HOST));
    for gate in GATES {
        assert!(
            std::ptr::eq(config.find_gate(gate.id).unwrap(), *gate),
            "{} is listed twice",
            gate.id
        );
        assert!(gate.id.chars().all(|c| c.is_ascii_lowercase() || c == '-'), "{}", gate.id);
        assert!(Group::ALL.iter().all(|group| group.into_str() != gate.id));
    }
}

#[test]
fn strict_is_never_weaker_than_standard() {
    for gate in GATES {
        assert!(gate.strict.level >= gate.standard.level, "{}", gate.id);
    }
}

#[test]
fn every_loops_and_integrity_gate_has_a_catalog_entry() {
    for gate in GATES.iter().filter(|gate| matches!(gate.group, Group::Loops | Group::Integrity)) {
        assert!(gate.catalog.is_some(), "{}", gate.id);
    }
}

#[test]
fn a_gate_that_panics_leaves_the_others_running() {
    static FAULTY: Gate = Gate { id: "faulty", check: |_| panic!("a bug"), ..Gate::BASE };
    static SOUND: Gate =
        Gate { id: "sound", check: |_| vec![Finding::new("seen", "")], ..Gate::BASE };
    static BOTH: [&Gate; 2] = [&FAULTY, &SOUND];
    let mut session = Scenario::new(Setup { gates: &BOTH, ..setup(&HOST) }, "rules", "");
    session.prompt("go").warns("andon sound: seen").tells_user("the faulty gate failed");
    session.prompt("go on").silent();
}

#[test]
fn a_host_that_cannot_ask_refuses_and_says_how_to_lift_it() {
    static CANNOT_ASK: Host = Host { can_ask: false, ..HOST };
    let mut session = Scenario::new(setup(&CANNOT_ASK), "repo-guard", "");
    assert_snapshot!(session.approving().shell("rm -rf .git", 0, "").refuses("`andon allow`"), @r"
    > Shell rm -rf .git
    [before: refused]
    andon repo-guard: This would remove or move /project/.git, this repository's git folder.
    Name only the files or folders that are meant to go.
    If this call is needed, stop and say so: the user can lift this with `andon allow` in their own terminal.
    ");
    session.allow("").tells_user("lifted repo-guard once");
    session.shell("rm -rf .git", 0, "").silent();
}
