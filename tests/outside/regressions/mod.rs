//! Faults that were reported, each tested as its whole kind. `repository_key.rs` has one more.

mod account;
mod config;
mod halts;
mod hooks;

use serde_json::Value;

use crate::host::Host;

const PLAN: &str =
    "# Mend the total\n\nGOAL: carts add up\n\nDONE WHEN: a cart of 3 and 4 shows 7\n";
const RED: &str = "==== short test summary info ====\nFAILED tests/test_cart.py::test_total - \
                   assert 1 == 7\n==== 1 failed, 3 passed in 0.12s ====\n";

fn status(host: &Host) -> Value {
    host.cli(&["status", "--json"]).json()
}
