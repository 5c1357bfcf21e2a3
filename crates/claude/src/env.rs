//! What Claude Code tells its hooks and commands through the environment.

use std::env;
use std::path::PathBuf;

/// The session that this process runs in. Hooks, the agent's commands and a user's `!command`
/// all see it.
pub fn session() -> Option<String> {
    env::var("CLAUDE_CODE_SESSION_ID").ok().filter(|id| !id.is_empty())
}

/// Whether Claude Code started this process, for the agent or for its user.
pub fn is_inside() -> bool {
    session().is_some() || env::var_os("CLAUDECODE").is_some_and(|value| !value.is_empty())
}

pub fn is_unattended() -> bool {
    env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|attended| attended == "0")
}

/// Where the session began. Only hooks see it.
pub fn project() -> Option<PathBuf> {
    env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from).filter(|path| path.is_absolute())
}

/// The client's process id, which stays the same when `/clear` changes the session's.
pub fn process() -> String {
    env::var("CLAUDE_PID").unwrap_or_default()
}

/// Claude Code's own folder.
pub fn config_folder() -> Option<PathBuf> {
    let given = env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty());
    given.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".claude")))
}
