//! `go test`, gotestsum and the Go compiler. Passes are counted only under `-v`.

use andon_shell::checks::CheckKind;
use andon_text::{Phrases, listed};

use crate::scan::{self, Place};
use crate::tally::{MOST_FAILURES, Tally};
use crate::{Failure, Kind, kind, stack, template};

static RUNNING: Phrases = Phrases::new("=== RUN *, === CONT *, === NAME *");

pub(super) fn recognises(line: &str) -> bool {
    line == "FAIL"
        || line.starts_with("=== RUN ")
        || line.starts_with("panic: test timed out")
        || verdict(line).is_some()
        || package(line).is_some()
        || done(line).is_some()
        || build_error(line).is_some()
}

pub(super) fn read(text: &str) -> Tally {
    let mut reader = Reader { tally: Tally::new("go"), ..Reader::default() };
    let is_heading = |line: &str| {
        recognises(line)
            || RUNNING.has(line)
            || listed("panic: *, # *, === Errors*", line)
            || scan::is_cut(line)
    };
    let mut ends_in_fail = false;
    for (line, body) in scan::sections(text, is_heading) {
        reader.read(line, body);
        ends_in_fail |= line == "FAIL";
    }
    reader.finish(ends_in_fail)
}

#[derive(Default)]
struct Reader<'a> {
    tally: Tally,
    /// In the package being read.
    passed: u32,
    failed: u32,
    /// The test of the last verdict, if it was counted, and whether it failed.
    last: Option<(&'a str, bool)>,
    /// How many failures are from packages that have ended.
    placed: usize,
    /// Under `-v`, a test's log comes before its verdict.
    logs: Vec<(&'a str, &'a str)>,
    /// The lines being read are under `# package`, so they are the compiler's.
    is_building: bool,
    build: Tally,
    /// gotestsum's totals, which stand in for those of the packages.
    done: Tally,
}

impl<'a> Reader<'a> {
    fn read(&mut self, line: &'a str, body: &'a str) {
        if let Some((word, name)) = verdict(line) {
            self.verdict(word, name, body);
            if let Some(found) = template::find("=== FAIL: {name} {word} {_}", line) {
                self.place_failures(found.name.unwrap_or_default());
            }
        } else if let Some((word, rest)) = package(line) {
            self.package(word, rest);
        } else if let Some(counts) = done(line) {
            let failed = scan::count(counts, "failure, failures, error, errors");
            let others = scan::count(counts, "skipped, failure, failures");
            let passed = scan::count(counts, "test, tests").saturating_sub(others);
            self.done.summary(Some(passed), failed);
            (self.passed, self.failed, self.tally.is_running) = (0, 0, false);
        } else if RUNNING.has(line) {
            self.tally.is_running = true;
            if !body.is_empty() && self.logs.len() < MOST_FAILURES {
                self.logs.push((line.rsplit(' ').next().unwrap_or(line), body));
            }
        } else if line.starts_with("panic: ") {
            self.panic(line, body);
        } else if let Some((place, message)) = build_error(line) {
            // A test's log has no column, and a linter puts its name at the end.
            let has_column = template::fits("{vet: |}{path}:{line}:{n}: {_}", line);
            let is_lint = template::fits("{_} ({word})", message);
            if (self.is_building || (has_column && !self.tally.is_running)) && !is_lint {
                self.build.compile_error(Some(place), message);
            }
        } else if scan::is_cut(line) {
            self.tally.is_partial = true;
        } else {
            self.is_building = line != "FAIL" && body.trim().is_empty() && !line.is_empty();
        }
    }

    fn verdict(&mut self, word: &str, name: &'a str, body: &str) {
        self.tally.is_running = true;
        let has_failed = word == "FAIL";
        let log = self.logs.iter().rfind(|(test, _)| *test == name).map_or("", |(_, log)| log);
        self.logs.retain(|(test, _)| *test != name);
        // A test with subtests only sums them up, so its first subtest takes its place.
        let is_child =
            |parent: &str| name.strip_prefix(parent).is_some_and(|rest| rest.starts_with('/'));
        if let Some((parent, parent_failed)) = self.last
            && is_child(parent)
        {
            if !parent_failed {
                self.passed = self.passed.saturating_sub(1);
            } else if has_failed {
                self.failed = self.failed.saturating_sub(1);
                self.tally
                    .failures
                    .pop_if(|last| last.name.as_deref() == Some(parent) && last.line.is_none());
            } else {
                self.passed += u32::from(word == "PASS");
                return;
            }
        }
        self.last = Some((name, has_failed));
        self.passed += u32::from(word == "PASS");
        if has_failed {
            self.failed += 1;
            let failure = logged_failure(body).or_else(|| logged_failure(log));
            self.tally.fail(failure.unwrap_or_default().named(name));
        }
    }

    fn panic(&mut self, line: &str, trace: &str) {
        let place = stack::in_test(scan::lines(trace).filter_map(stack::go_frame), None);
        let message = line.split(" [recovered").next().unwrap_or(line);
        let failure = Failure::new(message, kind::of(line)).at(place);
        if line.starts_with("panic: test timed out") {
            let name = scan::lines(trace).nth(1).filter(|_| trace.contains("running tests:"));
            self.failed += 1;
            self.tally.fail(failure.named(scan::first_word(name.unwrap_or_default().trim()).0));
        } else if let Some((name, true)) = self.last {
            self.tally.failures.pop_if(|last| last.name.as_deref() == Some(name));
            self.tally.fail(failure.named(name));
        } else if trace.contains("goroutine ") {
            self.failed += 1;
            self.tally.fail(Failure { kind: Kind::Runtime, ..failure });
        }
    }

