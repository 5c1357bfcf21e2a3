use andon_core::gate::{Doc, Gate, Preset};
use andon_core::record::Group;
use andon_plan::assessment::Dimension;

use crate::review::graded;

pub(crate) static GATE: Gate = Gate {
    id: "test-plan",
    group: Group::Plan,
    doc: Doc {
        what: "The plan says what will be tested, and how.",
        why: "Tests chosen after the code tend to confirm what it does, not what it should do.",
        example: "The plan ends with its last edit and mentions no test.",
        remedy: "List the tests to add or run, each with what it proves.",
    },
    standard: Preset::WARN,
    strict: Preset::WARN,
    check: |cx| graded(cx, Dimension::TestPlan),
    ..Gate::BASE
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    fn plans() -> [String; 2] {
        ["", "- Run the tests."].map(|body| plan_with_section("Test Plan", body))
    }

    #[test]
    fn a_plan_with_no_tests_is_blocked_until_it_has_some_where_config_says_so() {
        let [none, vague] = plans();
        assert_blocks_until_mended(&GATE, &none, &vague);
    }

    #[test]
    fn messages() {
        assert_snapshot!(reviews(&GATE, plans()), @r#"
        > SubmitPlan
        [before: to agent]
        andon test-plan: The plan does not say what will be tested.
        Under `Test Plan`, list each test with the behaviour that it proves.
        [before: to user]
        andon: this plan has 1 warning.
        - test-plan: The plan does not say what will be tested.

        > SubmitPlan
        [before: to agent]
        andon test-plan: The testing on line 33 ("Run the tests.") names no behaviour.
        Under `Test Plan`, list each test with the behaviour that it proves.
        [before: to user]
        andon: this plan has 1 warning.
        - test-plan: The testing on line 33 ("Run the tests.") names no behaviour.
        "#);
    }
}
