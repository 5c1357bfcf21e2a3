//! An edit is an edit to every gate, whatever makes it and from wherever.

mod commands;
mod notes;
mod scripts;
mod servers;
mod work_trees;

use crate::host::Host;

const PRICE: &str = "src/shop/price.py";
const PINNED: &str = "tests/acceptance/test_total.py";
const PINS: &str = "protect: [tests/acceptance/**]";
const GREEN: &str = "===== 3 passed in 0.02s =====";
const RED: &str =
    "FAILED tests/test_fee.py::test_fee - assert 1 == 2\n===== 1 failed, 2 passed in 0.02s =====";

/// A project with one source file and two test files, in the middle of a turn.
fn shop(config: &str) -> Host {
    let files = [
        (PRICE, "RATE = 0\n"),
        (PINNED, "def test_total():\n    assert 1 == 2\n"),
        ("tests/test_fee.py", "def test_fee():\n    assert fee() == 2\n"),
    ];
    let host = Host::with(config, &files);
    host.prompt("go");
    host
}
