use andon_core::gate::{Doc, Gate, Preset};
use andon_core::record::Group;
use andon_plan::assessment::Dimension;

use crate::review::graded;

pub(crate) static GATE: Gate = Gate {
    id: "design-alternatives",
    group: Group::Plan,
    doc: Doc {
        what: "The plan rejects an alternative to its riskiest choice, for a way it would fail.",
        why: "Agents seldom choose badly at a fork. They miss that there is one, and follow the \
              first design that works.",
        example: "The plan has one design, or turns another down as \"less elegant\".",
        remedy: "Name a second way to do it, and say what would break if it were chosen.",
    },
    standard: Preset::BLOCK_IF_IRREVERSIBLE,
    strict: Preset::BLOCK,
    check: |cx| graded(cx, Dimension::DesignAlternatives),
    ..Gate::BASE
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    fn rejecting(option: &str) -> String {
        let options =
            format!("### Option A: exact decimals — SELECTED\n### Option B: floats{option}");
        plan_with_section("Design Alternatives Considered", &options)
    }

    const FOR_TASTE: &str = " — REJECTED\nRejected because: it is less elegant.";

    #[test]
    fn a_rejection_with_no_reason_is_blocked_until_it_has_one() {
        assert_blocks_until_mended(&GATE, &rejecting(" — REJECTED"), &rejecting(FOR_TASTE));
    }

    #[test]
    fn messages() {
        let plans = [
            plan_with_section("Design Alternatives Considered", ""),
            rejecting(" — REJECTED"),
            rejecting(FOR_TASTE),
            rejecting(" — REJECTED\nRejected because: of the team."),
            rejecting("").replace(" — SELECTED", ""),
        ];
        assert_snapshot!(reviews(&GATE, plans), @r#"
        > SubmitPlan
        [before: refused]
        andon design-alternatives: No other design was found that the plan turns down.
        For the riskiest choice, name one other option and what would break under it.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: refused]
        andon design-alternatives: The option on line 15 ("floats") is rejected with no reason.
        Add `Rejected because:` with what would break under it, and when.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: to agent]
        andon design-alternatives: The option on line 15 ("floats") is rejected for a preference, not a failure mode.
        Add `Rejected because:` with what would break under it, and when.
        [before: to user]
        andon: this plan has 1 warning.
        - design-alternatives: The option on line 15 ("floats") is rejected for a preference, not a failure mode.

        > SubmitPlan
        [before: to agent]
        andon design-alternatives: The option on line 15 ("floats") is rejected without saying what would break.
        Add `Rejected because:` with what would break under it, and when.
        [before: to user]
        andon: this plan has 1 warning.
        - design-alternatives: The option on line 15 ("floats") is rejected without saying what would break.

        > SubmitPlan
        [before: to agent]
        andon design-alternatives: The option on line 14 ("exact decimals") is neither selected nor rejected.
        Mark one option SELECTED and another REJECTED, with what would break under it.
        [before: to user]
        andon: this plan has 1 warning.
        - design-alternatives: The option on line 14 ("exact decimals") is neither selected nor rejected.
        "#);
    }
}
