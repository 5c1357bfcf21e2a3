//! What Codex tells its hooks and commands through the environment.

use std::env;
use std::path::PathBuf;

/// The session that this process runs in. Only commands see it.
pub fn session() -> Option<String> {
    env::var("CODEX_SESSION_ID").ok().filter(|id| !id.is_empty())
}

/// Whether Codex started this process, for the agent or for its user.
pub fn is_inside() -> bool {
    session().is_some() || env::var_os("CODEX_THREAD_ID").is_some_and(|id| !id.is_empty())
}

/// Codex's own folder.
pub(crate) fn home() -> Option<PathBuf> {
    let given = env::var_os("CODEX_HOME").filter(|folder| !folder.is_empty());
    given.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".codex")))
}
