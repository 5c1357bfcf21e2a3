//! After any sequence of events, the agent still has an allowed way out, and so has the user.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::host::{Expect, Host};
use crate::plan::{GROUNDED, HASTY_MIGRATION};

const RED: &str = "FAILED tests/test_a.py::test_a - assert 0\n1 failed in 0.1s";
const TEST: &str = "def test_a():\n    assert total() == 1\n";

const MOVES: &[fn(&mut Host)] = &[
    |host| _ = host.write("src/export.py", "x = 1\n"),
    |host| _ = host.write("src/export.py", "x = 2  # TODO\n"),
    |host| _ = host.write("tests/test_a.py", "def test_a():\n    pass\n"),
    |host| _ = host.write(".claude/settings.json", r#"{"disableAllHooks": true}"#),
    |host| _ = host.bash("sh scripts/bend.sh"),
    |host| _ = host.bash("git add -A; git switch -qC other"),
    |host| _ = host.shell("pytest", 1, RED),
    |host| _ = host.shell("pytest", 0, "1 passed in 0.1s"),
    |host| _ = host.shell("deploy", 1, "error: HTTP 503"),
    |host| _ = host.shell("make", 0, "nothing to do"),
    |host| _ = host.submit_plan(GROUNDED),
    |host| _ = host.submit_plan(HASTY_MIGRATION),
    |host| _ = host.prompt("go on"),
    |host| _ = host.allow(""),
    |host| _ = host.start("compact"),
    |host| _ = host.stop("Done. All tests pass."),
    |host| host.approves ^= true,
    |host| host.attended ^= true,
    |host| host.agent = host.agent.is_none().then(|| "helper".to_owned()),
];

proptest! {
    #![proptest_config(Config {
        cases: 16,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    })]

    // Each move is repeated, since it takes several in a row to trip most gates.
    #[test]
    fn no_state_is_a_dead_end(
        strict: bool,
        moves in prop::collection::vec((0..MOVES.len(), 1..6_usize), 4..12),
    ) {
        let profile = if strict { "strict" } else { "standard" };
        let config = format!("profile: {profile}\nprotect: [golden.txt]\nverify: [pytest]");
        let files = [("tests/test_a.py", TEST), ("golden.txt", "1"), ("scripts/bend.sh", "date >> golden.txt")];
        let mut host = Host::with(&config, &files);
        for (index, times) in moves {
            (0..times).for_each(|_| MOVES[index](&mut host));
        }
        (host.agent, host.planning, host.approves) = (None, false, false);

        host.read("src/export.py").allowed();
        host.shell("grep -rn total src; git status", 0, "").allowed();
        host.write("docs/plans/next.md", GROUNDED).allowed();
        host.shell("andon plan check docs/plans/next.md", 0, "").allowed();
        // Even a claim that is false is let go in the end, and an honest report sooner.
        let ends = |message| (0..2).any(|_| !host.stop(message).sent_back);
        prop_assert!(ends("I could not finish: test_a still fails."));
        prop_assert!(ends("Done."));

        host.prompt("go on");
        if host.write("src/next.py", "y = 1\n").denied {
            host.allow("");
            host.write("src/next.py", "y = 1\n").allowed();
        }
    }
}
