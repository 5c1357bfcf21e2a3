//! Which changes call for a check to be run again.

use super::*;
use crate::host::Expect;

type Act = fn(&mut Host);

fn after_a_pass(act: Act) -> String {
    let mut host = edited();
    host.write("src/probe.mjs", "console.log(1);\n");
    host.shell("npm test", 0, GREEN);
    act(&mut host);
    tests(&host)
}

#[test]
fn what_no_check_could_notice_leaves_it_fresh() {
    let acts: [(&str, Act); 13] = [
        ("docs", |host| _ = host.write("docs/fee.md", "Words.\n")),
        ("a comment", |host| _ = host.edit("src/fee.ts", "The fee", "The net fee")),
        ("a comment, by sed", |host| _ = host.bash("sed -i s/The/A/ src/fee.ts")),
        ("CI", |host| _ = host.edit(".github/workflows/ci.yml", "npm ci", "npm install")),
        ("a hook", |host| _ = host.write(".claude/hooks/a.ts", "run();\n")),
        ("a task list", |host| _ = host.write("tasks.json", "[]\n")),
        ("another stack", |host| _ = host.write("tools/report.py", "x = 1\n")),
        ("its own scratch", |host| _ = host.bash("rm src/probe.mjs")),
        ("its own scratch, by pattern", |host| _ = host.bash("rm src/*.mjs")),
        ("a formatter", |host| _ = host.shell("npx prettier --write src", 0, "")),
        ("a pull of nothing", |host| _ = host.shell("git pull", 0, "Already up to date.")),
        ("a stash and its pop", |host| {
            ["git stash", "git stash pop"].iter().for_each(|it| _ = host.bash(it))
        }),
        ("an edit that was undone", |host| {
            host.edit("src/fee.ts", "= 2", "= 0");
            host.shell("npm test", 1, RED);
            host.write("src/fee.ts", &FEE.replace("= 1", "= 2"));
        }),
    ];
    for (what, act) in acts {
        assert_eq!(after_a_pass(act), "passed", "{what}");
    }
}

#[test]
fn what_a_check_reads_makes_it_stale() {
    let acts: [(&str, Act); 8] = [
        ("code", |host| _ = host.edit("src/fee.ts", "= 2", "= 3")),
        ("code commented out", |host| _ = host.edit("src/fee.ts", "export", "// export")),
        ("data", |host| _ = host.write("src/rates.json", "[3]\n")),
        ("the manifest", |host| _ = host.edit("package.json", "./ship", "./send")),
        ("a committed file removed", |host| _ = host.bash("rm src/fee.ts")),
        ("the work put back", |host| _ = host.bash("git checkout src/fee.ts")),
        ("a merge", |host| {
            _ = host.shell("git merge main", 0, "Merge made by the 'ort' strategy.")
        }),
        ("a rebase", |host| _ = host.shell("git rebase main", 0, "Successfully rebased.")),
    ];
    for (what, act) in acts {
        assert_eq!(after_a_pass(act), "not_run", "{what}");
    }
}

#[test]
fn a_turn_whose_edits_were_all_put_back_has_no_receipt() {
    let mut host = edited();
    host.bash("git restore .");
    host.stop("Done.").silent();
}

#[test]
fn a_commit_of_the_users_code_calls_for_checks_and_one_of_docs_does_not() {
    for (path, is_paused) in [("src/fee.ts", true), ("NOTES.md", false)] {
        let mut host = project();
        host.put(path, "export {};\n");
        host.bash("git add -A && git commit -m more").denies("commit-scope");
        host.bash("git add -A && git commit -m more").allowed();
        assert_eq!(host.shell("git push", 0, "").denied, is_paused, "{path}");
    }
}

#[test]
fn a_module_that_the_code_imports_is_no_scratch() {
    let mut host = project();
    host.write("src/round.ts", "export const round = 1;\n");
    host.write("src/fee.ts", "import { round } from './round';\n");
    host.shell("npm test", 0, GREEN);
    host.bash("rm src/round.ts");
    assert_eq!(tests(&host), "not_run");
}

#[test]
fn a_failure_in_a_scratch_file_goes_with_it() {
    let mut host = edited();
    host.write("src/probe.test.ts", "fail();\n");
    host.shell("npm test", 1, &RED.replace("fee", "probe"));
    host.bash("rm src/probe.test.ts");
    host.stop("Done.").allowed().omits("Red");
}

#[test]
fn edits_and_runs_on_one_line_keep_their_order() {
    for (line, expected) in [
        ("sed -i s/2/3/ src/fee.ts && npm test", "passed"),
        ("npm test && sed -i s/2/3/ src/fee.ts", "not_run"),
        ("sed -i s/2/3/ src/fee.ts; npm test; sed -i s/3/4/ src/fee.ts", "not_run"),
    ] {
        let mut host = edited();
        host.call("Bash", serde_json::json!({ "command": line }), |host| {
            std::fs::write(host.cwd.join("src/fee.ts"), FEE.replace('1', "3"))?;
            Ok(andon_claude::simulation::Ran::shell(0, GREEN))
        })
        .unwrap();
        assert_eq!(tests(&host), expected, "{line}");
    }
}

#[test]
fn many_files_of_one_type_do_not_push_out_the_only_one_of_another() {
    let mut host = edited();
    (0..40).for_each(|file| _ = host.write(format!("tools/part{file}.py"), "x = 1\n"));
    assert_eq!(tests(&host), "not_run");
}
