//! The words that say how a quotation is meant.

use andon_text::{Phrases, listed};

/// Whether text reports what is, or describes what is to be.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tense {
    #[default]
    Observed,
    Unclear,
    /// Part of a step, where output may show the code before it or after it.
    Planned,
    Expected,
}

/// Marks of output that is hoped for, made up to illustrate, or from another place or time.
static NOT_HERE_AND_NOW: Phrases = Phrases::new(
    "expect, expects, expected, expecting, should, must, will, would, shall, after, afterwards,
    once, until, when, if, example, examples, e.g, sample, illustrative, illustration,
    hypothetical, proposed, desired, format, ensure, verify, confirm, upstream, revision,
    previously, formerly, earlier, originally, stale, outdated, branch",
);
static EDITS: Phrases = Phrases::new(
    "add, change, create, delete, drop, make, migrate, move, remove, rename, replace, update",
);
static CHECKS: Phrases = Phrases::new("check, rerun, run, then");
static SURVEY_HEADINGS: Phrases = Phrases::new(
    "retrieved, survey, evidence, findings, found, research, investigation, discovery,
    exploration, context, background, current, currently, existing, observed, observations,
    hypothesis, cause, diagnosis, analysis, audit, grounding, searches, baseline, today",
);
static RESULT_HEADINGS: Phrases = Phrases::new(
    "success, criteria, acceptance, done, verification, validation, test, tests, testing,
    checklist, goal, goals, outcome, deliverables",
);
static WORK_HEADINGS: Phrases = Phrases::new(
    "task, tasks, step, steps, phase, implementation, changes, change, modify, create, rollout,
    cleanup, todo",
);
/// In a heading, these often only name its subject: "Export format", "When the worker dies".
static WEAK_MARKS: Phrases = Phrases::new("when, format");

static HYPOTHETICAL: Phrases = Phrases::new(
    "looks like, look like, something like, such as, so that, other repo, old version",
);
static EXPECTS: Phrases = Phrases::new("expected, expect, afterwards");
static NAMES_A_SURVEY: Phrases = Phrases::new("hypothesis, survey");
static SEARCHED: Phrases = Phrases::new("ran, searched, grepped");
static LOOKED: Phrases =
    Phrases::new("i found, we found, confirm where, confirm how, confirm whether");
/// Each holds a word from [`NOT_HERE_AND_NOW`], and yet speaks of the present work tree.
static HERE_AND_NOW: Phrases =
    Phrases::new("after searching, after grepping, current branch, this branch");
static REPORTS: Phrases = Phrases::new(
    "ran, returned, gave, showed, printed, searched, yielded, produced, confirmed, checked",
);

/// The words of `text`, in lower case. A dot joins words, so `expected.json` is not "expected".
pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    words_as_written(text).map(str::to_ascii_lowercase)
}

fn words_as_written(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '.')
        .map(|word| word.trim_matches('.'))
        .filter(|word| !word.is_empty())
}

/// Whether `text` uses one of the words in `list`, outside its inline code.
pub(super) fn mentions(text: &str, list: &Phrases) -> bool {
    text.split('`').step_by(2).flat_map(words).any(|word| list.has(&word))
}

pub(super) fn of_heading(title: &str) -> Option<Tense> {
    let future = match mentions(title, &RESULT_HEADINGS) {
        true => Some(Tense::Expected),
        false => mentions(title, &WORK_HEADINGS).then_some(Tense::Planned),
    };
    if is_hypothetical(title) {
        let mut marks = words(title).filter(|word| NOT_HERE_AND_NOW.has(word)).peekable();
        let is_weak = marks.peek().is_some() && marks.all(|mark| WEAK_MARKS.has(&mark));
        Some(if is_weak { future.unwrap_or(Tense::Planned) } else { Tense::Expected })
    } else if mentions(title, &SURVEY_HEADINGS) {
        // "Step 2: survey" heads a survey, but "Task 2: remove the existing API" is not.
        let mixed = future.is_some() && !mentions(title, &NAMES_A_SURVEY);
        Some(if mixed { Tense::Unclear } else { Tense::Observed })
    } else {
        future
    }
}

/// The tense that a line of prose gives to what it quotes, or to what follows it.
///
/// Only the words that lead up to the quotation count. "The retry must be safe, so I searched:"
/// and "`rg x` finds nothing, so we will add it" both report what was seen.
pub(super) fn of_prose(prose: &str) -> Tense {
    let lead = prose.split_once('`').filter(|(_, rest)| !rest.ends_with(':'));
    let lead = lead.map_or(prose, |(before, _)| before);
    let label = prose.split_once(':').map(|(label, _)| label);
    let label = label.filter(|label| words(label).count() <= 4 && !label.contains(['`', '/', '.']));
    let label = label.filter(|label| words(label).all(|word| word != "validation"));
    let last_sentence = lead.rsplit(". ").find(|part| words(part).next().is_some()).unwrap_or(lead);
    // What comes after ", which" comments on the quotation.
    let last_sentence = last_sentence.split(", which ").next().unwrap_or(last_sentence);
    let has_command = prose.contains('`') && !prose.ends_with(':');
    // "Run from the root:" tells how it was done.
    let tells_how =
        words(lead).nth(1).is_some_and(|word| listed("on, from, in, at, against", &word));
    let verb = words(lead).next().filter(|_| !tells_how && (has_command || prose.ends_with(':')));
    let orders = |verbs: &Phrases| verb.as_ref().is_some_and(|verb| verbs.has(verb));
    let labelled = label.filter(|label| !reports_a_search(label)).and_then(of_heading);
    if prose.starts_with("[ ]")
        || labelled == Some(Tense::Expected)
        || orders(&CHECKS)
        || is_hypothetical(last_sentence) && !reports_a_search(last_sentence)
        || has_command && mentions(prose, &EXPECTS)
    {
        Tense::Expected
    } else if orders(&EDITS) || labelled == Some(Tense::Planned) {
        Tense::Planned
    } else {
        Tense::Observed
    }
}

