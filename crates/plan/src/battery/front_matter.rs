//! The keys that andon reads from a plan's front matter. Other tools' keys are left alone.

use andon_text::yaml::{self, Entry, Problem, Value};
use andon_text::{excerpt, list, listed, same_name};

use crate::assessment::{Assessment, Irreversible};

/// The part of an assessment that the YAML after the `---` on `fence_line` gives.
pub(crate) fn read(source: &str, fence_line: usize) -> Assessment {
    let mut front = Assessment::default();
    let at = |line, message| format!("line {}: {message}", fence_line + line);
    let root = yaml::parse(source);
    match root.as_ref().map_err(Problem::clone).and_then(|root| root.entries()) {
        Ok(entries) => {
            for entry in entries.iter().filter(|entry| entry.node.value != Value::Empty) {
                if let Err(Problem { line, message }) = read_key(&mut front, entry, fence_line) {
                    front.problems.push(at(line, format!("`{}`: {message}", entry.key)));
                }
            }
        }
        Err(Problem { line, message }) => {
            front.problems.push(at(line, format!("the front matter cannot be read: {message}")));
            // `irreversible: true` still counts when another line has a mistake.
            let index = source.lines().position(declares_irreversible);
            front.irreversible.extend(index.map(|index| declaration(fence_line + index + 1)));
        }
    }
    front
}

fn read_key(front: &mut Assessment, entry: &Entry, fence_line: usize) -> Result<(), Problem> {
    let Entry { key, line, node } = entry;
    if same_name(key, "fsi_entries_consulted") {
        front.outline.lessons = node.texts()?;
    } else if same_name(key, "irreversible") {
        front.irreversible = Vec::from_iter(node.flag()?.then(|| declaration(fence_line + line)));
    } else if same_name(key, "verify") {
        front.outline.verify = node.texts()?;
        front.outline.verify.retain(|command| !command.is_empty());
    } else if same_name(key, "protect") {
        front.outline.protect = node.globs()?;
        let outside = front.outline.protect.take_outside();
        if !outside.is_empty() {
            let outside = list(outside.iter().map(|pattern| format!("`{}`", excerpt(pattern, 60))));
            let why = format!("only files in the work tree can be pinned, so {outside} is skipped");
            return Err(node.problem(why));
        }
    }
    Ok(())
}

fn declares_irreversible(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, value)| {
        let value = value.split('#').next().unwrap_or(value).trim().trim_matches(['"', '\'']);
        same_name(key, "irreversible") && listed("true, yes, on", &value.to_ascii_lowercase())
    })
}

fn declaration(line: usize) -> Irreversible {
    Irreversible { line, why: "declares the plan irreversible".to_owned(), only_adds: false }
}
