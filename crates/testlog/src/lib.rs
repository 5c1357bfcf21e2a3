//! What a test runner's output says. The runner is recognised from the text alone.

mod report;

pub use report::{Colour, Failure, Kind, Report};

/// When the text does not say, the result is unknown.
pub fn read(output: &str) -> Report {
    let summary = output.lines().rfind(|line| line.contains(" in ")).unwrap_or_default();
    let words: Vec<&str> = summary.split([' ', ',']).collect();
    let count = |what| words.windows(2).find(|it| it[1] == what).and_then(|it| it[0].parse().ok());
    let (passed, failed) = (count("passed"), count("failed"));
    let result = match (passed, failed) {
        (_, Some(1..)) => Colour::Red,
        (Some(1..), _) => Colour::Green,
        _ => return Report::default(),
    };
    Report { runner: Some("pytest"), result, passed, failed, failures: Vec::new() }
}

/// The uncaught error that ended a script.
pub fn crash(output: &str) -> Option<Failure> {
    let (_, trace) = output.rsplit_once("Traceback (most recent call last):\n")?;
    let message = trace.lines().find(|line| !line.starts_with(' '))?.to_owned();
    Some(Failure { message, kind: Kind::Runtime, ..Failure::default() })
}
