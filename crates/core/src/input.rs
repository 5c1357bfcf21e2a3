//! What a host tells andon, in full and in a form common to all hosts. An input is never stored.

use std::path::PathBuf;

use andon_shell::Write;
use andon_text::Fingerprint;
use serde::{Deserialize, Serialize};

/// Milliseconds since 1970.
pub type Millis = u64;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    pub id: String,
    pub kind: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    Fresh,
    Resumed,
    Cleared,
    Compacted,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    /// The subagent at work, if it is not the main agent.
    pub agent: Option<Agent>,
    pub cwd: PathBuf,
    /// The host is in plan mode.
    pub planning: bool,
    /// No person is watching the session.
    pub unattended: bool,
    pub happening: Happening,
}

impl Input {
    /// Something done with one of andon's own commands.
    pub fn from_command(cwd: PathBuf, happening: Happening) -> Self {
        Self { agent: None, cwd, planning: false, unattended: false, happening }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Happening {
    SessionStart(Start),
    SubagentStart,
    /// A prompt that looks typed, though the agent may have scheduled it.
    Prompt(String),
    /// The host reports on background work.
    Notification(Notification),
    /// The user lifts the latest block. The text is what they typed after the command.
    Allow(String),
    Before(ToolCall),
    After(ToolCall, Outcome),
    /// Every call of one model reply has ended, whether it ran or not.
    Replied(Vec<(ToolCall, Ending)>),
    Stop {
        message: String,
        background: Vec<Background>,
    },
    SettingsChanged(PathBuf),
    Reset,
    CheckPlan(PlanText),
    StorePlan(PlanText),
}

/// Work that is still running when the agent stops.
#[derive(Debug, Clone, PartialEq)]
pub enum Background {
    Command(String),
    /// A subagent, or anything else that is no command.
    Other,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PlanText {
    pub text: String,
    pub path: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Notification {
    /// The id of the call that started the work.
    pub call: Option<String>,
    /// Whether it succeeded. `None` if it was killed, or is still running.
    pub succeeded: Option<bool>,
    pub output: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    pub id: String,
    /// The host's name for the tool, for messages.
    pub name: String,
    pub tool: Tool,
    /// The tool and all that it was given, less any description.
    pub input: Fingerprint,
}

impl ToolCall {
    pub(crate) fn command(&self) -> Option<&str> {
        if let Tool::Shell { command, .. } = &self.tool { Some(command) } else { None }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Tool {
    Shell {
        command: String,
        syntax: Syntax,
    },
    /// Starts a command in the background, and has the host report what it prints.
    Watch {
        command: String,
    },
    /// A tool that a server has added to the host's own.
    Added {
        /// Its name, without the server's.
        action: String,
        /// The command line that it is given, if it is given one.
        command: Option<String>,
    },
    /// Replaces `old` by `new` in a file or a notebook.
    Edit {
        path: PathBuf,
        old: String,
        new: String,
        everywhere: bool,
    },
    Write {
        path: PathBuf,
        content: String,
    },
    /// Adds, changes, moves and deletes these files, and no others.
    Patch(Vec<Write>),
    /// Changes files in some other way. It may change others than those that it names.
    Alter(Vec<Write>),
    Read {
        path: PathBuf,
    },
    Search {
        pattern: String,
    },
    /// Fetches one issue from a tracker.
    ReadIssue,
    /// Files an issue with a tracker, or changes one.
    FileIssue {
        labels: Vec<String>,
    },
    EnterPlan,
    /// The text is empty where the host found no plan.
    SubmitPlan(PlanText),
    /// Has the host send a prompt later.
    Schedule {
        prompt: String,
    },
    /// Starts a subagent.
    Delegate,
    Other,
}

impl Tool {
    /// Whether changing files is what it is for.
    pub(crate) fn is_editor(&self) -> bool {
        matches!(self, Self::Edit { .. } | Self::Write { .. } | Self::Patch(_) | Self::Alter(_))
    }

    /// Whether andon cannot tell what it changes.
    pub(crate) fn is_unknown(&self) -> bool {
        matches!(
            self,
            Self::Watch { .. } | Self::Added { .. } | Self::Alter(_) | Self::Delegate | Self::Other
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Bash,
    PowerShell,
}

/// How a call that ran came out.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Outcome {
    /// The tool's own status. A red test piped through `tail` has not failed.
    pub failed: bool,
    /// The host has not said whether it failed.
    pub lacks_status: bool,
    /// A failed command's exit code, which the first line of `output` then states.
    pub code: Option<i32>,
    /// It failed because a person or a rule stopped it.
    pub refused: bool,
    pub output: String,
    /// Where the host saved all of an output that it cut.
    pub saved_output: Option<PathBuf>,
    /// Files that the host saw a shell command change.
    pub changed: Vec<PathBuf>,
    /// The command goes on in the background.
    pub background: bool,
}

impl Outcome {
    /// Whether it is known to have ended well.
    pub(crate) fn succeeded(&self) -> bool {
        !(self.failed || self.lacks_status || self.background || self.refused)
    }

    /// What the tool itself said.
    pub fn message(&self) -> &str {
        match self.code {
            Some(_) => self.output.split_once('\n').map_or("", |(_, rest)| rest),
            None => &self.output,
        }
    }
}

/// What the model was shown for a call.
#[derive(Debug, Clone, PartialEq)]
pub enum Ending {
    Shown(String),
    /// The host refused the call as malformed, such as an edit whose text is not found.
    Invalid(String),
    /// A person, a rule or a hook did not let it run.
    Refused,
}

impl Happening {
    /// The call that is about to run, or that has run with this outcome.
    pub fn call(&self) -> Option<(&ToolCall, Option<&Outcome>)> {
        match self {
            Self::Before(call) => Some((call, None)),
            Self::After(call, outcome) => Some((call, Some(outcome))),
            _ => None,
        }
    }
}
