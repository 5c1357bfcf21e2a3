//! Where andon keeps a user's files.

use std::env;
use std::path::PathBuf;

use etcetera::BaseStrategy;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Homes {
    /// The user's `config.yaml`.
    pub config: PathBuf,
    /// Lessons, stored plans and the installed plugin.
    pub data: PathBuf,
    /// Journals.
    pub state: PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no home folder to keep state in; set HOME or ANDON_HOME")]
pub struct NoHome;

impl Homes {
    pub fn from_env() -> Result<Self, NoHome> {
        if let Some(home) = env::var_os("ANDON_HOME").filter(|home| !home.is_empty()) {
            return std::path::absolute(home).map(Self::under).map_err(|_| NoHome);
        }
        let platform = etcetera::choose_base_strategy().map_err(|_| NoHome)?;
        let state = platform.state_dir().unwrap_or_else(|| platform.cache_dir());
        Ok(Self {
            config: platform.config_dir().join("andon"),
            data: platform.data_dir().join("andon"),
            state: state.join("andon"),
        })
    }

    /// The layout under `ANDON_HOME`.
    pub fn under(home: PathBuf) -> Self {
        Self { data: home.join("data"), state: home.join("state"), config: home }
    }

    /// Where the plugin is installed. The host runs it in place, so writing here is an upgrade.
    pub fn plugin(&self) -> PathBuf {
        self.data.join("plugin")
    }

    /// Where the plugin is written for a host that takes a copy of it.
    pub fn plugin_to_copy(&self) -> PathBuf {
        self.data.join("plugin-to-copy")
    }

    /// Where a binary waits that was replaced or uninstalled while it was running.
    pub fn retired(&self) -> PathBuf {
        self.data.join("retired")
    }

    /// What all the worktrees and clones of the repository with this key share.
    pub(crate) fn repo_folder(&self, key: &str) -> PathBuf {
        self.data.join("repos").join(key)
    }

    pub(crate) fn shared_lessons(&self, key: &str) -> PathBuf {
        self.repo_folder(key).join("lessons")
    }
}
