//! The one place that starts git.

use std::ffi::OsStr;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// For a question that a hook waits on.
pub(crate) const BRIEFLY: Duration = Duration::from_millis(750);
const LONGEST_OUTPUT: u64 = 64 * 1024 * 1024;

/// What git printed, if it succeeded in time. It takes no lock and starts no file monitor.
pub(crate) fn run<S: AsRef<OsStr>>(
    folder: &Path,
    arguments: impl IntoIterator<Item = S>,
    deadline: Duration,
) -> Option<String> {
    let mut git = Command::new("git");
    git.args(["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"]);
    git.args(arguments).current_dir(folder).env("GIT_NO_LAZY_FETCH", "1");
    for inherited in ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(inherited);
    }
    git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut git = git.spawn().ok()?;
    let (stdout, (sender, receiver)) = (git.stdout.take(), mpsc::channel());
    thread::spawn(move || {
        let mut bytes = Vec::new();
        _ = stdout.map(|stdout| stdout.take(LONGEST_OUTPUT).read_to_end(&mut bytes));
        _ = sender.send(bytes);
    });
    let printed = receiver.recv_timeout(deadline).ok();
    if printed.is_none() {
        _ = git.kill();
    }
    let succeeded = git.wait().is_ok_and(|status| status.success());
    printed.filter(|_| succeeded).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

/// The names in what git printed with `-z`.
pub(crate) fn names(listed: &str) -> Vec<String> {
    listed.split_terminator('\0').map(str::to_owned).collect()
}
