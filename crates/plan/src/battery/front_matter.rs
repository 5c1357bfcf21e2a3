//! The keys that andon reads from a plan's front matter. Other tools' keys are left alone.

use andon_text::yaml::{self, Entry, Problem, Value};
use andon_text::{Globs, listed, same_name};

use crate::assessment::Irreversible;

#[derive(Debug, Default)]
pub(crate) struct FrontMatter {
    pub lessons: Vec<String>,
    pub irreversible: Option<Irreversible>,
    pub verify: Vec<String>,
    pub protect: Globs,
    pub problems: Vec<String>,
}

impl FrontMatter {
    /// Reads the YAML that follows the `---` on `fence_line`.
    pub(crate) fn read(source: &str, fence_line: usize) -> Self {
        let mut front = Self::default();
        let at = |line, message| format!("line {}: {message}", fence_line + line);
        let root = yaml::parse(source);
        match root.as_ref().map_err(Problem::clone).and_then(|root| root.entries()) {
            Ok(entries) => {
                for entry in entries {
                    if let Err(Problem { line, message }) = front.read_key(entry, fence_line) {
                        front.problems.push(at(line, format!("`{}`: {message}", entry.key)));
                    }
                }
            }
            Err(Problem { line, message }) => {
                front
                    .problems
                    .push(at(line, format!("the front matter cannot be read: {message}")));
                // `irreversible: true` still counts when another line has a mistake.
                let index = source.lines().position(declares_irreversible);
                front.irreversible = index.map(|index| declaration(fence_line + index + 1));
            }
        }
        front
    }

    fn read_key(&mut self, entry: &Entry, fence_line: usize) -> Result<(), Problem> {
        let Entry { key, line, node } = entry;
        if node.value == Value::Empty {
            return Ok(());
        }
        if same_name(key, "fsi_entries_consulted") {
            self.lessons = node.texts()?;
        } else if same_name(key, "irreversible") {
            self.irreversible = node.flag()?.then(|| declaration(fence_line + line));
        } else if same_name(key, "verify") {
            self.verify = node.texts()?;
            self.verify.retain(|command| !command.is_empty());
        } else if same_name(key, "protect") {
            self.protect = node.globs()?;
        }
        Ok(())
    }
}

fn declares_irreversible(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, value)| {
        let value = value.split('#').next().unwrap_or(value).trim().trim_matches(['"', '\'']);
        same_name(key, "irreversible") && listed("true, yes, on", &value.to_ascii_lowercase())
    })
}

fn declaration(line: usize) -> Irreversible {
    Irreversible { line, why: "declares the plan irreversible".to_owned() }
}
