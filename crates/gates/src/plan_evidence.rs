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
