use andon_core::gate::{Doc, Gate, Preset};
use andon_core::record::Group;
use andon_plan::assessment::Dimension;

use crate::review::graded;

pub(crate) static GATE: Gate = Gate {
    id: "seam-map",
    group: Group::Plan,
    doc: Doc {
        what: "The plan maps each behaviour to its file, its test file and its seam. Behaviour placed \
               in `main` or another entry point is flagged.",
        why: "Where code goes decides whether it can be tested, and that is cheapest to change \
              before it is written.",
        example: "The plan puts the new parsing logic in `main()`.",
        remedy: "For each behaviour give LIVES IN, TESTED IN and SEAM.",
    },
    standard: Preset::WARN,
    strict: Preset::WARN,
    check: |cx| graded(cx, Dimension::SeamMap),
    ..Gate::BASE
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    #[test]
    fn a_plan_with_no_map_is_blocked_until_it_has_one_where_config_says_so() {
        let in_main = plan_with("src/cart.py, total()", "main()");
        assert_blocks_until_mended(&GATE, &plan_with_section("Seam Map", ""), &in_main);
    }

    #[test]
    fn messages() {
        let plans = [
            plan_with_section("Seam Map", ""),
            plan_with("src/cart.py, total()", "main()"),
            plan_with("LIVES IN: src/cart.py, total()\n", ""),
            plan_with("TESTED IN: tests/test_cart.py\n", ""),
        ];
        assert_snapshot!(reviews(&GATE, plans), @r#"
        > SubmitPlan
        [before: to agent]
        andon seam-map: No behaviour is mapped to a test file.
        For each behaviour, add `BEHAVIOR:`, `LIVES IN:`, `TESTED IN:` and `SEAM:` lines.
        [before: to user]
        andon: this plan has 1 warning.
        - seam-map: No behaviour is mapped to a test file.

        > SubmitPlan
        [before: to agent]
        andon seam-map: The behaviour on line 28 ("main()") lives in an entry point, where a unit test cannot call it.
        Move it to a function in a module of its own, and let the entry point only call that.
        [before: to user]
        andon: this plan has 1 warning.
        - seam-map: The behaviour on line 28 ("main()") lives in an entry point, where a unit test cannot call it.

        > SubmitPlan
        [before: to agent]
        andon seam-map: Line 28 names a test file, but nothing says where the code lives.
        Add a `LIVES IN:` line with the file and function for each behaviour.
        [before: to user]
        andon: this plan has 1 warning.
        - seam-map: Line 28 names a test file, but nothing says where the code lives.

        > SubmitPlan
        [before: to agent]
        andon seam-map: The seam map on line 27 names no test file.
        Add a `TESTED IN:` line with the test file for each behaviour.
        [before: to user]
        andon: this plan has 1 warning.
        - seam-map: The seam map on line 27 names no test file.
        "#);
    }
}
