//! Replays a transcript: each input is observed in the world that the transcript shows.

use std::path::Path;

use andon_core::config::Config;
use andon_core::files::Unreadable;
use andon_core::input::{Happening, Input, Outcome, PlanText, Tool, ToolCall};
use andon_core::ledger::Session;
use andon_core::record::{Event, PlanSummary, Ruling, Wiring};
use andon_engine::{Delivery, Handled};
use andon_host::logs::Step;
use andon_store::Repo;
use andon_text::Fingerprint;

use super::blocks::BlocksShown;
use super::configs::Configs;
use super::past::PastWorld;
use super::report::{Origin, Place, Report};
use crate::client::Client;

/// Whether the file holds a conversation.
pub(crate) fn replay(
    path: &Path,
    name: &str,
    configs: &mut Configs,
    report: &mut Report,
) -> Result<bool, Unreadable> {
    let (client, mut recording) = Client::recording(path)?;
    let Some(first) = recording.next() else { return Ok(false) };
    let cwd = &first.input.cwd;
    let root = if cwd.is_dir() { Repo::discover(cwd, Some(cwd)).root } else { cwd.clone() };
    let tree = configs.of(&root, client);
    let start =
        |config| Run::new(config, PastWorld::new(&tree.workspace, config, &root, client, path));
    // What is observed depends on the config, so each has a run of its own.
    let (mut current, mut candidate) =
        (start(&tree.workspace.config), tree.candidate.as_ref().map(start));
    let began = first.at;
    for step in std::iter::once(first).chain(&mut recording) {
        let origin =
            Origin { session: name, began, place: Place::new(&step.transcript, step.line) };
        let (event, rulings) = current.take(&step);
        match candidate.as_mut().map(|candidate| candidate.take(&step)) {
            Some((event, tried)) => report.add(&origin, &event, Some(&rulings), &tried),
            None => report.add(&origin, &event, None, &rulings),
        }
    }
    report.transcripts += 1;
    for unread in recording.unread_lines {
        report.skip(Place::new(&unread.path, unread.line), unread.why);
    }
    for (path, why) in recording.unread_files {
        report.skipped_files.push(format!("{} {why}", path.display()));
    }
    Ok(true)
}

struct Run<'a> {
    config: &'a Config,
    world: PastWorld<'a>,
    session: Session,
    blocks: BlocksShown,
}

impl<'a> Run<'a> {
    fn new(config: &'a Config, world: PastWorld<'a>) -> Self {
        Self { config, world, session: Session::default(), blocks: BlocksShown::default() }
    }

    fn take(&mut self, step: &Step) -> (Event, Vec<Ruling>) {
        self.world.move_to(step);
        self.world.pending_plan = self.approved_plan(step);
        let delivery = Delivery::New { input: &step.input, at: step.at, wiring: Wiring::default() };
        let Handled { event, mut decision } =
            self.world.memory.step(delivery, &self.world, self.config, &mut self.session);
        self.session.decisions.forget_questions();
        self.blocks.see(&event);
        decision.rulings.retain(|ruling| self.blocks.is_news(ruling));
        (event, decision.rulings)
    }

    /// The plan as the session that made it would have left it for this one. It is approved in a
    /// session of its own, since what the gates say of it belongs to that earlier transcript.
    fn approved_plan(&self, step: &Step) -> Option<PlanSummary> {
        let tool = Tool::SubmitPlan(PlanText { text: step.approved_plan.clone()?, path: None });
        let call = ToolCall {
            id: String::new(),
            name: String::new(),
            tool,
            input: Fingerprint::default(),
        };
        let happening = Happening::After(call, Outcome::default());
        let input = Input { happening, ..step.input.clone() };
        let delivery = Delivery::New { input: &input, at: step.at, wiring: Wiring::default() };
        let mut earlier = Session::default();
        self.world.memory.step(delivery, &self.world, self.config, &mut earlier);
        earlier.plan.in_force
    }
}
