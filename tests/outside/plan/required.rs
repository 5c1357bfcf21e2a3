//! `plan-required`.

use serde_json::json;

use super::*;
use crate::host::Expect;

#[test]
fn finding_out_and_planning_are_allowed_in_every_profile() {
    for profile in ["observe", "standard", "strict"] {
        let mut host = Host::with_config(&format!("profile: {profile}"));
        host.read("src/export.py").silent();
        host.bash("grep -rn flush src > /dev/null; git status --short; ls > files.log").silent();
        host.write("docs/plans/resume.md", GROUNDED).allowed();
        host.write("notes.md", "Rows are lost.\n").silent();
        host.bash("andon plan check docs/plans/resume.md").silent();
        host.stop("I could not find the cause.").silent();
    }
}

#[test]
fn unplanned_work_gets_one_note_at_its_sixth_file() {
    let mut host = Host::new();
    for n in [1, 2, 3, 4, 5, 5, 1] {
        host.write(format!("src/f{n}.py"), &format!("x = {}\n", host.journal().len())).silent();
    }
    host.write("README.md", "prose\n").silent();
    host.bash("echo 'x = 1' > src/f6.py").warns("plan-required: this work has reached 6");
    host.write("src/f7.py", "x = 1\n").silent();
    host.write("migrations/1.sql", "DROP TABLE jobs;\n").silent();
}

#[test]
fn an_irreversible_path_brings_the_note_at_once() {
    Host::new().write("db/migrations/1.sql", "SELECT 1;\n").warns("hard to undo");
    let mut host = Host::with_config("plan: { irreversible: ['api/*.proto'] }");
    host.write("api/v1.proto", "syntax = \"proto3\";\n").warns("api/v1.proto");
}

#[test]
fn planned_work_is_left_alone() {
    let mut host = Host::strict();
    host.submit_plan(GROUNDED).allowed();
    (0..14).for_each(|n| host.write(format!("src/f{n}.py"), "x = 1\n").silent());
}

#[test]
fn in_strict_every_way_of_editing_waits_for_a_stored_plan() {
    let mut host = Host::strict();
    let notebook = json!({ "notebook_path": host.cwd.join("src/a.ipynb"), "new_source": "x" });
    host.tool("NotebookEdit", notebook, "").denies("plan-required");
    host.edit("src/export.py", "flush", "drain").denies("andon plan store FILE");
    host.write("src/new.py", "x = 1\n").denies("src/new.py");
    for command in [
        "sed -i s/flush/drain/ src/export.py",
        "cd src && cat > new.py <<E\nx = 1\nE",
        "bash -c 'echo x | tee -a src/*.py'",
        "python3 -c \"open('src/export.py', 'w').write('')\"",
        "git apply change.patch",
    ] {
        host.bash(command).denies("plan-required");
    }
    host.bash("echo 'sed -i s/a/b/ src/export.py'").silent();

    host.write("plan.md", GROUNDED).allowed();
    host.bash("andon plan store plan.md").silent();
    host.edit("src/export.py", "flush", "drain").silent();
}

#[test]
fn scope_and_exceptions_narrow_the_block() {
    let mut host = Host::with_config(
        "gates: { plan-required: { level: block, paths: [src], except: [src/generated] } }",
    );
    host.write("tools/a.py", "x = 1\n").silent();
    host.write("src/generated/a.py", "x = 1\n").silent();
    host.write("src/a.py", "x = 1\n").denies("plan-required");
}

#[test]
fn the_user_can_lift_it_once_or_for_the_session() {
    let mut host = Host::strict();
    host.allow("").denies("nothing is blocked");
    host.write("src/a.py", "x = 1\n").denies("");
    host.allow("a typo").tells_user("lifted plan-required once");
    host.write("src/a.py", "x = 1\n").silent();
    host.write("src/b.py", "x = 1\n").denies("");
    host.allow("session a spike").tells_user("for this session");
    host.write("src/b.py", "x = 1\n").silent();
    host.write("src/c.py", "x = 1\n").silent();
    assert!(host.journal().contains(r#""reason":"a spike""#));
}

#[test]
fn unattended_the_third_reply_in_a_row_into_one_block_ends_the_turn() {
    for attended in [false, true] {
        let mut host = Host::strict();
        host.attended = attended;
        host.write("src/a.py", "x = 1\n");
        host.read("src/export.py");
        let ended = [(); 3].map(|()| host.write("src/a.py", "x = 1\n").denies("").ended_turn);
        assert_eq!(ended, [false, false, !attended]);
    }
}
