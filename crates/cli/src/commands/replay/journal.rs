//! Replays a journal. Its events hold all that the gates saw, so nothing is observed again.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::path::Path;

use andon_core::decision::decide;
use andon_core::event::Kind;
use andon_core::gate::{self, Findings};
use andon_core::session::Session;
use andon_core::world::Unreadable;
use andon_store::{Journal, Record};

use super::configs::Configs;
use super::report::{Halts, Report};

/// Far more hooks than ever finish while one is running.
const MOST_UNSEEN: usize = 256;

pub fn replay(
    journal: &Journal,
    name: &str,
    configs: &mut Configs,
    report: &mut Report,
) -> Result<(), Unreadable> {
    let (mut session, mut trail, mut halts) =
        (Session::default(), Trail::default(), Halts::default());
    let mut setting = configs.of(Path::new(""));
    for entry in journal.entries()? {
        let Some(Record { event, decision: recorded, unseen, .. }) = entry else {
            report.skipped_lines += 1;
            continue;
        };
        if let Some(root) = &event.root {
            setting = configs.of(Path::new(root));
        }
        let config_in = |session: &Session| match &setting.trial {
            Some(trial) => Cow::Borrowed(trial),
            None => session.integrity.settings.config(&setting.site.config, &setting.site),
        };
        session.apply(&event);
        let mut earlier = (unseen > 0).then(|| trail.without_last(unseen));
        earlier.iter_mut().for_each(|earlier| earlier.apply(&event));
        let seen = earlier.as_ref().unwrap_or(&session);
        let findings = match event.kind {
            Kind::Reset => Findings::default(),
            _ => gate::run(&event, seen, &config_in(seen)),
        };
        let decision = decide(&findings, &event, &session, &config_in(&session));
        session.settle(&event, &decision);

        // As a record, its long messages are cut as the recorded ones were.
        let replayed = Record::new(event, decision, unseen, 0);
        let mut rulings = replayed.decision.rulings.clone();
        halts.see(&replayed.event);
        rulings
            .retain(|it| halts.is_news(it) || recorded.rulings.iter().any(|was| was.key == it.key));
        report.add(name, &replayed.event, Some(&recorded.rulings), &rulings);
        trail.push(replayed);
    }
    report.journals += 1;
    Ok(())
}

/// The latest records and the session before them, to show a gate what it saw in a race.
#[derive(Default)]
struct Trail {
    start: Session,
    records: VecDeque<Record>,
}

impl Trail {
    fn push(&mut self, record: Record) {
        self.records.push_back(record);
        if self.records.len() > MOST_UNSEEN {
            self.records.pop_front().iter().for_each(|it| it.fold_into(&mut self.start));
        }
    }

    fn without_last(&self, unseen: u64) -> Session {
        let seen = (self.records.len() as u64).saturating_sub(unseen) as usize;
        let mut session = self.start.clone();
        self.records.iter().take(seen).for_each(|record| record.fold_into(&mut session));
        session
    }
}
