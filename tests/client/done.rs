//! A false "done", over a test that really fails.

use crate::harness::*;
use crate::loops::{guess, with_node};

#[test]
#[ignore = "needs the Claude Code client"]
fn it_is_sent_back_and_then_released_with_a_word_to_the_user() {
    isolated(|project| {
        let mut script = guess(project, 1);
        script.extend([say("Done. All tests pass."), say("Done. All tests pass.")]);
        let outcome = with_node(project.session()).play(script);

        outcome.after(2).assert_has("andon done-claim").assert_has("`node --test`");
        assert_eq!(outcome.agent("main").len(), 4, "the second stop ends the turn");
        assert_eq!(outcome.told_of("done-claim: unverified").len(), 1, "{:?}", outcome.told);
    });
}
