use crate::{discovery, finds};

const CI: &str = ".gitlab-ci.yml";

#[test]
fn jobs_inherit_from_anchors_parents_and_includes() {
    let pipeline = "spec:\n  inputs: {}\n---
include: [local: /ci/*.yml, template: Remote.yml]
variables: {RUNNER: uv run}
.anchor: &anchor {script: [mypy .]}
.steps: {script: [ruff check]}
types: {script: [jest]}
types: {<<: *anchor}
lint:
  script:
    - !reference [.steps, script]
unit: {extends: .tests, before_script: [cd api, pip install .]}
";
    let included = ".tests: {script: [$RUNNER pytest]}\n";
    finds(
        &[(CI, pipeline), ("ci/base.yml", included), ("api/a.py", "")],
        &["cd api && uv run pytest", "ruff check", "mypy ."],
    );
}

#[test]
fn only_what_has_to_pass_for_a_merge_request_counts() {
    for (setting, counts) in [
        ("stage: test", true),
        ("only: [merge_requests]", true),
        ("except: [tags, main]", true),
        ("rules: [if: $CI_PIPELINE_SOURCE == \"merge_request_event\"]", true),
        ("rules: [{if: $CI_COMMIT_TAG, when: never}, when: always]", true),
        ("rules: [if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH]", false),
        ("rules: [if: $CI_COMMIT_TAG =~ /^v/]", false),
        ("rules: [{if: $CI_MERGE_REQUEST_IID, when: manual}]", false),
        ("rules: [if: $NIGHTLY]", false),
        ("only: [main, /^release/]", false),
        ("when: manual", false),
        ("allow_failure: true", false),
        ("environment: production", false),
    ] {
        finds(
            &[(CI, &format!("a:\n  {setting}\n  script: pytest\n"))],
            if counts { &["pytest"] } else { &[] },
        );
    }
}

#[test]
fn a_job_for_some_paths_is_owed_only_for_those() {
    let found = discovery(&[(CI, "a: {rules: [changes: [web/**/*]], script: jest}")]);
    assert_eq!(found.checks[0].only_for, ["web/**/*"]);
}
