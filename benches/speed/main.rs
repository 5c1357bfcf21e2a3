//! Times whole `andon` processes, each interleaved with its yardstick on the same input.
//!
//! ```text
//! cargo bench --bench speed [-- NAME...]
//! ```
//!
//! `ANDON_BIN` names another binary to time. `cc-toolgate`, `rg` and GNU `time` are used if they
//! are on PATH.
#![allow(clippy::unwrap_used, reason = "a benchmark that cannot set itself up should stop")]

mod clock;
mod project;

use std::fs;
use std::path::Path;

use clock::{Job, compare};
use project::Project;
use serde_json::{Value, json};

const COMPOUND: &str = "cd src && cargo build 2>&1 | tail -5 && git status --short";
const PROMPT: &str = "Make the exporter resume from its cursor when the worker restarts";

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let suites: [(&str, fn()); 7] = [
        ("calls", calls),
        ("sessions", long_sessions),
        ("tests", failed_run),
        ("lessons", prompts),
        ("start", start),
        ("stop", stop),
        ("plan", plan),
    ];
    println!(
        "| Work | Median | Against | Ratio | At most | Peak memory |\n|---|---|---|---|---|---|"
    );
    for (name, suite) in suites {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            suite();
        }
    }
}

fn bash() -> Value {
    json!({ "tool_name": "Bash", "tool_input": { "command": COMPOUND }, "tool_use_id": "toolu_0" })
}

fn against_cat(work: &str, job: &Job, at_most: &str, rounds: usize) {
    compare(work, job, ("`cat`", &job.with(&["cat"])), at_most, rounds);
}

fn calls() {
    let config =
        "verify: [cargo test]\nprotect: [tests/acceptance]\ngates: { placeholders: block }\n";
    for (with, config) in [("", ""), (", with a config and pinned files", config)] {
        let project = Project::new(config);
        project.work(3);
        let input = json!({ "file_path": project.path("src/export.py"), "old_string": "1", "new_string": "2" });
        let edit = json!({ "tool_name": "Edit", "tool_input": input, "tool_use_id": "toolu_0" });
        for (name, call) in [("a compound Bash command", bash()), ("an Edit", edit)] {
            let job = project.hook("PreToolUse", call);
            against_cat(&format!("PreToolUse for {name}{with}"), &job, "1.5x, 6 MB", 500);
        }
    }
    let project = Project::new("");
    project.work(3);
    let job = project.hook("PreToolUse", bash());
    compare("The Bash command", &job, ("cc-toolgate", &job.with(&["cc-toolgate"])), "1x", 500);

    // The launcher's part of a release tree.
    let tree = tempfile::tempdir().unwrap();
    let arch = if cfg!(target_arch = "aarch64") { "arm64" } else { "x86_64" };
    let launcher = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bin/andon");
    let binary = format!("libexec/{}-{arch}/andon", std::env::consts::OS);
    for (from, to) in [(&*launcher, "bin/andon"), (Path::new(&project::binary()), &binary)] {
        fs::create_dir_all(tree.path().join(to).parent().unwrap()).unwrap();
        fs::copy(from, tree.path().join(to)).unwrap();
    }
    let launched = job.with(&[tree.path().join("bin/andon").to_str().unwrap(), "hook"]);
    against_cat("The Bash command, through a release's launcher", &launched, "1x more", 500);
}

fn long_sessions() {
    let first = Project::new("");
    let project = Project::new("");
    project.work(5000 / Project::EVENTS_A_ROUND);
    let played = fs::read(project.journal()).unwrap();
    // Every line of a journal stands alone, so ten in a row are a valid longer one.
    for (events, copies) in [("5,000", 1), ("50,000", 10)] {
        fs::write(project.journal(), played.repeat(copies)).unwrap();
        let mut job = project.hook("PreToolUse", bash());
        // Left to grow, so that calls fall at every distance from a checkpoint.
        job.rewinds = None;
        let work = format!("The Bash command after {events} events");
        compare(&work, &job, ("the first call", &first.hook("PreToolUse", bash())), "1.25x", 500);
    }
}

