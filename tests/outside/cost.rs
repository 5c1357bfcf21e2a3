//! Guards the ordinary call by a count that a busy machine cannot move.
#![cfg(target_os = "linux")]

use serde_json::{Value, json};

use crate::host::{ANDON, Host, Run};

/// The system calls of one PreToolUse, from its first read of the payload.
fn system_calls(host: &mut Host, tool: &str, input: Value) -> Vec<String> {
    let call = host.new_call(tool, input);
    let mut traced = host.in_session("strace");
    traced.args(["-f", "-qq", ANDON, "hook"]);
    let run = Run::of(traced, host.payload("PreToolUse", call).to_string().as_bytes());
    let calls = run.err.lines().skip_while(|line| !line.starts_with("read(0"));
    // How many links are looked for depends on where the scratch folder is.
    calls.filter(|line| !line.starts_with("readlink")).map(str::to_owned).collect()
}

#[test]
#[ignore = "needs strace"]
fn an_ordinary_call_makes_few_system_calls_however_long_the_session() {
    let mut host = Host::new();
    let edit = json!({ "file_path": host.cwd.join("src/export.py"), "old_string": "add", "new_string": "put" });
    for _ in 0..2 {
        let bash = json!({ "command": "cd src && make 2>&1 | tail -5" });
        host.shell("make", 0, "");
        for calls in
            [system_calls(&mut host, "Bash", bash), system_calls(&mut host, "Edit", edit.clone())]
        {
            assert!((10..=59).contains(&calls.len()), "{} calls: {calls:#?}", calls.len());
            let is_dear = |line: &&String| {
                ["clone", "vfork", "fsync", "getdents"].iter().any(|call| line.starts_with(call))
            };
            assert_eq!(calls.iter().find(is_dear), None);
        }
        (0..100).for_each(|_| _ = host.prompt("go on"));
    }
}
