//! The result of each task that turbo, nx or mise ran.

use andon_text::Phrases;

use crate::TestResult::{self, Green, Red, Unknown};
use crate::template::{find, fits};
use crate::{jobs, scan, screen};

pub(crate) const MOST_TASKS: usize = 500;

/// Lines that name one task. Those that are unknown show that it started.
const TASK_LINES: &[(TestResult, &str)] = &[
    // turbo
    (Red, " {ERROR |}{name}: {ERROR |}command ({_} exited ({n})"),
    (Green, "{name}: cache hit{,| (}{_}"),
    (Unknown, "{name}: cache {miss|bypass}, {_}"),
    // nx
    (Green, " {✔|√|✅ >} nx run {name}"),
    (Red, " {✖|×|❌ >} nx run {name}"),
    (Unknown, "> nx run {name}"),
    // mise
    (Red, "[{name}] ERROR task failed"),
    (Green, "[{name}] Finished in {word}"),
    (Unknown, "[{name}] $ {_}"),
];

/// Output with none of these is not worth matching line by line.
static RUNNER_SIGNS: Phrases = Phrases::new(
    "exited (, : cache, Tasks:, Failed:, Failed tasks:, nx run, NX, task failed, ] Finished, ] $",
);

/// Each task's or job's name and result, in the order in which they appear. turbo's are named
/// `package#task`, and nx's `project:target`. One that is pending, stopped or skipped is unknown.
pub fn tasks(output: &str) -> Vec<(String, TestResult)> {
    let text = screen::plain(output);
    let tasks = Tasks::of(&text);
    let jobs = jobs::read(&text).into_iter().map(|job| (job.name.to_owned(), job.result));
    tasks.all.into_iter().chain(jobs).collect()
}

/// Whether turbo or nx ran a task whose end is not in the text, or more that failed than the text
/// explains. One package's pass then says nothing of the rest.
pub(crate) fn hide_failures(text: &str, explained: usize) -> bool {
    static SIGNS: Phrases = Phrases::new(": cache miss, *\nFailed:  *, nx run *, Failed tasks:");
    if !SIGNS.occurs_in(text) {
        return false;
    }
    let all = Tasks::of(text).all;
    let count = |result| all.iter().filter(|task| task.1 == result).count();
    count(Unknown) > 0 || count(Red) > explained
}

#[derive(Default)]
struct Tasks {
    all: Vec<(String, TestResult)>,
    /// How many of its tasks turbo says did not succeed.
    unsuccessful: Option<usize>,
}

impl Tasks {
    fn of(text: &str) -> Self {
        let mut tasks = Self::default();
        if !RUNNER_SIGNS.occurs_in(text) {
            return tasks;
        }
        let mut in_failed_list = false;
        for line in scan::lines(text).filter(|line| !line.is_empty()) {
            let item = find(" - {name}", line).filter(|_| in_failed_list);
            in_failed_list = item.is_some() || fits(" Failed tasks:", line);
            match item.and_then(|item| item.name) {
                Some(name) => tasks.set(name, Red),
                None => tasks.read(line),
            }
        }
        tasks
    }

    fn read(&mut self, line: &str) {
        let named = |template| find(template, line)?.name;
        let task = |(result, template): &(_, &'static str)| Some((*result, named(*template)?));
        if let Some((result, name)) = TASK_LINES.iter().find_map(task) {
            let name = scan::first_word(name).0;
            // turbo's prefix is `web:test`, and its name for that task `web#test`.
            let is_prefix = line.contains(": cache ");
            self.set(&name.replacen(':', "#", usize::from(is_prefix)), result);
        } else if let Some(names) = named(" Failed: {name}").filter(|names| names.contains('#')) {
            names.split(", ").for_each(|name| self.set(name, Red));
            // Otherwise some of the rest were stopped.
            if self.unsuccessful == Some(names.split(", ").count()) {
                self.pass_the_rest();
            }
        } else if let Some(found) = find(" Tasks: {passed} successful, {total} total", line) {
            let count = |count: Option<u32>| count.unwrap_or(0) as usize;
            self.unsuccessful = count(found.counts.total).checked_sub(count(found.counts.passed));
            if self.unsuccessful == Some(0) {
                self.pass_the_rest();
            }
        } else if let Some(targets) = named(" {> |}NX Successfully ran target{s|} {name} for {_}") {
            if self.all.is_empty() {
                targets.split(", ").for_each(|target| self.set(target, Green));
            }
            self.pass_the_rest();
        }
    }

    fn set(&mut self, name: &str, result: TestResult) {
        let has_room = self.all.len() < MOST_TASKS;
        match self.all.iter_mut().find(|(known, _)| known == name) {
            Some((_, known)) if *known != Red && result != Unknown => *known = result,
            None if has_room && !name.contains(' ') && !name.starts_with(['+', '-', '"', '\'']) => {
                self.all.push((name.to_owned(), result));
            }
            _ => {}
        }
    }

    fn pass_the_rest(&mut self) {
        for (_, result) in self.all.iter_mut().filter(|(_, result)| *result == Unknown) {
            *result = Green;
        }
    }
}
