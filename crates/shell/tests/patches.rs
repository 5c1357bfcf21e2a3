//! The patches of `apply_patch`, alone and in a command line.

use std::path::Path;

use andon_shell::{Hunk, Place, Write, parse, writes_of_patch};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn patch(body: &str) -> String {
    format!("*** Begin Patch\n{body}\n*** End Patch\n")
}

fn named(writes: &[Write]) -> String {
    let name = |write: &Write| format!("{:?} {}", write.kind, write.path.display());
    Vec::from_iter(writes.iter().map(name)).join(", ")
}

fn applied(hunks: &str, text: &str) -> Option<String> {
    Hunk::apply(&writes_of_patch(&patch(&format!("*** Update File: a\n{hunks}")))[0].hunks, text)
}

#[test]
fn each_file_of_a_patch_is_named() {
    for (body, expected) in [
        ("*** Add File: a b\n+x\n  *** Delete File:  c ", "Replace a b, Remove c"),
        ("*** Update File: a\n*** Move to: b\n@@\n-x\n+y", "Replace b, MoveAway a, Modify b"),
        ("*** Update File: a\n*** Move to: b", "Replace b, MoveAway a"),
        ("*** Update File: a\n*** Move to: a\n-x", "Modify a"),
        ("*** Update File: a\n *** Delete File: b\n+*** Delete File: c", "Modify a"),
        ("*** Environment ID: local\r\n*** Delete File: a\r", "Remove a"),
    ] {
        assert_eq!(named(&writes_of_patch(&patch(body))), expected, "{body}");
    }
}

#[test]
fn a_hunk_is_placed_by_its_context() {
    let text = "f:\n  x\ng:\n  x\n";
    for (hunks, expected) in [
        ("-  x\n+  y", Some("f:\n  y\ng:\n  x\n")),
        ("@@ g:\n-  x\n+  y", Some("f:\n  x\ng:\n  y\n")),
        ("@@\n-  x\n+  y\n*** End of File", Some("f:\n  x\ng:\n  y\n")),
        ("@@\n-x\n+y\n@@\n-x\n+z", Some("f:\ny\ng:\nz\n")),
        ("@@ f:\n@@ g:\n-  x\n", Some("f:\n  x\ng:\n")),
        ("@@\n+end", Some("f:\n  x\ng:\n  x\nend\n")),
        ("@@\n \u{feff}f:\n-  x", Some("f:\ng:\n  x\n")),
        ("@@\n-absent", None),
    ] {
        assert_eq!(applied(hunks, text).as_deref(), expected, "{hunks}");
    }
    let typeset = applied("-# it's - \"x\"\n+y", "# it’s\u{a0}– “x”\n");
    assert_eq!(typeset.as_deref(), Some("y\n"));
}

#[test]
fn a_command_line_applies_a_patch_where_it_runs() {
    let changes = |line: &str| parse(line, Place { cwd: Path::new("/p"), home: None }).changes();
    let body = patch("*** Delete File: a");
    for line in [
        format!("true; cd sub && apply_patch <<'EOF'\n{body}EOF"),
        format!("cd sub; applypatch '{body}'"),
        format!("cat > /tmp/p <<EOF\n{body}EOF\ncd sub; apply_patch < /tmp/p"),
    ] {
        assert!(named(&changes(&line).writes).ends_with("Remove /p/sub/a"), "{line}");
    }
    assert!(changes("apply_patch < elsewhere").hidden.is_some_and(|it| it.surely_edits));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn hunks_that_only_add_lose_no_line(
        hunks in "(@@( [ab])?\n(( [ab]?|\\+c)\n){1,3}(\\*\\*\\* End of File\n)?){1,3}",
        text in "([ab]\n){0,6}",
    ) {
        if let Some(after) = applied(hunks.trim_end_matches('\n'), &text) {
            prop_assert_eq!(after.replace("c\n", "").replace('\n', ""), text.replace('\n', ""));
        }
    }
}
