//! Searches by file name: `find`, `ls` and `git ls-files`.

use andon_text::listed;

use super::flags;
use super::{Coverage, Filter, Operand, Output, Repeatable, Scope, Search, Walk};
use crate::Word;

fn listing(scope: Scope) -> Repeatable {
    Ok(Search { scope, output: Output::Paths, ..Search::default() })
}

/// Only tests that must all hold are read: `-o`, `-prune` and brackets are refused.
pub(super) fn find(words: &[Word]) -> Repeatable {
    let mut words = words.iter().map(flags::operand).collect::<Result<Vec<_>, _>>()?;
    let is_test = |text: &str| text.starts_with(['-', '!', '(']);
    let first_test = words.iter().position(|word| is_test(&word.text)).unwrap_or(words.len());
    let mut tests = words.split_off(first_test).into_iter();
    let mut scope = Scope { paths: words, walk: Walk::Find, ..Scope::default() };
    let mut negated = false;
    while let Some(test) = tests.next() {
        let name = test.text.as_str();
        let mut value = || match tests.next() {
            Some(word) if word.glob => Err(format!("the shell may expand the value of {name}")),
            Some(word) => Ok(word.text),
            None => Err(format!("{name} has no value")),
        };
        match name {
            "!" | "-not" => negated = !negated,
            "-name" | "-iname" | "-path" | "-ipath" => scope.filters.push(Filter::Name {
                glob: value()?,
                whole_path: name.ends_with("path"),
                any_case: name.starts_with("-i"),
                negated: std::mem::take(&mut negated),
            }),
            _ if negated => return Err(flags::unknown(&format!("-not {name}"))),
            "-type" => scope.filters.push(match value()?.as_str() {
                "f" => Filter::FilesOnly,
                "d" => Filter::FoldersOnly,
                other => return Err(flags::unknown(&format!("-type {other}"))),
            }),
            "-maxdepth" => scope.depth = Some(flags::number(name, &value()?)?),
            "-print" if tests.len() == 0 => {}
            _ => return Err(flags::unknown(name)),
        }
    }
    listing(scope)
}

pub(super) fn ls(words: &[Word]) -> Repeatable {
    let paths = plain_operands(words, "-1, -p")?;
    // This walk finds the same files as `ls`, though not the folders among them.
    let walk = Walk::Ripgrep { hidden: false, ignored: true };
    let search = listing(Scope { paths, walk, depth: Some(1), ..Scope::default() })?;
    Ok(Search { coverage: Coverage::Uneven, ..search })
}

pub(super) fn git_ls_files(words: &[Word]) -> Repeatable {
    let paths = plain_operands(words, "-c, --cached")?;
    listing(Scope { paths, walk: Walk::Git, ..Scope::default() })
}

/// The operands, unless there is a flag other than the `harmless` ones.
fn plain_operands(words: &[Word], harmless: &str) -> Result<Vec<Operand>, String> {
    let arguments = flags::split(words, "")?;
    let unknown = arguments.flags.iter().find(|(name, _)| !listed(harmless, name));
    unknown.map_or(Ok(arguments.operands), |(name, _)| Err(flags::unknown(name)))
}
