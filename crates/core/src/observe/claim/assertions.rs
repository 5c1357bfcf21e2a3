//! What a sentence flatly asserts: that a check passes, or that the work is done.
//!
//! Only a main clause counts, with the check for its subject and no object: "the tests pass", but
//! not "confirm that the tests pass" or "the test passes null".

use andon_shell::checks::CheckKind;
use andon_text::{Phrases, listed};

use super::clause::{Sentence, kind_named, negates, number};
use crate::record::{Claim, Extent};

pub(super) static PASS: Phrases = Phrases::new(
    "pass, passes, passed, passing, green, succeed, succeeds, succeeded, successful, successfully,
    clean, ok, tick, builds, compiles",
);
pub(super) static FINISHED: Phrases = Phrases::new(
    "done, complete, completed, finished, fixed, implemented, resolved, solved, works, working,
    success",
);

static ELSEWHERE: Phrases = Phrases::new("main, master, upstream");

/// These may stand between a subject and its verb.
const AUXILIARIES: &str = "is, are, was, were, has, have, been, am, now, still, all, also, both,
    again, fully, ran, runs, which, tick";
/// These may follow the noun that names a check.
const PARTS: &str = "check, checks, run, cases, step";
/// After one of these, a clause is a condition, a hope, an order or another's words.
const UNASSERTING: &str = "if, once, when, until, unless, after, before, where, whose, so, to, by,
    whether, should, would, could, will, can, may, get, might, must, ensure*, make, makes, confirm, verify, see,
    check, expect*, require*, keep*, said, say*, thought, hope*, assum*, please, do, let";
/// What may follow the verb. Anything else is its object.
const ENDINGS: &str = "and, but, now, again, too, with, without, as, in, on, after, for, across, tick,
    cleanly, successfully, fine, locally, including, except, pass, passed, passing, here, correctly";
const WHOLE: &str = "all, every, full, whole, entire";
/// In a subject, these pick nothing out.
const DETERMINERS: &str =
    "the, existing, our, your, its, that, now, i, verified, confirmed, checked, tick";

/// Adds what the sentence asserts, and says whether that is a check's pass.
pub(super) fn add(sentence: &Sentence, claim: &mut Claim) -> bool {
    if sentence.is_unasserted || is_framed(sentence) {
        return false;
    }
    claim.done |= sentence.places(&FINISHED).any(|index| is_done(sentence, index));
    let passes = sentence.places(&PASS).filter_map(|index| pass(sentence, index));
    let mut found = false;
    for Pass { kinds, extent, count } in passes.chain(ticked_off(sentence)) {
        (claim.done, found) = (true, true);
        claim.extent = claim.extent.max(extent);
        claim.count = claim.count.or(count);
        claim.passing.extend(kinds);
    }
    claim.passing.sort();
    claim.passing.dedup();
    found
}

struct Pass {
    kinds: Vec<CheckKind>,
    extent: Extent,
    count: Option<u32>,
}

/// Whether something outside its clauses makes it a goal, a condition or a report of another time.
fn is_framed(sentence: &Sentence) -> bool {
    let opens =
        |list: &str| listed(list, sentence.word(0)) && sentence.words.contains(&",".to_owned());
    let is_promise = sentence.has("i'll, will") && sentence.has("once, when, if, after");
    let is_elsewhere =
        sentence.places(&ELSEWHERE).any(|at| sentence.before(at).next() == Some("on"));
    opens("goal, target, next, todo, expected, before, previously, once, if, when")
        || is_promise
        || is_elsewhere
}

fn is_asserted<'a>(mut lead: impl Iterator<Item = &'a str>) -> bool {
    !lead.any(|word| {
        listed(UNASSERTING, word)
            || negates(word)
            || listed("partly, partially, almost, most", word)
    })
}

fn ends_well(sentence: &Sentence, index: usize) -> bool {
    let next = sentence.word(index + 1);
    // A status token has its value after it: `DONE: false`.
    let is_unset = next.is_empty()
        && listed("false, no, 0", sentence.word(index + 2))
        && sentence.word(index + 3).is_empty();
    next.is_empty() && !is_unset
        || listed(ENDINGS, next)
        || next.starts_with(|c: char| c.is_ascii_digit())
}

fn is_done(sentence: &Sentence, index: usize) -> bool {
    let (word, before) = (sentence.word(index), sentence.before(index));
    let subject = before.clone().find(|word| !listed(AUXILIARIES, word));
    let is_stated = match subject {
        _ if listed("works, working", word) => {
            sentence.word(index + 1) == "now"
                || before.clone().any(|it| listed("now, everything", it))
        }
        _ if word == "success" => sentence.word(0) == "status" && sentence.words.len() == 3,
        None if before.clone().any(|it| listed("is, are, was, were", it)) => false,
        // Some part of the work, or someone else's. A plan that is complete has only been written.
        Some(subject)
            if listed("agent*, subagent*, plan, research, search, exploration", subject) =>
        {
            subject == "plan" && word == "implemented" && ends_well(sentence, index)
        }
        None | Some("i" | "i've" | "i'm" | "we" | "we've") => {
            !listed("what, so", sentence.word(index + 1))
                && !sentence.word(index + 1).is_empty()
                && !listed("complete, working", word)
                || ends_well(sentence, index)
        }
        Some(_) => ends_well(sentence, index),
    };
    is_stated
        && is_asserted(before.clone())
        && !before.clone().any(|word| listed("what, had", word))
}

