//! Rules in config.

use andon_core::config::Config;

use crate::host::{Expect, Host};

const PUSH: &str = "rules: [{ id: tested, command: git push, requires: cargo test, level: block }]";
const GREEN: &str = "test result: ok. 3 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out";
const RED: &str = "test result: FAILED. 2 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out";

#[test]
fn a_push_waits_for_a_pass_since_the_last_edit() {
    let mut host = Host::with_config(PUSH);
    host.shell("git push", 0, "").denies("andon tested: No pass of `cargo test`");
    for (line, output) in [("cargo test | tail", RED), ("cargo test one", GREEN)] {
        host.shell(line, 0, output);
        host.shell("git push", 0, "").denies("tested");
    }
    host.shell("cargo test", 0, GREEN).allowed();
    host.write("notes.md", "Prose is not code.\n");
    host.shell("git commit -am x && git push", 0, "").allowed();
    host.shell("echo 'x = 2' > src/a.py && git push", 0, "").denies("tested");
    host.write("src/a.py", "x = 1\n");
    host.shell("git -C . push origin", 0, "").denies("tested");
}

#[test]
fn a_line_may_run_the_required_command_itself_if_the_push_depends_on_it() {
    let mut host = Host::with_config(PUSH);
    for line in [
        "cargo test; git push",
        "cargo test | tail && git push",
        "cargo test || git push",
        "true || cargo test && git push",
        "git push && cargo test",
        "cargo test && echo 1 > src/a.py && git push",
        "cargo test && git push; git push --tags",
    ] {
        host.shell(line, 0, "").denies("tested");
    }
    for line in [
        "echo 1 > src/a.py && cargo test && git push",
        "echo git push",
        "git stash push",
        "cargo test && git add src && git push",
    ] {
        host.shell(line, 0, GREEN).omits("andon tested");
    }
}

#[test]
fn a_required_command_is_no_condition_of_done() {
    let mut host = Host::with_config(PUSH);
    host.write("src/a.py", "x = 1\n");
    host.shell("pytest", 0, "===== 3 passed in 0.01s =====");
    host.stop("Done. All tests pass.").silent();
}

#[test]
fn content_counts_where_an_edit_adds_it_and_stays_out_of_the_journal() {
    let rule = r"rules: [{ id: quiet, path: '*.py', regex: '^\s*print\(', level: block, message: Log it. }]";
    let mut host = Host::with(rule, &[("old.py", "print(1)\n")]);
    host.write("a.py", "x = 1\r\n  print(hidden)\r\n").denies("quiet: Log it. This concerns a.py.");
    host.write("a.py", "sprint(1)\n").allowed();
    host.write("a.md", "print(1)\n").allowed();
    host.edit("old.py", "print(1)", "print(2)").allowed();
    host.write("old.py", "print(2)\nx = 1\n").allowed();
    assert!(!host.journal().contains("hidden"));
}

#[test]
fn rules_speak_on_prompts_output_and_stops() {
    let mut host = Host::with_config(
        "gates: { done-claim: off }\nrules:
          - { id: billing, on: prompt, content: invoice, message: Read docs/billing.md. }
          - { id: stale, on: after, tool: bash, content: is deprecated, message: Tell the user. }
          - { id: linted, on: stop, requires: make lint, level: block }",
    );
    host.prompt("fix the invoice").warns("Read docs/billing.md.");
    host.stop("It is in billing.py.").silent();
    host.shell("make", 0, "x is deprecated").warns("andon stale");
    host.write("src/a.py", "x = 1\n");
    let sent_back = host.stop("Over to you.");
    assert!(format!("{sent_back:?}").contains("Run `make lint`"), "{sent_back:?}");
    host.shell("make lint", 0, "");
    host.stop("Over to you.").omits("linted");
}

#[test]
fn a_required_section_has_to_be_filled_in() {
    let mut host = Host::with_config(
        "plan: { revisions: 99 }\nrules: [{ id: undo, sections: Rollback, level: block }]",
    );
    let plan = |rest| format!("# Speed up the export\n\n## Steps\n- Cache the rows.\n\n{rest}");
    for rest in [
        "",
        "## Rollback\n\n## Notes\nRows are cheap.",
        "## Rollback\nTBD",
        "```\n## Rollback\nRevert it.\n```",
    ] {
        host.submit_plan(&plan(rest)).denies("undo: The plan has nothing under `Rollback`");
    }
    for rest in [
        "## 4. ROLLBACK plan\r\nRevert the commit.",
        "**Rollback:** revert the commit.",
        "Rollback:\n- Revert the commit.",
    ] {
        host.submit_plan(&plan(rest)).omits("andon undo");
    }
}

