//! A token cap, counted from the transcripts that the client really writes.

use crate::harness::*;

/// Each scripted reply uses 150 tokens.
const CONFIG: &str = "budget: { tokens_per_run: 400 }";
const STEPS: usize = 20;

#[test]
#[ignore = "needs the Claude Code client"]
fn a_token_cap_stops_an_unattended_session() {
    isolated(|project| {
        project.write(".andon/config.yaml", CONFIG);
        // The pause lets the transcript catch up.
        let script = (0..STEPS).map(|n| bash(&format!("sleep 0.3; touch {n}.txt")));
        let outcome = project.session().unattended().mode("bypassPermissions").play(script);

        let made = |n: usize| project.repo.join(format!("{n}.txt")).exists();
        assert!(made(1) && !made(3));
        outcome.after(3).assert_has("andon budget: the cap is reached");
        assert!(outcome.agent("main").len() <= 6);
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_subagent_that_only_reads_is_ended_too() {
    isolated(|project| {
        project.write(".andon/config.yaml", CONFIG);
        let reads = (0..STEPS).map(|n| bash(&format!("sleep 0.3; echo {n}")));
        let outcome = project.session().unattended().play([subagent("Look around", reads)]);

        assert!(outcome.agent("Look around").len() <= 7);
        outcome.after(0).assert_has("andon budget: (halted)");
    });
}
