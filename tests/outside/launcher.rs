//! `bin/andon`, the launcher in a checkout and in a release tree.

use crate::host::{ANDON, Host, Run};

/// A checkout with nothing built, whose own `bin` is all that is on PATH.
fn checkout() -> Host {
    let host = Host::new();
    host.put("bin/andon", include_str!("../../bin/andon"));
    host.sh("chmod +x bin/andon; mkdir data");
    host
}

fn launch(host: &Host, argument: &str) -> Run {
    let mut launcher = host.in_session(host.cwd.join("bin/andon"));
    launcher.env("PATH", host.cwd.join("bin")).env("CLAUDE_PLUGIN_DATA", host.cwd.join("data"));
    launcher.args(argument.split_whitespace());
    Run::of(launcher, b"{}")
}

#[test]
fn it_finds_a_built_or_an_installed_binary() {
    for folder in [
        "target/release",
        "../andon/data/plugin/bin",
        "../andon/data/plugin-to-copy/0a1b/bin",
        "../home/.cargo/bin",
    ] {
        let host = checkout();
        host.sh(&format!("mkdir -p {folder} && ln -s '{ANDON}' {folder}/andon"));
        assert!(launch(&host, "--version").out.starts_with("andon 0."), "{folder}");
    }
}

#[test]
fn with_no_binary_a_hook_warns_once_and_a_command_fails() {
    let host = checkout();
    let (first, second) = (launch(&host, "hook"), launch(&host, "hook"));
    assert!(first.json()["systemMessage"].as_str().unwrap().contains("-- install"));
    assert_eq!((first.code, second.code, &*second.out), (0, 0, ""));
    assert_eq!([launch(&host, "demo").code, launch(&host, "").code], [2, 0]);
}

#[test]
fn in_a_release_tree_it_picks_this_systems_binary_with_nothing_on_path() {
    let host = checkout();
    let places = ["linux-x86_64", "linux-arm64", "macos-x86_64", "macos-arm64"];
    for place in places
        .map(|system| format!("libexec/{system}/andon"))
        .into_iter()
        .chain(["bin/andon.exe".into()])
    {
        host.put(&place, &format!("#!/bin/sh\necho \"{place} $1\"\n"));
        host.sh(&format!("chmod +x {place}"));
    }
    let here = if cfg!(target_arch = "aarch64") { "linux-arm64" } else { "linux-x86_64" };
    for (system, processor, expected) in [
        ("", "", &*format!("{here}/andon")),
        ("linux-musl", "aarch64", "linux-arm64/andon"),
        ("darwin21", "x86_64", "macos-x86_64/andon"),
        ("darwin24.0", "arm64", "macos-arm64/andon"),
        ("msys", "x86_64", "andon.exe"),
    ] {
        let mut launcher = host.in_session(host.cwd.join("bin/andon"));
        launcher.env("PATH", "").env("OSTYPE", system).env("HOSTTYPE", processor).arg("two words");
        let run = Run::of(launcher, b"");
        assert!(run.out.ends_with(&format!("/{expected} two words\n")), "{system}: {run:?}");
    }
}
