//! Keeps the client away from the network, and from the developer's own settings and keys.

use std::os::unix::fs::MetadataExt;
use std::path::{self, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use super::Project;

const INSIDE: &str = "ANDON_TEST_ISOLATED";

/// Runs the calling test again in a network namespace that holds only loopback, with its own
/// mounts and a cleared environment, and there gives `test` a scratch project. Call it once, as the test's whole body.
pub(crate) fn isolated(test: impl FnOnce(&Project)) {
    if env::var_os(INSIDE).is_some() {
        assert_eq!(interfaces(), ["lo"], "refusing to run the client where it has a network");
        return test(&Project::new());
    }
    let name = thread::current().name().expect("a test's thread has its name").to_owned();
    let rootless: &[&str] = if is_root() { &[] } else { &["--map-current-user", "--keep-caps"] };
    let output =
        Command::new("unshare")
            .args(["--net", "--mount"])
            .args(rootless)
            .args(["sh", "-c", r#"ip link set lo up && exec "$@""#, "sh"])
            .arg(env::current_exe().unwrap())
            .args([&name, "--exact", "--include-ignored", "--nocapture"])
            .env_clear()
            .env("PATH", format!("{}:/usr/sbin:/sbin", env::var("PATH").unwrap()))
            .env("CLAUDE_BIN", client())
            .envs(env::vars().filter(|(name, _)| {
                ["ANDON_BIN", "CODEX_BIN", "POWERSHELL_PREFIX"].contains(&&**name)
            }))
            .env(INSIDE, "1")
            .output()
            .expect("these tests need `unshare`, from util-linux");
    let stdout = String::from_utf8_lossy(&output.stdout);
    let (conversation, summary) = stdout.rsplit_once("test result:").unwrap_or((&stdout, ""));
    println!("{conversation}{}", String::from_utf8_lossy(&output.stderr));
    // A name that matched no test would exit 0 too.
    assert!(output.status.success() && summary.contains(" 1 passed"), "{name} failed: see above");
}

pub(super) fn client() -> PathBuf {
    let path = env::var_os("CLAUDE_BIN").expect("set CLAUDE_BIN to the Claude Code executable");
    let path = path::absolute(path).unwrap();
    assert!(path.is_file(), "CLAUDE_BIN names {}, which is not a file", path.display());
    path
}

pub(super) fn is_root() -> bool {
    fs::metadata("/proc/self").unwrap().uid() == 0
}

fn interfaces() -> Vec<String> {
    let table = fs::read_to_string("/proc/self/net/dev").unwrap();
    table.lines().filter_map(|row| Some(row.split_once(':')?.0.trim().to_owned())).collect()
}
