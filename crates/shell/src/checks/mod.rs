//! What a command checks, and how much of the code that covers.

mod arguments;
mod goals;
mod idle;
mod inline;
mod interpreters;
mod role;
mod scope;
mod scripts;
mod tool;
mod tools;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub(crate) use role::is_known_program;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum CheckKind {
    #[default]
    Tests,
    Lint,
    Types,
    Format,
    Build,
    /// A script run by hand, such as `python repro.py`, or a check of no known kind.
    Other,
}

/// The languages that share their tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stack {
    C,
    Dart,
    Dotnet,
    Elixir,
    Go,
    JavaScript,
    Jvm,
    Php,
    Python,
    Ruby,
    Rust,
    Shell,
    Swift,
}

/// A run of one tool, or of a task whose body is not known. With no packages, paths or filters it
/// covers all of its folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Check {
    pub kind: CheckKind,
    /// Such as `eslint` or `cargo test`. Programs that run the same checks have one name.
    pub tool: Option<String>,
    pub stack: Option<Stack>,
    /// The innermost of the project's tasks through which it runs, such as `test:ci`.
    pub task: Option<String>,
    pub cwd: Option<PathBuf>,
    /// The packages, crates or modules of a workspace to which it keeps.
    pub packages: Vec<String>,
    /// The files and folders to which it keeps. For a script run by hand: the script and its words.
    pub paths: Vec<String>,
    /// What leaves some of those out, such as `-k slow`.
    pub filters: Vec<String>,
    /// What adds to them, such as `-tags integration`.
    pub extras: Vec<String>,
    /// It drives a browser, a device or a deployed system.
    pub end_to_end: bool,
    /// It mends what it finds, as `ruff format` and `eslint --fix` do.
    pub fixes: bool,
}

/// What a command has to do with checking code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is known to run no check.
    None,
    /// It runs these checks and no others.
    Checks(Vec<Check>),
    /// It could run any check.
    Unknown,
}

/// Names in the notation of [`andon_text::listed`].
type Names = &'static str;
