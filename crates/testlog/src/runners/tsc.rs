//! The TypeScript compiler's errors, plain or `--pretty`.

use andon_shell::checks::CheckKind;

use crate::scan::{self, Place};
use crate::tally::Tally;
use crate::template;

pub(super) fn recognises(line: &str) -> bool {
    error(line).is_some()
}

pub(super) fn read(text: &str) -> Tally {
    let mut tally = Tally::new("tsc");
    tally.check = CheckKind::Types;
    for (place, message) in scan::lines(text).filter_map(error) {
        tally.compile_error(Some(place), message);
    }
    let stated = |line| template::find("Found {failed} error{s|}{.| in }{_}", line)?.counts.failed;
    tally.errors = scan::lines(text).rev().find_map(stated);
    tally.count_broken_files();
    tally
}

/// `a.ts(3,7): error TS2322: …` or `a.ts:3:7 - error TS2322: …`
fn error(line: &str) -> Option<(Place<'_>, &str)> {
    let (place, rest) = scan::first_word(line);
    let message = rest.trim_start_matches("- ").strip_prefix("error ");
    let message = message.filter(|message| message.starts_with("TS"))?;
    let place = match place.strip_suffix("):").and_then(|place| place.rsplit_once('(')) {
        Some((path, at)) => Place { path, line: scan::number(at.split(',').next()?)? },
        None => Place::parse(place)?,
    };
    let is_quoted = place.path.starts_with(['+', '-', '"', '\'']) || scan::is_in_hit(place.path);
    (!is_quoted).then_some((place, message))
}
