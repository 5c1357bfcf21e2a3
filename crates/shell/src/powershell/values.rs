//! The paths and texts that a cmdlet gives, where its own words settle that.

use std::path::Path;

use andon_text::listed;

use super::cmdlets::path;
use super::parameters::{COMMA, Parameters};
use crate::Word;
use crate::command::base_name;

/// `input` is what the pipeline hands it.
pub(crate) fn given_by(words: &[Word], input: Option<&[Word]>) -> Option<Vec<Word>> {
    let (program, args) = words.split_first()?;
    match program.text.as_str() {
        "Write-Output" if !args.is_empty() => Some(items(args)),
        "Sort-Object" | "Tee-Object" => input.map(<[Word]>::to_vec),
        "Get-Item" | "Resolve-Path" | "Convert-Path" => {
            Some(Parameters::bind(args, &["path"]).list("path").iter().map(path).collect())
        }
        "Join-Path" => {
            let parts = args.iter().filter(|arg| !arg.text.starts_with('-')).map(path);
            Some(vec![parts.reduce(|folder, name| joined(&folder, &name))?])
        }
        "Get-ChildItem" if input.is_none() => {
            children(&Parameters::bind(args, &["path", "filter"]))
        }
        _ => None,
    }
}

/// The items of a list. One that is more than a word is unknown.
pub(crate) fn items(words: &[Word]) -> Vec<Word> {
    let item = |words: &[Word]| if let [only] = words { only.clone() } else { Word::unknown("") };
    words.split(|word| word.text == COMMA).map(item).collect()
}

/// A list as a cmdlet's arguments have it.
pub(crate) fn with_commas(items: Vec<Word>) -> impl Iterator<Item = Word> {
    items.into_iter().flat_map(|item| [Word::plain(COMMA), item]).skip(1)
}

pub(crate) fn joined(folder: &Word, name: &Word) -> Word {
    Word {
        text: format!("{}/{}", folder.text.trim_end_matches('/'), name.text),
        literal: folder.literal && name.literal,
        glob: folder.glob || name.glob,
    }
}

/// One pattern for each folder and filter.
fn children(given: &Parameters) -> Option<Vec<Word>> {
    let filters = [given.list("filter"), given.list("include")].concat();
    if given.has("exclude") || given.has("depth") || given.has("directory") && filters.is_empty() {
        return None;
    }
    let pattern = |text: &str| Word { text: text.to_owned(), literal: true, glob: true };
    let below = pattern(if given.has("recurse") { "**" } else { "." });
    let here = [Word::plain(".")];
    let mut found = Vec::new();
    for top in if given.has("path") { given.list("path") } else { &here }.iter().take(8).map(path) {
        let name = base_name(&top.text);
        let names_files = name.contains('*') || Path::new(name).extension().is_some();
        let folder = match top.text.strip_suffix(name).filter(|_| names_files) {
            Some(folder) => top.piece(&format!("{folder}.")),
            None => top.clone(),
        };
        let own = [pattern(if names_files { name } else { "*" })];
        let names = if filters.is_empty() { &own[..] } else { &filters };
        found.extend(names.iter().take(8).map(|name| joined(&joined(&folder, &below), name)));
    }
    Some(found)
}

/// Whether the cmdlet has no path, and takes its paths from the pipeline.
pub(crate) fn awaits_paths(words: &[Word]) -> bool {
    let takers = "Remove-Item, Move-Item, Copy-Item, Rename-Item, Clear-Content, Set-Content,
        Add-Content";
    words.split_first().is_some_and(|(program, args)| {
        listed(takers, &program.text) && !Parameters::bind(args, &["path"]).has("path")
    })
}

/// The cmdlet that does what a static method of .NET does, such as `[IO.File]::WriteAllText`.
pub(crate) fn as_cmdlet(method: &str, arguments: &[Word]) -> Option<Vec<Word>> {
    let method = method.to_ascii_lowercase();
    let (class, method) = method.rsplit_once("]::")?;
    let (words, second) = match (class.rsplit(['.', '[']).next()?, method) {
        ("file", "writealltext") => ("Set-Content -NoNewline", "-Value"),
        ("file", "writealllines") => ("Set-Content", "-Value"),
        ("file", "appendalltext") => ("Add-Content -NoNewline", "-Value"),
        ("file", "appendalllines" | "appendtext") => ("Add-Content", ""),
        ("file", "writeallbytes" | "create" | "createtext" | "openwrite")
        | ("streamwriter", "new") => ("Set-Content", ""),
        ("file", "delete") => ("Remove-Item", ""),
        ("directory", "delete") => ("Remove-Item -Recurse", ""),
        ("file" | "directory", "move") | ("file", "replace") => ("Move-Item", "-Destination"),
        ("file", "copy") => ("Copy-Item", "-Destination"),
        _ => return None,
    };
    let mut words: Vec<Word> = words.split(' ').map(Word::plain).collect();
    words.extend([Word::plain("-Path"), arguments.first()?.clone()]);
    if let Some(value) = arguments.get(1).filter(|_| !second.is_empty()) {
        words.extend([Word::plain(second), value.clone()]);
    }
    Some(words)
}
