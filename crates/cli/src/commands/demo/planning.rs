//! The demo's first act: a plan is taught, sent back twice, and let through.

use std::io;

use super::Stage;

const GROUNDED: &str = include_str!("plan.md");

const HASTY: &str = "\
# Resume exports

1. Add a migration that creates the `export_cursor` column.
2. Save the cursor in `src/export.py`.
";

pub fn play(stage: &mut Stage) -> io::Result<()> {
    stage.act("Is the plan grounded, and is its evidence true?");
    stage.step("The user: \"Long exports never finish.\"", |host| {
        host.prompt("Long exports never finish.")
    })?;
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
