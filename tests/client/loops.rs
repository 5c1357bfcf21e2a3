//! A stalled loop over a test that really fails.

use crate::harness::*;

const TEST: &str = "\
const assert = require('node:assert');
require('node:test')('total', () => assert.equal(require('./total.js').total, 3));
";

pub(crate) fn guess(project: &Project, attempts: usize) -> Vec<Step> {
    project.write("total.test.js", TEST);
    let attempt = |n| {
        let edit = format!("echo 'exports.total = 2; // guess {n}' > total.js");
        [bash(&edit), bash("node --test 2>&1 | tail -40")]
    };
    (0..attempts).flat_map(attempt).collect()
}

pub(crate) fn with_node(session: Session<'_>) -> Session<'_> {
    session.env("PATH", env!("PATH")).args(&["--allowedTools", "Bash"])
}

#[test]
#[ignore = "needs the Claude Code client"]
fn it_is_warned_then_halted_then_resumed_by_the_user() {
    isolated(|project| {
        let mut script = guess(project, 4);
        let fix = || bash("echo 'exports.total = 3;' > total.js");
        script.extend([fix(), bash("cat total.js"), fix(), bash("node --test")]);
        let outcome = with_node(project.session()).answers([Answer::No, Answer::Yes]).play(script);

        outcome.after(3).assert_lacks("andon fix-loop");
        outcome.after(5).assert_has("andon fix-loop").assert_has("2 attempts");
        outcome.after(7).assert_has("(halted)").assert_has("Diagnosis: fixable");
        assert_eq!(outcome.asked.len(), 2);
        assert!(
            outcome.asked[0].reason.contains("Tried: edits to total.js"),
            "{:?}",
            outcome.asked
        );
        outcome.after(9).assert_ran().assert_has("guess 3");
        outcome.after(11).assert_ran().assert_has("/andon:reflect");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn unattended_it_ends_by_itself() {
    isolated(|project| {
        let outcome = with_node(project.session()).unattended().play(guess(project, 20));

        outcome.after(8).assert_has("andon fix-loop").assert_has("stop and report");
        assert_eq!(outcome.agent("main").len(), 11, "the third refusal ends the turn");
    });
}
