//! Lessons reaching the agent: `lesson-push`, `lesson-recall` and `lesson-integration`.

use serde_json::json;

use crate::host::{Expect, Host};
use crate::plan::GROUNDED;

const WEBHOOK: &str = "\
---
title: Payment webhooks arrive twice
anti_pattern_shape: \"credit-on-arrival: crediting the invoice whenever a payment webhook arrives\"
preferred_shape: record the webhook's event id first, and skip ids already recorded
surface_trigger_keywords: [webhook, idempotency, duplicate payment, invoice]
---
The payment provider retries a webhook that times out, so invoices were credited twice.
";
const RELATED: &str = "Add a handler for the payment webhook that credits the invoice";
const LESSON: &str = ".andon/lessons/webhooks-arrive-twice.md";

fn with_lesson(config: &str, more_front_matter: &str) -> Host {
    let lesson = WEBHOOK.replacen("---\n", &format!("---\n{more_front_matter}\n"), 1);
    Host::with(config, &[(LESSON, &lesson)])
}

#[test]
fn categories_and_directives_reach_each_new_context_and_no_index_does() {
    let mut host = with_lesson("", "");
    host.greeting.warns("andon lesson-push").warns("session-boundary-state").omits("webhook");
    assert!(host.greeting.to_agent.len() < 2000);
    host.start("resume").silent();
    host.cli(&["lesson", "promote", "webhooks-arrive-twice", "--line", "Deduplicate webhooks."]);
    host.start("compact").warns("single-design").warns("Deduplicate webhooks.");
    host.agent = Some("helper".into());
    host.event("SubagentStart", json!({})).warns("single-design");
}

#[test]
fn among_300_lessons_a_related_prompt_gets_three_at_most_once_until_compaction() {
    let host = with_lesson("", "");
    for n in 0..299 {
        let text = match n % 60 {
            0 => WEBHOOK.replace("twice", &format!("twice in region r{n}")),
            _ => {
                format!("# Widget w{n} needs gasket g{n}\n\nIt leaked coolant c{n} without one.\n")
            }
        };
        host.put(format!(".andon/lessons/more/n{n}.md"), &text);
    }
    host.prompt("Rename the header component").silent();
    let heard = host.prompt(RELATED);
    heard.warns("not the user's words").warns("Avoid: credit-on-arrival").warns("Prefer: record");
    heard.warns("File: .andon/lessons/");
    assert_eq!(heard.to_agent.matches("andon lesson-recall").count(), 3);
    host.prompt(RELATED).silent();
    host.start("compact");
    assert_eq!(host.prompt(RELATED), heard);
}

#[test]
fn long_lessons_crowd_each_other_out_rather_than_lose_their_shapes() {
    let host = Host::new();
    for n in 0..3 {
        let long = WEBHOOK.replace("arrives\"", &format!("arrives {}\"", "again ".repeat(200)));
        let long = long
            .replace("recorded\n", &format!("{}\nlast_confirmed: 2001-01-01\n", "é ".repeat(500)));
        host.put(format!(".andon/lessons/{}{n}.md", "long-name-".repeat(9)), &long);
    }
    let said = host.prompt(RELATED).to_agent;
    assert_eq!(said.matches("Prefer: record").count(), 1, "{said}");
    assert!(said.chars().count() < 2000, "{said}");
}

#[test]
fn a_file_edited_by_hand_is_seen_at_the_next_prompt() {
    let host = with_lesson("", "");
    let prompt = "Calibrate the spectrometer prism";
    host.prompt(prompt).silent();
    host.put(LESSON, "# Calibrate the spectrometer prism cold\n\nA warm prism drifts.\n");
    host.prompt(prompt).warns("webhooks-arrive-twice");
}

#[test]
fn an_issue_that_the_agent_reads_brings_lessons_up() {
    let mut host = with_lesson("", "");
    host.prompt("fix #123").silent();
    host.shell("cat notes.txt", 0, RELATED).silent();
    host.shell("gh issue view 123", 0, RELATED).warns("may bear on the issue");
    host.agent = Some("helper".into());
    host.tool("mcp__github__get_issue", json!({ "number": 123 }), RELATED).warns("the issue");
}

