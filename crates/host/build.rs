//! The plugin's files are carried inside the binary, so a change to them has to rebuild it.

fn main() {
    for folder in [".claude-plugin", ".codex-plugin", "agents", "hooks", "skills"] {
        println!("cargo::rerun-if-changed=../../{folder}");
    }
}
