//! What PowerShell's own commands do.

use andon_text::{listed, paths};

use crate::Word;

#[derive(Clone, Copy)]
enum Does {
    Reads,
    /// It runs no check, and may change files.
    Changes,
    /// It runs no check, and changes something other than files.
    Acts,
    /// It is listed as the POSIX command that this gives for its arguments.
    Posix(fn(&[Word]) -> Vec<Word>),
}

use Does::{Acts, Changes, Posix, Reads};

/// Each cmdlet, then its aliases. `rm` and `ls` are among them, and do not take POSIX options.
static CMDLETS: &[(&str, Does)] = &[
    ("Set-Location cd chdir sl", Posix(|args| with_operand("cd", args))),
    ("cd..", Posix(|_| vec![Word::plain("cd"), Word::plain("..")])),
    ("Push-Location pushd", Posix(|args| with_operand("pushd", args))),
    ("Pop-Location popd", Posix(|_| vec![Word::plain("popd")])),
    ("Get-Location pwd gl", Posix(|_| vec![Word::plain("pwd")])),
    ("Start-Sleep sleep", Posix(sleep)),
    ("throw", Posix(|_| vec![Word::plain("exit"), Word::plain("1")])),
    ("Get-Content gc cat type", Reads),
    ("Get-ChildItem gci ls dir", Reads),
    ("Get-Item gi", Reads),
    ("Resolve-Path rvpa", Reads),
    ("Convert-Path cvpa", Reads),
    ("Get-Command gcm", Reads),
    ("Get-Process gps ps", Reads),
    ("Get-Member gm", Reads),
    ("Select-Object select", Reads),
    ("Select-String sls", Reads),
    ("Where-Object where ?", Reads),
    ("ForEach-Object %", Reads),
    ("Sort-Object sort", Reads),
    ("Group-Object group", Reads),
    ("Measure-Object measure", Reads),
    ("Compare-Object compare diff", Reads),
    ("Format-Table ft", Reads),
    ("Format-List fl", Reads),
    ("Write-Output echo write", Reads),
    ("Tee-Object tee", Changes),
    ("Set-Content sc", Changes),
    ("Export-Csv epcsv", Changes),
    ("Export-Clixml", Changes),
    ("Add-Content ac", Changes),
    ("Clear-Content clc", Changes),
    ("Out-File", Changes),
    ("New-Item ni", Changes),
    ("mkdir md", Posix(|args| with_operand("mkdir", args))),
    ("Remove-Item ri rm rmdir rd del erase", Changes),
    ("Copy-Item cpi cp copy", Changes),
    ("Move-Item mi mv move", Changes),
    ("Rename-Item rni ren", Changes),
    ("Expand-Archive", Changes),
    ("Compress-Archive", Changes),
    ("Stop-Process spps kill", Acts),
    ("Invoke-WebRequest iwr", Changes),
    ("Invoke-RestMethod irm", Changes),
];

/// Cmdlets that only read, and have no alias in common use.
const READERS: &str = "Get-Date, Get-FileHash, Get-ItemProperty, Get-Help, Get-Unique, Get-Service,
    Get-CimInstance, Get-NetTCPConnection, Test-Path,  Split-Path, Join-Path,
    Out-String, Out-Null, Out-Host, Write-Host, Write-Error, Write-Warning, Write-Verbose,
    ConvertFrom-Json, ConvertTo-Json, Format-Hex, Import-Csv, Measure-Command";

fn find(name: &str) -> Option<(&'static str, Does)> {
    let is_name = |known: &str| known.eq_ignore_ascii_case(name);
    match CMDLETS.iter().find(|(names, _)| names.split(' ').any(is_name)) {
        Some((names, does)) => Some((names.split(' ').next()?, *does)),
        None => Some((READERS.split(',').map(str::trim).find(|known| is_name(known))?, Reads)),
    }
}

/// Gives a cmdlet its full name, or makes it its POSIX equivalent. Other commands stay as they are.
pub(crate) fn translate(mut words: Vec<Word>) -> Vec<Word> {
    if let Some((first, args)) = words.split_first_mut() {
        match find(&first.text) {
            Some((_, Posix(equivalent))) => return equivalent(args),
            Some((name, _)) => *first = Word::plain(name),
            None => {}
        }
    }
    words
}

/// What a program does if it is a cmdlet's full name, which no alias or POSIX program looks like.
fn by_full_name(program: &str) -> Option<Does> {
    let looks_like_one =
        program.starts_with(|c: char| c.is_ascii_uppercase()) && program.contains('-');
    Some(find(Some(program).filter(|_| looks_like_one)?)?.1)
}

pub(crate) fn is_cmdlet(program: &str) -> bool {
    by_full_name(program).is_some()
}

pub(crate) fn changes_files(program: &str) -> bool {
    matches!(by_full_name(program), Some(Changes))
}

/// Whether the cmdlet's arguments are bound to parameters, for which lists are kept apart.
pub(crate) fn takes_lists(typed: &str) -> bool {
    find(typed).is_some_and(|(name, does)| {
        matches!(does, Changes) || listed("Get-ChildItem, Get-Item", name)
    })
}

pub(crate) fn cmdlet_reads(program: &str) -> bool {
    matches!(by_full_name(program), Some(Reads))
}

/// The first argument that is neither a parameter's name nor the value of a common parameter.
fn with_operand(program: &str, args: &[Word]) -> Vec<Word> {
    let mut args = args.iter();
    let mut words = vec![Word::plain(program)];
    while let Some(arg) = args.next().filter(|_| words.len() == 1) {
        if listed("-erroraction, -ea, -stackname", &arg.text.to_ascii_lowercase()) {
            args.next();
        } else if arg.text == "-" || !arg.text.starts_with('-') && arg.text != "/d" {
            words.push(path(arg));
        }
    }
    words
}

fn sleep(args: &[Word]) -> Vec<Word> {
    let mut words = with_operand("sleep", args);
    if args.iter().any(|arg| arg.text.to_ascii_lowercase().starts_with("-m"))
        && let Some(time) = words.get_mut(1)
        && let Ok(milliseconds) = time.text.parse::<f64>()
    {
        time.text = (milliseconds / 1000.0).to_string();
    }
    words
}

/// A word that is surely a path. One on a drive that this system cannot have is unknown.
pub(crate) fn path(word: &Word) -> Word {
    let first = word.text.split(['/', '\\']).next().unwrap_or_default();
    let is_foreign = first.contains(':') && !paths::is_absolute(first);
    let glob = word.glob || word.text.contains('*');
    Word { text: word.text.replace('\\', "/"), literal: word.literal && !is_foreign, glob }
}
