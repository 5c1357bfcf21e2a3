//! Programs that run a command in a container, or on another system.

use crate::{Command, Script};

impl Command {
    /// What it runs in a container. The files that those commands name are not this machine's.
    pub fn in_container(&self) -> Option<Script> {
        None
    }
}
