//! What the gates on spending have in common.

use andon_core::gate::{Context, Finding, Force};

/// Holds a call that does more than read or keep notes. At other events it only warns, or ends a run that goes on.
pub(crate) fn halt_spending(cx: &Context, halt: Finding) -> Vec<Finding> {
    let halt = halt.telling_user();
    if cx.event.spending.works {
        return vec![halt];
    }
    let mut findings = Vec::new();
    if cx.session.spending.runs_on(cx.event) {
        findings.push(Finding { force: Force::Final, ..halt.clone() });
    }
    findings.push(Finding { force: Force::Preview, ..halt });
    findings
}
