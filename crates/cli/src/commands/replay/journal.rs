//! Replays a journal. Its events hold all that the gates saw, so nothing is observed again.

use std::path::Path;

use andon_core::files::Unreadable;
use andon_core::ledger::Session;
use andon_engine::{Delivery, Handled, InMemory};
use andon_store::{Journal, Record};

use super::configs::Configs;
use super::report::{BlocksShown, Report};

pub(crate) fn replay(
    journal: &Journal,
    name: &str,
    configs: &mut Configs,
    report: &mut Report,
) -> Result<(), Unreadable> {
    let (mut session, mut blocks) = (Session::default(), BlocksShown::default());
    let mut tree = configs.of(Path::new(""));
    for entry in journal.entries()? {
        let Some(Record { event, decision: recorded, .. }) = entry else {
            report.skipped_lines += 1;
            continue;
        };
        if let Some(root) = &event.root {
            tree = configs.of(Path::new(root));
        }
        let config = tree.candidate.as_ref().unwrap_or(&tree.workspace.config);
        let delivery = Delivery::Recorded(Box::new(event));
        let Handled { event, decision } =
            InMemory::default().step(delivery, &tree.workspace, config, &mut session);
        // Making a record cuts long messages, as was done to the recorded ones.
        let Record { event, mut decision, .. } = Record::new(event, decision, 0);
        blocks.see(&event);
        let was_recorded = |key| recorded.rulings.iter().any(|ruling| ruling.key == key);
        decision.rulings.retain(|ruling| blocks.is_news(ruling) || was_recorded(ruling.key));
        report.add(name, &event, Some(&recorded.rulings), &decision.rulings);
    }
    report.journals += 1;
    Ok(())
}
