//! `andon report`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use crate::host::{Host, Run};
use crate::plan::{GROUNDED, HASTY_MIGRATION, without};
use crate::stats::PINNED;

const MARKUP: &str = "</code><script>document.title='ran'</script><img src=x onerror=\"a&b\">";

/// Edits and runs the tests, which fail in these numbers.
fn fix(host: &mut Host, failures: &[usize]) {
    for (attempt, &failed) in failures.iter().enumerate() {
        host.write("src/cart.py", &format!("RATE = {attempt}\n"));
        let line = |n| format!("FAILED tests/test_cart.py::test_{n} - assert 41 == 42\n");
        let count = if failed > 0 { format!("{failed} failed, ") } else { String::new() };
        let lines: String = (0..failed).map(line).collect();
        let output = format!("{lines}===== {count}{} passed in 0.12s =====\n", 20 - failed);
        host.shell("pytest", i32::from(failed > 0), &output);
    }
}

fn with_markup() -> Host {
    let mut host = Host::with(PINNED, &[("tests/a.py", "assert 1\n")]);
    host.shell(&format!("rm tests/a.py # {MARKUP}"), 0, "");
    host.allow(MARKUP);
    fix(&mut host, &[7, 2, 0]);
    host
}

fn page(host: &Host, flags: &[&str]) -> String {
    let run = host.cli(&[&["report"], flags].concat());
    assert_eq!(run.code, 0, "{run:?}");
    fs::read_to_string(host.cwd.join("andon-report.html")).unwrap()
}

/// Loads the page that was last written.
fn chromium(host: &Host, flags: &[&str]) -> String {
    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    browser.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    browser.arg(format!("--user-data-dir={}", host.scratch.join("browser").display()));
    if fs::metadata(&host.scratch).unwrap().uid() == 0 {
        browser.arg("--no-sandbox");
    }
    browser.args(flags).arg(host.cwd.join("andon-report.html"));
    let run = Run::of(browser, b"");
    assert_eq!(run.code, 0, "{run:?}");
    run.out
}

#[test]
fn the_page_shows_runs_and_decisions_and_keeps_text_as_text() {
    let page = page(&with_markup(), &[]);
    for shown in ["7 failed", "2 failed", "1 blocked", "1 overridden", "default-src 'none'"] {
        assert!(page.contains(shown), "{shown}");
    }
    assert_eq!(page.matches("&lt;script&gt;").count(), 2);
    assert!(["<script", "<img", "://", "NaN"].iter().all(|text| !page.contains(text)));
}

#[test]
fn a_session_or_a_period_can_be_chosen() {
    let mut host = with_markup();
    host.new_session("startup");
    let one = page(&host, &["--session", "session-2"]);
    assert!(one.contains("session-2") && !one.contains("session-1") && !one.contains("pinned"));
    assert!(page(&host, &["--until", "3d"]).contains("Nothing recorded"));
    assert_eq!(host.cli(&["report", "--session", "none"]).code, 2);
    assert!(host.cli(&["report", "-o", "no/folder.html"]).err.contains("cannot be written"));
}

#[test]
fn of_hundreds_of_sessions_all_are_counted_and_the_latest_drawn() {
    let host = with_markup();
    for n in 0..320 {
        host.put(host.journal_path().with_file_name(format!("copy-{n}.jsonl")), &host.journal());
    }
    let page = page(&host, &[]);
    assert!(page.contains("<b>321</b>") && page.contains("The latest 300"));
    assert_eq!((page.matches("<details").count(), page.matches("<details open").count()), (300, 3));
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_finds_the_charts_and_takes_no_text_for_markup() {
    let host = with_markup();
    page(&host, &[]);
    let dom = chromium(&host, &["--dump-dom"]);
    assert!(dom.contains("<title>andon report</title>") && dom.contains("&lt;script&gt;"), "{dom}");
    assert!(!dom.contains("<script") && !dom.contains("<img"));
    assert_eq!(dom.matches("</circle>").count(), 3);
}

/// With `ANDON_PICTURE` set to an absolute path, this makes the manual's picture.
#[test]
#[ignore = "needs Chromium"]
fn a_days_work_is_drawn() {
    let lesson = "---\ntitle: Webhooks arrive twice\n\
                  surface_trigger_keywords: [webhook, invoice, payment]\n---\nPaid twice.\n";
    let config = format!("{PINNED}gates: {{ pinned-files: escalate }}");
    let mut host = Host::with(&config, &[(".andon/lessons/webhooks-arrive-twice.md", lesson)]);
    for case in 0..10 {
        host.approves = case < 4;
        host.write(format!("tests/test_{case}.py"), "assert total() == 3\n");
    }
    host.approves = true;
    host.prompt("Handle the payment webhook for an invoice");
    for plan in [GROUNDED.to_owned(), without("Hypothesis"), without("Seam")] {
        host.new_session("startup");
        host.submit_plan(HASTY_MIGRATION);
        host.submit_plan(&plan);
    }
    host.new_session("startup");
    fix(&mut host, &[9, 6, 4, 4, 4, 4, 1, 0]);
    let page = page(&host, &[]);
    assert!(page.contains("looks miscalibrated") && page.contains("Loops halted<b>1</b>"));
    assert!(page.contains("fix-loop: 2 warned"), "the note on the green run is no warning");
    let picture =
        std::env::var_os("ANDON_PICTURE").map_or(host.scratch.join("page.png"), Into::into);
    let flag = format!("--screenshot={}", picture.display());
    chromium(&host, &[&flag, "--window-size=1160,1282", "--hide-scrollbars"]);
    assert!(fs::metadata(picture).unwrap().len() > 30_000, "a blank page is smaller");
}
