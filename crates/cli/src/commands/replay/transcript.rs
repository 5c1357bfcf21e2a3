//! Replays a transcript: each input is observed in the world that the transcript shows.

use std::path::Path;

use andon_claude::{Recording, Step};
use andon_core::config::Config;
use andon_core::decision::{Action, Ruling, decide};
use andon_core::event::Event;
use andon_core::gate;
use andon_core::observe::observe;
use andon_core::session::Session;
use andon_core::world::Unreadable;
use andon_store::{Repo, Site};

use super::configs::Configs;
use super::past::Past;
use super::report::{Halts, Report};

/// Whether the file holds a conversation.
pub fn replay(
    path: &Path,
    name: &str,
    configs: &mut Configs,
    report: &mut Report,
) -> Result<bool, Unreadable> {
    let mut recording = Recording::open(path)?;
    let Some(first) = recording.next() else { return Ok(false) };
    let cwd = &first.input.cwd;
    let root = if cwd.is_dir() { Repo::discover(cwd, Some(cwd)).root } else { cwd.clone() };
    let setting = configs.of(&root);
    let start = |config| Run::new(&setting.site, config, &root, path);
    // What is observed depends on the config, so each has a run of its own.
    let (mut current, mut trial) = (start(&setting.site.config), setting.trial.as_ref().map(start));
    for step in std::iter::once(first).chain(&mut recording) {
        let (event, rulings) = current.take(&step);
        match trial.as_mut().map(|trial| trial.take(&step)) {
            Some((event, tried)) => report.add(name, &event, Some(&rulings), &tried),
            None => report.add(name, &event, None, &rulings),
        }
    }
    report.transcripts += 1;
    report.skipped_lines += recording.skipped();
    Ok(true)
}

struct Run<'a> {
    config: &'a Config,
    world: Past<'a>,
    session: Session,
    halts: Halts,
}

impl<'a> Run<'a> {
    fn new(site: &'a Site, config: &'a Config, root: &Path, transcript: &Path) -> Self {
        let world = Past::new(site, config, root, transcript);
        Self { config, world, session: Session::default(), halts: Halts::default() }
    }

    fn take(&mut self, step: &Step) -> (Event, Vec<Ruling>) {
        self.world.move_to(step);
        let event = observe(&step.input, step.at, &self.session, self.config, &self.world);
        self.world.remember(&event);
        self.session.apply(&event);
        let findings = gate::run(&event, &self.session, self.config);
        let mut decision = decide(&findings, &event, &self.session, self.config);
        self.halts.see(&event);
        let news = decision.rulings.iter().filter(|it| self.halts.is_news(it)).cloned().collect();
        // Nobody was really asked, so the call's going ahead must not pass for an override.
        for ruling in decision.rulings.iter_mut().filter(|it| it.action == Action::Asked) {
            ruling.action = Action::Denied;
        }
        self.session.settle(&event, &decision);
        (event, news)
    }
}
