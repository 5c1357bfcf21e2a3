//! What a filter in a pipe leaves of a list of names.

use regex::RegexBuilder;

use super::expression::from_basic;
use crate::options::Options;
use crate::{Command, Word};

/// The order of the names is not followed, so a filter that depends on it gives `None`.
pub(crate) fn passed_on(command: &Command) -> Option<Word> {
    let input = command.input().filter(|input| input.literal)?;
    let options = Options::read(&command.args, "-e, --regexp");
    let has_only = |known| options.found.iter().all(|(name, _)| andon_text::listed(known, name));
    match (command.program.as_str(), &options.words()[..]) {
        ("sort" | "uniq", []) if has_only("-u, -r, -z, -n, -V") => Some(input),
        ("tr", ["\\n", "\\0" | "\\000"]) => Some(Word::plain(input.text.replace('\n', "\0"))),
        ("tr", ["\\n", " "]) => Some(Word::plain(input.text.replace('\n', " "))),
        ("grep" | "egrep", [] | [_]) if has_only("-v, -i, -E, -F, -e, --regexp") => {
            let is_extended = command.program == "egrep" || options.has("-E");
            let source = |word: &Word| match options.has("-F") {
                true => regex::escape(&word.text),
                false if is_extended => word.text.clone(),
                false => from_basic(&word.text),
            };
            let patterns = options.values("-e, --regexp").chain(options.operands.iter().copied());
            let patterns: Option<Vec<_>> =
                patterns.map(|it| it.literal.then(|| source(it))).collect();
            let any = RegexBuilder::new(&patterns?.join("|"))
                .case_insensitive(options.has("-i"))
                .build()
                .ok()?;
            let kept = input.text.lines().filter(|line| any.is_match(line) != options.has("-v"));
            Some(Word::plain(kept.flat_map(|line| [line, "\n"]).collect::<String>()))
        }
        _ => None,
    }
}
