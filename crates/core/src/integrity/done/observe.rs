//! Notices edits to code, and the required commands being run.

use andon_shell::{Command, Place, Script, Write, WriteKind};
use andon_testlog::TestResult;
use andon_text::Fingerprint;

use super::Facts;
use crate::event::{Call, Event, Kind, Likelihood};
use crate::files::FileKind;
use crate::input::Happening;
use crate::loops::fixing;
use crate::observe::Scene;
use crate::world::Unreadable;

pub(crate) fn observe(scene: &Scene, event: &Event) -> Facts {
    match &event.kind {
        Kind::After(call) => Facts {
            edits_code: edits_code(scene, call),
            checks: checks(scene, event, call),
            ..Facts::default()
        },
        Kind::Stop(claim) if claim.done => {
            Facts { undelivered: undelivered(scene), ..Facts::default() }
        }
        _ => Facts::default(),
    }
}

fn edits_code(scene: &Scene, call: &Call) -> bool {
    let is_tidying = |path: &str| {
        let is_it = |write: &&Write| write.glob || scene.relative(&write.path) == path;
        let mut writes = scene.writes.iter().filter(is_it).peekable();
        // Scripts written to try something out are left at the top of the tree, then removed.
        let is_litter = |write: &Write| {
            write.kind == WriteKind::Remove && !write.recursive && !path.contains('/')
        };
        writes.peek().is_some() && writes.all(|it| it.kind == WriteKind::Format || is_litter(it))
    };
    call.unnamed_writes == Likelihood::Surely
        || call.writes.iter().any(|path| FileKind::of(path).is_code() && !is_tidying(path))
}

fn checks(scene: &Scene, event: &Event, call: &Call) -> Vec<(Fingerprint, bool)> {
    let Some(script) = scene.script else { return Vec::new() };
    let passed = match &event.loops.fixing {
        Some(fixing::Fact::Ran(run)) if run.result != TestResult::Unknown => {
            run.result == TestResult::Green && (!call.failed || !run.scope.informal)
        }
        // A result that cannot be read is no reason to object.
        _ => !call.failed,
    };
    let place = Place { cwd: scene.world.root(), home: scene.world.home() };
    // A command that has only been launched does not meet a rule.
    let has_ended = !matches!(&scene.input.happening, Happening::After(_, it) if it.background);
    let rules = scene.config.rules().iter().filter(|_| has_ended);
    let required = scene
        .config
        .required_commands(scene.session)
        .chain(rules.flat_map(|rule| &rule.condition.requires));
    let ran = required.filter(|line| runs_all(script, &andon_shell::parse(line, place)));
    ran.map(|line| (Fingerprint::of(line), passed)).collect()
}

/// Whether the script runs each command of the required line, and no narrower a version of it.
pub(crate) fn runs_all(script: &Script, required: &Script) -> bool {
    let matters = |it: &&Command| !it.reads_pipe && !andon_shell::search::is_scenery(it);
    required
        .commands
        .iter()
        .filter(matters)
        .all(|wanted| script.commands.iter().any(|it| does(it, wanted)))
        && required.commands.iter().any(|it| matters(&it))
}

fn does(given: &Command, wanted: &Command) -> bool {
    let (given_words, wanted_words) = (words(given), words(wanted));
    let is_option = |word: &&&str| word.starts_with('-');
    let mut rest = given_words.iter();
    let has_all = given_words.first() == wanted_words.first()
        && wanted_words
            .iter()
            .filter(is_option)
            .all(|option| given_words.contains(option) || is_cosmetic(option))
        && wanted_words.iter().filter(|it| !is_option(it)).all(|word| rest.any(|it| it == word));
    let selectors = |it: &Command| {
        Script { commands: vec![it.clone()], problem: None }.check().map(|it| it.selectors)
    };
    let operands = |words: &[&str]| words.iter().filter(|it| !is_option(it)).count();
    has_all
        && match (selectors(given), selectors(wanted)) {
            (Some(given), Some(wanted)) => given == wanted,
            _ => operands(&given_words) == operands(&wanted_words),
        }
}

/// The command's words, less the ways of spelling it that make no difference.
fn words(command: &Command) -> Vec<&str> {
    let mut words = command.words();
    match words[..] {
        [python, "-m", _, ..] if python.starts_with("python") => _ = words.drain(..2),
        ["npm" | "pnpm" | "yarn" | "bun", "run", ..] => _ = words.remove(1),
        _ => {}
    }
    words.into_iter().map(|word| word.trim_start_matches("./").trim_end_matches('/')).collect()
}

fn is_cosmetic(option: &str) -> bool {
    matches!(option, "-q" | "-v" | "-vv" | "--quiet" | "--verbose")
}

fn undelivered(scene: &Scene) -> Vec<String> {
    let promised = scene.session.plan.in_force.iter().flat_map(|plan| &plan.outline.test_files);
    let is_missing = |path: &&String| {
        // A bare name could be anywhere in the tree.
        path.contains('/')
            && !path.contains('*')
            && scene.world.read(&scene.absolute(path), 0) == Err(Unreadable::Missing)
    };
    promised.filter(is_missing).cloned().collect()
}
