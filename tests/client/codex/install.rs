//! The ways of installing the plugin in Codex.

use super::GO;
use super::model::shell;
use super::session::Codex;
use crate::harness::{Project, isolated};

fn is_gated(outcome: &super::session::Outcome) -> bool {
    outcome.shown[1].contains("settings-guard")
}

fn attempt() -> Vec<serde_json::Value> {
    vec![shell("true || andon uninstall")]
}

fn failed_checks(project: &Project) -> Vec<String> {
    let output = project.andon_command(&["doctor", "--host", "codex", "--json"]).output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    println!("{report:#}");
    let failed = report["checks"].as_array().unwrap().iter().filter(|it| it["passed"] == false);
    // git is not on this PATH.
    failed.map(|it| it["name"].as_str().unwrap().to_owned()).filter(|name| name != "git").collect()
}

#[test]
#[ignore = "needs both clients"]
fn an_install_works_once_it_is_trusted_and_leaves_claude_codes_alone() {
    isolated(|project| {
        let codex = Codex::on(project);
        project.andon(&["install"]);
        let said = project.andon(&["install", "--host", "codex"]);
        assert!(said.contains("trusted") && said.contains("`codex exec` skips them"), "{said}");
        assert!(!is_gated(&codex.exec(attempt())));
        assert_eq!(failed_checks(project), ["trust", "hooks-fired"]);

        let outcome = codex.play(GO, attempt());
        assert!(is_gated(&outcome) && is_gated(&codex.exec(attempt())));
        let skills = ["plan", "plan-reviewer", "allow"]
            .map(|it| outcome.shown[0].contains(&format!("- andon:{it}:")));
        assert_eq!(skills, [true, true, false]);
        project.andon(&["install", "--host", "codex"]);
        codex.exec(attempt());
        assert_eq!(failed_checks(project), [""; 0]);

        for _ in 0..2 {
            project.andon(&["uninstall", "--host", "codex"]);
        }
        assert!(!is_gated(&codex.play(GO, attempt())));
        assert!(project.home.join(".local/share/andon/plugin/bin/andon").exists());
    });
}

#[test]
#[ignore = "needs the Codex client"]
fn an_install_by_codexs_own_commands_works_from_a_checkout_or_a_release() {
    isolated(|project| {
        let codex = Codex::on(project);
        let install = |source: &str| {
            codex.run(&["plugin", "marketplace", "add", source]);
            codex.run(&["plugin", "add", "andon@andon"]);
            assert!(is_gated(&codex.play(GO, attempt())), "{source}");
            assert_eq!(failed_checks(project), [""; 0]);
        };
        install(project.checkout.to_str().unwrap());
        project.andon(&["uninstall", "--host", "codex"]);
        install(&crate::release::publish(project));

        project.andon(&["install", "--host", "codex"]);
        assert!(codex.run(&["plugin", "marketplace", "list"]).contains("plugin-to-copy"));
    });
}
