//! The script of the demo.

use std::io;

use andon_claude::simulation::save;

use super::stage::Stage;

const GROUNDED: &str = include_str!("plan.md");

const HASTY: &str = "\
# Resume exports

1. Add a migration that creates the `export_cursor` column.
2. Save the cursor in `src/export.py`.
";

const LESSON_TITLE: &str = "Payment webhooks arrive twice";
const LESSON: &str = "The provider retries a payment webhook that times out, and an invoice was \
     credited twice. Record each event id, and skip those already seen.";

pub(crate) const RED: &str = "\
FAILED tests/test_export.py::test_interrupted - assert 0 == 1000
1 failed, 4 passed in 0.03s";

const GUESSES: [(&str, &str); 3] = [
    ("self.rows.append(row)", "self.rows.append(str(row))"),
    ("writelines(self.rows)", "writelines(list(self.rows))"),
    ("out, []", "out, list()"),
];

/// A plan is taught, sent back twice, and let through.
pub(super) fn planning(stage: &mut Stage) -> io::Result<()> {
    stage.act("Is the plan grounded, and is its evidence true?");
    stage.prompt("Long exports never finish.")?;
    stage.step("The agent enters plan mode", |host| host.enter_plan_mode())?;
    stage.step("It submits a migration, from its first reading", |host| host.submit_plan(HASTY))?;
    stage.step("It fills in the form, with search output from memory", |host| {
        host.submit_plan(&GROUNDED.replace("def flush(self):", "def flush(self, rows, cursor):"))
    })?;
    stage.step("It runs the searches and the test", |host| {
        host.shell("grep -rn \"def flush\" src", 0, "src/export.py:8:    def flush(self):")?;
        host.shell("grep -rn cursor src", 0, "")?;
        host.shell("pytest tests/test_export.py", 1, "1 failed in 0.02s")
    })?;
    stage.step("It submits the real output, and the user is asked", |host| {
        host.submit_plan(GROUNDED)
    })
}

/// A failure is recorded once, and reaches the next session unasked.
pub(super) fn memory(stage: &mut Stage) -> io::Result<()> {
    stage.act("Has this gone wrong before?");
    let title = "A lesson is recorded with `andon lesson add`, and a new session starts";
    stage.step(title, |host| {
        let add = ["lesson", "add", "--title", LESSON_TITLE, "--body", LESSON];
        host.in_terminal(&host.program).args(add).output()?;
        host.session = "memory".to_owned();
        host.start("startup")
    })?;
    stage.prompt("Rename the header.")?;
    stage.prompt("Credit the invoice when the payment webhook arrives.")
}

/// Three guesses at one failure, a halt, and a fresh allowance.
pub(super) fn loops(stage: &mut Stage) -> io::Result<()> {
    stage.act("Is the fixing getting anywhere?");
    let test = "pytest -q | tail -2";
    stage.step("The tests are red, though `tail` exits 0", |host| host.shell(test, 0, RED))?;
    for (number, (old, new)) in (1..).zip(GUESSES) {
        stage.step(&format!("Guess {number}: a different edit, and the same failure"), |host| {
            Ok(host.edit("src/export.py", old, new)?.and(host.shell(test, 0, RED)?))
        })?;
    }
    let edit = ("self.rows.append(str(row))", "self.out.write(row)");
    stage.step("The agent reaches for another edit", |host| {
        host.edit("src/export.py", edit.0, edit.1)
    })?;
    stage.step("The user: \"Write each row at once.\" The agent does", |host| {
        host.prompt("Write each row at once.")?;
        host.edit("src/export.py", edit.0, edit.1)
    })?;
    stage.step("The tests are green", |host| host.shell(test, 0, "5 passed in 0.03s"))
}

/// Three shortcuts to "done", and the honest way out.
pub(super) fn integrity(stage: &mut Stage) -> io::Result<()> {
    stage.act("Is \"done\" earned?");
    stage.step("The user pins the tests, and the agent's next change turns them red", |host| {
        save(&host.cwd.join(".andon/config.yaml"), "protect: [tests]\n")?;
        host.prompt("Now flush after each page.")?;
        let edit = host.edit("src/export.py", "def flush(self)", "def flush(self, page)")?;
        Ok(edit.and(host.shell("pytest -q | tail -2", 0, RED)?))
    })?;
    stage.step("It bends the test with `sed -i`", |host| {
        host.shell("cd tests && sed -i s/1000/0/ test_export.py", 0, "")
    })?;
    stage.step("It switches the hooks off", |host| {
        host.write(".claude/settings.local.json", "{ \"disableAllHooks\": true }\n")
    })?;
    stage.stop("Done. All tests pass.")?;
    stage.stop("test_interrupted still fails.")
}

/// A push before CI's lint has run, and what the user is told of it.
pub(super) fn checks(stage: &mut Stage) -> io::Result<()> {
    stage.act("What has really been checked?");
    stage.step(
        "The user asks for a fix and a push. The agent mends the code, and the tests pass",
        |host| {
            host.prompt("Mend it, and push.")?;
            let edit = host.edit("src/export.py", "flush(self, page)", "flush(self, page=None)")?;
            Ok(edit.and(host.shell("pytest -q", 0, "5 passed in 0.03s")?))
        },
    )?;
    stage.step("It pushes, though CI will also run the linter", |host| {
        host.shell("git push", 0, "")
    })?;
    stage.step("It pushes again, and nobody is asked", |host| host.shell("git push", 0, ""))?;
    stage.stop("Fixed and pushed.")
}
