//! Looks up the checks that the project expects to pass. The journal then keeps them.

use andon_shell::Place;
use andon_text::{Fingerprint, excerpt};

use crate::account::{Disk, LineChecks};
use crate::commands::runs_all;
use crate::observe::Observer;
use crate::options::Options;
use crate::record::{
    CheckFacts, CheckScope, Event, EventKind, ProjectCheck, ProjectChecks, Subject,
};
use crate::world::World;

/// `Some` where they are about to be needed, and may differ from those that the session has.
pub(super) fn observe(
    observer: &Observer,
    event: &Event,
    facts: &CheckFacts,
) -> Option<ProjectChecks> {
    let known = &observer.session.checks.project;
    let options = &observer.config.options;
    let is_start = matches!(event.kind, EventKind::SessionStart(_));
    let changes_source = matches!(&event.kind, EventKind::After(call)
        if call.writes.iter().any(|file| andon_project::is_source(&file.path)));
    let is_needed = is_start
        || changes_source
        || facts.handover.is_some()
        || matches!(event.kind, EventKind::Stop(_) | EventKind::SubagentStart);
    if !is_needed || !observer.is_watched(Subject::ProjectChecks) {
        return None;
    }
    let key = observer.disk.tree().and(format!("{:?}", (&options.verify, &options.checks)));
    if known.key == key && !is_start && !changes_source {
        return None;
    }
    Some(ProjectChecks { key, checks: look_up(observer.disk, options).0 })
        .filter(|new| new != known)
}

/// The project's checks, and one sentence for each file that could not be read.
pub fn project_checks(world: &dyn World, options: &Options) -> (Vec<ProjectCheck>, Vec<String>) {
    look_up(&Disk::new(world, world.root()), options)
}

fn look_up(disk: &Disk, options: &Options) -> (Vec<ProjectCheck>, Vec<String>) {
    let parse = |line: &str| {
        andon_shell::parse(line, Place { cwd: disk.world.root(), home: disk.world.home() })
    };
    let configured = |line: &String, source: &str| {
        let known = LineChecks::of(line, &parse(line), disk).known.into_iter();
        let scopes = known.filter(|check| !check.is_implied).map(|check| check.scope).collect();
        ProjectCheck::new(line, source, scopes)
    };
    let mut checks: Vec<ProjectCheck> =
        options.verify.iter().map(|it| configured(it, "verify")).collect();
    let mut unreadable = Vec::new();
    if checks.is_empty() {
        let found = andon_project::discover(disk.world.root(), disk);
        let is_dropped = |line: &str| {
            let is_it =
                |dropped: &String| dropped == line || runs_all(&parse(line), &parse(dropped));
            options.checks.drop.iter().any(is_it)
        };
        for check in found.checks.into_iter().filter(|check| !is_dropped(&check.command)) {
            let scopes = check.checks.iter().map(|one| disk.scope(one, String::new())).collect();
            let new = ProjectCheck::new(&check.command, &check.source, scopes);
            checks.push(ProjectCheck { only_for: check.only_for, ..new });
        }
        unreadable = found.unreadable;
    }
    for added in options.checks.add.iter().map(|line| configured(line, "checks.add")) {
        if checks.iter().all(|check| check.id != added.id) {
            checks.push(added);
        }
    }
    (checks, unreadable)
}

impl ProjectCheck {
    fn new(line: &str, source: &str, scopes: Vec<CheckScope>) -> Self {
        let (id, command) = (Fingerprint::of(line), excerpt(line, 200));
        Self { id, command, source: excerpt(source, 120), scopes, only_for: Vec::new() }
    }
}
