//! What the audit prints, what it leaves alone, and the same fields in the journal and the docs.

use andon_core::catalog::{CATALOG, Entry};
use andon_gates::GATES;
use andon_text::yaml;
use serde_json::json;

use super::{found, loop_after};
use crate::host::Host;

#[test]
fn the_worst_finding_leads_and_its_command_clears_it_whatever_the_file_is_called() {
    let host = loop_after(
        r#"rm decisions.md; n="-it's \$(a)"; touch "../$n"; git add "../$n"; printf '%s\0' "$n" > dirty-*.nul"#,
    );
    let text = host.cli(&["audit"]).out;
    assert!(text.starts_with("P0 AP-9") && text.contains("Pending\nP1 AP-19"), "{text}");
    let command = &host.cli(&["audit", "--json"]).json()["findings"][0]["recovery_cmd"];
    let report = yaml::parse(&host.cli(&["audit", "--yaml"]).out).unwrap();
    let first = &report.get("ORBIT_FAILURE_REPORT").unwrap().items()[0];
    assert_eq!(command, first.get("recovery_cmd").unwrap().text().unwrap());
    host.sh(command.as_str().unwrap());
    assert_eq!(found(&host, &[]).0, ["P1 AP-19"]);
}

#[test]
fn what_files_cannot_settle_is_not_checked_and_nothing_is_run() {
    let host = loop_after(
        "echo 'RETRY_LIMIT=$(touch ran)' >> run-loop.sh; echo LOOP_BASE=--output=ran >> state.env; seal",
    );
    let report = host.cli(&["audit", "--preflight", "--json"]).json();
    for word in ["billing", "RETRY_LIMIT", "git folder is the one"] {
        let items = report["checklist"].as_array().unwrap();
        let item = items.iter().find(|item| item["item"].as_str().unwrap().contains(word));
        assert_eq!(item.unwrap()["status"], "not_checked", "{word}");
    }
    assert_eq!(host.sh("find . -name 'ran*'"), "");
}

#[test]
fn a_huge_log_keeps_its_line_numbers() {
    let host = loop_after(
        "printf '%0999d\\n' $(seq 9000) >> runner.log; echo 'NEXUS_LOOP_STATUS: X' >> runner.log",
    );
    let report = host.cli(&["audit", "--json"]).json();
    assert_eq!(report["findings"][0]["evidence"], json!([".nexus-loop/runner.log:9004"]));
}

#[test]
fn what_is_no_loop_folder_exits_2() {
    for (dir, cause) in [("nowhere", "does not exist"), ("src", "is not a loop folder")] {
        let run = Host::new().cli(&["audit", dir]);
        assert!(run.code == 2 && run.err.contains(cause), "{run:?}");
    }
}

#[test]
fn a_live_finding_has_the_same_fields_in_the_journal() {
    let mut host = Host::new();
    (0..4).for_each(|_| _ = host.shell("npm publish", 1, "npm error 403 Forbidden"));
    let journal = host.journal();
    for field in [
        r#""anti_pattern_id":"AP-1""#,
        r#""circuit_state":"OPEN""#,
        r#""retry_category":"PERMANENT""#,
    ] {
        assert!(journal.contains(field), "{field}: {journal}");
    }
}

#[test]
fn the_docs_have_every_row_of_the_catalog() {
    for entry in CATALOG {
        let is_entry = |other: &&Entry| std::ptr::eq(*other, *entry);
        let reporting = GATES.iter().filter(|gate| gate.catalog.iter().any(is_entry));
        let catching = GATES.iter().filter(|gate| gate.also_catches.iter().any(is_entry));
        let gates: Vec<String> =
            reporting.chain(catching).map(|gate| format!("`{}`", gate.id)).collect();
        let (id, class) = (entry.id.unwrap_or_default(), json!(entry.class));
        let row = format!(
            "| {id} | {} | {:?} | {} |",
            class.as_str().unwrap(),
            entry.severity,
            gates.join(", ")
        );
        assert!(include_str!("../../../docs/loops.md").contains(&row), "{row}");
    }
}
