//! `design-alternatives`: another design was rejected for how it fails, not as a matter of taste.

use andon_text::{Phrases, Words};

use super::options::{DesignOption, Verdict};
use super::{Mark, quote, rivals};
use crate::assessment::Found;
use crate::document::Document;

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

/// A name made only of these is no design: "doing nothing", "the current behaviour", "another way".
static INACTION: Phrases = Phrases::new(
    "do, doing, nothing, no, not, change, changes, changing, action, status, quo, leave, leaving,
    keep, keeping, it, things, everything, as, is, are, they, the, a, current, existing, behavio*,
    code, ignore, ignoring, problem, bug, issue, this, fix, fixing, skip, alone, at, all, just, way,
    other, another, something, else, option, approach, anything",
);
/// A reason needs more than these.
static HOLLOW: Phrases = Phrases::new(
    "because, since, it, that, this, would, will, wouldnt, wont, not, be, is, things, rejected",
);

pub(crate) fn mark(document: &Document, options: &[DesignOption], found: &mut Found) -> Mark {
    const SAY_HOW: &str = "Add `Rejected because:` with what would break under it, and when.";
    const NAME_ONE: &str =
        "For the riskiest choice, name one other option and what would break under it.";
    let cite = |option: &DesignOption| {
        format!("The option on line {} ({})", option.lines.start(), quote(&option.name))
    };
    let is_inaction = |option: &&DesignOption| {
        let name = Words::new(&option.name);
        !name.is_empty() && name.count_other_than(&INACTION) == 0
    };
    let designs = || options.iter().filter(|option| !is_inaction(option));
    let rejected = designs().filter(|option| option.verdict == Verdict::Rejected);
    let mut argued = rejected.filter(|option| !option.detail.is_empty());
    let first_argued = argued.clone().next();
    found.alternatives = first_argued.is_some();
    if let Some(option) = argued.find(|option| names_a_failure(option)) {
        return Mark::pass(format!("{} is rejected for a failure mode.", cite(option)));
    }
    if let Some(option) = first_argued {
        let reason = Words::new(&option.detail);
        if !reason.has(&TASTE) && reason.count_other_than(&HOLLOW) >= 5 {
            return Mark::unverified(
                format!(
                    "The rules cannot tell whether the reason on line {} is a way to fail.",
                    option.lines.start()
                ),
                "If it is not, say what would break, and when.",
            );
        }
        let fault = match reason.has(&TASTE) {
            true => "for a preference, not a failure mode",
            false => "without saying what would break",
        };
        return Mark::partial(format!("{} is rejected {fault}.", cite(option)), SAY_HOW);
    }
    let first = |verdict| designs().find(|option| option.verdict == verdict);
    match (first(Verdict::Rejected), first(Verdict::Undecided)) {
        (Some(bare), _) => {
            Mark::fail(format!("{} is rejected with no reason.", cite(bare)), SAY_HOW)
        }
        (None, Some(open)) => Mark::partial(
            format!("{} is neither selected nor rejected.", cite(open)),
            "Mark one option SELECTED and another REJECTED, with what would break under it.",
        ),
        (None, None) if let Some(idle) = options.iter().find(is_inaction) => {
            Mark::fail(format!("{} names no other design.", cite(idle)), NAME_ONE)
        }
        (None, None) if let Some(hint) = rivals::hint(document) => Mark::unverified(
            format!(
                "The rules cannot tell whether {} turns down another design.",
                super::cite(hint)
            ),
            "If it does, say what would break under that design. If not, name one.",
        ),
        (None, None) => Mark::fail("No other design was found that the plan turns down.", NAME_ONE),
    }
}

/// Whether a reason names a failure, or a consequence that is not worded as a preference.
pub(super) fn names_a_failure(option: &DesignOption) -> bool {
    let words = Words::new(&option.detail);
    words.has(&FAILURE) && words.count_other_than(&HOLLOW) >= 2
        || (words.len() >= 6 && words.has(&CONSEQUENCE) && !words.has(&TASTE))
}

/// Whether the words are those of something going wrong.
pub(super) fn names_a_fault(reason: &str) -> bool {
    Words::new(reason).has(&FAILURE)
}
