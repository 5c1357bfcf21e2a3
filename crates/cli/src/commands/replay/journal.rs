//! Replays a journal. Its events hold all that the gates saw, so nothing is observed again.

use std::path::Path;

use andon_core::files::Unreadable;
use andon_core::ledger::Session;
use andon_engine::{Delivery, Handled, InMemory};
use andon_store::{Journal, Record};

use super::blocks::BlocksShown;
use super::configs::Configs;
use super::report::{Origin, Place, Report};
use crate::client::Client;

pub(crate) fn replay(
    journal: &Journal,
    name: &str,
    configs: &mut Configs,
    report: &mut Report,
) -> Result<(), Unreadable> {
    let (mut session, mut blocks) = (Session::default(), BlocksShown::default());
    let (mut root, mut client) = (String::new(), Client::default());
    let mut tree = configs.of(Path::new(&root), client);
    let mut began = None;
    for (line, entry) in journal.entries()? {
        let place = Place::new(&journal.path, line);
        let Record { event, decision: recorded, .. } = match entry {
            Ok(record) => record,
            Err(why) => {
                report.skip(place, why);
                continue;
            }
        };
        let origin = Origin { session: name, began: *began.get_or_insert(event.at), place };
        let sender = event.wiring.payload.map_or(client, |_| Client::of_mark(&event.wiring.host));
        if event.root.is_some() || sender != client {
            (root, client) = (event.root.clone().unwrap_or(root), sender);
            tree = configs.of(Path::new(&root), client);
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
        report.add(&origin, &event, Some(&recorded.rulings), &decision.rulings);
    }
    report.journals += 1;
    Ok(())
}
