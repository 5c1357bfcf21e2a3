//! What is said about a plan when it is begun, written and submitted.

use serde_json::json;

use super::*;
use crate::host::Expect;

const BLOCKING: [(&str, &str); 4] = [
    ("Success Criteria", "goal-traceability"),
    ("Information Retrieved", "codebase-survey"),
    ("Design Alternatives", "design-alternatives"),
    ("Hypothesis", "hypothesis-validation"),
];

fn lacking(heading: &str) -> String {
    let cause = "## Cause\nThe worker is restarted.\n\n## Tasks";
    match heading {
        "Hypothesis" => without(heading).replace("## Tasks", cause),
        _ => without(heading).replace("LIVES IN: src/export.py", "LIVES IN: src/resume.py"),
    }
}

#[test]
fn the_brief_is_short_and_comes_once_until_it_is_forgotten() {
    let mut host = Host::new();
    let brief = host.enter_plan_mode().warns("andon plan-brief").to_agent.clone();
    assert!(brief.chars().count() < 1200, "{}", brief.len());
    host.prompt("go on").omits("plan-brief");
    host.start("compact");
    host.prompt("go on").warns("DONE WHEN");
}

#[test]
fn only_a_prompt_in_plan_mode_brings_the_brief() {
    let mut host = Host::new();
    host.prompt("hello").silent();
    host.planning = true;
    host.prompt("hello").warns("andon plan-brief");
}

#[test]
fn each_missing_step_blocks_an_irreversible_plan_until_it_is_added() {
    for (heading, gate) in BLOCKING {
        let mut host = Host::new();
        host.submit_plan(&lacking(heading)).denies(gate).denies("irreversible: line");
        host.submit_plan(GROUNDED).allowed();
        assert_eq!(shown(&host)["revisions"], 1);
    }
}

#[test]
fn a_missing_seam_map_or_test_plan_only_warns_even_in_strict() {
    Host::strict().submit_plan(&without("Seam Map")).warns("seam-map");
    Host::strict().submit_plan(&without("Test Plan")).allowed();
}

#[test]
fn a_reversible_plan_is_summed_up_for_the_user_and_blocked_only_in_strict() {
    let heard = Host::new().submit_plan(HASTY_RENAME);
    heard.warns("codebase-survey").tells_user("- goal-traceability:");
    Host::strict().submit_plan(HASTY_RENAME).denies("goal-traceability");
}

#[test]
fn a_gate_can_be_made_to_block_always_or_under_some_paths() {
    let config = "gates: { codebase-survey: { level: block, when: always, paths: ['src/**'] } }";
    let mut host = Host::with_config(config);
    let plan = HASTY_RENAME.replace("src/", "src/exporters/");
    host.submit_plan(&plan.replace("src/", "tools/")).warns("codebase-survey");
    host.submit_plan(&plan).denies("codebase-survey");
}

#[test]
fn observe_records_what_it_would_have_done_and_says_nothing() {
    let mut host = Host::with_config("profile: observe");
    host.enter_plan_mode().silent();
    host.submit_plan(HASTY_MIGRATION).silent();
    assert!(host.journal().contains(r#""action":"observed","level":"block""#));
}

#[test]
fn invented_output_blocks_even_a_reversible_plan_and_names_its_line() {
    let plan = |line: &str| format!("{HASTY_RENAME}\n```\n$ grep -rn 'def add' src\n{line}\n```\n");
    let mut host = Host::new();
    host.submit_plan(&plan("src/export.py:5:    def add(self, *rows):"))
        .denies("andon plan-evidence: line 7 quotes src/export.py:5");
    // The line has moved, which is no contradiction.
    host.submit_plan(&plan("src/export.py:50:    def add(self, row):")).allowed();
}

#[test]
fn a_false_no_matches_blocks() {
    let plan = GROUNDED.replace("grep -rn cursor src", "grep -rn writelines src");
    Host::new().submit_plan(&plan).denies("plan-evidence").denies("src/export.py");
}

#[test]
fn expected_output_and_files_to_come_are_not_evidence() {
    let more = "\n## Rollout\nCreate `src/cursor.py`. Expected output afterwards:\n\
                ```\n$ grep -rn 'class Cursor' src\nsrc/cursor.py:1:class Cursor:\n```\n";
    Host::new().submit_plan(&format!("{GROUNDED}{more}")).allowed().omits("plan-evidence");
}

#[test]
fn a_draft_gets_its_findings_at_once_and_not_again() {
    let mut host = Host::new();
    host.enter_plan_mode();
    let file = host.plan_file();
    host.write(&file, HASTY_RENAME).warns("goal-traceability").omits("will block");
    host.write(&file, HASTY_RENAME).silent();
    let moved = host.write(&file, &format!("A remark.\n\n{HASTY_RENAME}"));
    assert_eq!(moved.tells_user("this plan has warnings from goal-traceability").to_agent, "");
    let submitted = host.submit_plan(HASTY_RENAME);
    submitted.tells_user("goal-traceability");
    assert_eq!(submitted.to_agent, "");
}

#[test]
fn a_draft_that_has_become_irreversible_is_told_that_it_will_block() {
    let mut host = Host::new();
    host.write("docs/plans/a.md", HASTY_RENAME).omits("will block");
    host.write("docs/plans/a.md", HASTY_MIGRATION).warns("will block");
}

#[test]
fn plan_folders_are_watched_outside_plan_mode() {
    let mut host = Host::new();
    host.write("docs/plans/rename.md", HASTY_RENAME).warns("goal-traceability");
    host.bash(
        "mkdir -p .claude/plans; cat > .claude/plans/b.md <<'E'\n# B\n1. Rewrite everything\nE",
    )
    .warns("goal-traceability");
    host.write("docs/plans/README.md", HASTY_RENAME).silent();
    host.write("docs/guide.md", HASTY_RENAME).silent();

    let mut host = Host::with_config("plan: { folders: [design] }");
    host.write("design/rename.md", HASTY_RENAME).warns("goal-traceability");
    host.write("docs/plans/rename.md", HASTY_RENAME).silent();
}

#[test]
fn an_empty_submission_falls_back_on_the_file_written_in_this_session() {
    let mut host = Host::new();
    host.enter_plan_mode();
    host.tool("ExitPlanMode", json!({}), "").warns("there is no plan").tells_user("no plan");
    assert!(!has_plan(&host));
    let file = host.plan_file();
    host.write(&file, HASTY_MIGRATION);
    host.tool("ExitPlanMode", json!({}), "").denies("goal-traceability");
}

#[test]
fn a_plan_that_cannot_be_read_is_unverified_and_not_blocked() {
    let plan = "# エクスポートの再開\n\n## 目的\n中断されたエクスポートを最初からやり直さずに済むようにする。\n\n\
                ## 手順\n1. カーソルを保存する。\n2. 再起動したときに続きから書き込む。\n";
    Host::strict().submit_plan(plan).warns("unverified");
}

#[test]
fn a_plan_past_the_limit_is_not_checked_and_says_so() {
    Host::new().submit_plan(&"word ".repeat(300_000)).warns("larger than the limit of 1024 KB");
}
