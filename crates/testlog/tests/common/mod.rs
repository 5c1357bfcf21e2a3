//! What the tests share.

use andon_testlog::Report;

pub(crate) fn capture(name: &str) -> String {
    let path = format!("{}/tests/captures/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).expect("a capture")
}

pub(crate) fn failures(report: &Report) -> Vec<String> {
    let describe = |failure: &andon_testlog::Failure| {
        let (name, path) =
            (failure.name.as_deref().unwrap_or(""), failure.path.as_deref().unwrap_or(""));
        format!("{name} {path}:{} {:?}", failure.line.unwrap_or(0), failure.kind)
    };
    let mut all: Vec<_> = report.failures.iter().map(describe).collect();
    all.sort();
    all
}

pub(crate) fn wrap(text: &str, before: &str, after: &str) -> String {
    text.lines().flat_map(|line| [before, line, after, "\n"]).collect()
}
