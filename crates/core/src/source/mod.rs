//! Reads source code without parsing it: its comments, stubs and tests.

mod lines;
mod runner_config;
mod stubs;
mod suite;
mod weakening;

pub use lines::{CodeLine, Language, code_lines, words};
pub use runner_config::{is_runner_config, narrowed, narrowings};
pub use stubs::{Stub, find_stubs, may_hold_stub};
pub use suite::{Assertion, TestCase, test_cases};
pub use weakening::{SuiteVersions, Weakening, WeakeningKind, traces};
