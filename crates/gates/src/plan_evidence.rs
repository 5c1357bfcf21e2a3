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
               contradiction blocks, and it blocks a reversible plan too. A citation that does \
               not resolve, or a check that never ran, is a note.",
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
    let with = |wanted: fn(&Evidence) -> bool| {
        Vec::from_iter(plan.assessment.evidence.iter().filter(|item| wanted(item)))
    };
    let false_claims = with(|item| item.status == Status::Contradicted);
    let suspects = with(|item| item.suspect);
    let mut findings = Vec::new();
    if !false_claims.is_empty() {
        let remedy = match false_claims.iter().any(|claim| claim.kind == EvidenceKind::NoMatches) {
            true => "Run the search, paste its real output, and take what it finds into account.",
            false => "Run the search, and paste its real output.",
        };
        findings.push(Finding::new(listed(&false_claims, "contradicted"), remedy));
    }
    if !suspects.is_empty() {
        let cited = suspects.iter().filter(|item| item.kind == EvidenceKind::Citation).count();
        let remedy = match cited {
            0 => "Run the check and report what it shows, or say that it is still to be run.",
            _ if cited == suspects.len() => {
                "Correct the reference, or say that the plan creates it."
            }
            _ => "Correct the references, and run each check that the plan reports.",
        };
        findings.push(Finding::note(listed(&suspects, "in doubt"), remedy));
    }
    findings.into_iter().map(|finding| about(cx, plan, finding)).collect()
}

fn listed(evidence: &[&Evidence], state: &str) -> String {
    let sentence = |item: &&Evidence| {
        let stop = if item.detail.ends_with(['.', '?']) { "" } else { "." };
        format!("line {} {}{stop}", item.line, item.detail)
    };
    let mut lines = Vec::from_iter(evidence.iter().take(MOST_LISTED).map(sentence));
    match evidence.len().saturating_sub(MOST_LISTED) {
        0 => {}
        1 => lines.push(format!("1 more line is {state}.")),
        more => lines.push(format!("{more} more lines are {state}.")),
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use andon_core::input::Start;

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
        for survey in
            ["$ grep -rn discount src\n(no matches)", "$ psql -f wrong_carts\n7 carts are wrong"]
        {
            let plan = plan_with_section("Information Retrieved", &format!("```\n{survey}\n```"));
            scenario(&GATE, "").submit_plan(&plan).silent();
        }
    }

    #[test]
    fn what_is_only_in_doubt_is_a_note_even_in_strict() {
        let mut session = scenario(&GATE, STRICT);
        session.start(Start::Fresh);
        let plan = plan_with("of the cart once.", "at src/cart.py:40, then add a migration.");
        assert_snapshot!(transcript([session.submit_plan(&plan)]), @r#"
        > SubmitPlan
        [before: to agent]
        andon plan-evidence: line 20 validates with `pytest -k total`, but it has not run in this session.
        line 24 cites src/cart.py:40, but that file has 2 lines.
        Correct the references, and run each check that the plan reports.
        [before: to user]
        andon: this plan has 1 warning.
        - plan-evidence: line 20 validates with `pytest -k total`, but it has not run in this session. line 24 cites src/cart.py:40, but that file has 2 lines.
        andon: this plan is irreversible: line 24 adds a migration ("Round the total at src/cart.py:40, then add a migration."). Unverified: the evidence on lines 20 and 24.
        "#);
        session.shell("pytest -q -k total", 1, "1 failed");
        session.submit_plan(PLAN).silent();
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
