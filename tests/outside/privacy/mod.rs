//! What andon keeps of a session, and how far a cloned repository can make it reach.

mod clones;
mod litter;
mod loosening;
mod secrets;

use crate::host::Host;

/// Writes the user's own config.
fn own_config(host: &Host, text: &str) {
    host.put("../andon/config.yaml", text);
}

fn add_lesson(host: &Host) -> crate::host::Run {
    host.cli(&["lesson", "add", "--title", "Zebra herds stampede", "--body", "Fence the zebras."])
}
