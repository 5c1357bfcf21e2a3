#![no_main]

use andon_testlog::TestResult;

libfuzzer_sys::fuzz_target!(|output: &str| {
    let report = andon_testlog::read(output);
    assert!(report.result != TestResult::Green || report.failures.is_empty());
    andon_testlog::crash(output);
    _ = (andon_testlog::read_each(output), andon_testlog::tasks(output));
    _ = (andon_testlog::closing(output), andon_testlog::never_started(output));
});
