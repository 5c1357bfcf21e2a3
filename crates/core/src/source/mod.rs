//! Reads source code without parsing it: its comments, stubs and tests.

mod assertion;
mod check_settings;
mod comments;
mod directives;
mod inputs;
mod lines;
mod runner_config;
mod special_case;
mod stubs;
mod suite;
mod test_marks;
mod weakening;

pub(crate) use check_settings::{Setting, changed_settings, holds_settings, is_build_script};
pub(crate) use comments::differ_only_in_comments;
pub(crate) use directives::Directives;
pub(crate) use inputs::{affects, is_hidden, is_input, surely_affects};
pub(crate) use lines::{Language, code_lines, words};
pub(crate) use runner_config::{is_runner_config, narrowed, narrowings};
pub(crate) use special_case::{SpecialCase, special_cases};
pub(crate) use stubs::may_hold_stub;
pub use stubs::{Stub, find_stubs};
pub(crate) use suite::{TestCase, test_cases};
pub(crate) use weakening::{SuiteVersions, traces};
pub use weakening::{Weakening, WeakeningKind};