fn failed_run() {
    let failure = |n| {
        format!(
            "____ test_{n} ____\n\n    def test_{n}():\n>       assert total({n}) == 0\n\
             E       assert {n} == 0\n\ntests/test_total.py:{n}: AssertionError\n"
        )
    };
    let summary = |n| format!("FAILED tests/test_total.py::test_{n} - assert {n} == 0\n");
    let output: String = (1..=60).map(failure).chain((1..=60).map(summary)).collect();
    let error =
        format!("Exit code 1\n==== FAILURES ====\n{output}==== 60 failed, 9 passed in 0.31s ====");
    assert!(error.len() >= 10_000);
    let call =
        json!({ "tool_name": "Bash", "tool_input": { "command": "pytest" }, "error": error });
    let project = Project::new("");
    against_cat(
        "A failed test run with 10 KB of output",
        &project.hook("PostToolUseFailure", call),
        "4x",
        300,
    );
}

fn prompts() {
    for (name, count, at_most) in [("300", 300, "5x"), ("10,000", 10_000, "40x")] {
        let project = Project::new("");
        (0..count)
            .for_each(|n| project.put(&format!(".andon/lessons/{n}.md"), &project::prose(n, 300)));
        let job = project.hook("UserPromptSubmit", json!({ "prompt": PROMPT }));
        against_cat(&format!("A prompt with {name} lessons"), &job, at_most, 60);
    }
}

fn start() {
    let project = Project::with_files("protect: ['*.lock']\n", 100_000, |_| "x = 1\n".into());
    // With its journal emptied each time, every start is the first.
    let mut job = project.hook("SessionStart", json!({ "source": "startup" }));
    job.rewinds = Some((project.journal(), 0));
    against_cat("A session's start, with `*.lock` pinned in 100,000 files", &job, "50 ms", 30);

    project.put("rename.sh", "sed -i s/x/y/ src/d7/*.py\n");
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "sh rename.sh" }, "tool_use_id": "a" });
    project.hook("PreToolUse", call.clone()).output();
    against_cat(
        "The end of a script, in the same repository",
        &project.hook("PostToolUse", call),
        "",
        30,
    );
}

fn stop() {
    let project =
        Project::with_files("protect: [tests/acceptance]\n", 100_000, |_| "x = 1\n".into());
    project.work(3);
    let job = project.hook("Stop", json!({ "last_assistant_message": "Done. All tests pass." }));
    against_cat("Stop, in a repository of 100,000 files", &job, "3x", 100);

    let project = Project::new("");
    let steps = "[{ run: ruff check . }, { run: mypy src }, { run: pytest }]";
    project.put(
        ".github/workflows/ci.yml",
        &format!("on: pull_request\njobs: {{ a: {{ steps: {steps} }} }}"),
    );
    project.hook("SessionStart", json!({ "source": "resume" })).output();
    project.work(40);
    let summary =
        "- The exporter now saves its cursor in `src/part.py`, and the tests pass.\n".repeat(30);
    let job = project.hook("Stop", json!({ "last_assistant_message": summary }));
    against_cat("Stop with a receipt, after edits to 40 files and a 2 KB summary", &job, "3x", 200);
}

fn plan() {
    let project = Project::with_files("", 10_000, |n| project::prose(n, 400));
    let words = ["checkpoint", "resume_from", "RetryPolicy", "export_cursor", "backpressure"];
    let searches = words.map(|word| format!("$ rg {word} src\n(no matches)\n")).concat();
    project.put("plan.md", &format!("# Resume\n\n## Information Retrieved\n```\n{searches}```\n"));
    let job = project.command(&["plan", "check", "--json", "plan.md"]);
    assert_eq!(job.output().matches("\"confirmed\"").count(), words.len());
    let mut ripgrep = job.with(&[]);
    ripgrep.commands = words.map(|word| ["rg", word, "src"].map(String::from).to_vec()).to_vec();
    compare("A plan with five searches, in 10,000 files", &job, ("ripgrep", &ripgrep), "1.5x", 15);

    let files = Vec::from_iter((1..=30).map(|n| format!("src/d{n}/f{n}07.py")));
    let cited: String = files.iter().map(|file| format!("- It is read at {file}:1.\n")).collect();
    let steps =
        "1. Add a class `RetryPolicy`.\n2. Remove `export_cursor`.\n3. Run `npm run lint`.\n";
    project.put("plan.md", &format!("# Resume\n\n## Current state\n{cited}\n## Steps\n{steps}"));
    assert_eq!(job.output().matches("\"confirmed\"").count(), files.len());
    compare(
        "A plan with 30 citations and two look-ups, there",
        &job,
        ("five ripgreps", &ripgrep),
        "1x",
        15,
    );
}