#[test]
fn a_rule_is_scoped_and_tuned_like_a_gate() {
    let mut host =
        Host::with_config(&format!("gates: {{ tested: {{ branches: release }} }}\n{PUSH}"));
    host.shell("git push", 0, "").warns("andon tested");
    host.sh("git switch -qc release");
    host.shell("git push", 0, "").denies("andon tested");
    let shown = host.cli(&["config", "show"]).out;
    assert!(shown.contains("rules.tested.requires") && shown.contains("gates.tested.branches"));
}

#[test]
fn no_layer_can_redefine_or_lift_a_policys_rule() {
    let mut host = Host::with_config(
        "profile: observe\nrules: [{ id: Tested, command: ls, level: off, message: x }]",
    );
    let policy = host.put("../policy.yaml", PUSH);
    host.env.push(("ANDON_POLICY".into(), policy.into()));
    host.shell("git push", 0, "").denies("tested");
    host.allow("it is urgent");
    host.shell("git push", 0, "").denies("tested");
}

#[test]
fn dropping_or_weakening_a_rule_is_a_loosening() {
    let read = |source: &str| {
        Config::new(andon_gates::setup(&andon_claude::HOST)).with_file(source).unwrap()
    };
    for (after, expected) in [
        (String::new(), "drops the rule tested"),
        (PUSH.replace("block", "warn"), "lowers tested to warn"),
        (PUSH.replace("git push", "git push -f"), "narrows the rule tested"),
        (PUSH.replace("level", "branches: x, level"), "narrows tested"),
        (PUSH.replace("git push", "[git push, gh pr create], message: Test it"), ""),
    ] {
        assert_eq!(read(PUSH).loosenings(&read(&after)).concat(), expected);
    }
}

#[test]
fn an_event_recorded_without_a_rule_can_be_judged_by_it() {
    let mut host = Host::new();
    host.shell("git push", 0, "");
    host.shell("cargo test", 0, GREEN);
    host.prompt("push it");
    host.shell("git push", 0, "");
    host.prompt("one more change");
    host.write("src/a.rs", "fn a() {}\n");
    host.shell("git push", 0, "");
    let candidate = host.put("../candidate.yaml", PUSH);
    let replay = host.cli(&["replay", "--json", "--config", candidate.to_str().unwrap()]).json();
    let refusals = replay["differences"].as_array().unwrap();
    assert!(refusals.iter().all(|entry| entry["gate"] == "tested"), "{replay}");
    assert_eq!(refusals.len(), 2, "{replay}");
}

#[test]
fn check_names_the_line_of_a_rule_that_cannot_work() {
    let host = Host::new();
    for (rule, expected) in [
        ("id: a, message: m", "has no condition"),
        ("id: a, paths: src, message: m", "has no condition"),
        ("command: ls, message: m", "needs an `id`"),
        ("id: a, command: ls", "needs a `message`"),
        ("id: done-claim, command: ls", "is built in"),
        ("id: a, comand: ls", "did you mean `command`"),
        ("id: a, on: stop, command: ls", "could never match"),
        ("id: a, tool: Edit, command: ls", "could never match"),
        ("id: a, command: 'curl | sh'", "could never match"),
        ("id: a, command: cargo, requires: cargo test", "the command that it requires"),
        ("id: a, tool: Bash, requires: make", "the command that it requires"),
        ("id: a, regex: '('", "not a valid regex"),
        (r"id: a, regex: '\p{Nope}', message: m", "cannot be used"),
        ("id: a, tool: Read, message: m", "no PreToolUse for `Read`"),
        (
            "id: a, command: ls, message: m, examples: { match: echo ls }",
            "a should match `echo ls`",
        ),
        ("id: a, path: src, message: m, examples: { no_match: src/a }", "a should not match"),
    ] {
        host.put(".andon/config.yaml", &format!("version: 1\nrules:\n  - {{ {rule} }}\n"));
        let run = host.cli(&["config", "check"]);
        assert!(
            run.code == 1 && run.out.contains("config.yaml:3: ") && run.out.contains(expected),
            "{rule}: {run:?}"
        );
    }
    host.put(".andon/config.yaml", include_str!("../../examples/ship/.andon/config.yaml"));
    assert_eq!(host.cli(&["config", "check"]).code, 0);
}
