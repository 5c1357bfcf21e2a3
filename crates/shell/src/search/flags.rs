//! The flags of a search command, and those that grep, git grep and ripgrep share.

use andon_text::listed;

use super::{Case, Coverage, Operand, Output, Query, Repeatable, Search, Syntax};
use crate::Word;
use crate::options::Options;

/// A flag as written (`-i`, `--include`) and its value, which is empty if it takes none.
pub(super) type Flag = (String, String);

pub(super) struct Arguments {
    pub flags: Vec<Flag>,
    pub operands: Vec<Operand>,
    /// How many operands came before `--`.
    pub before_dashes: Option<usize>,
}

const SHARED_VALUES: &str =
    "-e, --regexp, -A, -B, -C, --after-context, --before-context, --context, -m, --max-count";

pub(super) fn operand(word: &Word) -> Result<Operand, String> {
    if !word.literal && (!word.glob || word.text.contains(['$', '`'])) {
        return Err("the shell fills in part of it".into());
    }
    Ok(Operand { text: word.text.clone(), glob: word.glob })
}

pub fn unknown(flag: &str) -> String {
    format!("{flag} is not a flag that andon repeats")
}

pub(super) fn number(flag: &str, value: &str) -> Result<usize, String> {
    value.parse().map_err(|_| format!("{flag} needs a number"))
}

/// Splits `words`. `with_values` lists the program's own flags that take a value.
pub(super) fn split(words: &[Word], with_values: &str) -> Result<Arguments, String> {
    words.iter().try_for_each(|word| operand(word).map(drop))?;
    let valued = [with_values, SHARED_VALUES].join(", ");
    let Options { found, operands, separator } = Options::read(words, &valued);
    if operands.iter().take(separator.unwrap_or(usize::MAX)).any(|word| word.text == "-") {
        return Err("it reads standard input".into());
    }
    let flag = |(name, value): (String, Option<Word>)| match value {
        None if listed(&valued, &name) => Err(format!("{name} has no value")),
        value => Ok((name, value.unwrap_or_default().text)),
    };
    Ok(Arguments {
        flags: found.into_iter().map(flag).collect::<Result<_, _>>()?,
        operands: operands.into_iter().map(operand).collect::<Result<_, _>>()?,
        before_dashes: separator,
    })
}

/// Applies a flag that grep, git grep and ripgrep all read alike.
pub(super) fn shared(flag: &Flag, query: &mut Query, search: &mut Search) -> Result<(), String> {
    const COSMETIC: &str = "-n, --line-number, -H, --with-filename, --no-filename, --color,
        --colour, --line-buffered, --no-messages";
    let (name, value) = flag;
    match name.as_str() {
        "-e" | "--regexp" => query.patterns.push(value.clone()),
        "-i" | "--ignore-case" => query.case = Case::Insensitive,
        "-w" | "--word-regexp" => query.whole_word = true,
        "-x" | "--line-regexp" => query.whole_line = true,
        "-F" | "--fixed-strings" => query.syntax = Syntax::Fixed,
        "-P" | "--perl-regexp" | "--pcre2" => query.syntax = Syntax::Perl,
        "-a" | "--text" => query.binary = super::Binary::AsText,
        "-l" | "--files-with-matches" => search.output = Output::Paths,
        "-c" | "--count" if search.output == Output::Lines => search.output = Output::Counts,
        "-m" | "--max-count" if number(name, value)? > 0 => search.loosen(Coverage::Uneven),
        "-o" | "--only-matching" => search.loosen(Coverage::Uneven),
        "-A" | "-B" | "-C" | "--after-context" | "--before-context" | "--context" => {
            search.loosen(Coverage::WithContext);
        }
        _ if listed(COSMETIC, name) => {}
        _ => return Err(unknown(name)),
    }
    Ok(())
}

/// Completes a search: unless `-e` gave the pattern, it is the first operand.
pub(super) fn finish(mut query: Query, mut search: Search, operands: Vec<Operand>) -> Repeatable {
    let mut operands = operands.into_iter();
    if query.patterns.is_empty() {
        query.patterns.push(operands.next().ok_or("it has no pattern")?.text);
    }
    search.scope.paths = operands.collect();
    Ok(Search { query: Some(query), ..search })
}
