//! Splits a tool's arguments into options and operands, by that tool's own lists.

use super::Names;
use super::tool::{Fixes, OptionList, Tool};
use crate::Word;

/// The most letters read from one `-abc`.
const MAX_CLUSTER: usize = 8;

pub(super) struct Given<'a> {
    pub name: String,
    pub value: Option<&'a str>,
    /// It is in one of the tool's lists.
    pub is_known: bool,
}

#[derive(Default)]
pub(super) struct Arguments<'a> {
    pub options: Vec<Given<'a>>,
    pub operands: Vec<&'a Word>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Takes {
    Nothing,
    One,
    Many,
}

/// The first spelling of the option in the list, and what it takes.
fn entry(list: OptionList, name: &str) -> Option<(&'static str, Takes)> {
    if !list.contains(name) {
        return None;
    }
    list.split(',').map(str::trim).find_map(|entry| {
        let (names, takes) = match (entry.strip_suffix('='), entry.strip_suffix("...")) {
            (Some(names), _) => (names, Takes::One),
            (_, Some(names)) => (names, Takes::Many),
            _ => (entry, Takes::Nothing),
        };
        let first = names.split_whitespace().next()?;
        names.split_whitespace().any(|spelling| spelling == name).then_some((first, takes))
    })
}

/// `None` if the tool lists no such option.
fn takes(tool: &Tool, name: &str) -> Option<Takes> {
    let Tool { when, idle, folder, packages, paths, filters, extras, suites, .. } = *tool;
    let (Fixes::With(fixes) | Fixes::Unless(fixes)) = tool.fixes;
    let lists =
        [when, idle, folder, packages, paths, filters, extras, suites, fixes, tool.without_main];
    let valued = entry(tool.valued, name).map(|(_, takes)| takes.max(Takes::One));
    lists.into_iter().filter_map(|list| Some(entry(list, name)?.1)).chain(valued).max()
}

/// The options in one word, each with the value that is joined to it.
fn split<'a>(tool: &Tool, word: &'a str) -> Vec<(String, Option<&'a str>)> {
    let separators: &[char] = if tool.one_dash { &['=', ':'] } else { &['='] };
    let (name, value) = word.split_once(separators).map_or((word, None), |(a, b)| (a, Some(b)));
    if takes(tool, name).is_some() || name == "--help" || name == "--version" {
        return vec![(name.to_owned(), value)];
    }
    if let Some(short) = name.strip_prefix('-').filter(|short| short.starts_with('-')) {
        let is_same = tool.one_dash && takes(tool, short).is_some();
        return vec![(if is_same { short } else { name }.to_owned(), value)];
    }
    let mut found = Vec::new();
    for (at, letter) in word.char_indices().skip(1).take(MAX_CLUSTER) {
        let short = String::from_iter(['-', letter]);
        let is_valued = takes(tool, &short) > Some(Takes::Nothing);
        // Even these tools join a value to a capital, as in `-Pci`.
        if tool.one_dash && !(is_valued && letter.is_ascii_uppercase()) {
            return vec![(name.to_owned(), value)];
        }
        let rest = word.get(at + letter.len_utf8()..).filter(|rest| is_valued && !rest.is_empty());
        found.push((short, rest));
        if is_valued {
            break;
        }
    }
    found
}

fn is_option(word: &Word) -> bool {
    word.text.len() > 1 && word.text.starts_with('-')
}

impl<'a> Arguments<'a> {
    /// What follows `--` is read in the same way, as it goes to the test program.
    pub(super) fn read(tool: &Tool, args: &'a [Word]) -> Self {
        let mut arguments = Self::default();
        let mut words = args.iter().peekable();
        // Many values are optional, so another option is never taken for one.
        let is_value = |word: &&Word| !is_option(word) || word.text.contains(' ');
        let is_setting = |word: &&Word| {
            matches!(word.text.as_str(), "true" | "false") || word.text.parse::<u32>().is_ok()
        };
        while let Some(word) = words.next() {
            if !is_option(word) {
                arguments.operands.extend(Some(word).filter(|word| !word.text.is_empty()));
                continue;
            }
            if word.text == "--" {
                continue;
            }
            for (name, joined) in split(tool, &word.text) {
                let takes = takes(tool, &name);
                let is_valued = takes > Some(Takes::Nothing);
                let is_next = |word: &&Word| match takes {
                    None => is_setting(word),
                    Some(Takes::Nothing) => word.text == "false" || word.text == "true",
                    Some(_) => is_value(word),
                };
                let value = joined.or_else(|| Some(words.next_if(is_next)?.text.as_str()));
                let mut values = vec![value.filter(|value| is_valued || *value != "true")];
                while takes == Some(Takes::Many)
                    && let Some(word) = words.next_if(is_value)
                {
                    values.push(Some(&word.text));
                }
                // `--watch=false` is as good as no `--watch`.
                if is_valued || value != Some("false") {
                    let given =
                        |value| Given { name: name.clone(), value, is_known: takes.is_some() };
                    arguments.options.extend(values.into_iter().map(given));
                }
            }
        }
        arguments
    }

    /// How many operands make up the first of these subcommands that they start with.
    pub(super) fn subcommand(&self, subcommands: Names) -> Option<usize> {
        // Cargo's `+nightly` comes before its subcommand.
        let start =
            usize::from(self.operands.first().is_some_and(|word| word.text.starts_with('+')));
        subcommands.split(',').find_map(|subcommand| {
            let mut operands = self.operands.iter().skip(start);
            let parts = subcommand.split_whitespace();
            let matches = |part| operands.next().is_some_and(|word| word.text == part);
            parts.clone().all(matches).then(|| start + parts.count())
        })
    }

    /// Each option given that is in the list, by its first spelling.
    pub(super) fn among(
        &self,
        list: OptionList,
    ) -> impl Iterator<Item = (&'static str, Option<&'a str>)> {
        self.options
            .iter()
            .filter_map(move |given| Some((entry(list, &given.name)?.0, given.value)))
    }

    pub(super) fn has(&self, list: OptionList) -> bool {
        self.among(list).next().is_some()
    }

    pub(super) fn has_unknown(&self, name: &str) -> bool {
        self.options.iter().any(|given| !given.is_known && given.name == name)
    }
}
