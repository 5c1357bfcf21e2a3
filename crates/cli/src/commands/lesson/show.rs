//! The commands that only look.

use std::process::ExitCode;

use andon_store::Site;
use andon_store::lessons::Sources;

use crate::commands::Format;
use crate::failure::Outcome;
use crate::output;

pub fn list(site: &Site, format: Format) -> Outcome {
    let all = Sources::new(&site.homes, &site.repo, &site.config).all();
    all.troubles.iter().for_each(output::complain);
    let cards: Vec<_> = all.lessons.iter().map(|lesson| &lesson.card).collect();
    match format.json {
        true => output::json(&serde_json::json!({ "lessons": cards })),
        false => cards.iter().for_each(|card| output::line(format!("{}  {}", card.id, card.title))),
    }
    Ok(ExitCode::SUCCESS)
}