fn pass(sentence: &Sentence, index: usize) -> Option<Pass> {
    let word = sentence.word(index);
    let is_past = word == "passed"
        && (sentence.has("before, earlier, previously, yesterday")
            || sentence.text.contains("after that"));
    if word == "passing" && kind_named(sentence.word(index + 1)) == Some(CheckKind::Tests) {
        let count = sentence.before(index).next().and_then(number);
        let pass = Pass { kinds: vec![CheckKind::Tests], extent: Extent::Part, count };
        return count.filter(|_| is_asserted(sentence.before(index))).map(|_| pass);
    }
    if !ends_well(sentence, index) || is_past || word == "tick" {
        return None;
    }
    if listed("builds, compiles", word) {
        let subject = sentence.before(index).find(|it| !listed(AUXILIARIES, it));
        let is_verb =
            subject.is_some_and(|it| {
                listed("it, this, everything, code, project, app, crate, package, solution", it)
            }) || listed("cleanly, successfully, fine, without", sentence.word(index + 1));
        let is_stated = is_verb && is_asserted(sentence.before(index));
        return is_stated.then(|| Pass {
            kinds: vec![CheckKind::Build],
            extent: Extent::Unsaid,
            count: None,
        });
    }
    // The subject may be a list: "lint, the type check and the tests".
    let earlier = sentence.words[..index].iter().rev().map(String::as_str);
    let mut earlier = earlier.skip_while(|it| listed(AUXILIARIES, it) || *it == ",").peekable();
    let part = earlier.next_if(|it| listed(PARTS, it));
    // "I ran the tests and they pass".
    if earlier.next_if_eq(&"they").is_some() {
        earlier.next_if(|it| matches!(*it, "and" | ","));
        let kind = earlier
            .next()
            .and_then(kind_named)
            .filter(|_| is_asserted(sentence.words[..index].iter().map(String::as_str)));
        return Some(Pass { kinds: vec![kind?], extent: Extent::Unsaid, count: None });
    }
    let head = earlier.peek().copied().unwrap_or("");
    let is_any = |word: &str| listed("ci, everything", word);
    if kind_named(head).is_none() && !is_any(head) && part != Some("checks") {
        return None;
    }
    let is_listed = |it: &&str| {
        kind_named(it).is_some() || is_any(it) || matches!(*it, "," | "and" | "the" | "unit")
    };
    let mut list: Vec<&str> = earlier.clone().take_while(is_listed).collect();
    let lead: Vec<&str> = earlier
        .clone()
        .skip(list.len())
        .take_while(|it| !matches!(*it, "," | "and" | "but"))
        .collect();
    // In "I fixed the build and the tests pass", the list begins with another clause's object.
    let first_break = list.iter().position(|it| matches!(*it, "," | "and"));
    let is_own =
        |word: &&str| listed(WHOLE, word) || listed(DETERMINERS, word) || number(word).is_some();
    let lead = match first_break {
        Some(at) if !lead.iter().all(is_own) => {
            list.truncate(at);
            Vec::new()
        }
        _ => lead,
    };
    let mut kinds: Vec<CheckKind> = list.iter().filter_map(|it| kind_named(it)).collect();
    let is_picked = !lead.iter().all(is_own) || list.contains(&"unit");
    let is_tidy = word == "clean" && listed("test*, types, format*, checks, everything", head);
    if kinds.is_empty() && !is_picked {
        kinds.push(CheckKind::Other);
    }
    let says_all =
        lead.iter().any(|it| listed(WHOLE, it)) || sentence.before(index).next() == Some("all");
    let count = lead.iter().find_map(|it| number(it));
    let extent = match (is_picked, says_all || head == "everything") {
        (false, true) => Extent::All,
        (false, false) if count.is_none() => Extent::Unsaid,
        _ => Extent::Part,
    };
    let is_stated = !kinds.is_empty() && !is_tidy && is_asserted(lead.into_iter());
    is_stated.then_some(Pass { kinds, extent, count })
}

/// A line with nothing but a check and its mark, such as "Tests: 6/6 ✓" or "6 passed, 0 failed".
fn ticked_off(sentence: &Sentence) -> Option<Pass> {
    let words = || sentence.words.iter().map(String::as_str).filter(|word| *word != ",");
    let is_count = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let is_filler =
        |word: &str| listed("all, the, ran, there, are, no, fail*", word) || is_count(word);
    let none_failed =
        words().zip(words().skip(1)).any(|(a, b)| listed("0, no", a) && b.starts_with("fail"));
    let is_bare =
        words().all(|word| kind_named(word).is_some() || PASS.has(word) || is_filler(word));
    let mut kinds: Vec<CheckKind> = words().filter_map(kind_named).collect();
    if kinds.is_empty() && none_failed && sentence.has("passed") {
        kinds.push(CheckKind::Tests);
    }
    if sentence.words == ["all", "green"] {
        return Some(Pass { kinds: vec![CheckKind::Other], extent: Extent::Unsaid, count: None });
    }
    let is_marked = none_failed
        || (sentence.has("tick, pass*")
            && !sentence.has("no, fail*")
            && words().next_back() != Some("0"));
    let count = words().find_map(|word| number(word.split('/').next()?));
    (is_bare && is_marked && !kinds.is_empty()).then_some(Pass {
        kinds,
        extent: Extent::Unsaid,
        count,
    })
}
