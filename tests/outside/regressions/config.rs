//! Config means what it says. Each threshold's direction is tested beside the table of gates.

use crate::host::{Expect, Host};

#[test]
fn easing_a_threshold_is_asked_about_and_tightening_it_is_not() {
    for (tuning, eases) in [
        ("circuit: { cooldown_seconds: 1 }", true),
        ("circuit: { cooldown_seconds: 900 }", false),
        ("repeat-call: { window: 2 }", true),
        ("repeat-call: { window: 20 }", false),
        ("plan-required: { block_after_files: 9 }", true),
        ("plan-required: { note_after_files: 0 }", false),
        ("fix-loop: { stalled_attempts: 0 }", true),
        ("fix-loop: { iterations: 9 }", false),
    ] {
        let mut host = Host::with_config("version: 1");
        let written = host.write(".andon/config.yaml", &format!("gates: {{ {tuning} }}"));
        assert_eq!(written.asked, eases, "{tuning}");
    }
}

#[test]
fn a_value_that_looks_like_a_number_keeps_its_text() {
    for (branch, lookalike) in [("1.10", "1.1"), ("1e3", "1000"), ("0x1F", "31"), ("2.0", "2")] {
        let config =
            format!("gates: {{ plan-required: {{ level: block, branches: [{branch}] }} }}");
        let mut host = Host::with_config(&config);
        host.sh(&format!("git switch -qc {lookalike}"));
        host.write("src/a.py", "x = 1\n").allowed();
        host.sh(&format!("git switch -qc {branch}"));
        host.write("src/a.py", "x = 2\n").denies("plan-required");
        assert!(host.cli(&["config", "show"]).out.contains(branch), "{branch}");
    }
}
