//! The plugin's packaging, as the client loads it.

use std::fs;

use crate::harness::*;

#[test]
#[ignore = "needs the Claude Code client"]
fn the_checkout_is_a_valid_plugin_and_marketplace() {
    isolated(|project| {
        for manifest in ["plugin.json", "marketplace.json"] {
            let manifest = project.checkout.join(".claude-plugin").join(manifest);
            let report =
                project.claude(&["plugin", "validate", "--strict", manifest.to_str().unwrap()]);
            assert!(report.contains("Validation passed"), "{report}");
        }
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn without_the_binary_the_user_is_told_once_and_work_goes_on() {
    isolated(|project| {
        fs::remove_dir_all(project.checkout.join("target")).unwrap();
        let session = project.session().env("PATH", "/usr/bin:/bin").prompt("One").prompt("Two");
        let outcome = session.play([bash("touch one"), say("One."), bash("andon plan show")]);

        let warnings = outcome.told_of("andon");
        assert_eq!(warnings.len(), 1, "{warnings:?}");
        assert!(warnings[0].contains("cargo run --release -- install"));
        outcome.after(0).assert_ran();
        outcome.after(2).assert_has("Exit code 2").assert_has("binary was not found");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn an_install_gates_sessions_until_it_is_undone() {
    isolated(|project| {
        let submit = || {
            let session = project.session().plugin(Plugin::Installed).mode("plan");
            session.play([write_plan(crate::plan::HASTY), exit_plan_mode()])
        };
        project.andon(&["install"]);
        // An older install, whose hooks do nothing.
        let hooks = project.home.join(".local/share/andon/plugin/hooks/hooks.json");
        fs::write(hooks, r#"{"hooks": {}}"#).unwrap();
        submit().after(1).assert_ran();

        assert!(project.andon(&["install"]).contains("Registered the plugin"));
        submit().after(1).assert_denied_by("goal-traceability");
        assert!(project.andon(&["doctor"]).contains("andon@andon is enabled"));

        project.andon(&["uninstall"]);
        assert!(!project.claude(&["plugin", "list"]).contains("andon"));
        submit().after(1).assert_ran();
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_skill_reads_without_asking_and_lifts_nothing_unasked() {
    isolated(|project| {
        for (skill, lines) in [
            ("status", &["andon status"][..]),
            ("diagnose", &["andon diagnose"]),
            ("plan", &["andon plan template", "andon category recognize 'add a cache'"]),
            ("reflect", &["andon lesson query 'a lock'"]),
            ("wrapup", &["andon lesson lint", "andon category list"]),
        ] {
            let writes = ["andon lesson retire findings-lost-on-exit", "andon reset"];
            let script = lines.iter().chain(&writes).map(|line| bash(line));
            let session =
                project.session().prompt(&format!("/andon:{skill}")).answers([Answer::No]);
            let asked = session.play(script).asked;
            let asked = Vec::from_iter(asked.iter().map(|question| &question.input["command"]));
            assert_eq!(asked, writes, "{skill}");
        }
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn doctor_knows_when_an_administrator_has_shut_the_plugin_out() {
    isolated(|project| {
        project.andon(&["install"]);
        project.manage(&[("managed-settings.d/hooks.json", r#"{"allowManagedHooksOnly": true}"#)]);
        project
            .session()
            .plugin(Plugin::Installed)
            .play([])
            .opening()
            .assert_lacks("andon lesson-push");
        let doctor =
            project.command(project.checkout.join("bin/andon")).arg("doctor").output().unwrap();
        let said = String::from_utf8_lossy(&doctor.stdout);
        assert!(said.contains("hooks.json sets `allowManagedHooksOnly`"), "{said}");
    });
}
