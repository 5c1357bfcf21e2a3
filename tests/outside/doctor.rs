//! `andon doctor`, with a stand-in for `claude`.

use crate::host::Host;

const PLUGINS: &str = r#"[{"id": "andon@andon", "enabled": true}, {"id": "other@x"}]"#;

fn installed() -> Host {
    let mut host = Host::new();
    let script =
        "#!/bin/sh\ncase $* in --version) cat ../version;; *list*) cat ../plugins;; esac\n";
    host.put("../bin/claude", script);
    host.put("../version", "2.1.358 (Claude Code)");
    host.put("../plugins", PLUGINS);
    host.sh("chmod +x ../bin/claude");
    let path = format!("{}/bin:/usr/bin:/bin", host.scratch.display());
    host.env.push(("PATH".into(), path.into()));
    assert_eq!(host.cli(&["install"]).code, 0);
    host
}

/// The names of the checks that fail.
fn failures(host: &Host) -> String {
    let run = host.cli(&["doctor", "--json"]);
    let mut checks = run.json()["checks"].as_array().unwrap().clone();
    checks.retain(|check| check["passed"] == false);
    assert!(checks.iter().all(|check| check["fix"].is_string()));
    assert_eq!(run.code, i32::from(!checks.is_empty()));
    checks.iter().map(|check| check["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_fresh_install_is_well_once_a_session_has_run() {
    let mut host = installed();
    host.cli(&["reset"]);
    assert_eq!(failures(&host), "hooks-fired");
    host.new_session("startup");
    assert_eq!(failures(&host), "");
    host.sh("rm ../andon/data/plugin/bin/andon");
    assert_eq!(failures(&host), "binary self-test");
}

#[test]
fn each_fault_fails_its_own_check() {
    let mut host = installed();
    host.new_session("startup");
    let hook =
        |line| format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{{"command": "{line}"}}]}}]}}}}"#);
    let twice = PLUGINS.replace(r#""other@x""#, r#""andon@fork", "enabled": true"#);
    for (path, text, expected) in [
        ("../version", "2.1.99 (Claude Code)", "claude-code"),
        ("../plugins", "[]", "registration"),
        ("../plugins", &twice, "registration"),
        (".claude/settings.json", &hook("/opt/andon hook"), "registration"),
        (".claude/settings.json", &hook("andon hook --only loops"), ""),
        ("../home/.claude/settings.json", r#"{"disableAllHooks": true}"#, "settings"),
        ("../andon/data/plugin/.claude-plugin/plugin.json", r#"{"version": "0.0.1"}"#, "plugin"),
        (".andon/config.yaml", "profil: strict", "config"),
        (".andon/lessons/a.md", "---\nversion: 99\ntitle: A\n---\nText", "lessons"),
        (".andon/categories/a.yaml", "id: [", "categories"),
    ] {
        let before = std::fs::read_to_string(host.cwd.join(path));
        let path = host.put(path, text);
        assert_eq!(failures(&host), expected, "{text}");
        match before {
            Ok(text) => _ = host.put(path, &text),
            Err(_) => std::fs::remove_file(path).unwrap(),
        }
    }
    host.sh("rm -r ../andon/state && touch ../andon/state");
    assert_eq!(failures(&host), "hooks-fired state");
}

#[test]
fn install_warns_of_an_old_client() {
    let host = installed();
    host.put("../version", "2.0.1 (Claude Code)");
    assert!(host.cli(&["install"]).out.contains("2.0.1 is older than 2.1.358"));
}

#[test]
fn a_repository_that_git_refuses_for_its_owner_fails_until_it_is_trusted() {
    let mut host = installed();
    host.new_session("startup");
    let config = host.put("../gitconfig", "");
    host.env.push(("GIT_CONFIG_GLOBAL".into(), config.into()));
    host.env.push(("GIT_TEST_ASSUME_DIFFERENT_OWNER".into(), "1".into()));
    assert_eq!(failures(&host), "git");
    let said = host.cli(&["doctor"]).out;
    host.sh(said.split("If you trust it, run `").nth(1).unwrap().split('`').next().unwrap());
    assert_eq!(failures(&host), "");
}
