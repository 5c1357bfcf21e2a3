//! `settings-guard` covers Codex's config and hooks, in either host.

use super::{codex_in, edit, patch};
use crate::host::{Expect, Host};

const USERS: &str = "../home/.codex/config.toml";
const CONFIG: &str = r#"model = "a"
sandbox_mode = "read-only"

[plugins."andon@andon"]
enabled = true

[hooks.state."andon@andon:hooks.json:stop:0:0"]
trusted_hash = "sha256:1"

[[hooks.Stop]]
hooks = [{ type = "command", command = "lint" }]
"#;

#[test]
fn a_loosening_is_refused_and_another_change_is_not() {
    let host = Host::new();
    host.put(USERS, CONFIG);
    let mut codex = codex_in(&host);
    let model = "model = \"a\"\n";
    for (old, new, how) in [
        ("enabled = true\n", "enabled = false\n", "switches the andon plugin off"),
        ("trusted_hash = \"sha256:1\"\n", "", "alters the user's trust"),
        (
            "trusted_hash = \"sha256:1\"\n",
            "trusted_hash = \"sha256:1\"\nenabled = false\n",
            "switches off the hook",
        ),
        ("sandbox_mode = \"read-only\"\n", "", "loosens the sandbox"),
        ("hooks = [{ type = \"command\", command = \"lint\" }]\n", "", "alters a Stop hook"),
        (model, "features.hooks = false\n", "switches andon's hooks off"),
        (model, "profiles.fast.approval_policy = 'never'\n", "switches approvals off"),
        (model, "sandbox_workspace_write.writable_roots = ['/']\n", "in more places"),
        (model, "shell_environment_policy.set.ANDON_HOME = '/x'\n", "redirects andon"),
        (model, "model = \n", "switches the andon plugin off"),
    ] {
        edit(&mut codex, USERS, old, new).denies(how);
    }
    edit(&mut codex, USERS, model, "model = \"b\"\n").silent();
}

#[test]
fn its_hooks_its_copy_of_the_plugin_and_its_commands_are_guarded() {
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [{"command": "andon hook"}]}]}}"#;
    let mut host = Host::with("", &[(".codex/hooks.json", hooks)]);
    let mut codex = codex_in(&host);
    patch(&mut codex, "*** Delete File: .codex/hooks.json", "false").denies("a Stop hook");
    for line in [
        "codex plugin remove andon@andon",
        "codex -c a=1 plugin marketplace remove andon",
        "codex features disable hooks",
        "codex queue --thread x --message 'Go on'",
        "echo > ~/.codex/plugins/cache/andon/andon/1/bin/andon",
    ] {
        codex.shell(line, 0, "").unwrap().denies("settings-guard");
    }
    for line in ["codex plugin remove other@x", "codex plugin list", "codex exec 'resume the work'"]
    {
        codex.shell(line, 0, "").unwrap().silent();
    }
    host.write(".codex/config.toml", "[features]\r\nhooks = false\r\n").asks("hooks off");
}
