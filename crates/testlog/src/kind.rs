//! What sort of failure a message describes.

use andon_text::{Phrases, listed};

use crate::Kind;
use crate::scan::first_word;

static ASSERTION: Phrases =
    Phrases::new("assert*, Assert*, expect(*, expect.*, expected *, Snapshot *");
static TIMEOUT: Phrases = Phrases::new(
    "timed out, Timeout (, Timeout >, Exceeded timeout, Timeout - *, deadline exceeded,
    Test timeout of, Timeout of *",
);
static NO_MODULE: Phrases = Phrases::new(
    "No module named, Cannot find module, Cannot find package, Failed to load url,
    Failed to resolve import, cannot load such file, no required module provides,
    cannot find module providing, missing go.sum entry, can't find crate",
);
static UNAVAILABLE: Phrases = Phrases::new(
    "ECONNREFUSED, ENOTFOUND, EADDRINUSE, EAI_AGAIN, ENOSPC, onnection refused,
    ddress already in use, could not connect to server, Name or service not known,
    failure in name resolution, no such host, No space left on device, command not found,
    executable file not found, cannot open shared object file",
);
static NO_FILE: Phrases =
    Phrases::new("ENOENT, EACCES, o such file or directory, ermission denied");
static UNPARSED: Phrases = Phrases::new(
    "Transform failed, Parse failure, Failed to parse source, error TS, cannot import name,
    does not provide an export named",
);

/// The kind of an error that was thrown, such as `TypeError: x is not a function`.
pub(crate) fn of(message: &str) -> Kind {
    let class = first_word(message).0.trim_end_matches(':');
    let class = class.rsplit('.').next().unwrap_or(class);
    let detail = message.strip_prefix("Error: ").unwrap_or(message);
    // Assertions come first, as the values that they quote may look like any other kind of error.
    if ASSERTION.has(detail) || Phrases::new("Assertion, Comparison").occurs_in(class) {
        Kind::Assertion
    } else if class.contains("Timeout") || TIMEOUT.occurs_in(message) {
        Kind::Timeout
    } else if NO_MODULE.occurs_in(message) {
        // A relative import names the project's own code, which no install would bring.
        let is_own = Phrases::new("module '., url ., import \".").occurs_in(message);
        if is_own { Kind::Compile } else { Kind::Environment }
    } else if UNAVAILABLE.occurs_in(message)
        || NO_FILE.occurs_in(message)
        || listed("FileNotFound*, NoSuchFile*, NoClassDef*, ClassNotFound*", class)
    {
        Kind::Environment
    } else if (listed("SyntaxError, IndentationError, TabError", class)
        && !message.contains("JSON"))
        || UNPARSED.occurs_in(message)
    {
        Kind::Compile
    } else if class == "Failed" {
        Kind::Assertion
    } else {
        Kind::Runtime
    }
}

/// The kind of a failure that a test reported in its own words, as with Go's `t.Error`.
pub(crate) fn of_reported(message: &str) -> Kind {
    if UNAVAILABLE.occurs_in(message) { Kind::Environment } else { Kind::Assertion }
}

/// The kind of a failure that may be an error that was thrown, or a test's own words.
pub(crate) fn of_test(message: &str) -> Kind {
    static THROWN: Phrases = Phrases::new(
        "Error, Exception, Timeout, C++ exception, SEGFAULT, Subprocess aborted, Caught error",
    );
    // Only the start names a class. What follows may quote one.
    let start: Vec<_> = message.splitn(3, ' ').take(2).collect();
    let is_thrown = THROWN.occurs_in(&start.join(" ")) && !listed("expected*, Expected*", message);
    let is_assertion =
        Phrases::new("Assert, Comparison, Expectation").occurs_in(first_word(message).0);
    match of(message) {
        Kind::Timeout if !is_assertion => Kind::Timeout,
        kind if is_thrown && !is_assertion => kind,
        _ => of_reported(message),
    }
}

/// The kind of an error that kept a file from building.
pub(crate) fn of_build(message: &str) -> Kind {
    if of(message) == Kind::Environment { Kind::Environment } else { Kind::Compile }
}
