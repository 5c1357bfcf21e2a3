//! Installing a release tree by its git URL, on a machine with no Rust, Node or andon.

use std::fs;
use std::os::unix::fs::symlink;

use crate::harness::*;

/// git is told that this is the scratch folder.
const SERVER: &str = "https://git.example.invalid/";
const VERSION: &str = env!("CARGO_PKG_VERSION");

fn sh(project: &Project, line: &str) -> String {
    succeed(project.command("sh").current_dir(project.scratch()).args(["-ec", line]))
}

/// Publishes a tree with the binary under test, and gives its address.
pub(crate) fn publish(project: &Project) -> String {
    let name = format!("andon-{VERSION}-{}-unknown-linux-gnu", std::env::consts::ARCH);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/release-tree");
    sh(
        project,
        &format!(
            r#"mv checkout/target/release {name}; tar -c {name} | gzip -1 > {name}.tar.gz
            sha256sum {name}.tar.gz > {name}.tar.gz.sha256; rm -r {name}
            git config --global core.compression 0
            git config --global "url.file://$PWD/.insteadOf" {SERVER}
            '{script}' --partial andon.git {name}.tar.gz"#
        ),
    );
    format!("{SERVER}andon.git#release")
}

/// A PATH that has the client, git and the shell's own few tools.
fn bare_path(project: &Project) -> String {
    let bin = project.scratch().join("bin");
    for program in ["git", "sh", "bash", "env", "cat"] {
        _ = symlink(sh(project, &format!("command -v {program}")).trim(), bin.join(program));
    }
    bin.to_str().unwrap().to_owned()
}

fn play_hasty_plan(project: &Project) -> Outcome {
    let session = project.session().plugin(Plugin::Installed).env("PATH", &bare_path(project));
    session.mode("plan").play([write_plan(crate::plan::HASTY), exit_plan_mode()])
}

#[test]
#[ignore = "needs the Claude Code client"]
fn an_install_from_a_release_tree_gates_sessions_and_a_newer_tree_upgrades_it() {
    isolated(|project| {
        let (address, path) = (publish(project), bare_path(project));
        let claude =
            |line: &[&str]| succeed(project.command("claude").env("PATH", &path).args(line));
        claude(&["plugin", "install", "andon", "--marketplace", &address]);
        play_hasty_plan(project).after(1).assert_denied_by("goal-traceability");
        let session = || project.session().plugin(Plugin::Installed).env("PATH", &path);
        session().play([bash("andon doctor")]).after(0).assert_has("andon is working");

        // As the workflow does, a release replaces the branch's one commit.
        sh(
            project,
            r#"cd andon.git; sed -i 's/"version": ".*"/"version": "99.0.0"/' .claude-plugin/plugin.json
            for binary in libexec/*/andon; do printf '#!/bin/sh\n[ $1 = hook ] || echo newer\n' > $binary; done
            git -c user.name=test -c user.email= commit --all --amend --no-edit"#,
        );
        claude(&["plugin", "marketplace", "update", "andon"]);
        claude(&["plugin", "update", "andon@andon"]);
        session().play([bash("andon --version")]).after(0).assert_has("newer");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_team_inherits_the_plugin_from_its_repository() {
    isolated(|project| {
        let address = publish(project);
        bare_path(project);
        let settings = || fs::read_to_string(project.repo.join(".claude/settings.json")).unwrap();
        project.andon(&["install", "--scope", "project"]);
        assert!(settings().contains("andon@andon") && !settings().contains("my home"));
        play_hasty_plan(project).after(1).assert_denied_by("goal-traceability");

        // Neither a wrong address nor another project's install takes it away.
        let from = |folder: &std::path::Path, address: &str| {
            let mut andon =
                project.andon_command(&["install", "--scope", "project", "--from", address]);
            let output = andon.current_dir(folder).output().unwrap();
            assert_eq!(output.status.code(), Some(1), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        from(&project.repo, &address.replace("andon.git", "absent.git"));
        assert!(from(&project.checkout, &address).contains("has andon from another source"));
        play_hasty_plan(project).after(1).assert_denied_by("goal-traceability");

        let said = project.andon(&["install", "--scope", "project", "--from", &address]);
        assert!(said.contains("Self-test") && settings().contains(SERVER), "{said}");

        // A colleague, who has only cloned the repository and trusted it.
        fs::remove_dir_all(project.home.join(".claude")).unwrap();
        project.trust();
        // In print mode nobody can be offered the plugin.
        let session = project.session().env("CLAUDE_CODE_SYNC_PLUGIN_INSTALL", "1");
        let script = [write_plan(crate::plan::HASTY), exit_plan_mode()];
        let outcome = session.plugin(Plugin::Installed).mode("plan").play(script);
        outcome.after(1).assert_denied_by("goal-traceability");

        project.andon(&["uninstall", "--scope", "project"]);
        assert!(!settings().contains("andon"), "{}", settings());
        play_hasty_plan(project).after(1).assert_ran();
    });
}
