//! The npm scripts and make targets that a plan would run and the project does not have.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use andon_project::{Files, MissingTask, defines_tasks, missing_tasks};
use andon_shell::Command;
use andon_text::{Phrases, Words, excerpt, suggestion};

use super::Sources;
use crate::document::{Document, Form, Statement, file_name};
use crate::evidence::{Evidence, Kind, START, Status, parse_quoted};

const MOST_COMMANDS: usize = 200;
const LONGEST_COMMAND: usize = 500;

static RUNNERS: Phrases = Phrases::new("npm *, pnpm *, yarn *, bun *, make *");
/// Outside backticks, only these tell a command from a sentence.
static RUNS_A_SCRIPT: Phrases = Phrases::new("npm run *, pnpm run *, yarn run *, bun run *");
static HEDGES: Phrases = Phrases::new(
    "if, may, might, e g, for example, such as, or equivalent, or similar, optional*, no, not, was",
);
static DEFINES: Phrases = Phrases::new("add*, creat*, new, defin*, introduc*, renam*, generat*");

pub(super) fn check(document: &Document, sources: &Sources) -> Vec<Evidence> {
    let root = Path::new(START);
    let live = document
        .content()
        .filter(|statement| !statement.is_set_aside() && RUNNERS.occurs_in(&statement.text));
    let mut seen = HashSet::new();
    let lines = live.flat_map(|statement| {
        command_lines(statement).into_iter().map(move |text| (statement.line, text))
    });
    let lines = lines
        .filter(|(_, text)| text.len() <= LONGEST_COMMAND && seen.insert(*text))
        .take(MOST_COMMANDS);
    let mut commands: Vec<(usize, Command)> = Vec::new();
    for (line, text) in lines {
        let script = parse_quoted(text);
        commands.extend(script.commands.into_iter().map(|command| (line, command)));
    }
    if commands.is_empty() {
        return Vec::new();
    }
    let manifests = sources.index.files().filter(|path| defines_tasks(file_name(path)));
    let manifests: Vec<PathBuf> = manifests.map(|path| root.join(path)).collect();
    let asked = Vec::from_iter(commands.iter().map(|(_, command)| command));
    let mut said = HashSet::new();
    let entry = |((line, command), missing): (&(usize, Command), Option<MissingTask>)| {
        let task =
            missing.filter(|task| said.insert(task.name.clone()) && !is_planned(document, task))?;
        let meant = suggestion(&task.name, task.known.iter().map(String::as_str));
        let kind = if task.file == "Makefile" { "target" } else { "script" };
        let before = command.words().into_iter().take_while(|word| *word != task.name);
        let shown = excerpt(&format!("{} {}", Vec::from_iter(before).join(" "), task.name), 80);
        let place = command
            .cwd
            .as_deref()
            .and_then(|cwd| cwd.strip_prefix(root).ok())
            .unwrap_or(Path::new(""))
            .join(task.file);
        let detail = format!(
            "runs `{shown}`, but {} has no such {kind}{meant}",
            excerpt(&andon_text::paths::shown(&place), 100)
        );
        Some(Evidence {
            suspect: true,
            ..Evidence::new(*line, Kind::Citation, Status::Unverified, detail)
        })
    };
    commands
        .iter()
        .zip(missing_tasks(&asked, root, &manifests, sources))
        .filter_map(entry)
        .collect()
}

fn command_lines(statement: &Statement) -> Vec<&str> {
    let text = statement.text.as_str();
    if statement.form == Form::Code {
        let text = text.strip_prefix("$ ").unwrap_or(text);
        // In a block of notes, "make sure that…" is no command.
        let is_sentence = text.starts_with("make ")
            && text.split(' ').filter(|word| !word.contains(['-', '='])).count() > 2;
        return Vec::from_iter((!is_sentence).then_some(text));
    }
    let mut lines = Vec::new();
    for sentence in statement.sentences() {
        let prose = Vec::from_iter(sentence.split('`').step_by(2));
        if Words::new(&prose.join(" ")).has(&HEDGES)
            && !prose.iter().any(|piece| RUNS_A_SCRIPT.occurs_in(piece))
        {
            continue;
        }
        lines.extend(sentence.split('`').skip(1).step_by(2).filter(|span| RUNNERS.occurs_in(span)));
        lines.extend(prose.into_iter().filter_map(unmarked));
    }
    lines
}

/// `npm run lint`, out of "then npm run lint passes".
fn unmarked(prose: &str) -> Option<&str> {
    let (start, runner) =
        RUNS_A_SCRIPT.iter().find_map(|runner| Some((prose.find(runner)?, runner)))?;
    let (lead, rest) = prose.split_at(start);
    let task = rest[runner.len()..].split(' ').next()?.trim_end_matches(['.', ',', ')', ':']);
    let is_sure = (lead.is_empty() || lead.ends_with([' ', '(', '>']))
        && !lead.contains("cd ")
        && !Words::new(lead).has(&HEDGES);
    is_sure.then(|| &rest[..runner.len() + task.len()])
}

/// Whether the plan itself brings the task in.
fn is_planned(document: &Document, task: &MissingTask) -> bool {
    let (key, rule) = (format!("\"{}\"", task.name), format!("{}:", task.name));
    let has_name = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric() && !":_-".contains(c))
            .any(|word| word.trim_end_matches(':') == task.name)
    };
    document.statements.iter().any(|Statement { text, words, form, .. }| {
        let is_about_tasks = text.contains(task.file)
            || words.starts_with(&DEFINES)
                && text.split('`').next().is_some_and(|lead| Words::new(lead).len() <= 3)
            || words.iter().any(|word| word.starts_with("script") || word.starts_with("target"));
        text.contains(&format!("{key}:")) && (*form != Form::Code || !text.ends_with('{'))
            || *form == Form::Code && task.file == "Makefile" && text.starts_with(&rule)
            || *form != Form::Code && is_about_tasks && words.has(&DEFINES) && has_name(text)
    })
}

impl Files for Sources<'_> {
    fn read(&self, path: &Path) -> Option<String> {
        self.tree.text(path.strip_prefix(START).ok()?.to_str()?).ok()
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let folder = folder.strip_prefix(START).ok();
        let inside = self.index.files().filter(|file| Path::new(file).parent() == folder);
        inside.map(|file| file_name(file).to_owned()).collect()
    }
}