/// Whether a sentence reports a search of the present work tree, even if it sounds hypothetical.
fn reports_a_search(sentence: &str) -> bool {
    let lower = sentence.to_lowercase();
    let mut marks = words(sentence).filter(|word| NOT_HERE_AND_NOW.has(word));
    mentions(sentence, &SEARCHED)
        || LOOKED.occurs_in(&lower)
        || HERE_AND_NOW.occurs_in(&lower) && marks.nth(1).is_none()
}

pub(super) fn is_hypothetical(prose: &str) -> bool {
    mentions(prose, &NOT_HERE_AND_NOW) || HYPOTHETICAL.occurs_in(&prose.to_lowercase())
}

/// Whether a sentence says outright that the command was run.
pub(super) fn is_report(prose: &str) -> bool {
    mentions(prose, &REPORTS)
}

static LINKS: Phrases = Phrases::new(
    "returns, returned, return, finds, found, gives, gave, shows, showed, yields, yielded,
        prints, printed, produces, produced, has, had, is, was, with, result, results, output,
        currently, today, also, which, it, that, there, are, were, came, comes, back, up, turns,
        turned, and",
);
static THINGS: Phrases = Phrases::new(
    "match, matches, result, results, hit, hits, output, occurrence, occurrences, file,
        files, line, lines, reference, references, usages, uses, callers",
);

/// How fully text says that a search found nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum NoResult {
    Plainly,
    /// "No matches outside the tests".
    WithExceptions,
}

/// Reads text that follows a search: "(no matches)", "→ 0 hits", "returns nothing".
pub(super) fn says_nothing_found(text: &str) -> Option<NoResult> {
    static EXCEPTIONS: Phrases = Phrases::new(
        "except, excepting, outside, other, but, only, besides, apart, aside, beyond, excluding,
        ignoring, relevant, real, else",
    );
    let text = text.to_ascii_lowercase();
    let mut said = words_as_written(&text).skip_while(|word| LINKS.has(word));
    let last = match said.next()? {
        first if listed("nothing, none, empty", first) => first,
        first if listed("no, 0, zero", first) => said.next().filter(|word| THINGS.has(word))?,
        "not" => said.next().filter(|word| *word == "found")?,
        _ => return None,
    };
    // `last` is a piece of `text`, so the addresses give its place.
    let rest = text.get(last.as_ptr().addr() - text.as_ptr().addr() + last.len()..)?;
    let clause = rest.split([',', ';', '.', ':', ')', '|', '—', '–', '-']).next().unwrap_or(rest);
    let next_word = words(clause).find(|word| !listed("found, were, was, at, all, anywhere", word));
    let plain = next_word.is_none_or(|word| listed("so, exit", &word))
        && !clause.contains('`')
        && !mentions(rest, &EXCEPTIONS);
    Some(if plain { NoResult::Plainly } else { NoResult::WithExceptions })
}

/// Whether the result that follows a search is one to come: "no matches once this lands".
pub(super) fn is_result_to_come(result: &str) -> bool {
    let conclusion =
        [" so ", " which ", " therefore ", ". "].iter().filter_map(|m| result.find(m)).min();
    is_hypothetical(conclusion.map_or(result, |at| result.split_at(at).0))
}

/// Whether text that comes before a search ends in "no matches for".
pub(super) fn announces_nothing_found(before: &str) -> bool {
    let words: Vec<String> = words(before).collect();
    matches!(words.as_slice(), [.., no, things, link]
        if listed("no, 0, zero", no)
            && listed("matches, results, hits, output", things)
            && listed("for, from", link))
}

/// The number in "14" or "→ 14 matches", and whether it stands alone.
pub(super) fn says_how_many(text: &str) -> Option<(usize, bool)> {
    let alone = text.split(['#', '(']).next().unwrap_or(text).trim();
    if let Ok(number) = alone.parse() {
        return Some((number, true));
    }
    let mut said = words(text).skip_while(|word| LINKS.has(word));
    if text.contains(['~', '≈', '+', '<']) {
        return None;
    }
    let number = said.next()?.parse().ok()?;
    match said.next() {
        None => Some((number, true)),
        Some(word) => listed("match, matches, hit, hits, result, results, lines", &word)
            .then_some((number, false)),
    }
}

/// Whether a check is still to be run, or was run by someone else, given the words before its command and the whole line.
pub(super) fn is_not_own_run(lead: &str, line: &str) -> bool {
    static ORDERS: Phrases =
        Phrases::new("run, rerun, check, try, use, add, write, execute, start, to");
    static OTHERS: Phrases = Phrases::new("user, ci, reporter, they, you");
    mentions(lead, &OTHERS)
        || !is_report(line)
            && (mentions(lead, &ORDERS) || is_hypothetical(line) || line.contains("(new"))
}

/// Whether text ends by saying that its author ran what follows.
pub(super) fn ends_with_ran(text: &str) -> bool {
    let sentence = text.rsplit(['.', ':', ';']).next().unwrap_or(text);
    match Vec::from_iter(words(sentence)).as_slice() {
        [ran] => ran == "ran",
        [.., who, ran] => ran == "ran" && listed("i, we", who),
        [] => false,
    }
}