    fn package(&mut self, word: &str, rest: &str) {
        let is_unbuilt = rest.ends_with(" failed]");
        let has_run = word != "?" && !is_unbuilt && !rest.contains("[no tests to run]");
        let passed = Some(self.passed).filter(|count| *count > 0 || !has_run);
        // The lines that named its failed tests, and so counted them, were filtered out.
        self.tally.is_partial |= word == "FAIL" && has_run && self.failed == 0;
        let is_explained = is_unbuilt && self.build.is_red;
        self.tally.summary(passed, self.failed.max(u32::from(word == "FAIL" && !is_explained)));
        self.tally.has_pass |= word == "ok" && has_run;
        (self.passed, self.failed, self.last, self.is_building) = (0, 0, None, false);
        self.logs.clear();
        self.place_failures(folder(rest.split_whitespace().next().unwrap_or_default()));
    }

    /// A test's log names only its file. The package comes later.
    fn place_failures(&mut self, folder: &str) {
        let paths = self.tally.failures.iter_mut().skip(self.placed).flat_map(|new| &mut new.path);
        for path in paths.filter(|path| !path.contains('/') && !matches!(folder, "" | ".")) {
            *path = format!("{folder}/{path}");
        }
        self.placed = self.tally.failures.len();
    }

    fn finish(self, ends_in_fail: bool) -> Tally {
        let Self { mut tally, mut build, done, .. } = self;
        if tally.is_empty() && done.is_empty() {
            tally.check = CheckKind::Build;
        }
        if done.is_empty() {
            build.count_broken_files();
        } else {
            let Tally { runner, is_red, is_running, failures, .. } = tally;
            tally = done;
            (tally.runner, tally.is_running, tally.failures) = (runner, is_running, failures);
            tally.is_red |= is_red;
        }
        tally.absorb(build);
        // Any script may print `FAIL`, so it counts only if there is other output from Go.
        tally.is_red |= ends_in_fail && !tally.is_empty();
        tally
    }
}

/// `t.Log` and `t.Error` print alike, so take the first line that sounds like a failure, or else
/// the last. testify leaves the line empty and reports below it.
fn logged_failure(log: &str) -> Option<Failure> {
    let mut logged = scan::lines(log).filter_map(|line| located(line.trim_start()));
    let sounds_failed = |(_, message): &(Place, &str)| {
        message.is_empty() || Phrases::new("want, xpected, got, should, fail").occurs_in(message)
    };
    let (place, mut message) = logged.clone().find(sounds_failed).or_else(|| logged.next_back())?;
    if message.is_empty() {
        let error = scan::lines(log).find_map(|line| line.trim_start().strip_prefix("Error:"));
        message = error.unwrap_or_default();
    }
    Some(Failure::new(message, kind::of_reported(message)).at(Some(place)))
}

/// `--- FAIL: TestA/sub (0.00s)`, or gotestsum's `=== FAIL: package TestA (0.00s)`.
fn verdict(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_ascii_start();
    let (word, rest) = line.strip_prefix("--- ").or(line.strip_prefix("=== "))?.split_once(": ")?;
    let name = scan::before_duration(rest)?.rsplit(' ').next()?;
    matches!(word, "PASS" | "FAIL" | "SKIP").then_some((word, name))
}

/// `ok  \tpackage\t0.004s`. Tabs may have become spaces.
fn package(line: &str) -> Option<(&str, &str)> {
    let word = ["ok", "FAIL", "?"].into_iter().find(|word| line.starts_with(word))?;
    let rest = line.strip_prefix(word)?.strip_prefix([' ', '\t'])?;
    let outcome = rest.split_whitespace().nth(1)?;
    let is_timed = outcome
        .strip_suffix('s')
        .is_some_and(|seconds| seconds.contains('.') && seconds.parse::<f32>().is_ok());
    (is_timed || matches!(outcome, "(cached)" | "[build" | "[setup" | "[no"))
        .then_some((word, rest))
}

/// A package's folder. The output does not say where the module's name ends, so this goes by
/// custom: `github.com/owner/module`, `example.com/module` or `module`, and perhaps `/v2`.
fn folder(package: &str) -> &str {
    let host = package.split('/').next().unwrap_or(package);
    let is_forge = listed("github.com, gitlab.com, bitbucket.org, codeberg.org, golang.org", host);
    let parts = 1 + usize::from(host.contains('.')) + usize::from(is_forge);
    let rest = package.splitn(parts + 1, '/').nth(parts).unwrap_or_default();
    let (first, after) = rest.split_once('/').unwrap_or((rest, ""));
    if first.strip_prefix('v').and_then(scan::number) > Some(1) { after } else { rest }
}

/// gotestsum's `DONE 5 tests, 2 failures in 0.1s`.
fn done(line: &str) -> Option<&str> {
    line.strip_prefix("DONE ").filter(|counts| {
        scan::starts_with_number(counts) && counts.contains(" test") && counts.contains(" in ")
    })
}

fn build_error(line: &str) -> Option<(Place<'_>, &str)> {
    located(line.trim_start_matches("vet: "))
}

/// The place and message of `a.go:3: message`.
fn located(line: &str) -> Option<(Place<'_>, &str)> {
    Place::leading(line).filter(|(place, _)| place.path.ends_with(".go"))
}
