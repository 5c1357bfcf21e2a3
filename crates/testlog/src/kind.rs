//! What sort of failure a message describes.

use crate::Kind;
use crate::scan::{contains_any, first_word, starts_with_any};

const ASSERTION: &[&str] = &["assert", "Assert", "expect(", "expect.", "expected ", "Snapshot "];
const TIMEOUT: &[&str] =
    &["timed out", "Timeout (", "Timeout >", "Exceeded timeout", "Timeout - ", "deadline exceeded"];
const NO_MODULE: &[&str] = &[
    "No module named",
    "Cannot find module",
    "Cannot find package",
    "Failed to load url",
    "Failed to resolve import",
    "cannot load such file",
    "no required module provides",
    "missing go.sum entry",
    "can't find crate",
];
const UNAVAILABLE: &[&str] = &[
    "ECONNREFUSED",
    "ENOTFOUND",
    "EADDRINUSE",
    "EAI_AGAIN",
    "ENOSPC",
    "onnection refused",
    "ddress already in use",
    "could not connect to server",
    "Name or service not known",
    "failure in name resolution",
    "no such host",
    "No space left on device",
    "command not found",
    "executable file not found",
    "cannot open shared object file",
];
const NO_FILE: &[&str] = &["ENOENT", "EACCES", "o such file or directory", "ermission denied"];
const UNPARSED: &[&str] = &[
    "Transform failed",
    "Parse failure",
    "Failed to parse source",
    "error TS",
    "cannot import name",
    "does not provide an export named",
];

/// For an error that was thrown, such as `TypeError: x is not a function`.
pub fn of(message: &str) -> Kind {
    let class = first_word(message).0.trim_end_matches(':');
    let class = class.rsplit('.').next().unwrap_or(class);
    let detail = message.strip_prefix("Error: ").unwrap_or(message);
    // What an assertion quotes is data, whatever it says.
    if starts_with_any(detail, ASSERTION) || contains_any(class, &["Assertion", "Comparison"]) {
        Kind::Assertion
    } else if class.contains("Timeout") || contains_any(message, TIMEOUT) {
        Kind::Timeout
    } else if contains_any(message, NO_MODULE) {
        // A relative import names the project's own code, which no install would bring.
        let is_own = contains_any(message, &["module '.", "url .", "import \"."]);
        if is_own { Kind::Compile } else { Kind::Environment }
    } else if is_unavailable(message)
        || contains_any(message, NO_FILE)
        || starts_with_any(class, &["FileNotFound", "NoSuchFile", "NoClassDef", "ClassNotFound"])
    {
        Kind::Environment
    } else if (matches!(class, "SyntaxError" | "IndentationError" | "TabError")
        && !message.contains("JSON"))
        || contains_any(message, UNPARSED)
    {
        Kind::Compile
    } else if class == "Failed" {
        Kind::Assertion
    } else {
        Kind::Runtime
    }
}

/// For what a test reported in its own words, or for no words at all.
pub fn of_complaint(message: &str) -> Kind {
    if is_unavailable(message) { Kind::Environment } else { Kind::Assertion }
}

/// For a message that may be thrown or missing.
pub fn of_any(message: &str) -> Kind {
    if message.is_empty() { Kind::Assertion } else { of(message) }
}

/// For what kept a file from building.
pub fn of_build(message: &str) -> Kind {
    if of(message) == Kind::Environment { Kind::Environment } else { Kind::Compile }
}

fn is_unavailable(message: &str) -> bool {
    contains_any(message, UNAVAILABLE)
}
