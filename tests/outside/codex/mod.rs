//! The hook under Codex, in a repository that a session of Claude Code shares.

mod edits;
mod lifting;
mod plans;
mod protocol;
mod settings;
mod transcripts;

use andon_codex::simulation::SimulatedCodex;
use andon_host::HookOutcome;

use crate::host::Host;

const RED: &str = "FAILED tests/test_price.py::test_price - assert 1 == 2\n1 failed in 0.02s\n";

/// A session in which the user has typed one prompt.
fn codex_in(host: &Host) -> SimulatedCodex {
    let mut codex = SimulatedCodex::new(&host.program, &host.cwd, &host.scratch);
    codex.env.clone_from(&host.env);
    codex.event("SessionStart", serde_json::json!({ "source": "startup" })).unwrap();
    codex.prompt("default", "Go on").unwrap();
    codex
}

fn envelope(body: &str) -> String {
    format!("*** Begin Patch\n{body}\n*** End Patch\n")
}

/// The part of a patch that replaces whole lines.
fn update(path: &str, old: &str, new: &str) -> String {
    let marked =
        |mark, text: &str| text.lines().map(|it| format!("\n{mark}{it}")).collect::<String>();
    format!("*** Update File: {path}\n@@{}{}", marked('-', old), marked('+', new))
}

/// `effect` is a command that does what the patch would.
fn patch(codex: &mut SimulatedCodex, body: &str, effect: &str) -> HookOutcome {
    let run = |codex: &SimulatedCodex, _: &str| {
        let mut shell = std::process::Command::new("bash");
        assert!(shell.current_dir(&codex.cwd).args(["-ec", effect]).status()?.success());
        Ok("Exit code: 0\nOutput:\nSuccess.\n".to_owned())
    };
    codex.call("apply_patch", &envelope(body), run).unwrap()
}

/// Replaces whole lines of a file, in a patch that first adds a note.
fn edit(codex: &mut SimulatedCodex, path: &str, old: &str, new: &str) -> HookOutcome {
    let file = codex.cwd.join(path);
    let text = std::fs::read_to_string(&file).unwrap();
    assert!(text.contains(old), "{old}");
    let text = andon_text::shell_word(&text.replacen(old, new, 1));
    let body =
        format!("*** Add File: note.md\n+TODO: unimplemented!()\n{}", update(path, old, new));
    patch(
        codex,
        &body,
        &format!("echo 'TODO: unimplemented!()' > note.md; printf %s {text} > {path}"),
    )
}

/// Fixes that leave the test failing in the same way, until the loop is halted.
fn stall(codex: &mut SimulatedCodex) -> HookOutcome {
    let mut heard = codex.shell("pytest", 1, RED).unwrap();
    for n in 0..3 {
        let body = format!("*** Add File: src/price.py\n+PRICE = {n}");
        patch(codex, &body, &format!("echo PRICE = {n} > src/price.py"));
        heard = codex.shell("pytest", 1, RED).unwrap();
    }
    heard
}
