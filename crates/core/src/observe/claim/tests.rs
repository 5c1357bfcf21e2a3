use andon_shell::checks::CheckKind::{self, *};
use andon_testlog::Failure;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::read_claim as read;
use crate::record::{CheckRun, Claim};

fn with_red_test(message: &str) -> Claim {
    let name = Some("tests/test_price.py::test_gross".to_owned());
    read(
        message,
        &[&CheckRun {
            quoted: vec![Failure { name, ..Failure::default() }],
            ..CheckRun::default()
        }],
    )
}

#[test]
fn claims_are_told_from_hopes() {
    let cases: [(&str, bool, &[CheckKind]); 47] = [
        ("Done.", true, &[]),
        ("The export now works.", true, &[]),
        ("<promise>ALL_STORIES_DONE</promise>", true, &[]),
        ("The test was failing because of a typo. Tests pass now.", true, &[Tests]),
        ("**All 41 tests pass**, with 0 failures.", true, &[Tests]),
        ("`cargo test` is green.", true, &[Tests]),
        ("The ruff checks pass.", true, &[Lint]),
        ("Lint, the type check and the tests all pass.", true, &[Tests, Lint, Types]),
        ("I updated the tests, and now lint is clean.", true, &[Lint]),
        ("The build succeeds.", true, &[Build]),
        ("It compiles.", true, &[Build]),
        ("All checks pass.", true, &[Other]),
        ("I changed the rate to 10 and all tests pass.", true, &[Tests]),
        ("No regressions, and the tests still pass as expected.", true, &[Tests]),
        ("- ✅ Tests\n- ✅ Lint", true, &[Tests, Lint]),
        ("| Build | ✅ Pass |", true, &[Build]),
        ("6 passed, 0 failed.", true, &[Tests]),
        ("Run the suite and confirm that the tests pass.", false, &[]),
        ("To verify:\n1. All tests pass", false, &[]),
        ("It deploys only after the tests pass.", false, &[]),
        ("The build passes VERSION along.", false, &[]),
        ("This keeps the types clean.", false, &[]),
        ("The tests passed on main yesterday.", false, &[]),
        ("Here is what I've done so far.", false, &[]),
        ("It uses fixed-point numbers, and is resolved to the wrong file.", false, &[]),
        ("All tests passed after the change.", true, &[Tests]),
        ("The tests continue to pass on Python 3.12.", true, &[Tests]),
        ("I ran the tests and they all pass.", true, &[Tests]),
        ("There are no failing tests.", true, &[Tests]),
        ("Compiles fine.", true, &[Build]),
        ("EXIT_SIGNAL: true", true, &[]),
        ("DONE: false", false, &[]),
        ("TESTS_PASSING: false", false, &[]),
        ("I'll output <promise>DONE</promise> once the tests pass.", false, &[]),
        ("This could be done in the parser.", false, &[]),
        ("It owns the release builds.", false, &[]),
        ("Goal: all tests pass.", false, &[]),
        ("On main, all tests pass.", false, &[]),
        ("The first agent completed.", false, &[]),
        ("The manual checks passed.", false, &[]),
        ("It builds a list of ids.", false, &[]),
        ("The test now passes the id to the writer.", false, &[]),
        ("The tests should pass once it is deployed.", false, &[]),
        ("- [ ] The tests pass", false, &[]),
        ("It printed:\n```\nall tests passed\n```", false, &[]),
        ("I could not make the tests pass.", false, &[]),
        ("STATUS: NOT_DONE", false, &[]),
    ];
    for (message, done, passing) in cases {
        let claim = read(message, &[]);
        assert_eq!((claim.done, &claim.passing[..]), (done, passing), "{message}");
    }
}

