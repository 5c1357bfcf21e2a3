//! The jobs of GitLab's pipeline that run for a merge request.

mod config;

use andon_text::listed;

use super::condition;
use super::step::{MOST_STEPS, Step, globs};
use crate::data::Data;
use crate::names;
use crate::project::Project;
use config::Config;

const NOT_JOBS: &str = "default, include, stages, variables, workflow, image, services, cache,
    before_script, after_script, pages, .*";
const BRANCH: &str = "my-change";

/// A merge request is checked by a pipeline of its own, or by that of a push to its branch.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pipeline {
    MergeRequest,
    Branch,
}

pub(super) fn steps(project: &Project) -> Vec<Step> {
    let config = Config::read(project);
    let mut steps = Vec::new();
    for (name, file) in
        config.sources.iter().filter(|(name, _)| !listed(NOT_JOBS, name)).take(MOST_STEPS)
    {
        let job = config.job(name);
        let title = format!("{name} {}", job["stage"].text().unwrap_or_default());
        let is_elsewhere = job["tags"].texts().chain([name.as_str()]).any(names::is_other_system);
        if names::is_aside(&title) || is_elsewhere || job["environment"].exists() {
            continue;
        }
        let variables =
            [&config.top, &job].into_iter().flat_map(|part| part["variables"].entries());
        let variable = |(name, value): &(String, Data)| {
            Some((name.clone(), value.or_under("value").text()?.to_owned()))
        };
        let mut env: Vec<_> = variables.filter_map(variable).collect();
        env.push(("CI_PROJECT_DIR".to_owned(), project.root.to_string_lossy().into_owned()));
        let mut pipelines = [Pipeline::MergeRequest, Pipeline::Branch].into_iter();
        let Some(only_for) = pipelines.find_map(|pipeline| required(&config, &job, pipeline, &env))
        else {
            continue;
        };
        let before = job
            .get("before_script")
            .unwrap_or(config.top["default"]["before_script"].or(&config.top["before_script"]));
        let (before, script) = (config.flat(before), config.flat(&job["script"]));
        // What comes before the script only prepares for it, but may move to another folder.
        let moves =
            before.iter().filter_map(Data::text).filter(|line| listed("cd *, export *", line));
        let lines: Vec<_> = moves.chain(script.iter().filter_map(Data::text)).collect();
        steps.push(Step {
            text: lines.join("\n"),
            folder: String::new(),
            env,
            source: project.relative(file).unwrap_or_default(),
            only_for,
            is_shipping: names::is_shipping(&title),
            unseen: None,
        });
    }
    steps
}

/// The paths for which a job has to pass in this pipeline: none for all, and `None` if it need not.
fn required(
    config: &Config,
    job: &Data,
    pipeline: Pipeline,
    env: &[(String, String)],
) -> Option<Vec<String>> {
    let holds =
        |condition: &str| condition::holds(condition, &|name| variable(name, pipeline, env));
    let has_to_pass = |rule: &Data| {
        let when = rule["when"].or(&job["when"]).text().unwrap_or_default();
        !listed("never, manual, on_failure", when)
            && !rule["allow_failure"].or(&job["allow_failure"]).is("true")
    };
    let changes = |part: &Data| {
        let paths = config.flat(part["changes"].or_under("paths"));
        globs(paths.iter().filter_map(Data::text))
    };
    if job["rules"].exists() {
        // The first rule that applies decides. One that only may apply cannot rule the job out.
        let applies = |rule: &Data| match rule["if"].text().map_or(Some(true), holds) {
            Some(true) if !rule["changes"].exists() && !rule["exists"].exists() => true,
            Some(false) => false,
            _ => has_to_pass(rule),
        };
        return config
            .flat(&job["rules"])
            .into_iter()
            .find(applies)
            .filter(has_to_pass)
            .map(|rule| changes(&rule));
    }
    let is_this = |name: &str| match pipeline {
        Pipeline::MergeRequest => name == "merge_requests",
        Pipeline::Branch => {
            listed("branches, pushes", name)
                || name.starts_with('/') && condition::is_match(BRANCH, name) != Some(false)
        }
    };
    let (only, except) = (&job["only"], &job["except"]);
    let is_chosen = match only.or_under("refs") {
        Data::Empty => pipeline == Pipeline::Branch,
        refs => refs.texts().any(is_this),
    };
    let has_variables = !only["variables"].exists()
        || only["variables"].texts().any(|condition| holds(condition) != Some(false));
    let is_excepted = except.or_under("refs").texts().any(is_this)
        || except["variables"].texts().any(|condition| holds(condition) == Some(true));
    (is_chosen && has_variables && !is_excepted && has_to_pass(job)).then(|| changes(only))
}

fn variable(name: &str, pipeline: Pipeline, env: &[(String, String)]) -> Option<String> {
    let name = name.strip_prefix('$')?.trim_matches(['{', '}']);
    let value = match (name, pipeline) {
        ("CI_PIPELINE_SOURCE", Pipeline::MergeRequest) => "merge_request_event",
        ("CI_PIPELINE_SOURCE", Pipeline::Branch) => "push",
        ("CI_COMMIT_BRANCH", Pipeline::Branch)
        | ("CI_COMMIT_REF_NAME" | "CI_COMMIT_REF_SLUG", _) => BRANCH,
        ("CI_DEFAULT_BRANCH", _) => "main",
        ("CI_COMMIT_REF_PROTECTED", _) => "false",
        (
            "CI_COMMIT_BRANCH" | "CI_COMMIT_TAG" | "CI_MERGE_REQUEST_LABELS" | "CI_COMMIT_MESSAGE",
            _,
        ) => "",
        ("CI_MERGE_REQUEST_ID" | "CI_MERGE_REQUEST_IID", Pipeline::MergeRequest) => "1",
        (_, Pipeline::Branch) if name.starts_with("CI_MERGE_REQUEST_") => "",
        _ if name.starts_with("CI_") => return None,
        // Any other variable is one that somebody sets by hand for a special run.
        _ => env.iter().rfind(|(own, _)| own == name).map_or("", |(_, value)| value),
    };
    Some(value.to_owned())
}
