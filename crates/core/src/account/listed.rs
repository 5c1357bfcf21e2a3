//! Reads a command line together with the files that its `find` or `grep -l` hands on.

use andon_shell::listing::Listings;
use andon_shell::{Command, FileChanges, Place, Script, parse, parse_knowing};
use andon_text::Fingerprint;

use super::Disk;
use crate::input::ToolCall;
use crate::world::Kept;

/// One listing may be what the next command searches.
const MOST_ROUNDS: usize = 3;

/// Under this key a call's listings are kept while it runs, as it changes what would be listed.
pub(super) fn key(call: &ToolCall) -> Fingerprint {
    Fingerprint::of(&call.id).and("\0listings")
}

fn names_places(command: &Command) -> bool {
    command.program == "find" || command.captured && command.has_arg("--show-toplevel")
}

/// The disk is asked only if the line changes files that it does not name one by one.
pub(super) fn read(
    line: &str,
    place: Place,
    call: &ToolCall,
    has_run: bool,
    disk: &Disk,
) -> (Script, FileChanges, Listings) {
    let mut script = parse(line, place);
    let (unlisted, mut listings) = (script.changes(), Listings::default());
    let is_vague = unlisted.hidden.is_some()
        || unlisted.writes.iter().any(|write| write.glob)
        || !unlisted.read_only && script.commands.iter().any(names_places);
    let Some(lookup) = disk.world.lookup().filter(|_| is_vague) else {
        return (script, unlisted, listings);
    };
    if has_run {
        let kept = disk.world.kept(Kept::Before(key(call)));
        listings = kept.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
    }
    for round in 0..MOST_ROUNDS {
        let is_news = if has_run {
            round == 0 && !listings.is_empty()
        } else {
            listings.extend(&script, lookup)
        };
        if !is_news {
            break;
        }
        script = parse_knowing(line, place, &listings);
    }
    // So many names can make a line too long to follow.
    if script.problem.is_some() {
        return (parse(line, place), unlisted, Listings::default());
    }
    let mut changes = script.changes();
    if listings.is_partial() {
        changes.hidden = changes.hidden.or(unlisted.hidden);
        changes.read_only = false;
    }
    (script, changes, listings)
}
