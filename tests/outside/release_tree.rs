//! `scripts/release-tree`, with a line of text for each binary.

use crate::host::{Host, Run};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/release-tree");
const TARGETS: [(&str, &str); 5] = [
    ("x86_64-unknown-linux-gnu", "libexec/linux-x86_64/andon"),
    ("aarch64-unknown-linux-musl", "libexec/linux-arm64/andon"),
    ("x86_64-apple-darwin", "libexec/macos-x86_64/andon"),
    ("aarch64-apple-darwin", "libexec/macos-arm64/andon"),
    ("x86_64-pc-windows-msvc", "bin/andon.exe"),
];

fn with_archives() -> Host {
    let host = Host::new();
    for (target, place) in TARGETS {
        let name = format!("andon-{}-{target}", env!("CARGO_PKG_VERSION"));
        host.put(format!("my dist/{name}/{}", place.rsplit('/').next().unwrap()), target);
        host.sh(&format!(
            "cd 'my dist'; tar -czf {name}.tar.gz {name}; sha256sum {name}.tar.gz > {name}.tar.gz.sha256"
        ));
    }
    host
}

fn assemble(host: &Host, arguments: &str) -> Run {
    let mut shell = host.in_terminal("bash");
    shell.args(["-c", &format!("'{SCRIPT}' {arguments} 'my dist'/*.tar.gz")]);
    Run::of(shell, b"")
}

#[test]
fn a_clone_of_the_tree_has_each_binary_in_its_place_and_true_checksums() {
    let host = with_archives();
    assert_eq!(assemble(&host, "../tree").code, 0);
    host.sh("git -c core.autocrlf=true clone -q -b release ../tree ../clone");
    for (target, place) in TARGETS {
        assert_eq!(host.sh(&format!("cd ../clone; test -x {place} && cat {place}")), target);
    }
    let checked = host.sh("cd ../clone; sha256sum --check SHA256SUMS");
    assert_eq!(checked.lines().count() + 1, host.sh("git -C ../clone ls-files").lines().count());
}

#[test]
fn a_missing_damaged_or_stale_archive_is_refused_and_nothing_is_left() {
    for (fault, complaint) in [
        ("rm *windows*.tar.gz", "no archive for x86_64-pc-windows-msvc"),
        ("echo >> *windows*.tar.gz", "does not match its checksum"),
        ("touch andon-0.0.1-x86_64-apple-darwin.tar.gz", "is not an archive of andon"),
        ("mkdir ../../tree", "exists already"),
    ] {
        let host = with_archives();
        host.sh(&format!("cd 'my dist'; {fault}"));
        let run = assemble(&host, "../tree");
        assert!(run.code == 2 && run.err.contains(complaint), "{run:?}");
        assert!(!host.scratch.join("tree/bin").exists());
    }
}
