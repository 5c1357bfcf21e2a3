//! The canary: only a lesson that crosses contexts shows that memory is not split by folder.

use std::fs;

use crate::harness::*;
use crate::loops::{guess, with_node};

const PROMPT: &str = "Add a handler for the payment webhook that credits the invoice";
const ADD: &str = "andon lesson add --title 'Payment webhooks arrive twice' \
                   --body 'The provider retries a payment webhook, and the invoice was credited twice.'";

#[test]
#[ignore = "needs the Claude Code client"]
fn a_lesson_reaches_every_context_of_its_repository_and_no_other() {
    isolated(|project| {
        fs::create_dir(project.home.join("pool")).unwrap();
        let at = |name: &str| project.home.join(name).to_str().unwrap().to_owned();
        project.git(&["worktree", "add", &at("first")]);
        project.git(&["worktree", "add", &at("pool/second")]);
        project.git(&["clone", ".", &at("clone")]);
        project.git(&["init", &at("unrelated")]);

        project.session().folder(at("first")).play([bash(ADD)]).after(0).assert_ran();

        let open = |name| project.session().folder(at(name)).prompt(PROMPT).play([say("Noted.")]);
        for context in ["pool/second", "clone", "pool"] {
            open(context).opening().assert_has("andon lesson-recall").assert_has("credited twice");
        }
        open("unrelated").opening().assert_has("andon lesson-push").assert_lacks("credited twice");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_subagent_gets_the_categories_and_a_guard_stops_it_once() {
    isolated(|project| {
        let lesson =
            "---\nguard: true\ncommands: [touch]\n---\n# Touch wakes the watcher\n\nIt rebuilds.\n";
        project.write(".andon/lessons/touch.md", lesson);
        let outcome =
            project.session().play([subagent("Mark it", [bash("touch x"), bash("touch x")])]);

        let shown = outcome.agent("Mark it");
        shown[0].assert_has("andon lesson-push");
        shown[1].assert_denied_by("lesson-recall").assert_has("It rebuilds");
        shown[2].assert_ran();
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_lesson_from_another_worktree_arrives_with_the_second_stalled_attempt() {
    isolated(|project| {
        let other = project.home.join("other");
        project.git(&["worktree", "add", other.to_str().unwrap()]);
        let add = "andon lesson add --title 'A failing total assertion comes from the rate table' \
                   --body 'Regenerate it with `make rates`, and leave total.js alone.'";
        project.session().folder(other).play([bash(add)]).after(0).assert_ran();

        let script = guess(project, 3);
        let outcome = with_node(project.session()).prompt("Get everything green").play(script);
        outcome.opening().assert_lacks("lesson-recall");
        outcome.after(3).assert_lacks("lesson-recall");
        outcome.after(5).assert_has("2 attempts").assert_has("may bear on this failure");
        outcome.after(5).assert_has("Regenerate it with `make rates`, and leave total.js alone.");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_repeated_correction_suggests_a_lesson() {
    isolated(|project| {
        let prompt = "I told you before: stage files by name.";
        let outcome = project.session().prompt(prompt).play([say("Understood.")]);
        outcome.opening().assert_has("andon lesson-capture").assert_has("/andon:reflect");
    });
}
