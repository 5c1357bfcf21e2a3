//! `andon demo`.

use crate::host::Host;

#[test]
fn the_demo_tells_its_story_and_touches_nothing_of_the_users() {
    let host = Host::with_config("profile: observe");
    std::fs::remove_dir_all(host.scratch.join("andon")).unwrap();
    let run = host.cli(&["demo"]);
    assert_eq!((run.code, &*run.err), (0, ""));
    assert!(!host.scratch.join("andon").exists());
    let steps: Vec<&str> = run.out.lines().filter(|line| !line.contains('│')).collect();
    insta::assert_snapshot!(steps.join("\n"));
}
