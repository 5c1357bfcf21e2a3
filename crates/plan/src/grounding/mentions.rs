//! The files that a plan names, and what it means to do with each.

use andon_text::Phrases;

use super::index::Index;
use super::tokens::{File, Sentence, Token, name_in};
use crate::document::{Form, Statement, Topic, file_name};

const MOST_MENTIONS: usize = 2000;

static CREATES: Phrases = Phrases::new(
    "new, create, creates, created, creating, scaffold, generate, generates, introduce",
);
/// With a file as their object, these create it. With anything else, they change one.
static WRITES: Phrases = Phrases::new("add, adds, added, adding, write, writes, implement, build");
static CHANGES: Phrases = Phrases::new(
    "modify, modifies, modified, edit, edits, update, updates, updated, change, changes, changed,
    extend, extends, refactor, rewrite, fix, patch, existing",
);
pub(super) static REMOVES: Phrases =
    Phrases::new("remove, removes, removed, delete, deletes, deleted, drop, drops, retire");
static MOVES: Phrases = Phrases::new("rename, renames, renamed, move, moves, moved");
static MAKES_TARGET: Phrases =
    Phrases::new("extract, extracts, split, copy, port, convert, replace");
static NEGATIONS: Phrases = Phrases::new(
    "not, no, never, dont, don't, don’t, doesn't, won't, without, leave, unchanged, untouched, keep, stays",
);
static LOOKS_TO: Phrases = Phrases::new(
    "see, like, follow*, mirror*, matching, per, pattern*, reuse*, read, cf, using, via, compare",
);
/// A step that opens with one of these changes nothing, or is no order at all.
static READS: Phrases = Phrases::new(
    "run, check, verify, confirm, ensure, review, look, find, search, inspect, use, call, import,
    note, the, a, an, this, that, these, it, we, there, existing, currently, all, each",
);
/// What may stand between a verb and the file that is its object.
static FILLERS: Phrases =
    Phrases::new("a, an, the, file, files, module, and, test, script, component, at, old, unused");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Intent {
    /// The plan refers to it, and says nothing of changing it.
    Cites,
    /// It is to stay as it is.
    Leaves,
    /// It is said to exist, and will be changed.
    Changes,
    /// Something is to be put into it, whether or not it exists.
    Touches,
    Creates,
    /// It is deleted, or moved away.
    Removes,
}

pub(super) struct Mention<'a> {
    pub sentence: &'a Sentence<'a>,
    pub file: File<'a>,
    pub intent: Intent,
    /// The files of the tree that it may mean.
    pub found: Vec<&'a str>,
    /// A name that is said to stand in it.
    pub name: Option<&'a str>,
}

impl Mention<'_> {
    pub(super) fn line(&self) -> usize {
        self.sentence.statement.line
    }

    /// Whether the plan says so outright.
    pub(super) fn is_firm(&self) -> bool {
        !self.sentence.is_hedged && !self.file.is_link
    }

    /// The one file that it means, if that exists.
    pub(super) fn only(&self) -> Option<&str> {
        self.found.first().copied().filter(|_| self.found.len() == 1)
    }

    pub(super) fn shares_name(&self, other: &Self) -> bool {
        file_name(self.file.path) == file_name(other.file.path)
    }
}

pub(super) fn find<'a>(sentences: &'a [Sentence<'a>], index: &Index<'a>) -> Vec<Mention<'a>> {
    let places = sentences
        .iter()
        .flat_map(|sentence| (0..sentence.tokens.len()).map(move |at| (sentence, at)));
    let mention = |(sentence, at): (&'a Sentence<'a>, usize)| {
        let (before, [Token::File(file), after @ ..]) = sentence.tokens.split_at(at) else {
            return None;
        };
        Some(Mention {
            sentence,
            file: *file,
            intent: match intent(sentence, before, after) {
                Intent::Creates if file.line.is_some() => Intent::Touches,
                intent => intent,
            },
            found: index.meant_by(file.path),
            name: file.name.or_else(|| name_before(before)),
        })
    };
    places.filter_map(mention).take(MOST_MENTIONS).collect()
}

/// The name in "`total` in `cart.py`" or "`total` (`cart.py:4`)".
fn name_before<'a>(before: &[Token<'a>]) -> Option<&'a str> {
    match before {
        [.., Token::Code(code), link] if link.is_any("in, at") || *link == Token::Mark('(') => {
            name_in(code)
        }
        _ => None,
    }
}

fn by_verb(token: &Token) -> Option<Intent> {
    [
        (&CREATES, Intent::Creates),
        (&CHANGES, Intent::Changes),
        (&REMOVES, Intent::Removes),
        (&MOVES, Intent::Removes),
    ]
    .into_iter()
    .find_map(|(verbs, intent)| token.is(verbs).then_some(intent))
}

fn is_order(token: &Token) -> bool {
    token.is(&WRITES) || token.is(&MAKES_TARGET) || by_verb(token).is_some()
}

