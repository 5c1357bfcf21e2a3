//! What the gates on guarded files say of one that has changed.

use andon_core::gate::Context;
use andon_core::record::Breach;
use andon_text::harmless;

pub(crate) const LEAVE: &str = "Leave it as it is: the user has been told.";

/// Where the accepted version is, as a sentence to append.
pub(crate) fn earlier(breach: &Breach) -> String {
    let sentence = |copy: &String| format!(" The earlier version is kept as {}.", harmless(copy));
    breach.copy.as_ref().map(sentence).unwrap_or_default()
}

pub(crate) fn restore(cx: &Context, breach: &Breach) -> String {
    let command = breach.restore(&cx.session.root);
    match (&breach.copy, &breach.aside) {
        (Some(_), Some(aside)) => {
            format!("A copy is kept as {}. Restore it: `{command}`", harmless(aside))
        }
        (Some(_), None) => format!("Restore it: `{command}`"),
        (None, _) => format!("Set it aside: `{command}`"),
    }
}
