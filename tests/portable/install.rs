//! Installing, upgrading and uninstalling while the binary is in use.

use std::path::PathBuf;
use std::process::Stdio;

use andon_host::install::binary_in;

use crate::machine::{ANDON, IS_WINDOWS, Machine};

/// Its PATH holds one folder, which is empty.
fn machine() -> (Machine, PathBuf) {
    let mut machine = Machine::new("");
    let bin = machine.home.join("bin");
    machine.host.env.push(("PATH".into(), bin.clone().into()));
    (machine, bin)
}

#[test]
fn a_running_binary_is_upgraded_and_can_uninstall_itself() {
    let (machine, _) = machine();
    let installed = machine.run(ANDON, &["install", "--json"]).json();
    let folder = PathBuf::from(installed["folder"].as_str().unwrap());
    let mut hook = machine.host.in_session(binary_in(&folder));
    let mut waiting = hook.arg("hook").stdin(Stdio::piped()).spawn().unwrap();

    let upgrade = machine.run(ANDON, &["install"]);
    assert_eq!(upgrade.code, 0, "{upgrade:#?}");
    assert_eq!(upgrade.out.contains("export PATH"), !IS_WINDOWS);
    let removal = machine.run(binary_in(&folder), &["uninstall"]);
    assert!(removal.code == 0 && !folder.exists(), "{removal:#?}");
    assert_eq!(removal.out.contains("still running"), IS_WINDOWS);

    drop(waiting.stdin.take());
    assert!(waiting.wait().unwrap().success());
}

#[test]
fn the_client_is_found_as_npm_installs_it() {
    let (machine, bin) = machine();
    let (name, script) = match IS_WINDOWS {
        true => ("claude.cmd", "@echo 2.1.358 (Claude Code)\r\n"),
        false => ("claude", "#!/bin/sh\necho '2.1.358 (Claude Code)'\n"),
    };
    andon_store::file::write_program(&bin.join(name), script.as_bytes(), &bin).unwrap();
    let run = machine.run(ANDON, &["install", "--json"]);
    assert_eq!(run.json()["registered"], true, "{run:#?}");
}
