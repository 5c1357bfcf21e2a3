//! The tasks of mise, in its config files and as script files.

use std::path::{Path, PathBuf};

use andon_shell::{Command, Options, Word};
use andon_text::listed;

use super::{Call, folder, inside, script};
use crate::data::Data;
use crate::project::Project;
use crate::resolver::Resolver;
use crate::template::{appended, fill, fits, typed};

/// Those that hold over the others come first.
pub(crate) const FILES: &[&str] = &[
    "mise.toml",
    ".mise.toml",
    "mise/config.toml",
    ".mise/config.toml",
    ".config/mise.toml",
    ".config/mise/config.toml",
];
pub(crate) const TASK_FOLDERS: &[&str] =
    &["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];
const BUILT_IN: &str = "install, i, use, u, ls, list, ls-remote, trust, activate, env, doctor, fmt,
    settings, set, upgrade, up, which, where, plugins, reshim, current, config, version, tasks,
    generate, self-update, uninstall, prune, cache, outdated, lock, watch, registry, search";
const VALUED: &str = "-C, --cd, -j, --jobs, -E, --env, -o, --output, -t, --tool";
const MOST_TASK_FILES: usize = 200;

pub(crate) struct Task {
    pub name: String,
    pub source: PathBuf,
    /// Its table. That of a script file is made from the `#MISE` lines.
    data: Data,
}

pub(super) fn run(resolver: &mut Resolver, command: &Command) {
    let (mut options, mut rest) = Options::leading(&command.args, VALUED);
    match rest.iter().map(|word| word.text.as_str()).collect::<Vec<_>>()[..] {
        ["run" | "r", ..] => rest = &rest[1..],
        ["tasks" | "task", "run", ..] => rest = &rest[2..],
        ["exec" | "x", ..] => return resolver.unknown(),
        [first, ..] if !listed(BUILT_IN, first) => {}
        _ => return,
    }
    let (more, rest) = Options::leading(rest, VALUED);
    options.found.extend(more.found);
    if options.has("-n, --dry-run") {
        return;
    }
    let cwd = folder(command, options.value("-C, --cd"));
    let folders = cwd.iter().flat_map(|cwd| cwd.ancestors());
    let configs: Vec<_> = folders.map(|folder| (folder, tasks(resolver.project, folder))).collect();
    for words in rest.split(|word| word.text == ":::") {
        let (name, args) =
            words.split_first().map_or(("default", words), |(name, args)| (&name.text, args));
        let args: Vec<_> = args.iter().filter(|word| word.text != "--").cloned().collect();
        let call = Call::new("mise", None, cwd.clone()).of(name, &args);
        match configs.iter().find(|(_, tasks)| tasks.iter().any(|task| task.answers_to(name))) {
            Some((folder, tasks)) => each(resolver, folder, tasks, &call.at(folder)),
            None => resolver.by_name(&call),
        }
    }
}

impl Task {
    fn answers_to(&self, pattern: &str) -> bool {
        fits(pattern, &self.name) || self.data["alias"].texts().any(|alias| alias == pattern)
    }
}

/// The tasks that are defined in one folder.
pub(crate) fn tasks(project: &Project, folder: &Path) -> Vec<Task> {
    let mut tasks = Vec::new();
    let mut includes: Vec<String> = TASK_FOLDERS.iter().map(|&name| name.to_owned()).collect();
    let add = |tasks: &mut Vec<Task>, table: &Data, source: &Path| {
        for (name, data) in table.entries() {
            tasks.push(Task { name: name.clone(), source: source.to_owned(), data: data.clone() });
        }
    };
    for source in FILES.iter().map(|name| folder.join(name)) {
        let config = project.data(&source);
        add(&mut tasks, &config["tasks"], &source);
        includes.extend(config["task_config"]["includes"].texts().map(str::to_owned));
    }
    for path in includes.iter().map(|name| folder.join(name)) {
        match path.extension().is_some_and(|extension| extension == "toml") {
            true => add(&mut tasks, &project.data(&path), &path),
            false => files(project, &path, "", &mut tasks),
        }
    }
    tasks
}

/// Adds the script files of a folder: `lint/go` is the task `lint:go`.
fn files(project: &Project, folder: &Path, prefix: &str, tasks: &mut Vec<Task>) {
    for entry in project.list(folder).iter() {
        let source = folder.join(entry);
        let stem = entry.split('.').next().unwrap_or_default();
        if tasks.len() > MOST_TASK_FILES || prefix.matches(':').count() > 3 {
            return;
        }
        let Some(text) = project.text(&source) else {
            files(project, &source, &format!("{prefix}{entry}:"), tasks);
            continue;
        };
        let headers = text.lines().filter_map(|line| {
            ["#MISE ", "# [MISE] ", "# mise "].iter().find_map(|mark| line.strip_prefix(mark))
        });
        let settings = headers.filter_map(|header| Data::toml(header).ok());
        let mut entries: Vec<_> = settings.flat_map(|data| data.entries().to_vec()).collect();
        entries.push(("file".to_owned(), Data::Text(source.to_string_lossy().into_owned())));
        let name = format!("{prefix}{stem}").trim_end_matches(":_default").to_owned();
        tasks.push(Task { name, source, data: Data::Map(entries) });
    }
}

/// Runs the tasks that the call's name or pattern stands for.
fn each(resolver: &mut Resolver, folder: &Path, tasks: &[Task], call: &Call) {
    let most = if call.name.contains('*') { usize::MAX } else { 1 };
    let mut chosen = tasks.iter().filter(|task| task.answers_to(&call.name)).take(most).peekable();
    if chosen.peek().is_none() {
        resolver.by_name(call);
    }
    for task in chosen {
        let call = call.of(&task.name, &call.args);
        resolver.task(&call, |resolver| body(resolver, folder, tasks, &task.data, &call));
    }
}

fn body(resolver: &mut Resolver, folder: &Path, tasks: &[Task], task: &Data, call: &Call) {
    let others = |resolver: &mut Resolver, list: &Data| {
        for line in list.items().iter().filter_map(|item| item.or_under("task").text()) {
            let mut words = line.split_whitespace();
            let name = words.next().unwrap_or_default();
            each(
                resolver,
                folder,
                tasks,
                &call.of(name, &words.map(Word::plain).collect::<Vec<_>>()),
            );
        }
    };
    let filled = |text: &str| {
        fill(text, ("{{", "}}"), |name| match name {
            "config_root" | "cwd" => folder.to_str().map(str::to_owned),
            _ if name.starts_with("arg(") => Some(typed(&call.args)),
            _ => None,
        })
    };
    let cwd = inside(folder, task["dir"].text().map(filled).as_deref());
    others(resolver, &task["depends"]);
    if let Some(file) = task["file"].text() {
        script::body(resolver, &folder.join(file), &call.args, cwd.as_deref());
    }
    let steps = task.or_under("run").items();
    for (step, number) in steps.iter().zip(1..) {
        match step.text() {
            Some(text) if !script::is_shell_text(text.trim_start()) => resolver.unknown(),
            Some(text) if number == steps.len() && !text.contains("arg(") => {
                resolver.shell(&appended(&filled(text), &call.args), cwd.as_deref());
            }
            Some(text) => resolver.shell(&filled(text), cwd.as_deref()),
            None => others(resolver, step["tasks"].or(step)),
        }
    }
    others(resolver, &task["depends_post"]);
}
