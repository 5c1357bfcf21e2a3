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
    let acts: [(&str, Act); 12] = [
        ("docs", |host| _ = host.write("docs/fee.md", "Words.\n")),
        ("a comment", |host| _ = host.edit("src/fee.ts", "The fee", "The net fee")),
        ("a comment, by sed", |host| _ = host.bash("sed -i s/The/A/ src/fee.ts")),
        ("CI", |host| _ = host.edit(".github/workflows/ci.yml", "npm ci", "npm install")),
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
    for (path, is_paused) in [("src/tax.ts", true), ("NOTES.md", false)] {
        let mut host = project();
        host.put(path, "export {};\n");
        host.bash("git add -A && git commit -m more");
        assert_eq!(host.shell("git push", 0, "").denied, is_paused, "{path}");
    }
}
