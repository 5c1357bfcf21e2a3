//! Looks for lessons with a failure itself, once it has come back often enough to be spoken of.

use andon_lessons::rank::Query;
use andon_lessons::{Library, Match};
use andon_shell::checks::CheckKind;
use andon_testlog::Kind;

use crate::decide::decide;
use crate::input::Happening;
use crate::observe::Observer;
use crate::record::{CheckRun, Event, Subject};

/// In bytes. A command's last words are the ones that say what went wrong.
const END_OF_OUTPUT: usize = 1500;

pub(super) fn matches(observer: &Observer, event: &Event, library: &dyn Library) -> Vec<Match> {
    if let Some(run) = stalled_run(observer, event) {
        let (command, failures) = of_run(run);
        let parts = Vec::from_iter(failures.iter().map(String::as_str));
        // Most of a runner's output is the same for every failure.
        let hints = [&*command, &last_words(observer)];
        library.query(Query { text: "", parts: &parts, hints: &hints })
    } else if let Some((call, error)) = repeated_error(observer, event) {
        library.query(Query { text: &last_words(observer), parts: &[&error], hints: &[&call] })
    } else {
        Vec::new()
    }
}

fn last_words(observer: &Observer) -> String {
    let Happening::After(_, outcome) = &observer.input.happening else { return String::new() };
    let output = outcome.message();
    let end = &output[output.ceil_char_boundary(output.len().saturating_sub(END_OF_OUTPUT))..];
    // The paths of a traceback name the language and its libraries, whatever went wrong.
    Vec::from_iter(end.split_whitespace().filter(|word| !word.contains(['/', '\\']))).join(" ")
}

fn stalled_run<'a>(observer: &Observer, event: &'a Event) -> Option<&'a CheckRun> {
    let run = event.run().filter(|run| run.fails())?;
    let earlier = observer.session.fixing.of(&run.scope)?;
    // The loop gates are patient with a broken environment, which is what many lessons are about.
    let is_environment = run.quoted.iter().any(|failure| failure.kind == Kind::Environment);
    let has_outlasted_attempts = is_environment && earlier.failed_attempts > 0;
    (has_outlasted_attempts || is_spoken_of(observer, event, Subject::Fixing)).then_some(run)
}

/// The call and its error.
fn repeated_error(observer: &Observer, event: &Event) -> Option<(String, String)> {
    let (step, error) = event.steps.iter().find_map(|step| Some((step, step.error()?)))?;
    let circuit = observer.session.calls.of(event.agent_id())?.circuit.as_ref()?;
    (circuit.is_about(error) && is_spoken_of(observer, event, Subject::Calls))
        .then(|| (step.label(event), error.excerpt.clone()))
}

/// Whether some gate on the subject will speak at this event, under the limits in force.
fn is_spoken_of(observer: &Observer, event: &Event, subject: Subject) -> bool {
    let mut session = observer.session.clone();
    session.apply(event);
    decide(event, &session, observer.config).about(subject).next().is_some()
}

/// What was run, and each failure with and without its name.
fn of_run(run: &CheckRun) -> (String, Vec<String>) {
    let scope = &run.scope;
    // A script's interpreter says nothing of its failure.
    let typed = if scope.is_script() { scope.paths.first() } else { Some(&scope.command) };
    let tool = scope.tool.as_ref().or(scope.runner.as_ref()).or(typed).map_or("", String::as_str);
    let outcome = if scope.kind == CheckKind::Tests { "failing tests" } else { "fails" };
    let mut errors = Vec::new();
    for failure in &run.quoted {
        let place = failure.name.as_deref().or(failure.path.as_deref()).unwrap_or_default();
        errors.extend([failure.message.clone(), format!("{place} {}", failure.message)]);
    }
    (format!("{tool} {outcome}"), errors)
}
