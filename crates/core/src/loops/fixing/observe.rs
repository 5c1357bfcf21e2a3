//! Notices test runs, and reads their results.

use std::path::Path;

use andon_shell::{Trial, TrialKind};
use andon_testlog::{Colour, Report};

use super::{Fact, Run, Scope};
use crate::event::Event;
use crate::fingerprint::Fingerprint;
use crate::input::{Happening, Notification, Outcome};
use crate::observe::Scene;
use crate::text;

/// Of a longer saved output, the two ends are read: the failures begin it, the totals close it.
const MOST_OUTPUT_READ: usize = 1024 * 1024;
const MOST_SELECTORS: usize = 6;

pub(crate) fn observe(scene: &Scene, event: &Event) -> Option<Fact> {
    let trial = || scene.script?.trial();
    let scope = |trial: Option<&Trial>| Some(scope(scene, &event.call()?.command, trial));
    match &scene.input.happening {
        Happening::Before(_) if !scene.session.loops.fixing.loops.is_empty() => {
            let runs_something = !scene.script?.is_read_only();
            scope(trial().as_ref()).filter(|_| runs_something).map(Fact::Starting)
        }
        Happening::After(_, outcome) if outcome.background => {
            scope(Some(&trial()?)).map(Fact::Launched)
        }
        // `cat test.log` shows an old run.
        Happening::After(_, outcome) if !scene.script?.is_read_only() => {
            let trial = trial();
            let report = report(scene, trial.as_ref(), outcome)?;
            let mut scope = scope(trial.as_ref())?;
            // Whatever it is called, it ran a test suite.
            scope.informal &= report.passed.is_none();
            Some(Fact::Ran(Box::new(Run::new(scope, &report))))
        }
        Happening::Notification(notification) => finished(scene, notification),
        _ => None,
    }
}

fn scope(scene: &Scene, command: &str, trial: Option<&Trial>) -> Scope {
    let folder = trial.and_then(|it| it.cwd.as_deref()).unwrap_or(&scene.input.cwd);
    let mut selectors = match (trial, scene.script) {
        (Some(trial), _) => trial.selectors.clone(),
        // A wrapper that is known only by its output.
        (None, Some(script)) => {
            let heads = script
                .commands
                .iter()
                .filter(|it| !it.reads_pipe && !andon_shell::search::is_scenery(it));
            heads.map(|command| command.words().join(" ")).next_back().into_iter().collect()
        }
        (None, None) => Vec::new(),
    };
    let short = |selector: &String| {
        let path = Path::new(selector);
        let selector = path.strip_prefix(folder).map_or(selector.into(), Path::to_string_lossy);
        text::excerpt(&andon_shell::redact(&selector), 100)
    };
    selectors = selectors.iter().take(MOST_SELECTORS).map(short).collect();
    selectors.sort();
    Scope {
        command: text::excerpt(command, 100),
        tree: Fingerprint::of(&*scene.world.root().to_string_lossy()),
        folder: Fingerprint::of(folder.as_os_str().as_encoded_bytes()),
        selectors,
        runner: None,
        informal: trial.is_none_or(|trial| trial.kind != TrialKind::Tests),
    }
}

fn report(scene: &Scene, trial: Option<&Trial>, outcome: &Outcome) -> Option<Report> {
    let saved = outcome
        .saved_output
        .as_ref()
        .and_then(|it| scene.world.read_ends(it, MOST_OUTPUT_READ).ok());
    let output = saved.as_ref().unwrap_or(&outcome.output);
    let mut report = andon_testlog::read(output);
    let Some(trial) = trial else {
        return (report.result != Colour::Unknown).then_some(report);
    };
    if report.result == Colour::Unknown
        && let Some(crash) = andon_testlog::crash(output)
    {
        let failed = (trial.kind == TrialKind::Script).then_some(1);
        report = Report { result: Colour::Red, failed, failures: vec![crash], ..report };
    }
    match (report.result, trial.kind, outcome.failed) {
        (Colour::Unknown, TrialKind::Tests, true)
            if trial.decides_status && report.failed != Some(0) =>
        {
            report.result = Colour::Red;
        }
        // It failed, and not in a way that says anything of the code.
        (Colour::Unknown, TrialKind::Script | TrialKind::Build, true) => return None,
        (Colour::Unknown, TrialKind::Script | TrialKind::Build, false) => {
            report.result = Colour::Green
        }
        _ => {}
    }
    Some(report)
}

fn finished(scene: &Scene, notification: &Notification) -> Option<Fact> {
    let scope =
        scene.session.loops.fixing.launched(Fingerprint::of(notification.call.as_ref()?))?;
    let output = notification.output.as_ref();
    let output = output.and_then(|path| scene.world.read_ends(path, MOST_OUTPUT_READ).ok());
    let mut report = andon_testlog::read(&output.unwrap_or_default());
    if report.result == Colour::Unknown && notification.failed {
        report.result = Colour::Red;
    }
    Some(Fact::Ran(Box::new(Run::new(scope.clone(), &report))))
}
