//! What a line of PowerShell runs.

use std::path::Path;

use andon_shell::checks::Role;
use andon_shell::{Command, Join, Place, Script, parse, parse_powershell};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn place() -> Place<'static> {
    Place { cwd: Path::new("/p"), home: Some(Path::new("/h")) }
}

fn script(line: &str) -> Script {
    parse_powershell(line, place())
}

/// Each row gives a line and what `show` says of its commands, joined by "; ".
#[track_caller]
fn check(show: impl Fn(&Command) -> String, rows: &[(&str, &str)]) {
    for (line, expected) in rows {
        let shown: Vec<_> = script(line).commands.iter().map(&show).collect();
        assert_eq!(shown.join("; "), *expected, "{line}");
    }
}

fn words(command: &Command) -> String {
    command.words().join(",")
}

#[test]
fn words_are_cut_and_expanded() {
    check(
        words,
        &[
            (r#"a 'it''s' "b ""c"" `$d`n" e` f # g"#, "a,it's,b \"c\" $d\n,e f"),
            ("a `\r\n b <# c #> d |\r\n e", "a,b,d; e"),
            ("git commit -m @'\nDon't; $a\n'@; b", "git,commit,-m,Don't; $a; b"),
            ("$m = @\"\r\n$HOME \"x\"\r\n\"@\r\na $M", "a,/h \"x\""),
            ("$env:CI='1'; a $env:CI $b", "export,CI=1; a,1,$b"),
            (r".\gradlew.bat test", "gradlew,test"),
            (r#"& "C:\Program Files\Git\git.exe" add src\a.rs, .\b"#, "git,add,src/a.rs,./b"),
            (r"a '\d+' 'one\two three' 'x\.y'", r"a,\d+,one\two three,x\.y"),
            (r"cmd /c 'a %UserProfile%\b 5% %X%'", "a,/h/b,5%,$env:X"),
            ("uv run pytest 2>&1 | select -Last 5", "pytest; Select-Object,-Last,5"),
            ("Start-Sleep -Milliseconds 500; sleep -s 2", "sleep,0.5; sleep,2"),
        ],
    );
}

#[test]
fn brackets_are_followed_and_the_rest_is_unknown() {
    check(
        |command| command.program.clone(),
        &[
            ("a; if ($LASTEXITCODE -ne 0) { exit 1 } else { b }", "a; exit; b"),
            ("if(Test-Path x){a}", "Test-Path; a"),
            ("$out = a 2>&1; b \"x $(c ')') y\"", "a; c; b"),
            ("foreach ($f in 1, 2) { a $f }; try { b } finally { c }", "a; a; b; c"),
            ("& { a; b } | Out-String", "a; b; Out-String"),
            ("cmd /c 'a && b'; bash -c 'c'", "a; b; c"),
            ("[IO.File]::Delete('a')", "Remove-Item; Write-Output"),
            ("[Net.Dns]::GetHostName()", "(powershell); Write-Output"),
            ("a 'open", "(powershell)"),
            ("a )", "(powershell)"),
        ],
    );
    for line in ["a 'open", "& $tool", "iex $line", "Start-Process pytest", "function f { }"] {
        assert_eq!(script(line).commands[0].role(), Role::Unknown, "{line}");
    }
}

#[test]
fn the_folder_is_followed() {
    check(
        |command| command.cwd.as_ref().map_or("?".into(), |cwd| cwd.display().to_string()),
        &[
            (r"Set-Location -Path 'a b\c'; x", "/p; /p/a b/c"),
            ("Push-Location a -ErrorAction Stop; x; Pop-Location; y", "/p; /p/a; /p/a; /p"),
            (r"cd C:\a; x", if cfg!(windows) { "/p; C:/a" } else { "/p; ?" }),
            ("if ($a) { cd b }; x", "/p; ?"),
        ],
    );
}

#[test]
fn joins_and_certainty_are_as_in_bash() {
    for line in ["a; b && c | d", "a && b; c", "a || b && c", "a && b || c", "a | b || c; d"] {
        assert_eq!(script(line), parse(line, place()), "{line}");
    }
    let script = script("a && b $(c); if ($?) { d }");
    let joins: Vec<_> = script.commands.iter().map(|command| command.join).collect();
    assert_eq!(joins, [Join::Sequence, Join::Sequence, Join::And, Join::Sequence]);
    assert!(!script.surely_ran(3, true));
}

#[test]
fn redirects_and_cmdlets_write() {
    for (line, read_only, writes) in [
        ("gci -Recurse | ? { $_.Name.EndsWith('a') } | measure", true, ""),
        ("git status 2>$null; (Get-Content a).Count *>&1", true, ""),
        ("gci | % { $_.Delete() }", false, ""),
        ("rm -Recurse -Force a", false, "/p/a"),
        ("git log | Tee-Object a", false, "/p/a"),
        (r"git log *> out\a", false, "/p/out/a"),
        ("'a' >> b", false, "/p/b"),
    ] {
        let changes = script(line).changes();
        let paths: String =
            changes.writes.iter().map(|write| write.path.display().to_string()).collect();
        assert_eq!((changes.read_only, paths.as_str()), (read_only, writes), "{line}");
    }
}

#[test]
fn checks_are_seen_from_either_shell() {
    let roles = |script: Script| -> Vec<Role> {
        script.commands.iter().map(Command::role).filter(|role| *role != Role::None).collect()
    };
    let expected = roles(parse("pytest t/a.py", place()));
    for line in [
        r".\.venv\Scripts\Activate.ps1; pytest t\a.py 2>&1 | Tee-Object log",
        r"& .\.venv\Scripts\python.exe -m pytest .\t\a.py",
    ] {
        assert_eq!(roles(script(line)), expected, "{line}");
    }
    let from_bash = |line| roles(parse(line, place()));
    assert_eq!(from_bash(r"pwsh -NoProfile -Command 'pytest t\a.py | Out-String'"), expected);
    assert_eq!(from_bash("powershell.exe -File test.ps1 a"), from_bash("./test.ps1 a"));
    assert_eq!(roles(script("@'\nimport pytest\n'@ | python -")), [Role::Unknown]);
    assert_eq!(roles(script("'print(1)' | python -")), []);
}

const FRAGMENTS: &[&str] = &[
    " ",
    "\n",
    "\r",
    "'",
    "\"",
    "`",
    "@'\n",
    "\n'@",
    "@\"\n",
    "\n\"@",
    "$",
    "$a",
    "${",
    "=",
    "(",
    ")",
    "{",
    "}",
    "@",
    "&",
    "|",
    ";",
    ">",
    "2",
    "*",
    "#",
    "<#",
    "#>",
    ".",
    ",",
    "é",
    "\u{a0}",
    "if",
    "cd",
    "cmd /c ",
    "python ",
    "-m",
    "go ",
    "test ",
    "-",
    "docker exec a ",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_panics(pieces in prop::collection::vec(prop::sample::select(FRAGMENTS), 0..12)) {
        for command in script(&pieces.concat()).commands {
            command.role();
        }
    }
}

#[test]
fn nesting_is_bounded() {
    let line = format!("{}a{}", "(".repeat(50_000), ")".repeat(50_000));
    assert!(script(&line).problem.is_some());
}
