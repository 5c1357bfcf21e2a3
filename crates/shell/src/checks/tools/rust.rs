//! Rust's tools.

use crate::checks::CheckKind::{self, *};
use crate::checks::tool::Fixes::{Unless, With};
use crate::checks::tool::{Operands, Tool, tool};

/// `cargo check` finds the same faults, and so does the build that comes before tests and lints.
const BUILD: (CheckKind, &str) = (Build, "cargo build");

const CARGO: Tool = Tool {
    programs: "cargo, cross",
    valued:
        "-j, --jobs, --profile, --target-dir, --color, --message-format, --config, -Z, --format,
        --test-threads, --logfile, --shuffle-seed, --retries, -P, --cargo-profile, --status-level,
        --final-status-level, --failure-output, --success-output, --no-tests, --max-fail,
        --output-path, --output-dir, --out, --fail-under-lines, --ignore-filename-regex",
    folder: "--manifest-path=, -C=",
    packages: "-p --package=",
    filters: "--lib, --bins, --bin=, --tests, --test=, --examples, --example=, --benches, --bench=,
        --doc, --exclude=, --no-default-features, --skip=, --exact, --ignored, -A --allow=,
        -E --filterset --filter-expr=, --partition=",
    extras: "--features -F=, --all-features, --all-targets, --include-ignored --ignored,
        --run-ignored=, -D --deny=, -W --warn=",
    suites: "--target=",
    operands: Operands::Filters,
    idle: "--list, llvm-cov report, llvm-cov clean, llvm-cov show-env",
    ..tool(BUILD.0, BUILD.1)
};

const TEST: Tool =
    Tool { also: Some(BUILD), without_main: "--no-run", ..CARGO.with(Tests, "cargo test") };

pub(super) static TOOLS: &[Tool] = &[
    Tool {
        subcommands: "test, t, nextest run, nextest r, llvm-cov nextest, llvm-cov test, llvm-cov,
            tarpaulin, insta test",
        ..TEST
    },
    Tool { subcommands: "build, b, check, c", ..CARGO },
    Tool { also: Some(BUILD), fixes: With("--fix"), ..CARGO.with(Lint, "cargo clippy") },
    Tool {
        valued: "--config, --config-path, --edition, --color, --message-format, --emit",
        operands: Operands::Paths,
        fixes: Unless("--check"),
        ..CARGO.with(Format, "cargo fmt")
    },
    Tool {
        programs: "rustfmt",
        subcommands: "",
        valued: "--config, --config-path, --edition, --style-edition, --color, --emit",
        fixes: Unless("--check"),
        ..tool(Format, "cargo fmt")
    },
    CARGO.with(Other, "cargo doc"),
    CARGO.with(Other, "cargo bench"),
    CARGO.with(Other, "cargo miri test"),
    CARGO.with(Other, "cargo audit"),
    CARGO.with(Other, "cargo deny check"),
    Tool {
        valued: "-o, --out-dir, --edition, --crate-type, --crate-name, -C, -L, -l, --emit,
            --extern",
        idle: "-V, --print=, --explain=",
        ..tool(Build, "rustc")
    },
];
