#![no_main]

use andon_testlog::TestResult;

libfuzzer_sys::fuzz_target!(|output: &str| {
    let report = andon_testlog::read(output);
    assert!(report.result != TestResult::Green || report.failures.is_empty());
    andon_testlog::crash(output);
});
