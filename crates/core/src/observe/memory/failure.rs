//! Looks for lessons with a failure itself, once it has come back often enough to be spoken of.

use andon_lessons::rank::Query;
use andon_lessons::{Library, Match};
use andon_shell::checks::CheckKind;

use crate::decide::decide;
use crate::input::Happening;
use crate::observe::Observer;
use crate::record::{CheckRun, Event, Subject};

/// In bytes. A command's last words are the ones that say what went wrong.
const END_OF_OUTPUT: usize = 1500;

pub(super) fn matches(observer: &Observer, event: &Event, library: &dyn Library) -> Vec<Match> {
    let (context, errors) = match stalled_run(observer, event) {
        Some(run) => of_run(run),
        None => match repeated_error(observer, event) {
            Some((call, error)) => (call, vec![error]),
            None => return Vec::new(),
        },
    };
    let output = match &observer.input.happening {
        Happening::After(_, outcome) => outcome.message(),
        _ => "",
    };
    let end = &output[output.ceil_char_boundary(output.len().saturating_sub(END_OF_OUTPUT))..];
    // The paths of a traceback name the language and its libraries, whatever went wrong.
    let words = Vec::from_iter(end.split_whitespace().filter(|word| !word.contains(['/', '\\'])));
    let parts = Vec::from_iter(errors.iter().map(String::as_str));
    library.query(Query { text: &words.join(" "), parts: &parts, context: &context })
}

fn stalled_run<'a>(observer: &Observer, event: &'a Event) -> Option<&'a CheckRun> {
    let run = event.run().filter(|run| run.fails())?;
    observer.session.fixing.of(&run.scope)?;
    is_spoken_of(observer, event, Subject::Fixing).then_some(run)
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