#[test]
fn a_notification_is_not_a_request() {
    let host = with_lesson("", "");
    host.prompt(&format!("<task-notification>\n{RELATED}\n</task-notification>")).silent();
}

#[test]
fn a_path_a_command_or_an_error_brings_its_lesson_up_once() {
    let triggers = "paths: [src/export.py]\ncommands: [stripe listen]\nerrors: [duplicate key]";
    let host = || with_lesson("", triggers);
    host().read("src/export.py").warns("this file");
    host().shell("head src/export.py", 0, "").warns("this file");
    host().shell("cd src; stripe listen --all", 0, "").warns("this command");
    host().shell("./run", 1, "ERROR: Duplicate key 7").warns("this error");

    let mut host = host();
    host.shell("echo stripe listen", 0, "stripe listen").silent();
    host.shell("grep -r 'duplicate key' docs", 0, "docs/a.md: duplicate key").silent();
    host.edit("src/export.py", "flush", "drain").warns("this file");
    host.edit("src/export.py", "add", "append").silent();
}

#[test]
fn a_guard_refuses_the_matching_call_once_and_never_a_read() {
    let guard = "guard: true\npaths: [src/export.py]\ncommands: [stripe trigger]";
    let mut host = with_lesson("", guard);
    host.shell("stripe listen", 0, "").silent();
    host.shell("stripe trigger invoice.paid", 0, "").denies("credit-on-arrival").denies("repeat");
    host.shell("stripe trigger invoice.paid", 0, "").silent();
    host.prompt(RELATED).silent();

    let mut host = with_lesson("", guard);
    host.read("src/export.py").warns("this file");
    host.edit("src/export.py", "flush", "drain").denies("lesson-recall");
    host.edit("src/export.py", "flush", "drain").silent();
}

#[test]
fn an_old_lesson_is_marked_until_it_is_confirmed() {
    let host = with_lesson("", "last_confirmed: 2001-02-03");
    host.prompt(RELATED).warns("Stale");
    assert_eq!(host.cli(&["lesson", "confirm", "webhooks-arrive-twice"]).code, 0);
    host.start("compact");
    host.prompt(RELATED).warns("webhooks-arrive-twice").omits("Stale");
}

#[test]
fn a_bad_file_is_reported_once_and_hides_nothing() {
    let host = with_lesson("", "");
    host.put(".andon/lessons/torn.md", "# A\n<<<<<<< HEAD\nx\n=======\ny\n>>>>>>> other\n");
    host.prompt(RELATED).warns("webhooks-arrive-twice").tells_user("torn.md");
    host.prompt(RELATED).silent();
}

#[test]
fn starter_lessons_can_be_switched_off() {
    let prompt = "Collect the review findings in memory and write them in one batch at the end";
    Host::new().prompt(prompt).warns("findings-lost-on-exit");
    Host::with_config("lessons: { starters: false }").prompt(prompt).silent();
}

#[test]
fn a_lesson_outlives_its_worktree_while_plans_stay_apart() {
    let mut host = Host::new();
    let main = host.cwd.clone();
    host.sh("git worktree add -q ../linked");
    host.cwd = host.scratch.join("linked");
    host.submit_plan(GROUNDED).allowed();
    assert_eq!(host.cli_with_input(&["lesson", "add"], WEBHOOK).code, 0);

    host.cwd = main;
    host.sh("git worktree remove --force ../linked");
    host.new_session("startup");
    host.prompt(RELATED).warns("credit-on-arrival");
    assert!(!crate::plan::has_plan(&host));
}

#[test]
fn the_hook_shares_a_lesson_that_a_sandboxed_command_could_not() {
    let mut host = Host::new();
    host.put("note.md", WEBHOOK);
    host.bash("ANDON_HOME=/dev/null/x andon lesson add < note.md");
    host.sh("git worktree add -q ../linked");
    host.cwd = host.scratch.join("linked");
    host.new_session("startup");
    host.prompt(RELATED).warns("credit-on-arrival");
}

