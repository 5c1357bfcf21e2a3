#![no_main]

use andon_testlog::Colour;

libfuzzer_sys::fuzz_target!(|output: &str| {
    let report = andon_testlog::read(output);
    assert!(report.result != Colour::Green || report.failures.is_empty());
    andon_testlog::crash(output);
});
