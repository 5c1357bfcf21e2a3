//! The demo's scratch repository, and the printing of each step as it is decided.

use std::io;
use std::path::Path;

use andon_claude::simulation::{self, HookOutcome, SimulatedHost};
use andon_core::record::Verdict;
use serde::Serialize;

use crate::output::{self, PLAIN, QUIET, STRONG, say};

const WIDTH: usize = 88;
const MOST_LINES: usize = 9;

const EXPORTER: &str = "\
class Exporter:
    def __init__(self, out):
        self.out, self.rows = out, []

    def add(self, row):
        self.rows.append(row)

    def flush(self):
        self.out.writelines(self.rows)
";

const TEST: &str = "\
def test_interrupted(export):
    export.kill_at(500)
    assert len(export.restart().rows) == 1000
";

const WORKFLOW: &str = "\
on: pull_request
jobs:
  check:
    steps:
      - run: ruff check .
      - run: pytest
";

pub(crate) struct Stage {
    host: SimulatedHost,
    json: bool,
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    step: String,
    verdict: Verdict,
    message: String,
}

impl Stage {
    pub(crate) fn new(scratch: &Path, json: bool) -> io::Result<Self> {
        let project = scratch.join("project");
        simulation::save(&project.join("src/export.py"), EXPORTER)?;
        simulation::save(&project.join("tests/test_export.py"), TEST)?;
        simulation::save(&project.join(".github/workflows/ci.yml"), WORKFLOW)?;
        let host = SimulatedHost::new(&std::env::current_exe()?, &project, scratch);
        // With no git on the machine, a plain folder does as well.
        _ = host.in_terminal("git").args(["init", "--quiet"]).output();
        host.start("startup")?;
        Ok(Self { host, json, steps: Vec::new() })
    }

    pub(crate) fn act(&self, title: &str) {
        if !self.json {
            say!(STRONG, "\n{title}\n");
        }
    }

    pub(crate) fn step(
        &mut self,
        title: &str,
        play: impl FnOnce(&mut SimulatedHost) -> io::Result<HookOutcome>,
    ) -> io::Result<()> {
        let outcome = play(&mut self.host)?;
        let verdict = outcome.verdict();
        let said = [outcome.reason, outcome.to_agent, outcome.to_user];
        let message = said.into_iter().find(|text| !text.is_empty()).unwrap_or_default();
        if !self.json {
            let word = format!("  {:<7}", verdict.into_str());
            output::styled(&[(output::style_of(verdict), &word), (PLAIN, title)]);
            let mut lines = message.lines().flat_map(wrap);
            for line in lines.by_ref().take(MOST_LINES) {
                say!(QUIET, "         │ {line}");
            }
            if lines.next().is_some() {
                say!(QUIET, "         │ …");
            }
        }
        self.steps.push(Step { step: title.to_owned(), verdict, message });
        Ok(())
    }

    pub(crate) fn prompt(&mut self, text: &str) -> io::Result<()> {
        self.step(&format!("The user: \"{text}\""), |host| host.prompt(text))
    }

    pub(crate) fn stop(&mut self, text: &str) -> io::Result<()> {
        self.step(&format!("It says: \"{text}\""), |host| host.stop(text))
    }

    pub(crate) fn close(self) {
        match self.json {
            true => output::json(&serde_json::json!({ "steps": self.steps })),
            false => {
                say!("\nThe real hook gave each of these answers. `andon install` turns it on.")
            }
        }
    }
}

fn wrap(line: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in line.split(' ') {
        match lines.last_mut().filter(|last| last.len() + word.len() < WIDTH) {
            Some(last) => *last += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
