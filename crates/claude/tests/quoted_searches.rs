//! Plans that quote Claude Code's search tools, checked against a small work tree.

use std::fs;
use std::time::Duration;

use andon_claude::HOST;
use andon_plan::evidence::{self, Status};
use andon_plan::history::{History, search_tool_keys};
use andon_store::search::WorkTree;
use proptest::prelude::*;

/// The status of each piece of evidence, and whether the session ran its search.
fn check(plan: &str, history: &History) -> Vec<(Status, bool)> {
    let root = tempfile::tempdir().expect("a temporary folder");
    fs::create_dir(root.path().join("src")).expect("a folder");
    fs::write(root.path().join("src/export.py"), "def flush(self):\n").expect("a file");
    let tree = WorkTree::new(root.path(), root.path(), Duration::from_secs(600));
    let found = evidence::check(plan, &tree, history, HOST.read_search);
    found.iter().map(|entry| (entry.status, entry.ran)).collect()
}

#[test]
fn a_search_said_to_find_nothing_is_repeated() {
    for form in [
        "Grep(pattern: \"WORD\", path: \"src\", glob: \"*.py\")\n  ⎿  No files found",
        "Search(pattern: \"WORD\", path: \"src\")\n  ⎿  Found 0 files",
    ] {
        for (word, status) in [("flush", Status::Contradicted), ("checkpoint", Status::Confirmed)] {
            let plan = form.replace("WORD", word);
            assert_eq!(check(&plan, &History::default()), [(status, false)], "{plan}");
        }
    }
}

#[test]
fn a_listed_file_has_to_exist() {
    let plan = "```\nGlob(pattern: \"**/*.py\")\nsrc/cursor.py\n```";
    assert_eq!(check(plan, &History::default()), [(Status::Contradicted, false)]);
}

#[test]
fn a_search_that_ran_is_recognised() {
    let mut history = History::default();
    history.ran.extend(search_tool_keys("checkpoint"));
    let plan = "`Grep(pattern: \"checkpoint\")` → no matches";
    assert_eq!(check(plan, &history), [(Status::Confirmed, true)]);
}

proptest! {
    #[test]
    fn no_text_makes_the_reader_panic(
        text in r#"(Grep|Glob|Search)(pattern|path|in|for|[(){}"'\\:=, *é]){0,12}"#,
    ) {
        (HOST.read_search)(&text);
    }
}
