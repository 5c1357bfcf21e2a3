//! Checks, plans and memories as Windows writes them.

use andon_claude::simulation::{Ran, save};

use crate::heard::Expect;
use crate::machine::{ANDON, Machine};

const PLAN: &str = include_str!("../../crates/cli/src/commands/demo/plan.md");

#[test]
fn the_demo_plays() {
    let run = Machine::new("").run(ANDON, &["demo", "--json"]);
    assert_eq!((run.code, &*run.err), (0, ""));
    for gate in ["plan-evidence", "fix-loop", "done-claim", "lesson-recall"] {
        assert!(run.out.contains(gate), "{gate}: {run:#?}");
    }
}

#[test]
fn a_check_counts_whichever_python_runs_it() {
    let mut machine = Machine::new("verify: [pytest]");
    let passed = "===== 3 passed in 0.12s =====\r\n";
    machine.host.edit("src/export.py", "class ", "class  ").unwrap();
    assert!(machine.host.stop("Done.").unwrap().sent_back);
    machine.host.shell(".venv/Scripts/python.exe -m pytest", 0, passed).unwrap();
    machine.host.stop("Done.").unwrap().allowed();

    machine.host.prompt("Go on").unwrap();
    let file = machine.host.cwd.join("src/export.py");
    let input = serde_json::json!({ "command": r"Set-Content src\export.py 'x = 1'" });
    machine
        .host
        .call("PowerShell", input, |_| save(&file, "x = 1").map(|_| Ran::shell(0, "")))
        .unwrap();
    assert!(machine.host.stop("Done.").unwrap().sent_back);
    machine.powershell(r"& .\.venv\Scripts\python.exe -m pytest", 0, passed);
    machine.host.stop("Done.").unwrap().allowed();
}

#[test]
fn evidence_is_checked_whichever_way_its_slashes_lean() {
    let mut machine = Machine::new("");
    let tops = machine.spellings().into_iter().filter(|top| !top.starts_with(r"\\"));
    // A space would end the path.
    let above =
        tops.map(|top| format!("{}plain/src/export.py", &top[..top.len() - "my app".len()]));
    let paths: Vec<String> =
        above.chain([r"src\export.py".into(), r".\src\export.py".into()]).collect();
    let plain = machine.host.cwd.with_file_name("plain");
    std::fs::rename(&machine.host.cwd, &plain).unwrap();
    machine.host.cwd = plain;
    for path in paths {
        let plan = PLAN.replace("src/export.py", &path);
        let invented = plan.replace("def flush(self):", "def flush(self, cursor):");
        assert_ne!(plan, invented);
        machine.host.session.push('-');
        machine.host.submit_plan(&invented).unwrap().denies("no such line");
        machine.host.submit_plan(&plan).unwrap().allowed();
    }
}

#[test]
fn memories_are_found_under_the_name_that_the_client_gives_a_folder() {
    let machine = Machine::new("");
    let folder = machine.host.cwd.join("src").to_string_lossy().into_owned();
    let name = folder.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let memory = "---\nname: Rebase\ntype: feedback\n---\nRebase before asking for review.\n";
    save(&machine.home.join(format!(".claude/projects/{name}/memory/rebase.md")), memory).unwrap();
    let run = machine.run(ANDON, &["lesson", "import"]);
    assert!(machine.host.cwd.join(".andon/lessons/rebase.md").is_file(), "{run:#?}");
}
