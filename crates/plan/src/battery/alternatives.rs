//! `design-alternatives`: another design was rejected for how it fails, not as a matter of taste.

use andon_text::{Phrases, Words};

use super::options::{DesignOption, Verdict};
use super::{Mark, quote};
use crate::assessment::Found;

static FAILURE: Phrases = Phrases::new(
    "fail*, break*, broke*, lose*, losing, loss, lost, crash*, corrupt*, leak*, race, races, racy,
    deadlock*, hang, hangs, block*, stall*, starv*, timeout*, time out, times out, overflow*,
    exhaust*, exceed*, out of memory, oom, stale, drift*, diverg*, inconsisten*, duplicat*, twice,
    drop*, miss, misses, missed, overwrit*, collid*, collision*, conflict*, expos*, vulnerab*,
    inject*, bypass*, outage, downtime, unbounded, quadratic, incompatib*, unavailable, orphan*,
    silently, out of sync, circular, locks, not survive, not scale, not support, doesnt scale,
    doesnt support, wrong, incorrect*, regress*, vanish*, disappear*, repeat*, stuck, freez*,
    never, cannot, cant, throws, panic*, expire*, truncat*, throttl*, rate limit*, too slow,
    too large, runs out, fills up, wipe*, destroy*, undetected, unnoticed",
);
static TASTE: Phrases = Phrases::new(
    "prefer*, elegan*, inelegant, clean*, ugly, uglier, nice*, simpl*, complex*, complicated,
    idiomatic, readab*, like it, dont like, not like, dislike, taste, style, feel*, overkill,
    familiar*, unfamiliar, modern, old fashioned, hacky, messy, clunky, verbose, better, worse,
    not as good, best practice*, more work, easier, harder, boring, popular,
    way we do, how we do, our convention*, not a fan, old school, unconventional",
);
static CONSEQUENCE: Phrases = Phrases::new(
    "would, when, whenever, if, once, after, until, while, every, each, any, never, cannot, cant,
    wont, could, requires, needs, forces, means, leaves, makes, causes, only, still, no, not,
    doesnt, so",
);

pub(crate) fn mark(options: &[DesignOption], found: &mut Found) -> Mark {
    const SAY_HOW: &str = "Add `Rejected because:` with what would break under it, and when.";
    let cite = |option: &DesignOption| {
        format!("The option on line {} ({})", option.lines.start(), quote(&option.name))
    };
    let rejected = options.iter().filter(|option| option.verdict == Verdict::Rejected);
    let mut argued = rejected.filter(|option| !option.detail.is_empty());
    let first_argued = argued.clone().next();
    found.alternatives = first_argued.is_some();
    if let Some(option) = argued.find(|option| names_a_failure(&option.detail)) {
        return Mark::pass(format!("{} is rejected for a failure mode.", cite(option)));
    }
    if let Some(option) = first_argued {
        let fault = match Words::new(&option.detail).has(&TASTE) {
            true => "for a preference, not a failure mode",
            false => "without saying what would break",
        };
        return Mark::partial(format!("{} is rejected {fault}.", cite(option)), SAY_HOW);
    }
    let first = |verdict| options.iter().find(|option| option.verdict == verdict);
    match (first(Verdict::Rejected), first(Verdict::Undecided)) {
        (Some(bare), _) => {
            Mark::fail(format!("{} is rejected with no reason.", cite(bare)), SAY_HOW)
        }
        (None, Some(open)) => Mark::partial(
            format!("{} is neither selected nor rejected.", cite(open)),
            "Mark one option SELECTED and another REJECTED, with what would break under it.",
        ),
        (None, None) => Mark::fail(
            "The plan rejects no other design.",
            "For the riskiest choice, name one other option and what would break under it.",
        ),
    }
}

/// Whether a reason names a failure, or a consequence that is not worded as a preference.
fn names_a_failure(reason: &str) -> bool {
    let words = Words::new(reason);
    words.has(&FAILURE) || (words.len() >= 6 && words.has(&CONSEQUENCE) && !words.has(&TASTE))
}
