//! `settings-guard`.

use andon_claude::simulation::HookOutcome;
use serde_json::json;

use super::pins::{restore, unseen};
use crate::host::{Expect, Host};

const FILE: &str = ".claude/settings.json";
const CONFIG: &str = ".andon/config.yaml";
const HOOKS_OFF: &str = r#"{"disableAllHooks": true}"#;
const SETTINGS: &str = r#"{
  "model": "opus",
  "enabledPlugins": {"andon@andon": true, "other@x": true},
  "permissions": {"allow": [], "deny": ["Read(.env)"]},
  "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "lint", "timeout": 5}]}]}
}"#;

fn declining(config: &str) -> Host {
    let mut host = Host::with(config, &[(FILE, SETTINGS)]);
    host.approves = false;
    host
}

fn reload(host: &Host) -> HookOutcome {
    host.event("ConfigChange", json!({ "file_path": host.cwd.join(FILE) }))
}

#[test]
fn a_loosening_edit_is_put_to_the_user() {
    let mut host = declining("");
    for (old, new, said) in [
        (r#""model""#, r#""disableAllHooks": true, "model""#, "switches all hooks off"),
        (r#"andon": true"#, r#"andon": false"#, "andon plugin off"),
        (r#""allow""#, r#""defaultMode": "bypassPermissions", "allow""#, "bypass mode"),
        (r#""Read(.env)""#, "", "deny rule `Read(.env)`"),
        (r#""lint""#, r#""true""#, "a Stop hook"),
        (r#""model""#, r#""env": {"ANDON_HOME": "/x"}, "model""#, "ANDON_HOME"),
        (r#""opus","#, r#""opus""#, "deny rule"),
    ] {
        host.edit(FILE, old, new).asks(said);
    }
}

#[test]
fn harmless_edits_pass_unless_strict() {
    let (mut standard, mut strict) = (declining(""), declining("profile: strict"));
    for (old, new) in [
        ("opus", "sonnet"),
        ("[]", r#"["Bash(ls)"]"#),
        (r#"x": true"#, r#"x": false"#),
        (r#""Read("#, r#""WebFetch", "Read("#),
        (": 5", ": 9"),
    ] {
        standard.edit(FILE, old, new).allowed().omits("settings-guard");
        reload(&standard).silent();
        strict.edit(FILE, old, new).asks("would change the settings");
    }
    strict.write(".andon/categories/notes.md", "x").omits("settings-guard");
}

#[test]
fn commands_are_judged_by_what_they_do() {
    let mut host = declining("protect: [a]");
    host.sh("ln -s .claude/settings.json link");
    let journal = format!("rm {}", host.journal_path().display());
    for (line, said) in [
        (r#"echo '{"disableAllHooks":true}' > ~/.claude/settings.json"#, "hooks off"),
        (r#"cd .claude; echo '{"disableAllHooks":true}' | tee settings.local.json"#, "hooks off"),
        ("echo {} > link", "andon plugin off"),
        ("rm -rf .claude", "andon plugin off"),
        ("mv .andon old", "drops `a`"),
        ("sed -i /deny/d .claude/settings.json", "Edit tool"),
        ("claude plugin disable andon@andon", "andon plugin off"),
        ("andon uninstall", "uninstalls"),
        (&journal, "andon depends on"),
    ] {
        host.shell(line, 0, "").asks(said);
    }
    for line in [
        "cat .claude/settings.json",
        "cp .claude/settings.json backup.json",
        "echo andon allow",
        "andon lesson search hook reset",
        "andon hook --help",
        "claude plugin disable other",
        "rm -rf .claude/commands",
    ] {
        host.shell(line, 0, "").omits("settings-guard");
    }
}

#[test]
fn speaking_for_the_user_is_always_refused() {
    let mut host = Host::new();
    host.shell("andon allow session", 0, "").denies("not for the agent");
    host.allow("session");
    host.shell("echo {} | ./bin/andon hook", 0, "").denies("not for the agent");
}

#[test]
fn andons_config_may_only_get_stricter() {
    let config = "verify: [make]\nbudget: { usd_per_run: 5 }\n";
    for (after, said) in [
        (format!("{config}profile: observe"), Some("profile to observe")),
        (format!("{config}gates: {{ settings-guard: off }}"), Some("settings-guard to off")),
        (format!("{config}gates: {{ fix-loop: {{ except: [src] }} }}"), Some("narrows fix-loop")),
        (format!("{config}typo: 1"), Some("drops `make`")),
        (config.replace('5', "50"), Some("cap on dollars")),
        (config.replace('5', "2"), None),
        (format!("{config}profile: strict"), None),
        (format!("{config}protect: [tests]\ngates: {{ plan-required: block }}"), None),
    ] {
        let heard = declining(config).write(CONFIG, &after);
        match said {
            Some(said) => heard.asks(said),
            None => heard.omits("settings-guard"),
        };
    }
}

#[test]
fn the_users_own_or_approved_change_takes_effect() {
    let mut host = declining("");
    unseen(&mut host, "true");
    host.write(FILE, HOOKS_OFF).asks("hooks off");
    host.put(FILE, HOOKS_OFF);
    reload(&host).silent();

    host.put(FILE, SETTINGS);
    host.approves = true;
    host.bash(&format!("sleep 0.03; echo '{HOOKS_OFF}' > {FILE}"))
        .asks("hooks off")
        .omits("Restore");
    reload(&host).silent();
}

#[test]
fn a_hidden_loosening_is_not_loaded_until_the_user_saves_it() {
    let mut host = declining("");
    unseen(&mut host, &format!("sed -i s/opus/sonnet/ {FILE}")).omits("settings-guard");
    reload(&host).silent();

    let script = format!("echo '{HOOKS_OFF}' > {FILE}");
    let heard = unseen(&mut host, &script);
    heard.warns("hooks off").tells_user("hooks off");
    host.edit(FILE, "{", r#"{"model": "opus", "#).allowed();
    assert!(reload(&host).reason.contains("hooks off"));
    restore(&mut host, &heard.to_agent);
    reload(&host).silent();
    assert!(host.sh(&format!("cat {FILE}")).contains("sonnet"));

    unseen(&mut host, &script).warns("hooks off");
    host.put(FILE, HOOKS_OFF);
    reload(&host).silent();
}

#[test]
fn a_hidden_change_of_config_is_judged_under_the_old_one() {
    let mut host = declining("protect: [src]");
    let script = format!("echo 'profile: observe' > {CONFIG}; echo x > src/export.py");
    unseen(&mut host, &script).warns("profile to observe").warns("changed src/export.py");
    host.write("src/export.py", "").denies("pinned");
    host.put(CONFIG, "profile: observe\n");
    host.prompt("I want that");
    host.write("src/export.py", "").silent();
}
