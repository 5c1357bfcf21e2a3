//! The words that say how a quotation is meant.

/// Whether text reports what is, or describes what is to be.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tense {
    #[default]
    Observed,
    Unclear,
    Expected,
}

/// Marks of output that is hoped for, made up to illustrate, or from another place or time.
const NOT_HERE_AND_NOW: &str = "expect expects expected expecting should must will would shall \
    after afterwards once until when if example examples e.g sample illustrative illustration \
    hypothetical proposed desired format ensure verify confirm upstream revision previously \
    formerly earlier originally stale outdated";
const SURVEY_HEADINGS: &str = "retrieved survey evidence findings found research investigation \
    discovery exploration context background current currently existing observed observations \
    hypothesis cause diagnosis analysis audit grounding searches baseline today";
const FUTURE_HEADINGS: &str = "success criteria acceptance done verification validation test \
    tests testing task tasks step steps phase implementation changes change modify create \
    checklist rollout cleanup todo goal goals outcome deliverables";

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '.')
        .map(|word| word.trim_matches('.'))
        .filter(|word| !word.is_empty())
}

pub(super) fn listed(list: &str, word: &str) -> bool {
    word.len() < 16 && list.split_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether `text` uses one of the words in `list`, outside its inline code.
pub(super) fn mentions(text: &str, list: &str) -> bool {
    text.split('`').step_by(2).flat_map(words).any(|word| listed(list, word))
}

pub(super) fn of_heading(title: &str) -> Option<Tense> {
    if is_hypothetical(title) {
        Some(Tense::Expected)
    } else if mentions(title, SURVEY_HEADINGS) {
        // "Step 2: survey" is one, but "Task 2: remove the existing API" is not.
        let mixed = mentions(title, FUTURE_HEADINGS) && !mentions(title, "hypothesis survey");
        Some(if mixed { Tense::Unclear } else { Tense::Observed })
    } else {
        mentions(title, FUTURE_HEADINGS).then_some(Tense::Expected)
    }
}

pub(super) fn is_hypothetical(prose: &str) -> bool {
    prose.starts_with("[ ]") || mentions(prose, NOT_HERE_AND_NOW) || {
        let lower = prose.to_lowercase();
        ["looks like", "look like", "something like", "such as", "other repo", "old version"]
            .iter()
            .any(|phrase| lower.contains(phrase))
    }
}

/// Whether a sentence says outright that the command was run.
pub(super) fn is_report(prose: &str) -> bool {
    mentions(prose, "ran returned gave showed printed searched yielded produced confirmed checked")
}

/// How fully text says that a search found nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Nothing {
    Plainly,
    /// "No matches outside the tests".
    WithExceptions,
}

/// Reads text that follows a search: "(no matches)", "→ 0 hits", "returns nothing".
pub(super) fn says_nothing_found(text: &str) -> Option<Nothing> {
    const LINKS: &str = "returns returned return finds found gives gave shows showed yields \
        yielded prints printed produces produced has had is was with result results output \
        currently today also which it that there are were came comes back up turns turned";
    const THINGS: &str = "match matches result results hit hits output occurrence occurrences \
        file files line lines reference references usages uses callers";
    const EXCEPTIONS: &str = "except excepting outside other but only besides apart aside \
        beyond excluding ignoring relevant real else";
    let mut said = words(text).skip_while(|word| listed(LINKS, word));
    let last = match said.next()? {
        first if listed("nothing none empty", first) => first,
        first if listed("no 0 zero", first) => said.next().filter(|word| listed(THINGS, word))?,
        first if listed("not", first) => said.next().filter(|word| listed("found", word))?,
        _ => return None,
    };
    // `last` is a piece of `text`, so the addresses give its place.
    let rest = text.get(last.as_ptr().addr() - text.as_ptr().addr() + last.len()..)?;
    let clause = rest.split([',', ';', '.', ':', ')', '|', '—', '–', '-']).next().unwrap_or(rest);
    let next_word = words(clause).find(|word| !listed("found were was at all anywhere", word));
    let plain = next_word.is_none_or(|word| listed("so exit", word))
        && !clause.contains('`')
        && !mentions(rest, EXCEPTIONS);
    Some(if plain { Nothing::Plainly } else { Nothing::WithExceptions })
}

/// Whether text that comes before a search ends in "no matches for".
pub(super) fn announces_nothing_found(before: &str) -> bool {
    let words: Vec<&str> = words(before).collect();
    matches!(words.as_slice(), [.., no, things, link]
        if listed("no 0 zero", no)
            && listed("matches results hits output", things)
            && listed("for from", link))
}
