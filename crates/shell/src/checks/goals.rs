//! Maven, Gradle and sbt, whose operands each say what to do.

use andon_text::listed;

use super::CheckKind::{self, Build, Format, Lint, Tests};
use super::arguments::Arguments;
use super::tool::Tool;
use super::{Check, Names, Role};

#[derive(Clone, Copy)]
pub(super) struct Goals {
    /// Splits an operand into the project that it is for, if any, and the goal.
    pub split: fn(&str) -> (Option<&str>, &str),
    /// The first row that names a goal decides what it does.
    pub known: &'static [(Names, Does)],
}

#[derive(Clone, Copy)]
pub(super) enum Does {
    Nothing,
    Build,
    Tests,
    /// Some of the usual tests, such as those of one variant.
    SomeTests,
    /// The usual tests and the integration tests.
    MoreTests,
    /// Tests that the usual goal does not run.
    OtherTests,
    DeviceTests,
    /// A plugin's check, by the plugin's name.
    Lint(&'static str),
    Format(&'static str),
    Reformat(&'static str),
}

pub(super) fn read(tool: &Tool, goals: Goals, arguments: &Arguments, scope: &Check) -> Role {
    // Gradle's `-x` takes one task away, which may be all of the tests or some of them.
    let is_skip =
        |(_, task): (&str, Option<&str>)| task.is_none_or(|task| listed("test, check", task));
    let skips_tests = arguments.among(tool.without_main).any(is_skip);
    let excluded = || arguments.among(tool.without_main).filter_map(|(_, task)| task);
    let mut checks: Vec<Check> = Vec::new();
    let mut has_strange_goal = false;
    for operand in &arguments.operands {
        // sbt takes a goal and its arguments as one word.
        let (first, rest) = operand.text.split_once(' ').unwrap_or((&operand.text, ""));
        let (project, goal) = (goals.split)(first);
        let row = goals.known.iter().find(|(names, _)| is_named(names, goal));
        if rest.contains(';') || row.is_none() && (!operand.literal || may_check(goal)) {
            return Role::Unknown;
        }
        let Some((_, does)) = row else {
            has_strange_goal = true;
            continue;
        };
        let mut scope = scope.clone();
        scope.packages.extend(project.map(str::to_owned));
        for mut check in checks_of(*does, goal, &scope, tool.main.1) {
            if check.kind != Build && !rest.is_empty() {
                check.filters.push(rest.to_owned());
            }
            if check.kind == Tests {
                let tests = excluded().filter(|task| is_named("*:test, *Test, *Tests", task));
                check.filters.extend(tests.map(|task| format!("-x {task}")));
            }
            check.settle();
            if !(checks.contains(&check) || skips_tests && check.kind == Tests) {
                checks.push(check);
            }
        }
    }
    checks.sort_by_key(|check| check.kind);
    // Beside the tests, such a goal packages or reports. Without them, it may be what runs them.
    let may_hide_tests = has_strange_goal && checks.iter().all(|check| check.kind != Tests);
    if arguments.operands.is_empty() || may_hide_tests { Role::Unknown } else { Role::of(checks) }
}

fn may_check(goal: &str) -> bool {
    let goal = goal.to_ascii_lowercase();
    ["test", "check", "lint", "verify"].iter().any(|word| goal.contains(word))
}

/// As [`listed`], where a name may also start with `*`.
fn is_named(names: Names, goal: &str) -> bool {
    let mut endings = names.split(',').filter_map(|name| name.trim().strip_prefix('*'));
    listed(names, goal) || endings.any(|ending| goal.ends_with(ending))
}

fn checks_of(does: Does, goal: &str, scope: &Check, name: &str) -> Vec<Check> {
    let plugin = |kind: CheckKind, name, fixes| vec![Check { fixes, ..scope.named((kind, name)) }];
    let mut tests = scope.named((Tests, name));
    match does {
        Does::Nothing => return Vec::new(),
        Does::Build => return vec![scope.named((Build, name))],
        Does::Lint(name) => return plugin(Lint, name, false),
        Does::Format(name) => return plugin(Format, name, false),
        Does::Reformat(name) => return plugin(Format, name, true),
        Does::Tests => {}
        Does::SomeTests => tests.filters.push(goal.to_owned()),
        Does::MoreTests => tests.extras.push("integration-test".to_owned()),
        Does::OtherTests | Does::DeviceTests => tests.set_apart(goal.to_owned()),
    }
    tests.end_to_end = matches!(does, Does::DeviceTests);
    vec![tests, scope.build_for_tests(name)]
}
