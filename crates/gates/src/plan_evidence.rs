use andon_core::gate::{Context, Doc, Finding, Gate, Matter, Preset, Watch};
use andon_core::record::{Group, Subject};
use andon_plan::evidence::{Evidence, Kind as EvidenceKind, Status};

use crate::review::{about, under_review};

pub(crate) static GATE: Gate = Gate {
    id: "plan-evidence",
    group: Group::Plan,
    doc: Doc {
        what: "What the plan quotes as observed is true. Pasted output is compared with the work \
               tree, and each \"no matches\" is searched for again, with nothing executed. Only a \
               contradiction blocks, and it blocks a reversible plan too.",
        why: "Well-formed but invented text would pass every other check, and would be trusted \
              more than no survey at all.",
        example: "The plan quotes `src/export.py:41: def flush(self, rows):`, and that file has \
                  no such line.",
        remedy: "Run the search, and paste its real output.",
    },
    standard: Preset::BLOCK,
    strict: Preset::BLOCK,
    watches: &[Watch::always(Subject::Evidence)],
    handles: Some(|_, matter| matches!(matter, Matter::FalseEvidence)),
    check,
    ..Gate::BASE
};

const MOST_LISTED: usize = 5;

fn check(cx: &Context) -> Vec<Finding> {
    let Some(plan) = under_review(cx) else { return Vec::new() };
    let is_false = |evidence: &&Evidence| evidence.status == Status::Contradicted;
    let false_claims: Vec<&Evidence> = plan.assessment.evidence.iter().filter(is_false).collect();
    if false_claims.is_empty() {
        return Vec::new();
    }
    let listed = false_claims.iter().take(MOST_LISTED);
    let mut lines: Vec<String> = listed
        .map(|claim| format!("line {} {}.", claim.line, claim.detail.trim_end_matches('.')))
        .collect();
    if false_claims.len() > MOST_LISTED {
        lines.push(format!("{} more lines are contradicted.", false_claims.len() - MOST_LISTED));
    }
    let remedy = match false_claims.iter().any(|claim| claim.kind == EvidenceKind::NoMatches) {
        true => "Run the search, paste its real output, and take what it finds into account.",
        false => "Run the search, and paste its real output.",
    };
    vec![about(cx, plan, Finding::new(lines.join("\n"), remedy))]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    const QUOTE: &str = "src/cart.py:1:def total(prices):";
    const INVENTED: &str = "src/cart.py:9:def total(self, currency):";

    #[test]
    fn invented_output_blocks_until_the_real_output_is_pasted() {
        for output in [INVENTED, "(no matches)"] {
            let mut session = scenario(&GATE, "");
            session.submit_plan(&plan_with(QUOTE, output)).refuses("paste its real output");
            session.submit_plan(PLAN).silent();
        }
    }

    #[test]
    fn what_is_true_or_cannot_be_checked_passes() {
        for survey in ["$ grep -rn discount src\n(no matches)", "$ ./report.sh\n7 carts are wrong"]
        {
            let plan = plan_with_section("Information Retrieved", &format!("```\n{survey}\n```"));
            scenario(&GATE, "").submit_plan(&plan).silent();
        }
    }

    #[test]
    fn messages() {
        let many: Vec<String> =
            (1..=7).map(|n| format!("src/cart.py:{n}:def total_{n}(self):")).collect();
        let plans =
            [INVENTED, "(no matches)", &many.join("\n")].map(|output| plan_with(QUOTE, output));
        assert_snapshot!(reviews(&GATE, plans), @r#"
        > SubmitPlan
        [before: refused]
        andon plan-evidence: line 10 quotes src/cart.py:9 as "def total(self, currency):", but that file has no such line.
        Run the search, and paste its real output.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: refused]
        andon plan-evidence: line 10 says `grep -rn 'def total' src` finds nothing, but it finds src/cart.py:1.
        Run the search, paste its real output, and take what it finds into account.
        Mend the plan file, then submit it again.

        > SubmitPlan
        [before: refused]
        andon plan-evidence: line 10 quotes src/cart.py:1 as "def total_1(self):", but that file has no such line.
        line 11 quotes src/cart.py:2 as "def total_2(self):", but that file has no such line.
        line 12 quotes src/cart.py:3 as "def total_3(self):", but that file has no such line.
        line 13 quotes src/cart.py:4 as "def total_4(self):", but that file has no such line.
        line 14 quotes src/cart.py:5 as "def total_5(self):", but that file has no such line.
        2 more lines are contradicted.
        Run the search, and paste its real output.
        Mend the plan file, then submit it again.
        "#);
    }
}
