//! The plan gates, as the model and the user meet them.

use crate::harness::*;

pub(crate) const GROUNDED: &str = include_str!("../../crates/cli/src/commands/demo/plan.md");
pub(crate) const HASTY: &str = "# Cursor\n\n1. Add a migration that drops the `jobs` table.\n";

pub(crate) fn with_exporter(project: &Project) {
    project.write("src/export.py", include_str!("../fixtures/export.py.txt"));
    project.commit();
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_plan_is_taught_then_sent_back_until_it_is_grounded_and_true() {
    isolated(|project| {
        with_exporter(project);
        let invented = GROUNDED.replace("def flush(self):", "def flush(self, rows):");
        let outcome = project.session().play([
            enter_plan_mode(),
            write_plan(HASTY),
            exit_plan_mode(),
            write_plan(&invented),
            exit_plan_mode(),
            write_plan(GROUNDED),
            exit_plan_mode(),
            bash("andon plan show"),
        ]);

        outcome.after(0).assert_has("andon plan-brief").assert_has("DONE WHEN");
        outcome.after(1).assert_ran().assert_has("(will block)");
        outcome.after(2).assert_denied_by("goal-traceability").assert_has("irreversible");
        outcome.after(4).assert_denied_by("plan-evidence").assert_has("line 10 quotes");
        let put_to_user: Vec<_> =
            outcome.asked.iter().filter(|call| call.tool == "ExitPlanMode").collect();
        assert_eq!((put_to_user.len(), &put_to_user[0].input["plan"]), (1, &GROUNDED.into()));
        outcome.after(7).assert_has("in force").assert_has("Revisions: 2");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn the_third_failure_is_put_to_the_user() {
    isolated(|project| {
        let outcome = project.session().mode("plan").play([
            write_plan(HASTY),
            exit_plan_mode(),
            exit_plan_mode(),
            exit_plan_mode(),
            bash("andon plan show"),
        ]);

        outcome.opening().assert_has("andon plan-brief");
        outcome.after(2).assert_denied_by("codebase-survey");
        assert_eq!(outcome.asked[0].tool, "ExitPlanMode");
        assert_eq!(outcome.told_of("Approving it overrides").len(), 1, "{:?}", outcome.told);
        outcome.after(4).assert_has("the user lifted goal-traceability");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn the_user_sees_a_summary_of_the_warnings_and_a_rejected_plan_is_dropped() {
    isolated(|project| {
        let session = project.session().mode("plan").answers([Answer::No, Answer::Yes]);
        let outcome = session.play([
            write_plan("# Rename\n\n1. Rename `add` to `append` everywhere.\n"),
            exit_plan_mode(),
            bash("andon plan show"),
        ]);

        assert!(!outcome.told_of("goal-traceability").is_empty(), "{:?}", outcome.told);
        outcome.after(2).assert_has("No plan is in force");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn only_the_user_can_let_a_failing_plan_be_stored() {
    isolated(|project| {
        project.write("plan.md", HASTY);
        let store = || bash("andon plan store plan.md");
        let outcome =
            project.session().prompt("Store it").prompt("/andon:allow a scratch table").play([
                store(),
                store(),
                store(),
                tool("Skill", serde_json::json!({ "skill": "andon:allow" })),
                store(),
                say("It is blocked."),
                store(),
            ]);

        outcome.after(2).assert_has("/andon:allow");
        outcome.after(4).assert_has("not stored");
        assert_eq!(outcome.told_of("lifted goal-traceability").len(), 1, "{:?}", outcome.told);
        outcome.after(6).assert_ran().assert_has("now in force");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn reads_and_citations_ground_a_plan_and_an_undelivered_file_reaches_the_user() {
    isolated(|project| {
        with_exporter(project);
        let (start, end) =
            (GROUNDED.find("```console").unwrap(), GROUNDED.find("`Exporter` keeps").unwrap());
        let plan =
            GROUNDED.replace(&GROUNDED[start..end], "See `flush` (src/export.py:8). ").replace(
                "\n## Seam Map",
                "3. Update src/export.py.\n4. Create src/cursor.py.\n\n## Seam Map",
            );
        let outcome = project.session().mode("plan").play([
            write_plan(&plan.replace(" (src/export.py:8)", "")),
            read("src/export.py"),
            write_plan(&plan),
            exit_plan_mode(),
            write("src/export.py", "rows = []\n"),
            say("The whole plan is implemented."),
        ]);

        outcome.after(0).assert_has("nobody has opened");
        outcome.after(2).assert_lacks("codebase-survey");
        outcome.after(3).assert_ran().assert_lacks("codebase-survey");
        assert!(
            !outcome.told_of("this plan is irreversible: line").is_empty(),
            "{:?}",
            outcome.told
        );
        assert_eq!(
            outcome.told_of("promised src/cursor.py and tests/").len(),
            1,
            "{:?}",
            outcome.told
        );
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn the_reviewers_verdict_holds_and_then_releases_a_plan() {
    isolated(|project| {
        project.write(".andon/config.yaml", "gates: { plan-review: block }\n");
        with_exporter(project);
        let review = |prompt, verdict| {
            subagent_of(
                "andon:plan-reviewer",
                prompt,
                [
                    tool("Grep", serde_json::json!({ "pattern": "def flush" })),
                    bash("touch x"),
                    say(verdict),
                ],
            )
        };
        let outcome = project.session().mode("plan").play([
            write_plan(GROUNDED),
            review("First look", "The rival is a straw man.\nVERDICT: FAIL"),
            exit_plan_mode(),
            review("Second look", "It holds.\nVERDICT: PASS"),
            exit_plan_mode(),
            bash("andon plan show"),
        ]);

        outcome.after(0).assert_has("plan-review: (will block)");
        let reviewer = outcome.agent("First look");
        reviewer[0].assert_has("the plan to review is /").assert_has("irreversible: line");
        reviewer[1].assert_ran().assert_has("src/export.py");
        assert!(reviewer[2].is_error(), "it has no shell");
        outcome.after(2).assert_denied_by("plan-review").assert_has("has failed this plan");
        outcome.after(5).assert_has("in force").assert_has("Revisions: 1");
    });
}

/// Searches over which the client's own `grep` and `find` part from the GNU programs, and some others.
const AWKWARD: &str = r"grep -rn 'return$' . ; grep -rnx return . ; grep -rn '^marked' . ; grep -rn wide . ;
    grep -rn 'cost$5' . ; grep -rn 'a^b' . ; grep -rn latin . ; grep -rn generated . ; grep -rn kept . ;
    grep -rn flush --exclude='*.md' --include='*.rs' . ; grep -rn flush --exclude='ex*' --include='*.py' . ;
    grep -rn flush --include='*.py' . ; grep -rn packed . ; grep -c 'return$' dos.txt ; grep -rn hidden . ;
    grep -rnE 'fl(u|a)sh\(' src ; grep -rniw FLUSH src ; grep -rl return . ; grep -rn 'rows\b' src ;
    grep -rn '^$' dos.txt ; grep -rn 'n.$' dos.txt ; grep -rn '[[:space:]]$' dos.txt ; find . -name '*.py'";

#[test]
#[ignore = "needs the Claude Code client"]
fn what_the_clients_own_searches_print_is_never_contradicted() {
    isolated(|project| {
        for (path, text) in [
            ("dos.txt", "carriage\r\n\r\nreturn\r\n"),
            ("bom.txt", "\u{feff}marked\n"),
            ("odd.txt", "cost$5\na^b\nflush\n"),
            (".gitignore", "build/\n"),
            ("build/out.py", "generated\n"),
            (".hg/note", "kept\n"),
            (".config/a.txt", "hidden\n"),
        ] {
            project.write(path, text);
        }
        with_exporter(project);
        let searches = AWKWARD.split(" ;").map(str::trim);
        let searches =
            Vec::from_iter(searches.flat_map(|line| [line.to_owned(), format!("{line} | wc -l")]));
        let all: String = searches.iter().map(|line| format!("{line}; echo @@\n")).collect();
        let binary = r"printf '\377\376w\0i\0d\0e\0\n\0' >wide.txt; printf 'latin \351\n' >old.txt; printf '\0packed\n' >a.bin";
        let outcome = project.session().play([bash(binary), bash(&all)]);

        let printed = outcome.after(1).results[0].text.replace('\r', "");
        let mut confirmed = 0;
        for (search, printed) in searches.iter().zip(printed.split("@@")) {
            let check = |output: &str| {
                project.write("../plan.md", &format!("```\n$ {search}\n{output}\n```\n"));
                let mut andon = project.command(env!("CARGO_BIN_EXE_andon"));
                String::from_utf8(
                    andon.args(["plan", "check", "--json", "../plan.md"]).output().unwrap().stdout,
                )
                .unwrap()
            };
            let report =
                check(if printed.trim().is_empty() { "(no matches)" } else { printed.trim() });
            assert!(!report.contains("\"contradicted\""), "{search}: {printed}\n{report}");
            confirmed += usize::from(report.contains("\"confirmed\""));
        }
        assert!(confirmed >= 20, "only {confirmed} were confirmed: {printed}");
    });
}
