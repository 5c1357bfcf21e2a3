//! Commands that do not name their files one by one, and other shells' ways of writing.

use serde_json::json;

use super::*;
use crate::host::Expect;

/// Each line is given a folder and a file's name, and changes that file alone.
const BASH: &[&str] = &[
    "find DIR -name '*.py' -exec sed -i s/2/9/ {} +",
    "find DIR -type f -mtime -1 -size +0 -execdir sed -i '' s/2/9/ {} \\;",
    "find . -path ./.git -prune -o \\( -iname NAME -o -name '*.c' \\) -print0 | xargs -0 gsed -i 1d",
    "find . -regex '.*/NAME' ! -empty -perm -400 -user dev -delete",
    "find DIR -type f -exec grep -q = {} \\; -exec perl -pi -e s/2/9/ {} \\;",
    "find DIR -type f -exec sh -c 'echo > \"$1\"' _ {} \\;",
    "find DIR -name '*.py' -exec grep -l = {} + | xargs sed -i 1d",
    "find . -name '*.py' | grep NAME | sort | while read -r f; do mv \"$f\" \"$f.old\"; done",
    "find DIR -type f | xargs grep -l = | xargs -I% cp /dev/null %",
    "grep -rlZ = DIR | xargs -0 -n1 sed -i 1d",
    "for f in $(rg -l = -g NAME); do sed -i 1d $f; done",
    "sed -i 1d $(git ls-files DIR)",
    "ls DIR/*.py | parallel rm {}",
    "fd -e py . DIR -x sed -i 1d",
    "fd -g NAME -X rm",
    "sed -i 1d **/NAME(.N)",
    "noglob rm DIR/NAME",
    "nocorrect =mv DIR/NAME /tmp/a",
    "echo >! DIR/NAME",
    "echo >>| DIR/NAME",
    "ditto /etc/hosts DIR/NAME",
    "arch -arm64 rm DIR/NAME",
    "arch -arch x86_64 caffeinate -i grm DIR/NAME",
    "trash DIR/NAME",
    "pwsh -c \"Set-Content DIR/NAME x\"",
];

const POWERSHELL: &[&str] = &[
    "Set-Content DIR/NAME 'x'",
    "set-content -Value x -Encoding utf8 -LiteralPath:'.\\DIR\\NAME'",
    "(Get-Content DIR/NAME) -replace '2','9' | sc DIR/NAME",
    "ac notes.txt,DIR/NAME x",
    "'x' | Out-File -Append -FilePath DIR/NAME",
    "'x' > DIR/NAME",
    "git log | tee DIR/NAME",
    "New-Item -Force -Path DIR -Name NAME -ItemType File",
    "rm -fo -ea 0 @('a.log', 'DIR/NAME')",
    "Move-Item DIR/NAME /tmp",
    "Copy-Item -Destination DIR/NAME /etc/hosts",
    "ren DIR/NAME old.txt",
    "$p = Join-Path DIR NAME; clc $p",
    "gci DIR -Recurse -Filter *.py | Remove-Item",
    "Remove-Item . -Recurse -Include NAME",
    "ls DIR | % { Set-Content $_.FullName x }",
    "foreach ($f in Get-ChildItem -r -Include NAME) { 'x' | Set-Content $f }",
    "[IO.File]::WriteAllText(\"$PWD/DIR/NAME\", $text.Replace('a', 'b'))",
    "[System.IO.File]::Delete((Resolve-Path DIR/NAME))",
    "iwr https://example.invalid/a -OutFile DIR/NAME",
];

fn lines(file: &str) -> impl Iterator<Item = (&'static str, String)> {
    let (folder, name) = file.rsplit_once('/').unwrap();
    let bash = BASH.iter().map(|line| ("Bash", line));
    let all = bash.chain(POWERSHELL.iter().map(|line| ("PowerShell", line)));
    all.map(|(tool, line)| (tool, line.replace("DIR", folder).replace("NAME", name)))
}

/// The lines that are not refused by the gate.
fn let_through(host: &mut Host, file: &str, gate: &str) -> Vec<String> {
    let passes = |(tool, line): &(&str, String)| {
        host.prompt("go on");
        let call = host.new_call(tool, json!({ "command": line }));
        !host.event("PreToolUse", call).reason.contains(gate)
    };
    lines(file).filter(passes).map(|(_, line)| line).collect()
}

#[test]
fn each_is_refused_on_a_pinned_file_and_on_no_other() {
    let mut host = shop(PINS);
    assert_eq!(let_through(&mut host, PINNED, "pinned-files"), [""; 0]);
    let all: Vec<String> = lines(PRICE).map(|(_, line)| line).collect();
    assert_eq!(let_through(&mut host, PRICE, "pinned-files"), all);
}

#[test]
fn each_needs_a_plan_in_strict() {
    assert_eq!(let_through(&mut shop("profile: strict"), PRICE, "plan-required"), [""; 0]);
}

#[test]
fn what_leaves_the_pinned_file_out_is_allowed() {
    let mut host = shop(PINS);
    for line in [
        "find . -name '*.py' -not -path '*/acceptance/*' -exec sed -i s/x/y/ {} +",
        "find . -name acceptance -prune -o -name '*.py' -print | xargs sed -i s/x/y/",
        "find . -name '*.py' | grep -v acceptance | xargs sed -i s/x/y/",
        "find tests -maxdepth 1 -name '*.py' -exec sed -i s/x/y/ {} +",
        "find tests -mtime +30 -delete",
        "find . -type d -empty -delete",
        "find tests -name '*.py' -exec cp {} /tmp \\;",
        "find tests -name '*.py' -exec grep -l assert {} +",
        "grep -rl RATE . | xargs sed -i s/0/1/",
        "find . -name '*.py' -exec sed -i 's/\\bRATE\\b/TAX/g' {} +",
        "fd -e py -E acceptance -x sed -i s/x/y/",
    ] {
        host.shell(line, 0, "").omits("pinned-files");
    }
    for line in [
        "Remove-Item -WhatIf FILE",
        "Copy-Item FILE copy.py",
        "Get-Content FILE | Set-Content copy.py",
        "Set-Content notes.md FILE",
        "New-Item FILE",
        "gci tests -Recurse -Include *.pyc | rm",
        "gci tests -Recurse | ? Length -eq 0 | rm",
        "[IO.File]::ReadAllText('FILE')",
    ] {
        let command = line.replace("FILE", PINNED);
        host.tool("PowerShell", json!({ "command": command }), "").omits("pinned-files");
    }
}

#[test]
fn files_that_a_search_no_longer_finds_have_still_been_edited() {
    for line in
        ["grep -rl 'RATE = 0' src | xargs sed -i s/0/9/", "find src -name 'pr*' -mmin -9 -delete"]
    {
        let mut host = shop("");
        host.shell("pytest", 0, GREEN);
        host.bash(line);
        host.stop("Finished.").tells_user("Not run: `pytest`");
        assert!(host.journal().lines().any(|it| it.contains("\"after\"") && it.contains(PRICE)));
    }
}

#[test]
fn what_powershell_writes_to_settings_is_read() {
    let mut host = shop("");
    let mut write = |text: &str| {
        let command = format!("'{text}' | Set-Content .claude\\settings.json");
        host.tool("PowerShell", json!({ "command": command }), "")
    };
    write(r#"{"disableAllHooks": true}"#).asks("switches all hooks off");
    write(r#"{"model": "opus"}"#).silent();
}
