//! PowerShell's cmdlets that write, copy, move and remove files.

use super::Changes;
use super::WriteKind::{self, *};
use super::files::Transfer;
use crate::powershell::cmdlets::{changes_files, path};
use crate::powershell::parameters::Parameters;
use crate::powershell::values::joined;
use crate::{Command, Word};

pub(super) fn read(command: &Command, changes: &mut Changes) {
    let program = command.program.as_str();
    if !changes_files(program) {
        return;
    }
    let positions: &[&str] = match program {
        "Move-Item" | "Copy-Item" => &["path", "destination"],
        "Rename-Item" => &["path", "newname"],
        "Expand-Archive" | "Compress-Archive" => &["path", "destinationpath"],
        _ => &["path", "value"],
    };
    let given = Parameters::bind(&command.args, positions);
    if given.has("whatif") {
        return;
    }
    let mut paths = files(&given, "path");
    if paths.is_empty() && !given.has("path") && command.reads_pipe && program != "Tee-Object" {
        paths.push(Word::unknown("$_"));
    }
    let appends = program == "Add-Content" || given.has("append");
    match program {
        "Set-Content" | "Add-Content" | "Out-File" | "Tee-Object" => {
            let kind = if given.has("noclobber") && !appends {
                Touch
            } else if appends {
                Append
            } else {
                Replace
            };
            let end = if given.has("nonewline") { "" } else { "\n" };
            write(&paths, kind, text(command, &given).map(|text| text + end), changes);
        }
        "Export-Csv" | "Export-Clixml" => {
            write(&paths, if appends { Append } else { Replace }, None, changes)
        }
        "Clear-Content" => write(&paths, Replace, Some(String::new()), changes),
        "New-Item" => create(command, &given, changes),
        // These leave out files that the path names.
        _ if given.has("exclude") => changes.hide(),
        "Remove-Item" => changes.add_trees(&narrowed(paths, &given), Remove, given.has("recurse")),
        "Move-Item" | "Copy-Item" => {
            let moves = program == "Move-Item";
            let target = given.one("destination").map_or(Word::plain("."), path);
            let sources = narrowed(paths, &given);
            let operands: Vec<&Word> = sources.iter().chain([&target]).collect();
            let transfer =
                Transfer { kind: Replace, recursive: moves || given.has("recurse"), moves };
            transfer.onto_last_operand(&operands, changes);
        }
        "Rename-Item" => {
            let name = given.one("newname").map_or(Word::unknown(""), path);
            for old in &paths {
                let new = joined(&joined(old, &Word::plain("..")), &name);
                Transfer { kind: Replace, recursive: true, moves: true }
                    .onto_last_operand(&[old, &new], changes);
            }
        }
        "Expand-Archive" => changes.hide(),
        "Compress-Archive" => changes.add_all(&files(&given, "destinationpath"), Replace),
        _ => changes.add_all(&files(&given, "outfile"), Replace),
    }
}

/// A drive such as `Env:` or `HKCU:` holds no files.
fn files(given: &Parameters, name: &str) -> Vec<Word> {
    let is_file = |word: &&Word| {
        let drive = word.text.split_once(':').map(|(drive, _)| drive);
        !drive.is_some_and(|drive| drive.len() > 1 && drive.chars().all(char::is_alphabetic))
    };
    given.list(name).iter().filter(is_file).map(path).collect()
}

/// The paths as `-Include` and `-Filter` narrow them.
fn narrowed(paths: Vec<Word>, given: &Parameters) -> Vec<Word> {
    let filters = [given.list("include"), given.list("filter")].concat();
    if filters.is_empty() {
        return paths;
    }
    let below = Word { glob: true, ..Word::plain(if given.has("recurse") { "**" } else { "." }) };
    let folder =
        |path: &Word| joined(&path.piece(&format!("{}.", path.text.trim_end_matches('*'))), &below);
    let folders = paths.iter().take(8).map(|path| match path.text.ends_with('*') {
        true => folder(path),
        false => joined(path, &below),
    });
    folders.flat_map(|folder| filters.iter().take(8).map(move |it| joined(&folder, it))).collect()
}

fn text(command: &Command, given: &Parameters) -> Option<String> {
    let piped = Vec::from_iter(command.input());
    let lines = if given.has("value") { given.list("value") } else { &piped };
    let texts: Option<Vec<&str>> = lines.iter().map(|it| it.literal.then_some(&*it.text)).collect();
    texts.filter(|texts| !texts.is_empty()).map(|texts| texts.join("\n"))
}

fn write(paths: &[Word], kind: WriteKind, text: Option<String>, changes: &mut Changes) {
    for (index, path) in paths.iter().enumerate() {
        if let Some(write) = changes.add(path, kind).filter(|_| index == 0) {
            write.content.clone_from(&text);
        }
    }
}

fn create(command: &Command, given: &Parameters, changes: &mut Changes) {
    let mut paths = files(given, "path");
    if let Some(name) = given.one("name").map(path) {
        let folders = if given.has("path") { paths } else { vec![Word::plain(".")] };
        paths = folders.iter().map(|folder| joined(folder, &name)).collect();
    }
    let kind = given.one("itemtype").map(|it| it.text.to_ascii_lowercase()).unwrap_or_default();
    if kind.ends_with("link") || kind == "junction" {
        let source = given.one("value").and_then(|source| changes.resolve(&path(source)));
        if let Some(write) = paths.first().and_then(|link| changes.add(link, Link)) {
            write.source = source;
        }
    } else if kind.starts_with('d') || !given.has("force") && !given.has("value") {
        changes.add_all(&paths, Touch);
    } else {
        let is_empty = !given.has("value") && !command.reads_pipe;
        write(&paths, Replace, text(command, given).or(is_empty.then(String::new)), changes);
    }
}
