//! What a halt leaves open.

use serde_json::json;

use super::*;
use crate::host::Expect;

const NOTES: &[&str] = &[
    "echo tried rounding >> NOTES.md",
    "cat > /tmp/repro.py <<'E'\nprint(1)\nE",
    "git diff | tee -a docs/handover.md",
    "sed -i s/todo/done/ NOTES.md",
    "echo x > \"notes-$(date +%F).md\"",
    "echo x > $TMPDIR/try.py",
    "python3 -c \"open('NOTES.md', 'a').write('x')\"",
    "python3 - <<'E'\nimport os\np = os.path.expanduser('~/notes.md')\nopen(p, 'w').write('x')\nE",
    "pwsh -c \"Add-Content NOTES.md x\"",
];
const EDITS: &[&str] = &[
    "echo x >> NOTES.md; sed -i 1d src/shop/price.py",
    "echo x > \"$target\"",
    "python3 -c \"open('src/shop/price.py', 'a').write('x')\"",
    "python3 -c \"import sys; open('NOTES.md', 'a'); open(sys.argv[1], 'w')\" a.py",
];

fn is_open(host: &mut Host, line: &str) -> bool {
    let call = host.new_call("Bash", json!({ "command": line }));
    host.event("PreToolUse", call).reason.is_empty()
}

fn only_notes_are_open(host: &mut Host) {
    for line in NOTES {
        assert!(is_open(host, line), "{line}");
    }
    host.write("NOTES.md", "tried rounding").omits("halted");
    host.tool("mcp__fs__write_file", json!({ "path": "/tmp/a.py", "content": "" }), "").silent();
    for line in EDITS {
        assert!(!is_open(host, line), "{line}");
    }
}

#[test]
fn a_stalled_loop_leaves_notes_open() {
    let mut host = shop("");
    host.shell("pytest", 1, RED);
    for rate in 1..=3 {
        host.write(PRICE, &format!("RATE = {rate}\n"));
        host.shell("pytest", 1, RED);
    }
    only_notes_are_open(&mut host);
}

#[test]
fn a_lost_repository_leaves_notes_open_but_no_other_work() {
    let mut host = shop("");
    host.tool_doing("Bash", json!({ "command": "./clean" }), "rm -rf .git").warns("halted");
    only_notes_are_open(&mut host);
    for line in ["git init > NOTES.md", "rm /tmp/a.md", "echo x > .git/notes.txt"] {
        assert!(!is_open(&mut host, line), "{line}");
    }
}