fn intent(sentence: &Sentence, before: &[Token], after: &[Token]) -> Intent {
    let clause = before
        .rsplit(|token| matches!(token, Token::Mark('(' | '-')) || token.is_any("so, but, then"))
        .next()
        .unwrap_or(before);
    let is_left = |tokens: &[Token]| tokens.iter().any(|token| token.is(&NEGATIONS));
    let near = &before[before.len().saturating_sub(4)..];
    if let Some(intent) = marked(after) {
        return intent;
    } else if is_left(clause)
        || is_left(&after[..after.len().min(3)]) && !clause.iter().any(is_order)
    {
        return Intent::Leaves;
    } else if near.iter().chain(before.first()).any(|token| token.is(&LOOKS_TO)) {
        return Intent::Cites;
    }
    let is_filler = |token: &&Token| {
        token.is(&FILLERS)
            || matches!(token, Token::Word(word) if word.parse::<f32>().is_ok())
            || matches!(token, Token::File(_) | Token::Mark(':' | ',' | '|'))
    };
    // Under a heading for tasks, an item that opens with any other word is taken for an order.
    let is_task =
        sentence.statement.nearest.has(Topic::Tasks) && sentence.statement.form == Form::Item;
    let opens_with_verb =
        before.first().is_some_and(|first| matches!(first, Token::Word(_)) && !first.is(&READS));
    let orders = before.iter().any(is_order) || is_task && opens_with_verb;
    let Some(at) = before.iter().rposition(|token| !is_filler(&token)) else {
        return listed_under(sentence, after);
    };
    let (lead, next) = (&before[at], before.get(at + 1));
    // "Prices are added at …" tells what the code does.
    let is_passive =
        before[..at].last().is_some_and(|token| token.is_any("is, are, was, were, gets"));
    if is_passive || next == Some(&Token::Mark(',')) {
        return Intent::Cites;
    } else if next == Some(&Token::Mark(':')) && lead.is_any("changes, changed, modified") {
        return Intent::Touches;
    }
    let is_moved = before.iter().any(|token| token.is(&MOVES) || token.is(&MAKES_TARGET));
    match by_verb(lead) {
        Some(intent) => intent,
        // "Add `a.py` to the list", and "the job writes `out.csv`".
        None if lead.is(&WRITES)
            && (lead.is_any("writes") || after.first().is_some_and(|next| next.is_any("to"))) =>
        {
            Intent::Cites
        }
        // "Add `a.py` cases"
        None if lead.is(&WRITES)
            && matches!(after.first(), Some(next @ Token::Word(_)) if !next.is_any("with, that, which, for, in, and, as, containing, exporting")) =>
        {
            Intent::Touches
        }
        None if lead.is(&WRITES) => Intent::Creates,
        None if near.iter().any(|token| token.is(&CREATES)) => Intent::Touches,
        None if *lead == Token::Mark('→')
            && (is_moved || before.iter().any(|token| matches!(token, Token::File(_)))) =>
        {
            Intent::Touches
        }
        None if orders && lead.is_any("in, to, into, as, under") => Intent::Touches,
        None if lead.is_any("from")
            && before.iter().any(|token| token.is(&REMOVES) || token.is(&MOVES)) =>
        {
            Intent::Touches
        }
        // "Print the rate (`report.py`)"
        None if is_task
            && opens_with_verb
            && *lead == Token::Mark('(')
            && after == [Token::Mark(')')]
            && name_before(before).is_none() =>
        {
            Intent::Touches
        }
        // "In `cart.py`, add …"
        None if before.len() == 1 && lead.is_any("in") && !sentence.statement.describes() => {
            Intent::Touches
        }
        None => Intent::Cites,
    }
}

/// What "(new)", "| Modify |" or "— delete" says of the file before it.
fn marked(after: &[Token]) -> Option<Intent> {
    let [Token::Mark('(' | '|' | '-' | ':'), verb, rest @ ..] = after else { return None };
    let stands_alone =
        rest.first().is_none_or(|next| matches!(next, Token::Mark(_)) || next.is_any("file"));
    by_verb(verb)
        .filter(|_| stands_alone || verb.is_any("existing"))
        .or_else(|| verb.is_any("new").then_some(Intent::Touches))
}

/// The intent of a file that opens its sentence, as in a list of files.
fn listed_under(sentence: &Sentence, after: &[Token]) -> Intent {
    let by_title = |parent: &Statement| {
        let is_title =
            parent.words.len() <= 5 && (parent.form == Form::Heading || parent.body.is_empty());
        let mut intents =
            parent.words.iter().filter_map(|word| by_verb(&Token::Word(word.to_owned())));
        let first = intents
            .next()
            .filter(|_| is_title && parent.words.iter().any(|word| word.starts_with("file")))?;
        if parent.words.has(&NEGATIONS) {
            return Some(Intent::Leaves);
        }
        // "Files to create or modify", and "Files changed", which has the new ones too.
        let is_sure = intents.all(|other| other == first)
            && !parent.words.iter().any(|word| matches!(word, "changed" | "changes" | "modified"));
        Some(if is_sure { first } else { Intent::Touches })
    };
    let statement = sentence.statement;
    let is_model = after
        .iter()
        .take(5)
        .any(|token| token.is(&LOOKS_TO) || token.is_any("reference, is, has, already"));
    let is_step = statement.nearest.has(Topic::Tasks) && !statement.describes() && !is_model;
    sentence.parent.and_then(by_title).unwrap_or(if is_step {
        Intent::Touches
    } else {
        Intent::Cites
    })
}
