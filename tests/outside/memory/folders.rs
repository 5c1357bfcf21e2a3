//! The folders that are read with no config.

use serde_json::json;

use crate::host::{Expect, Host};

const NOTE: &str =
    "---\ncategory: optics\n---\n# Calibrate the spectrometer prism cold\n\nSee [[gone]].\n";
const PROMPT: &str = "Calibrate the spectrometer";

#[test]
fn notes_are_read_where_teams_keep_them_unless_config_says_not_to() {
    for file in
        ["docs/solutions/lab/prism.md", "docs/postmortems/prism.md", ".claude/lessons/prism.md"]
    {
        Host::with("", &[(file, NOTE)]).prompt(PROMPT).warns(file);
        Host::with("lessons: { folders: [notes] }", &[(file, NOTE), ("notes/a.md", "A.")])
            .prompt(PROMPT)
            .warns(file);
        Host::with("lessons: { discover: false }", &[(file, NOTE)]).prompt(PROMPT).silent();
    }
}

#[test]
fn a_course_a_blank_form_and_an_empty_file_are_no_lessons() {
    let files = [
        ("docs/lessons/01.md", NOTE),
        ("docs/incidents/_TEMPLATE.md", NOTE),
        ("docs/postmortems/0-postmortem-template.md", NOTE),
        ("docs/solutions/a.md", ""),
    ];
    let host = Host::with("", &files);
    host.prompt(PROMPT).silent();
    host.put("docs/lessons/02.md", &format!("{NOTE}## Problem\nIt drifts.\n## Fix\nCool it.\n"));
    host.prompt(PROMPT).warns("02.md");
    Host::with("lessons: { folders: [docs/lessons] }", &files).prompt(PROMPT).warns("01.md");
}

#[test]
fn a_link_out_of_the_work_tree_is_not_followed() {
    let host = Host::new();
    host.put(host.scratch.join("private/prism.md"), NOTE);
    host.sh("mkdir docs && ln -s ../../private docs/solutions");
    host.prompt(PROMPT).silent();
}

#[test]
fn init_and_doctor_name_them_and_they_fail_no_lint() {
    let host = Host::with("", &[("docs/solutions/prism.md", NOTE)]);
    assert!(host.cli(&["doctor"]).out.contains("6 in effect, with 1 from docs/solutions"));
    assert_eq!(host.cli(&["lesson", "lint"]).code, 0);
    host.sh("rm -rf .andon");
    assert!(host.cli(&["init"]).out.contains("1 lesson in docs/solutions"));
    host.sh("rm -rf .andon");
    assert_eq!(host.cli(&["init", "--json"]).json()["lesson_folders"], json!(["docs/solutions"]));
}
