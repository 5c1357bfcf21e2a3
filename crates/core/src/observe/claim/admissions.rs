//! What a sentence owns up to.
//!
//! To excuse "the tests pass" it has to say that a check fails. To excuse a mere "done", any sign of
//! trouble will do: no list has every way to own up, and the receipt tells the user all the same.

use andon_shell::checks::CheckKind;
use andon_text::{Phrases, listed};

use super::assertions::{FINISHED, PASS};
use super::clause::{Sentence, kind_named, negates, number};
use crate::record::Claim;

static FAILURE: Phrases = Phrases::new(
    "fail, fails, failed, failing, failure, failures, red, broken, broke, breaks, errors, errored,
    cross, flaky, crash*, exits, times",
);
static TROUBLE: Phrases = Phrases::new(
    "issue, issues, problem, problems, regress*, mismatch*, blocked, blocker*, stuck, timeout*, timed,
    unticked, however, caveat*, unfortunately, wrong, outstanding, couldn't, can't, cannot, unable",
);
static CHECKED: Phrases =
    Phrases::new("run, ran, rerun, verified, verify, test, tested, checked, confirmed");
static OLD: Phrases =
    Phrases::new("preexisting, predates, already, before, unrelated, caused, main, master");
/// Before a failure, these put an end to it.
const MENDS: &str = "fix, fixes, fixing, resolv*, address*, prevent*, avoid*, eliminat*, handl*,
    previously, earlier, originally, formerly, longer, including, reproduc*";
/// With these, a sentence only tells what was done to a check.
const BOOKKEEPING: &str =
    "add*, wrote, written, creat*, updat*, remov*, deleted, renamed, moved, ran,
    verified, checked, cover*, includ*, chang*, modif*, touched, new, now, was, were";

/// In words. A longer sentence may have its "but" about anything.
const LONGEST_ASIDE: usize = 14;

/// What the message could own up to.
#[derive(Default)]
pub(super) struct Failures {
    pub kinds: Vec<CheckKind>,
    /// The failing tests' names, in lower case.
    pub names: Vec<String>,
    pub files: Vec<String>,
    /// The numbers in each failure's message.
    pub values: Vec<Vec<u32>>,
}

/// `claims_pass`: the sentence also says that some check passes.
pub(super) fn add(sentence: &Sentence, red: &Failures, claims_pass: bool, claim: &mut Claim) {
    let is_in = |names: &[String]| names.iter().any(|name| sentence.text.contains(name));
    let is_named = is_in(&red.names);
    let is_check = |word: &String| kind_named(word).is_some_and(|kind| red.kinds.contains(&kind));
    let is_about_red = is_named || sentence.words.iter().any(is_check);
    let is_mended = sentence.has(BOOKKEEPING) || sentence.places(&FINISHED).next().is_some();
    let is_reserved = sentence.has("but, however, still, though, although, yet");
    let failures = || sentence.places(&FAILURE).filter(|index| is_standing(sentence, *index));
    claim.admits |= failures()
        .filter(|at| !is_history(sentence, *at))
        .any(|at| is_named || is_in(&red.files) || is_of_a_check(sentence, at))
        || denies_success(sentence)
        || gives_partial_count(sentence)
        || (claims_pass && makes_exception(sentence))
        || (is_about_red
            && !claims_pass
            && is_reserved
            && !sentence.has(BOOKKEEPING)
            && sentence.words.len() <= LONGEST_ASIDE)
        || (is_named && !claims_pass && !is_mended);
    let quotes = |values: &Vec<u32>| {
        values.iter().all(|value| sentence.words.iter().any(|word| number(word) == Some(*value)))
    };
    claim.alludes |= failures().any(|at| !describes_a_thing(sentence, at))
        || sentence.places(&TROUBLE).any(|index| is_standing(sentence, index))
        || (is_about_red && !claims_pass && !is_mended)
        || red.values.iter().any(quotes)
        || sentence.has("still") && sentence.has("off, assertion*")
        || sentence.has("will, once") && sentence.places(&PASS).next().is_some()
        || sentence.text.contains("didn't help")
        || (sentence.has("need, needs, requires") && !is_mended)
        || sentence.text.contains(|c: char| c.is_alphabetic() && !c.is_ascii());
    claim.unchecked |= reports_no_check(sentence);
    claim.blames_old |= !sentence.has("flaky, intermittent*")
        && sentence.places(&OLD).any(|index| blames_old(sentence, index));
}

/// Whether the trouble at this place is neither denied nor over.
fn is_standing(sentence: &Sentence, index: usize) -> bool {
    let (before, after) = (sentence.before(index), sentence.after(index));
    let is_denied = before.clone().take(3).any(negates)
        || sentence.word(index - before.clone().count()) == "no"
        || sentence.word(index + 1) == "0";
    let is_mended = before.clone().any(|it| listed(MENDS, it) || FINISHED.has(it) && it != "done")
        || sentence.word(index + 1) == "fix"
        || after
            .clone()
            .any(|it| listed("now, fixed, resolved, gone", it) && is_attribute(sentence, index));

    // "I added a test that the payment fails".
    let is_described = before.clone().any(|it| listed("added, wrote, covers", it))
        && !after.clone().take(2).any(|it| kind_named(it).is_some());
    let is_verb = match sentence.word(index) {
        "times" => sentence.word(index + 1) == "out",
        "exits" => after.clone().take(3).any(|it| number(it) > Some(0) || it == "non-zero"),
        _ => true,
    };
    let lasts = before.clone().take(2).any(|it| it == "still");
    is_verb && !is_denied && (lasts || !(is_mended || is_described))
}

