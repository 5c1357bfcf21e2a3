//! The ledger of checks, as `andon checks`, the receipt and `done-claim` show it.

mod branches;
mod commands;
mod loops;
mod results;
mod staleness;
mod wrappers;

use crate::host::Host;

const PACKAGE: &str = r#"{ "scripts": { "test": "vitest run", "lint": "eslint .",
    "typecheck": "tsc --noEmit", "deploy": "./ship" } }"#;
const WORKFLOW: &str = "on: [pull_request]
jobs:
  ci:
    steps:
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
";
const FEE: &str = "// The fee.\nexport const fee = 1;\n";

const GREEN: &str = " Test Files  1 passed (1)\n      Tests  6 passed (6)\n";
const RED: &str = " FAIL  src/fee.test.ts > charges one\nAssertionError: expected 0 to be 10\n
 Test Files  1 failed (1)\n      Tests  1 failed | 5 passed (6)\n";
const TYPE_ERROR: &str = "src/fee.ts(1,7): error TS2322: Type 'string' is not a 'number'.\n";

/// A project whose CI runs lint, a type check and the tests.
fn project() -> Host {
    let files =
        [("package.json", PACKAGE), (".github/workflows/ci.yml", WORKFLOW), ("src/fee.ts", FEE)];
    let host = Host::with("", &files);
    host.prompt("fix the fee");
    host
}

fn edited() -> Host {
    let mut host = project();
    host.edit("src/fee.ts", "= 1", "= 2");
    host
}

/// The state that `andon checks` gives a command.
fn state(host: &Host, command: &str) -> String {
    let listing = host.cli(&["checks", "--json"]).json();
    let mut checks = listing["checks"].as_array().unwrap().iter();
    let check = checks.find(|check| check["command"] == command);
    check.unwrap_or_else(|| panic!("{listing}"))["state"].as_str().unwrap().to_owned()
}

fn tests(host: &Host) -> String {
    state(host, "npm test")
}
