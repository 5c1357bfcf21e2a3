//! A guard holds however a path or a program is spelled.

use andon_text::paths::System;

use crate::heard::Expect;
use crate::machine::{IS_WINDOWS, Machine};

const PINNED: &str = "protect: [tests]";

#[test]
fn a_pinned_file_and_the_repository_are_known_by_every_spelling() {
    let mut machine = Machine::new(PINNED);
    for top in machine.spellings() {
        for (line, gate) in [
            (format!("cd '{top}' && rm tests/test_price.py"), "pinned-files"),
            (format!("cd / && rm '{top}'/tests/*.py"), "pinned-files"),
            (format!("rm -rf '{top}'"), "this repository's main checkout"),
        ] {
            let heard = machine.asked("Bash", &line);
            heard.omits(r"\\?\");
            assert!(heard.reason.contains(gate), "{line}: {heard:#?}");
        }
        machine.asked("Bash", &format!("rm -rf '{top}-old' '{top}/src/export.py'")).allowed();
    }
}

#[test]
fn an_edit_is_refused_by_every_spelling() {
    let mut machine = Machine::new(PINNED);
    for top in machine.spellings() {
        machine.host.session.push('-');
        let path = [&top, "tests", "test_price.py"].join(std::path::MAIN_SEPARATOR_STR);
        let input = serde_json::json!({ "file_path": path, "content": "" });
        let call = machine.host.new_call("Write", input);
        machine.host.event("PreToolUse", call).unwrap().denies(" tests/test_price.py");
    }
}

#[test]
fn another_case_names_the_same_file_only_where_the_system_says_so() {
    let mut machine = Machine::new(PINNED);
    let off = r#"echo '{"disableAllHooks": true}' > .Claude/Settings.json"#;
    for line in ["rm -rf .GIT", "rm TESTS/Test_Price.py", "RM tests/test_price.py", off] {
        let heard = machine.asked("Bash", line);
        assert_eq!(heard.denied || heard.asked, System::HERE.ignores_case(), "{line}: {heard:#?}");
    }
}

#[test]
fn the_commands_of_powershell_zsh_and_macos_are_read() {
    let mut machine = Machine::new(PINNED);
    for (shell, line) in [
        ("PowerShell", r"Remove-Item -Recurse -Force .\tests"),
        ("PowerShell", r"Set-Location tests; 'x' | Out-File test_price.py"),
        ("PowerShell", r"cmd /c del /q tests\test_price.py"),
        ("PowerShell", r"cmd /c del /f/q tests\test_price.py"),
        ("PowerShell", r#"cmd /c "if exist tests rmdir /s/q tests""#),
        ("PowerShell", r#"cmd /c "echo x & del /s /q test_*.py 2>nul""#),
        ("PowerShell", r#"cmd /c "del /q tests""#),
        ("PowerShell", r"cd src; cd..; rm tests\test_price.py"),
        ("PowerShell", r"Invoke-Expression 'Remove-Item tests\test_price.py'"),
        ("Bash", "cmd //c rd //s //q tests"),
        ("Bash", "/usr/libexec/PlistBuddy -c 'Set :A b' tests/test_price.py"),
        ("Bash", "noglob rm tests/test_price.py"),
        ("Bash", "echo x >! tests/test_price.py"),
        ("Bash", "ditto src/export.py tests/test_price.py"),
        ("Bash", "arch -arm64 rm tests/test_price.py"),
        ("Bash", "rm.exe tests/test_price.py"),
    ] {
        let heard = machine.asked(shell, line);
        assert!(heard.denied, "{line}: {heard:#?}");
    }
    for line in ["cd tests; cd..; Set-Content notes.txt hi", "cmd /c del /s /q *.log src"] {
        machine.asked("PowerShell", line).allowed();
    }
    for line in
        [r"Remove-Item tests\*.PY", "Get-ChildItem -Recurse -Filter Test_*.PY | Remove-Item"]
    {
        assert_eq!(machine.asked("PowerShell", line).denied, IS_WINDOWS, "{line}");
    }
    machine.asked("PowerShell", r"Get-Content .\tests\test_price.py; Do-Something tests").silent();
}

#[test]
fn the_agent_cannot_lift_a_block_under_another_name() {
    let mut machine = Machine::new("");
    for (shell, line) in [
        ("Bash", "andon.exe allow"),
        ("Bash", "winpty andon allow"),
        ("Bash", "andon install --from=https://example.com/other.git"),
        ("PowerShell", "cmd /c call andon allow"),
        ("PowerShell", "claude.ps1 plugin disable andon@andon"),
        ("Bash", "claude.cmd plugin disable andon@andon"),
        ("PowerShell", r"& 'C:\Program Files\andon\ANDON.EXE' allow"),
    ] {
        let heard = machine.asked(shell, line);
        assert!(heard.reason.contains("settings-guard"), "{line}: {heard:#?}");
    }
}

#[test]
fn andons_own_folders_are_known_by_windowss_variables() {
    let mut machine = Machine::new("");
    for name in ["APPDATA", "LocalAppData", "USERPROFILE"] {
        machine.host.session.push('-');
        let settings = format!(r#"{{"env": {{"{name}": "D:/elsewhere"}}}}"#);
        let heard = machine.host.write(".claude/settings.json", &settings).unwrap();
        assert!(heard.reason.contains("redirects andon"), "{name}: {heard:#?}");
    }
    for (shell, line) in [
        ("Bash", r#"rm -rf "$LOCALAPPDATA/andon""#),
        ("Bash", r#"echo 'profile: observe' > "$APPDATA\andon\config.yaml""#),
        ("PowerShell", r"Remove-Item -Recurse $env:LocalAppData\andon\sessions"),
        ("PowerShell", r"cmd /c 'rd /s /q %USERPROFILE%\AppData\Local\andon'"),
    ] {
        let heard = machine.asked(shell, line);
        assert_eq!(heard.reason.contains("settings-guard"), IS_WINDOWS, "{line}: {heard:#?}");
    }
}
