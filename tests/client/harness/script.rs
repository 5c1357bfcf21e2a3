//! What the scripted model does: one step for each reply.
//!
//! In any text, `{{repo}}` stands for the repository and `{{plan_file}}` for the file that plan
//! mode names. A script that has run out replies "done".

use std::fmt;

use serde_json::{Value, json};

/// One reply of the model's.
#[derive(Clone, Debug)]
pub(crate) struct Step(pub(super) Vec<Part>);

#[derive(Clone, Debug)]
pub(super) enum Part {
    Text(String),
    Call { tool: String, input: Value, subagent: Option<Vec<Step>> },
}

/// Ends the turn. A compaction takes one of these too, as its summary.
pub(crate) fn say(text: &str) -> Step {
    Step(vec![Part::Text(text.into())])
}

pub(crate) fn tool(name: &str, input: Value) -> Step {
    Step(vec![Part::Call { tool: name.into(), input, subagent: None }])
}

pub(crate) fn bash(command: &str) -> Step {
    tool("Bash", json!({ "command": command }))
}

pub(crate) fn read(path: &str) -> Step {
    tool("Read", json!({ "file_path": in_repo(path) }))
}

pub(crate) fn write(path: &str, content: &str) -> Step {
    tool("Write", json!({ "file_path": in_repo(path), "content": content }))
}

/// The client wants the file read first.
pub(crate) fn edit(path: &str, old: &str, new: &str) -> Step {
    tool("Edit", json!({ "file_path": in_repo(path), "old_string": old, "new_string": new }))
}

pub(crate) fn enter_plan_mode() -> Step {
    tool("EnterPlanMode", json!({}))
}

pub(crate) fn write_plan(plan: &str) -> Step {
    write("{{plan_file}}", plan)
}

pub(crate) fn exit_plan_mode() -> Step {
    tool("ExitPlanMode", json!({}))
}

/// Several calls in one reply.
pub(crate) fn together(steps: impl IntoIterator<Item = Step>) -> Step {
    Step(steps.into_iter().flat_map(|step| step.0).collect())
}

/// Starts a subagent and waits for it. It is known by its prompt, so give each its own.
pub(crate) fn subagent(prompt: &str, script: impl IntoIterator<Item = Step>) -> Step {
    subagent_of("general-purpose", prompt, script)
}

pub(crate) fn subagent_of(
    kind: &str,
    prompt: &str,
    script: impl IntoIterator<Item = Step>,
) -> Step {
    let input = json!({
        "description": "Subagent", "prompt": prompt, "subagent_type": kind, "run_in_background": false
    });
    let subagent = Some(script.into_iter().collect());
    Step(vec![Part::Call { tool: "Agent".into(), input, subagent }])
}

fn in_repo(path: &str) -> String {
    if path.starts_with(['/', '{']) { path.into() } else { ["{{repo}}/", path].concat() }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|part| match part {
            Part::Text(text) => write!(f, " {text:?}"),
            Part::Call { tool, input, .. } => write!(f, " {tool} {:.160}", input.to_string()),
        })
    }
}
