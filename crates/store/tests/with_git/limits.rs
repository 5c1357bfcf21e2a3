//! What the check leaves out, and where it stops.

use andon_text::Globs;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

#[test]
fn a_plan_does_not_contradict_itself() {
    let (repository, plan) = (Repository::new(), "`grep -r checkpoint .` → no matches");
    repository.write("PLAN.md", plan);
    repository.write("docs/plans/draft.md", plan);
    let check = |tree| statuses(&evidence::check(plan, &tree, &History::default(), |_| None));
    let tree = || repository.tree().excluding("PLAN.md".as_ref());
    assert_eq!(check(tree()), [Status::Contradicted]);
    assert_eq!(
        check(tree().excluding_folders(Globs::built_in(&["docs/plans"]))),
        [Status::Confirmed]
    );
}

#[test]
fn a_spent_budget_gives_unverified() {
    let repository = Repository::new();
    let tree = WorkTree::new(repository.0.path(), repository.0.path(), Duration::ZERO);
    let plan = "```\nsrc/export.py:1:import os\n$ rg flush\n(no matches)\n```";
    assert_eq!(
        statuses(&evidence::check(plan, &tree, &History::default(), |_| None)),
        [Status::Unverified; 2]
    );
}

#[test]
fn paths_may_start_at_the_session_folder_or_the_root() {
    let repository = Repository::new();
    let root = repository.0.path();
    let tree = WorkTree::new(root, &root.join("web"), Duration::from_secs(600));
    let plan = "`rg flush` → no matches\n\n`rg flush tests` → no matches";
    let found = evidence::check(plan, &tree, &History::default(), |_| None);
    assert_eq!(statuses(&found), [Status::Confirmed, Status::Contradicted]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs bash and mkfifo"]
fn links_out_of_the_tree_and_pipes_are_not_read() {
    let (repository, other) = (Repository::new(), Repository::new());
    other.write("src/far.py", "faraway\n");
    let setup = format!("ln -s '{}/src' link && mkfifo src/pipe.py", other.0.path().display());
    assert!(repository.run(&setup).status.success());
    assert_eq!(repository.finds_nothing("grep -r faraway .").status, Status::Confirmed);
    for command in ["grep -R faraway .", "rg faraway link", "grep far link/*", "grep x src/pipe.py"]
    {
        assert_eq!(repository.finds_nothing(command).status, Status::Unverified, "{command}");
    }
    let found = repository.check("```\nlink/far.py:1:faraway\nsrc/pipe.py:1:x = 1\n```");
    assert_eq!(statuses(&found), [Status::Unverified; 2]);
}

#[test]
fn a_huge_file_or_pattern_gives_unverified() {
    let repository = Repository::new();
    assert_eq!(repository.finds_nothing(r"rg '(\w{99}){99}'").status, Status::Unverified);
    repository.write("src/huge.txt", &"x".repeat(9 << 20));
    assert_eq!(repository.finds_nothing("rg checkpoint").status, Status::Unverified);
    assert_eq!(repository.finds_nothing("rg only_in_tests").status, Status::Contradicted);
}

#[test]
fn a_long_report_keeps_its_contradictions() {
    let plan =
        format!("```\n{}README.md:1:Made up.\n```", "src/export.py:1:import csv\n".repeat(500));
    let found = Repository::new().check(&plan);
    assert_eq!(found.len(), 50);
    assert_eq!(found.last().map(|e| (e.line, e.status)), Some((502, Status::Contradicted)));
}

#[test]
fn any_text_gives_entries_on_its_own_lines() {
    let repository = Repository::new();
    let pieces = "\n¦\n¦\n```\n¦`¦$ ¦grep -rn ¦rg ¦(¦\"¦'¦src/export.py¦:4:¦é¦ → ¦no matches¦ \\¦# ¦> ¦- ¦\
                  ---¦VALIDATION:¦ (¦)¦…¦**¦    ¦x";
    let plan =
        prop::collection::vec(prop::sample::select(Vec::from_iter(pieces.split('¦'))), 0..30);
    let config =
        Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&plan, |plan| {
        let plan = plan.concat();
        let lines = 1..=plan.lines().count();
        prop_assert!(repository.check(&plan).iter().all(|entry| lines.contains(&entry.line)));
        Ok(())
    });
    result.unwrap();
}
