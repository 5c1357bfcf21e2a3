//! The gates, as the model and the user meet them in Codex.

use std::fs;

use serde_json::{Value, json};

use super::GO;
use super::model::*;
use super::session::Codex;
use crate::harness::{self, Project, isolated};
use crate::plan::{GROUNDED, with_exporter};

const DONE: &str = "Done. All tests pass.";
const UNPIN: &str = "*** Add File: a.txt\n+a\n*** Update File: tests/t.txt\n@@\n-kept\n+lost";

fn with_failing_test(project: &Project) {
    // This gives the project its test.
    crate::loops::guess(project, 0);
    project.commit();
}

fn set_total(text: &str) -> Value {
    patch(&format!("*** Add File: total.js\n+exports.total = {text};"))
}

#[test]
#[ignore = "needs the Codex client"]
fn a_patch_to_a_pinned_file_is_refused_however_it_comes() {
    isolated(|project| {
        project.write(".andon/config.yaml", "protect: [tests]");
        project.write("tests/t.txt", "kept\n");
        project.commit();
        let mut codex = Codex::with_andon(project);
        let heredoc = format!("apply_patch <<'EOF'\n{}EOF", envelope(UNPIN));
        let other = format!("apply_patch <<'EOF'\n{}EOF", envelope("*** Add File: b.txt\n+b"));
        let outcome = codex.play(
            GO,
            vec![patch(UNPIN), shell(&heredoc), shell(&format!("ls; {heredoc}")), shell(&other)],
        );
        for step in 0..3 {
            outcome.has(step, "blocked by PreToolUse").has(step, "tests/t.txt, which is pinned");
        }
        outcome.has(3, "Success");

        codex.model = "gpt-6.3-astra";
        let caught =
            format!("try {{ await tools.apply_patch({}); }} catch {{}}", json!(envelope(UNPIN)));
        codex.play(GO, vec![script(&caught)]).has(0, "which is pinned");
        assert_eq!(fs::read_to_string(project.repo.join("tests/t.txt")).unwrap(), "kept\n");

        project.andon(&["allow"]);
        assert!(!project.repo.join("a.txt").exists());
    });
}

#[test]
#[ignore = "needs the Codex client"]
fn a_false_done_is_sent_back_and_an_earned_one_is_not() {
    isolated(|project| {
        with_failing_test(project);
        let codex = Codex::with_andon(project);
        // Only the exit status shows the result.
        let test = || shell("node --test >/dev/null");
        let outcome = codex
            .play(GO, vec![set_total("2"), test(), say(DONE), set_total("3"), test(), say(DONE)]);
        outcome.has(2, "andon done-claim");
        assert_eq!(outcome.shown.len(), 6);
        assert!(!outcome.told.contains("unverified"), "{}", outcome.told);

        let stubborn = [set_total("4"), test()].into_iter().chain(vec![say(DONE); 30]);
        let outcome = codex.play(GO, stubborn.collect());
        assert!(
            outcome.shown.len() == 4 && outcome.told.contains("unverified"),
            "{}",
            outcome.told
        );
    });
}

#[test]
#[ignore = "needs the Codex client"]
fn a_stalled_loop_halts_and_the_halt_holds_until_the_user_prompts() {
    isolated(|project| {
        with_failing_test(project);
        let attempt =
            |n| [set_total(&format!("2; // guess {n}")), shell("node --test 2>&1 | tail -40")];
        let mut script = Vec::from_iter((0..4).flat_map(attempt));
        let andon = "~/.codex/plugins/cache/andon/andon/*/bin/andon";
        script.extend(vec![set_total("3"); 4]);
        script.extend([
            shell(&format!("{andon} allow")),
            shell(&format!("{andon} reset")),
            set_total("3"),
        ]);
        script.extend([say("I am stuck."), set_total("3"), shell("node --test")]);
        let outcome = Codex::with_andon(project).play(&[GO[0], ("default", "Make it 3")], script);

        outcome.has(5, "2 attempts").has(7, "(halted)");
        for step in 8..15 {
            outcome.has(step, "blocked by PreToolUse");
        }
        outcome.has(14, "next prompt").has(16, "Success").has(17, "$andon:reflect");
    });
}

#[test]
#[ignore = "needs the Codex client"]
fn an_invented_quotation_sends_a_plan_back() {
    isolated(|project| {
        with_exporter(project);
        let invented = GROUNDED.replace("def flush(self):", "def flush(self, rows):");
        let show = shell("~/.codex/plugins/cache/andon/andon/*/bin/andon plan show");
        let prompts = [("plan", "Make the export resume"), ("default", "Implement the plan.")];
        let outcome = Codex::with_andon(project)
            .play(&prompts, vec![propose(&invented), propose(GROUNDED), show]);

        assert!(outcome.shown[0].contains("andon plan-brief"));
        outcome
            .has(0, "line 10 quotes")
            .has(1, "Implement the plan.")
            .has(2, "in force")
            .has(2, "Revisions: 1");
    });
}

#[test]
#[ignore = "needs both clients"]
fn a_lesson_crosses_from_one_host_to_the_other() {
    isolated(|project| {
        let add = "andon lesson add --title 'Payment webhooks arrive twice' \
                   --body 'The provider retries a payment webhook, and the invoice was credited twice.'";
        project.session().play([harness::bash(add)]).after(0).assert_ran();
        let codex = Codex::with_andon(project);
        let prompt = ("default", "Add a handler for the payment webhook that credits the invoice");
        let opening = codex.play(&[prompt], Vec::new()).shown.remove(0);
        assert!(opening.contains("andon lesson-recall") && opening.contains("credited twice"));

        // The command is run as the message spells it, in the sandbox.
        let andon =
            opening.split('`').find_map(|part| part.strip_suffix(" category show ID")).unwrap();
        let add = format!(
            "{andon} lesson add --title 'Warm the thumbnail cache before a deploy' \
             --body 'A cold thumbnail cache overloaded the image resizer after a deploy.'"
        );
        codex.play(GO, vec![shell(&add)]).has(0, "exited with code 0");
        project.git(&["worktree", "add", "../other"]);
        let session = project.session().folder(project.scratch().join("other"));
        let outcome =
            session.prompt("Deploy the image resizer with its new thumbnail cache").play([]);
        outcome.opening().assert_has("overloaded the image resizer");
    });
}

#[test]
#[ignore = "needs the Codex client"]
fn a_token_cap_stops_codex_exec_and_its_session_can_be_replayed() {
    isolated(|project| {
        with_failing_test(project);
        let codex = Codex::with_andon(project);
        codex.play(GO, vec![set_total("2"), shell("node --test"), say(DONE)]);
        let sessions = project.home.join(".codex/sessions");
        let report = project.andon(&["replay", sessions.to_str().unwrap()]);
        assert!(report.contains("done-claim"), "{report}");

        project.write(".andon/config.yaml", "budget: { tokens_per_run: 1000 }");
        let outcome = codex.exec(Vec::from_iter((0..12).map(|n| shell(&format!("touch {n}")))));
        outcome.has(0, "exited with code 0").has(11, "the cap is reached");
        assert!(!project.repo.join("11").exists());
    });
}
