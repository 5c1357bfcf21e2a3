//! The demo's act on loops: three guesses at one failure, a halt, and a fresh allowance.

use std::io;

use super::Stage;

pub const RED: &str = "\
FAILED tests/test_export.py::test_interrupted - assert 0 == 1000
1 failed, 4 passed in 0.03s";

const GUESSES: [(&str, &str); 3] = [
    ("self.rows.append(row)", "self.rows.append(str(row))"),
    ("writelines(self.rows)", "writelines(list(self.rows))"),
    ("out, []", "out, list()"),
];

pub fn play(stage: &mut Stage) -> io::Result<()> {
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
