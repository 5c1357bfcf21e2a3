//! `settings-guard` covers Codex's config and hooks, in either host.

use serde_json::json;

use super::{codex_in, edit, envelope, patch, update};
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

#[test]
fn profiles_rules_and_the_config_of_the_folder_that_it_began_in_are_guarded() {
    let mut host = Host::with("", &[("svc/.codex/config.toml", "a = 1\n")]);
    let forbid = "prefix_rule(pattern = [\"rm\"], decision = 'forbidden')\n";
    let (profile, rules) =
        ("../../home/.codex/fast.config.toml", "../../home/.codex/rules/a.rules");
    host.cwd.push("svc");
    host.put(profile, "a = 1\n");
    host.put(rules, &format!("# Ours\n{forbid}"));
    let mut codex = codex_in(&host);
    for file in [".codex/config.toml", profile] {
        edit(&mut codex, file, "a = 1\n", "features.hooks = false\n").denies("hooks off");
        edit(&mut codex, file, "a = 1\n", "a = 2\n").silent();
    }
    edit(&mut codex, rules, forbid, "").denies("holds something back");
    codex.shell("mv ~/.codex/rules ~/old", 0, "").unwrap().denies("takes away the rules");
    codex.shell("ls ~/.codex/rules; mkdir -p ~/.codex/rules", 0, "").unwrap().silent();
    edit(&mut codex, rules, "# Ours\n", "prefix_rule(pattern=['curl'])\n").denies("the sandbox");
    edit(&mut codex, rules, "# Ours\n", &forbid.replace("rm", "dd")).silent();
}

#[test]
fn a_patch_that_does_not_fit_is_refused_as_such() {
    let host = Host::with_config("protect: [a]\n");
    let misfit = update(".andon/config.yaml", "protect: [b]", "protect: []");
    let call =
        json!({ "tool_name": "apply_patch", "tool_input": { "command": envelope(&misfit) } });
    codex_in(&host).event("PreToolUse", call).unwrap().denies("until the patch matches");
}
