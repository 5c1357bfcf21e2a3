//! The canary: only a lesson that crosses contexts shows that memory is not split by folder.

use std::fs;

use crate::harness::*;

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