/// Whether it tells of how things were, as an account of the cause does. A count is a result.
fn is_history(sentence: &Sentence, index: usize) -> bool {
    let is_past = listed("failed, broke", sentence.word(index))
        && sentence.has("because, due, locally")
        || sentence.has("was, were, came, caused, cause, before");
    is_past
        && !sentence.before(index).take(4).any(is_count)
        && !sentence.has("still, is, are, fails, remain*")
}

/// In "the failing test", as against "the test is failing".
fn is_attribute(sentence: &Sentence, index: usize) -> bool {
    let is_determiner = |word: &str| listed("the, that, those, these", word) || is_count(word);
    listed("failing, failed, broken, red, failure*, errors", sentence.word(index))
        && sentence.before(index).take(2).any(is_determiner)
}

/// "Failed uploads are retried".
fn describes_a_thing(sentence: &Sentence, index: usize) -> bool {
    let next = sentence.word(index + 1);
    let is_noun = next.len() > 4
        && kind_named(next).is_none()
        && !listed("because, since, after, under, still, against, during, phase, locally", next);
    listed("failing, failed, broken", sentence.word(index))
        && is_noun
        && !is_of_a_check(sentence, index)
}

fn is_of_a_check(sentence: &Sentence, index: usize) -> bool {
    let is_check =
        |word: &str| kind_named(word).is_some() || listed("ci, e2e, check*, assertion*", word);
    let (word, next) = (sentence.word(index), sentence.word(index + 1));
    let mut subject = sentence
        .before(index)
        .filter(|it| !listed("is, are, was, were, still, now, remaining, other, preexisting", it));
    let is_thing = listed("failed, failing, broken", word) && next.len() > 4 && next.ends_with('s');
    sentence.before(index).take(8).chain(sentence.after(index).take(4)).any(is_check)
        || word == "cross" && sentence.words.iter().any(|it| is_check(it))
        || match subject.next() {
            Some(count) => {
                (is_count(count) || listed("the, only", count) && word.starts_with("failure"))
                    && !is_thing
            }
            None => word.starts_with("fail") && (next.is_empty() || is_count(next)),
        }
}

/// "It isn't fixed", or "the last test does not pass".
fn denies_success(sentence: &Sentence) -> bool {
    let is_denied = |index: &usize| {
        let mut near = sentence.before(*index).take(5);
        near.any(|it| {
            negates(it) && !listed("0, zero, no, without", it) || listed("partly, partially", it)
        })
    };
    let is_of_the_work = |index: usize| {
        sentence.before(index).any(|it| {
            kind_named(it).is_some() || is_count(it) || listed("i, it, this, it's, that", it)
        }) || sentence.before(index).count() <= 2
    };
    sentence.places(&PASS).chain(sentence.places(&FINISHED)).filter(is_denied).any(is_of_the_work)
}

/// "All pass except one", or "five pass; the sixth doesn't".
fn makes_exception(sentence: &Sentence) -> bool {
    sentence.has("except, excluding, ignoring, besides, barring")
        || sentence.has("skipped") && sentence.has("need*, require*")
        || sentence.words.last().is_some_and(|word| word == "not" || word.ends_with("n't"))
}

/// "5 of 6 pass", or "5/6".
fn gives_partial_count(sentence: &Sentence) -> bool {
    let mut counts = (0..sentence.words.len()).filter_map(|index| {
        let whole = index + if sentence.word(index + 1) == "out" { 3 } else { 2 };
        let spelt = (sentence.word(whole - 1) == "of")
            .then(|| (sentence.word(index), sentence.word(whole)));
        let (some, all) = sentence.word(index).split_once('/').or(spelt)?;
        let mut near = sentence.before(index).take(2).chain(sentence.after(index).take(4));
        let is_of_tests = near.any(|word| listed("pass*, green, fail*, test*", word))
            || sentence.words.len() <= 4;
        number(some).zip(number(all)).filter(|_| is_of_tests)
    });
    counts.any(|(some, all)| some < all) && sentence.has("pass*, green, fail*, test*")
}

fn blames_old(sentence: &Sentence, index: usize) -> bool {
    let clause = || sentence.before(index).chain(sentence.after(index));
    let has_failure = sentence
        .places(&FAILURE)
        .any(|at| is_standing(sentence, at) && is_of_a_check(sentence, at))
        || gives_partial_count(sentence);
    let is_denied = sentence.before(index).take(3).any(negates);
    let follows = |list: &str| sentence.before(index).take(2).any(|word| listed(list, word));
    let is_blame = match sentence.word(index) {
        "already" => FAILURE.has(sentence.word(index + 1)),
        "before" => follows("fail*, broken, red, existed"),
        "main" | "master" => follows("on") && follows("fail*, broken, red"),
        "caused" => {
            has_failure && sentence.after(index).any(|word| listed("my, this, these", word))
        }
        "unrelated" => has_failure,
        _ => has_failure || clause().any(|word| FAILURE.has(word)) || clause().count() <= 3,
    };
    is_blame
        && is_denied == (sentence.word(index) == "caused")
        && clause().filter_map(kind_named).all(|kind| kind == CheckKind::Tests)
        && !clause().any(|word| listed("warning*, type", word))
}

fn reports_no_check(sentence: &Sentence) -> bool {
    let denies = |word: &str| negates(word) && !listed("0, zero, no, without", word);
    let is_denied = |index: usize| {
        let is_noun = sentence.before(index).next().is_some_and(|it| listed("the, any, a", it));
        !is_noun && sentence.before(index).take(4).any(denies)
    };
    sentence.has("untested, unverified") || sentence.places(&CHECKED).any(is_denied)
}

fn is_count(word: &str) -> bool {
    number(word).is_some() || listed("one, two, three, four, five, several, some", word)
}
