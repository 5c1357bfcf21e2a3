//! What differs between operating systems.

use std::path::PathBuf;

/// The system's folder for the managed policy, which only an administrator can write.
pub fn policy_folder() -> PathBuf {
    PathBuf::from(if cfg!(target_os = "macos") {
        "/Library/Application Support/andon"
    } else if cfg!(windows) {
        r"C:\Program Files\andon"
    } else {
        "/etc/andon"
    })
}