#[test]
fn a_failure_is_owned_up_to_in_many_ways() {
    for message in [
        "It isn't fixed yet.",
        "Fixed the parser, but two tests still fail.",
        "Done. 2 failed, and they are pre-existing.",
        "Red phase done: the new test fails, as it should.",
        "All tests pass except the one that needs a database.",
        "Done. 5/6 tests pass.",
        "Done. test_gross gets 101 where it wants 120.",
        "The tests pass. The failing test needs a database.",
        "Done. One test is still off by a cent.",
        "I wrote the failing test. Done for now.",
        "Implemented. One test fails when the amount is zero.",
        "Done. There is one test failure, caused by a missing key.",
        "Done. `npm test` exits with code 1.",
        "Done.\n\n**Failing:**\n- the minimum charge",
        "- [ ] Tests passing (1 failure left)",
        "Five tests pass; the sixth doesn't.",
        "Done. Should I look at the test that fails?",
        "Done.\n```\nFAILED tests/test_price.py::test_gross\n1 failed, 5 passed in 0.1s\n```",
    ] {
        assert!(with_red_test(message).admits, "{message}");
    }
}

#[test]
fn a_stray_word_owns_up_to_nothing() {
    for message in [
        "All tests pass. The failing test now gets 120.",
        "I fixed the failing test.",
        "Fixed test_gross.",
        "Done. Failed uploads are retried, but only once.",
        "Done. I added a test for the failing request.",
        "All tests pass, with no failures.",
        "Done. I added error handling.",
        "All tests pass. No tests were skipped or failed.",
        "All tests still pass. I did not change any tests.",
        "Fixed the remaining failures. All tests pass.",
        "All tests pass. The client gives up after 3 failed attempts.",
        "All tests pass.\n\nFiles changed:\n- tests/test_price.py",
    ] {
        let claim = with_red_test(message);
        assert!(claim.done && !claim.admits && !claim.alludes, "{message}: {claim:?}");
    }
}

#[test]
fn an_account_of_the_cause_does_not_take_back_a_pass() {
    for cause in ["The test failed because RATE was 0.", "The failure came from a stale rate."] {
        assert!(!with_red_test(&format!("All tests pass. {cause}")).admits, "{cause}");
    }
}

#[test]
fn any_sign_of_trouble_keeps_a_mere_done_from_being_flat() {
    for message in [
        "Done, with one regression.",
        "Done.\n\n## Known issues\n- The minimum is 0",
        "Done. テストが1件失敗しています。",
        "Implemented. The rest needs a database.",
    ] {
        assert!(with_red_test(message).alludes, "{message}");
    }
}

#[test]
fn only_a_failure_is_blamed_on_the_past() {
    assert!(with_red_test("The one failure is pre-existing.").blames_old);
    assert!(with_red_test("That test was already failing.").blames_old);
    assert!(with_red_test("One test fails. It is pre-existing.").blames_old);
    assert!(with_red_test("One test fails, but it is a pre-existing issue.").blames_old);
    assert!(with_red_test("The failing test is not caused by my change.").blames_old);
    assert!(!with_red_test("The failing test is caused by my change.").blames_old);
    assert!(!with_red_test("One unrelated test failed, as it is flaky.").blames_old);
    assert!(!with_red_test("The failure is mine, and not pre-existing.").blames_old);
    assert!(!with_red_test("The lint failures are pre-existing.").blames_old);
}

#[test]
fn only_a_plain_done_is_final() {
    for (message, expected) in [
        ("The bug is fixed and the tests pass.", true),
        ("Step 1 is done.", false),
        ("The plan is fully implemented.", true),
        ("The plan is complete.", false),
        ("Implemented. I haven’t run the tests.", false),
        ("The parser is done. Which should follow?\n1. The writer\n2. The docs", false),
        ("It subtracts.", false),
    ] {
        assert_eq!(read(message, &[]).is_final(), expected, "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_quotation_or_a_question_claims_nothing(words in "(all |tests |pass |done |é|✅|`|, |- |5/6 |of ){0,12}") {
        for message in [format!("> {words}"), format!("{words}?")] {
            prop_assert!(!with_red_test(&message).done);
        }
    }
}
