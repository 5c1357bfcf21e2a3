//! What andon has to know of the coding agent's client that it runs in.

use andon_shell::search::ReadToolSearch;

use crate::spending::Price;

/// A host, as its own crate describes it.
#[derive(Debug)]
pub struct Host {
    pub name: &'static str,
    /// The tools that andon understands. Of several with one kind, messages name the first.
    pub tools: &'static [(&'static str, ToolKind)],
    /// Its tools that a rule may name as another host does, each with such a name.
    pub aliases: &'static [(&'static str, &'static str)],
    /// The name of its own folder, in a project and in the user's home.
    pub folder: &'static str,
    /// What the user types before the name of one of andon's skills.
    pub command_prefix: &'static str,
    /// The kind of subagent that its plugin's plan reviewer is reported as.
    pub plan_reviewer: &'static str,
    /// What the agent is to do with a plan that is sent back.
    pub resubmit: &'static str,
    /// Whether it can put a call to the user, and tell their answer from the agent's. If not, such a
    /// call is refused.
    pub can_ask: bool,
    /// What it charges for the tokens that its meter counts under this name.
    pub price: fn(&str) -> Option<Price>,
    /// Reads a call of one of its search tools, as a plan quotes it.
    pub read_search: ReadToolSearch,
}

/// What a tool does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ToolKind {
    Shell,
    Edit,
    Write,
    Read,
    Search,
    EnterPlan,
    SubmitPlan,
    Schedule,
    Delegate,
}

impl Host {
    /// One of andon's skills, as the user types it.
    pub fn command(&self, skill: &str) -> String {
        match skill {
            "allow" if !self.can_ask => "`andon allow` in their own terminal".to_owned(),
            _ => format!("{}{skill}", self.command_prefix),
        }
    }

    pub(crate) fn aliases_of(&self, tool: &str) -> impl Iterator<Item = &'static str> {
        self.aliases.iter().filter(move |(name, _)| *name == tool).map(|(_, alias)| *alias)
    }

    pub fn tools_of(&self, kind: ToolKind) -> impl Iterator<Item = &'static str> {
        self.tools.iter().filter(move |(_, other)| *other == kind).map(|(name, _)| *name)
    }

    /// The name by which a message speaks of this kind of tool.
    pub fn tool(&self, kind: ToolKind) -> &'static str {
        self.tools_of(kind).next().unwrap_or_default()
    }

    /// Whether the tool is one of those that andon understands, and not a server's.
    pub(crate) fn has_tool(&self, name: &str) -> bool {
        self.tools.iter().any(|(known, _)| *known == name)
    }

    /// Whether the path leads through the host's own folder.
    pub(crate) fn owns(&self, path: &str) -> bool {
        path.split('/').any(|part| part == self.folder)
    }

    /// Whether the path is in the folder where the host keeps the plans of its plan mode.
    pub(crate) fn holds_plan(&self, path: &str) -> bool {
        path.contains(&format!("/{}/plans/", self.folder))
    }
}