#[test]
fn a_drafted_plan_brings_lessons_up() {
    let draft = format!("# Payment webhook\n\n1. {RELATED}.\n");
    with_lesson("", "").write("docs/plans/pay.md", &draft).warns("may bear on the plan");
}

#[test]
fn a_cited_lesson_has_to_be_answered_in_the_alternatives() {
    let citing = format!("---\nfsi_entries_consulted: [webhooks-arrive-twice]\n---\n{GROUNDED}");
    let answering = citing.replace(
        "## Hypothesis",
        "### Option C: credit-on-arrival — REJECTED\n\
         Rejected because: a retried call would be counted twice.\n\n## Hypothesis",
    );
    with_lesson("", "").submit_plan(&citing).warns("andon lesson-integration");

    let mut host = with_lesson("profile: strict", "");
    host.submit_plan(&citing).denies("andon lesson-integration").denies("credit-on-arrival");
    host.submit_plan(&answering).allowed().omits("lesson-integration");
    assert!(host.journal().contains(r#""outcome":"heeded""#));
}

#[test]
fn a_command_trigger_knows_other_spellings_and_the_projects_tasks() {
    for (wanted, line, fires) in [
        ("pytest", "uv run python -m pytest -q", true),
        ("pytest -x", "python3 -m pytest tests -x", true),
        ("python -m pytest", "pytest", true),
        ("pytest", "make check", true),
        ("jest", "npm test", true),
        ("npm test", "npm run test", true),
        ("alembic upgrade", "python -m alembic upgrade head", true),
        ("pytest -x", "make check", false),
        ("pytest", "pip install pytest", false),
        ("pytest", "npm test", false),
        ("alembic upgrade", "python -m alembic history", false),
    ] {
        let mut host = with_lesson("", &format!("commands: [{wanted}]"));
        host.put("Makefile", "check:\n\tpython -m pytest\n");
        host.put("package.json", r#"{"scripts": {"test": "jest --ci"}}"#);
        let said = host.shell(line, 0, "").to_agent;
        assert_eq!(said.contains("this command"), fires, "{wanted} in {line}");
    }
}

#[test]
fn a_plans_files_and_design_bring_lessons_up() {
    let steps: String =
        (0..60).map(|n| format!("- Update view v{n} and its test t{n}.\n")).collect();
    let plan = |more: &str| format!("# Quarterly work\n\n{more}\n\n## Steps\n{steps}");
    let draft = |front, more| with_lesson("", front).write("docs/plans/q.md", &plan(more));
    draft("", "").omits("lesson-recall");
    draft("", "## Approach\nTake a webhook.").warns("may bear on the plan");
    draft("paths: [billing/**]", "Edit `billing/hooks.py`.").warns("may bear on the plan");
    draft("paths: [billing/**]", "Edit `shop/hooks.py`.").omits("lesson-recall");
}

#[test]
fn a_plan_cannot_take_the_anti_pattern_of_a_lesson_that_the_session_was_shown() {
    let picking = GROUNDED.replace("### Option A: ", "### Option A: credit-on-arrival, and ");
    assert_ne!(picking, GROUNDED);
    let mut host = with_lesson("profile: strict", "commands: [stripe listen]");
    host.shell("stripe listen", 0, "").warns("credit-on-arrival");
    host.submit_plan(&picking).denies("is the anti-pattern of lesson `webhooks-arrive-twice`");
    host.submit_plan(GROUNDED).allowed().omits("lesson-integration");
}

#[test]
fn an_incident_that_is_filed_through_a_tool_suggests_a_lesson() {
    let file =
        |labels| Host::new().tool("mcp__github__issue_write", json!({ "labels": labels }), "#7");
    file(json!(["bug", "Incident"])).warns("/andon:reflect");
    file(json!(["bug"])).silent();
}
