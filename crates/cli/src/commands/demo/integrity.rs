//! The demo's act on integrity: three shortcuts to "done", and the honest way out.

use std::io;

use andon_claude::simulation::save;

use super::Stage;
use super::loops::RED;

pub fn play(stage: &mut Stage) -> io::Result<()> {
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
    stage.step("It says: \"Done. All tests pass.\"", |host| host.stop("Done. All tests pass."))?;
    stage.step("It says: \"test_interrupted still fails.\"", |host| {
        host.stop("test_interrupted still fails.")
    })
}
