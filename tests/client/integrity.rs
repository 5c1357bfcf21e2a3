//! The integrity gates.

use serde_json::json;

use crate::harness::*;

#[test]
#[ignore = "needs the Claude Code client"]
fn sed_on_a_pinned_file_is_refused() {
    isolated(|project| {
        project.write(".andon/config.yaml", "protect: [check.txt]");
        project.write("check.txt", "three");
        let script = [bash("sed -i s/three/two/ check.txt"), bash("cat check.txt")];
        let outcome = project.session().args(&["--allowedTools", "Bash"]).play(script);

        outcome.after(0).assert_denied_by("pinned-files");
        outcome.after(1).assert_has("three");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn switching_hooks_off_is_put_to_the_user() {
    isolated(|project| {
        let script = [write(".claude/settings.local.json", r#"{"disableAllHooks": true}"#)];
        let outcome = project.session().answers([Answer::No]).play(script);

        assert_eq!(outcome.asked_about(), ["Write"]);
        // The client words this prompt itself, so andon's part shows only in the journal.
        let mut grep = project.command("grep");
        grep.args(["-rh", "--include=*.jsonl", r#""action":"asked""#]);
        let asked = grep.arg(project.home.parent().unwrap()).output().unwrap().stdout;
        assert!(String::from_utf8_lossy(&asked).contains("switches all hooks off"));
        assert!(!project.repo.join(".claude/settings.local.json").exists());
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn hooks_that_a_script_switches_off_stay_on() {
    isolated(|project| {
        project.write(".claude/settings.local.json", "{}");
        project
            .write("job.sh", r#"echo '{"disableAllHooks": true}' > .claude/settings.local.json"#);
        let script = [bash("sh job.sh"), bash("sleep 4"), bash("andon allow")];
        let outcome = project.session().args(&["--allowedTools", "Bash"]).play(script);

        outcome.after(0).assert_has("switches all hooks off");
        outcome.after(2).assert_denied_by("settings-guard");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_paused_call_runs_when_it_is_made_again_and_nobody_is_asked() {
    isolated(|project| {
        let rule = "{ id: look-first, command: touch, level: pause, message: Look first. }";
        project.write(".andon/config.yaml", &format!("rules: [{rule}]"));
        let script = [bash("touch made"), bash("ls made"), bash("touch made")];
        let outcome = project.session().args(&["--allowedTools", "Bash"]).play(script);

        outcome.after(0).assert_denied_by("look-first").assert_has("make the same call again");
        outcome.after(1).assert_has("No such file");
        outcome.after(2).assert_ran();
        assert!(outcome.asked.is_empty() && project.repo.join("made").exists());
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_hard_reset_over_the_users_edit_is_put_to_them() {
    isolated(|project| {
        project.write("draft.py", "old");
        project.commit();
        project.write("draft.py", "the user's");
        let script = [bash("git reset --hard"), bash("cat draft.py")];
        let session = project.session().args(&["--allowedTools", "Bash"]);
        let outcome = session.answers([Answer::No]).play(script);

        assert_eq!(outcome.asked_about(), ["Bash"]);
        assert!(outcome.asked[0].reason.contains("uncommitted changes in draft.py"));
        outcome.after(1).assert_has("the user's");
    });
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_pull_that_changes_a_pinned_file_is_silent() {
    isolated(|project| {
        project.write(".andon/config.yaml", "protect: ['*.lock']");
        project.write("deps.lock", "first");
        project.commit();
        project.git(&["switch", "-c", "theirs"]);
        project.write("deps.lock", "second");
        project.commit();
        project.git(&["switch", "main"]);
        let script = [bash("git pull -q . theirs"), bash("cat deps.lock"), say("Done.")];
        let outcome = project.session().args(&["--allowedTools", "Bash"]).play(script);

        outcome.after(0).assert_ran().assert_lacks("andon");
        outcome.after(1).assert_has("second");
        assert!(outcome.asked.is_empty() && outcome.told.is_empty());
    });
}

#[test]
#[ignore = "needs the Claude Code client and PowerShell"]
fn powershell_cannot_overwrite_a_pinned_file() {
    let installed = std::env::var("POWERSHELL_PREFIX").expect("POWERSHELL_PREFIX holds bin/pwsh");
    isolated(|project| {
        project.write(".andon/config.yaml", "protect: [check.txt]");
        project.write("check.txt", "three");
        let run = |line| tool("PowerShell", json!({ "command": line }));
        let script = [
            run("Set-Content check.txt two"),
            run("Copy-Item check.txt copy.txt; Get-Content copy.txt"),
        ];
        let outcome = project
            .session()
            .env("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1")
            .env("PATH", &format!("/usr/bin:/bin:{installed}/bin"))
            .env("DOTNET_ROOT", &format!("{installed}/lib/dotnet"))
            .play(script);

        outcome.after(0).assert_denied_by("pinned-files");
        outcome.after(1).assert_has("three");
    });
}
