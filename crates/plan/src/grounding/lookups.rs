//! The part of a survey that andon can do: whether what a plan creates exists, what uses the things
//! that it removes, and whether anyone opened the files that it changes.

use std::collections::HashSet;

use andon_text::{Phrases, excerpt, list_some, name_words, same_name};

use super::Sources;
use super::definitions::{defined, imports, is_comment};
use super::mentions::{Intent, Mention, REMOVES};
use super::tokens::{Sentence, Token, name_in};
use crate::assessment::{Overlooked, Oversight};
use crate::document::{file_name, is_code_file, is_source_file, language_of, place};
use crate::evidence::{Evidence, Kind, Status};
use crate::terms::names;
use crate::tree::Sighting;

const MOST_NAMES: usize = 40;
const MOST_LISTED: usize = 4;
const MOST_OVERSIGHTS: usize = 8;
/// A name that more files define is a convention, and each has its own.
const MOST_HOMES: usize = 2;

static CREATES: Phrases =
    Phrases::new("create, creates, add, adds, introduce, introduces, write, define, new");
static KINDS: Phrases = Phrases::new(
    "function, helper, class, struct, enum, trait, interface, type, component, hook, utility",
);
static FILLERS: Phrases =
    Phrases::new("a, an, the, new, old, unused, dead, deprecated, legacy, small, shared, pure");
/// Removing one of these leaves the definition where it is.
static USES: Phrases = Phrases::new(
    "call*, import*, usage*, use, uses, reference*, prop, props, param*, argument*, check, field, option, variant*, mock*, re-export*",
);

#[derive(Clone, Copy, PartialEq)]
enum Act {
    Create,
    Remove,
    RemoveFile,
}

/// What a step does to a name, or to the file of that name.
struct Step<'a> {
    line: usize,
    act: Act,
    name: &'a str,
    /// The files that its sentence names.
    files: Vec<&'a str>,
}

pub(super) fn find(
    sentences: &[Sentence],
    evidence: &[Evidence],
    sources: &Sources,
) -> Vec<Oversight> {
    let live =
        sentences.iter().filter(|sentence| !sentence.is_hedged && !sentence.statement.describes());
    let mut steps =
        Vec::from_iter(live.flat_map(|sentence| steps(sentence, sources)).take(MOST_NAMES));
    let is_removed = |mention: &&Mention| {
        mention.intent == Intent::Removes && mention.is_firm() && mention.file.line.is_none()
    };
    let removed = sources.mentions.iter().filter(is_removed).take(MOST_NAMES);
    steps.extend(removed.filter_map(|mention| removed_module(mention, sources)));
    let mut seen = HashSet::new();
    // What a plan both removes and creates, it moves or rewrites.
    let removed =
        Vec::from_iter(steps.iter().filter(|step| step.act == Act::Remove).map(|step| step.name));
    steps.retain(|step| {
        (step.act != Act::Create || !removed.contains(&step.name)) && seen.insert(step.name)
    });
    steps.truncate(MOST_NAMES);

    let sought = Vec::from_iter(steps.iter().map(|step| step.name));
    let sightings = match sought.is_empty() {
        true => Vec::new(),
        false => sources
            .tree
            .lines_naming(&sought, &Vec::from_iter(sources.index.code()))
            .unwrap_or_default(),
    };
    let by_name = steps.iter().filter_map(|step| match step.act {
        Act::Create => existing(step, sentences, &sightings, sources),
        Act::Remove | Act::RemoveFile => users(step, &sightings, sources),
    });
    let mut seen = HashSet::new();
    let by_file = sources
        .mentions
        .iter()
        .filter_map(|mention| existing_file(mention, sources))
        .filter(|found| seen.insert(found.what.clone()));
    by_name.chain(by_file).take(MOST_OVERSIGHTS).chain(unopened(evidence, sources)).collect()
}

fn steps<'a>(sentence: &'a Sentence, sources: &Sources<'a>) -> Vec<Step<'a>> {
    let tokens = &sentence.tokens;
    let step = |at: usize| {
        let (before, [Token::Code(code), after @ ..]) = tokens.split_at(at) else { return None };
        let name = name_in(code)?;
        let is_between = |token: &&Token| {
            token.is(&FILLERS)
                || token.is(&KINDS)
                || token.is_any("and")
                || matches!(token, Token::Code(_) | Token::Mark(','))
        };
        let (lead, between) =
            before.split_at(before.len() - before.iter().rev().take_while(is_between).count());
        let is_member = code.split('(').next().is_some_and(|head| head.contains(['.', ':']));
        // In "remove the `fetchUser` timeout", the name only says which.
        let is_object = after.first().is_none_or(|next| !matches!(next, Token::Word(_)) || next.is(&KINDS) || next.is_any("in, from, to, and, method, constant, entirely, as, since, with, that, which, for"));
        let is_denied = lead
            .iter()
            .rev()
            .take(3)
            .any(|token| token.is_any("not, never, don't, don’t, without"));
        let has_kind = between.iter().chain(after.first()).any(|token| token.is(&KINDS))
            || !code.starts_with(name);
        let is_new = between.iter().any(|token| token.is_any("new"));
        let is_placed = after.first().is_some_and(|token| token.is_any("in")) && code.contains('(');
        let verb = lead.last();
        let creates =
            verb.is_some_and(|verb| verb.is_any("create, creates, introduce, introduces, define"));
        // "Create `cache.py` with a `Cache` class"
        let is_content = verb.is_some_and(|verb| verb.is_any("with, containing"))
            && tokens.iter().any(|token| token.is_any("create, new"));
        let is_made = verb.is_some_and(|verb| verb.is(&CREATES)) || is_new || is_content;
        let act = if !is_object {
            return None;
        } else if !is_member && (creates || is_made && (has_kind || is_placed)) {
            Act::Create
        } else if verb.is_some_and(|verb| verb.is(&REMOVES) || verb.is_any("renam*")) {
            Act::Remove
        } else {
            return None;
        };
        let is_use = after
            .iter()
            .take(if act == Act::Remove { 4 } else { 2 })
            .take_while(|token| !token.is_any("and"))
            .any(|token| token.is(&USES));
        let own = sources
            .mentions
            .iter()
            .filter(|mention| std::ptr::eq(mention.sentence.statement, sentence.statement));
        let files = own.flat_map(|mention| mention.found.iter().copied()).collect();
        (!is_denied && !is_use).then_some(Step { line: sentence.statement.line, act, name, files })
    };
    (0..tokens.len()).filter_map(step).collect()
}

/// A source file that goes away, if no other has its name.
fn removed_module<'a>(mention: &'a Mention, sources: &Sources) -> Option<Step<'a>> {
    let file = mention.only().filter(|file| is_source_file(file))?;
    let module = file_name(file).split('.').next().filter(|module| module.len() >= 3)?;
    let namesakes = sources.index.files().filter(|other| {
        file_name(other).strip_prefix(module).is_some_and(|rest| rest.starts_with('.'))
            && is_source_file(other)
    });
    (namesakes.count() == 1).then(|| Step {
        line: mention.line(),
        act: Act::RemoveFile,
        name: module,
        files: vec![file],
    })
}

fn is_mentioned(file: &str, sources: &Sources) -> bool {
    sources.mentions.iter().any(|mention| mention.found.contains(&file))
}

fn places(sightings: &[&Sighting]) -> String {
    let places = sightings.iter().map(|sighting| place(&sighting.path, Some(sighting.line)));
    list_some(places, MOST_LISTED, "more")
}

fn existing(
    step: &Step,
    sentences: &[Sentence],
    sightings: &[Sighting],
    sources: &Sources,
) -> Option<Oversight> {
    // A single word is too likely to have two meanings, unless it is spelled the same.
    let is_same = |other: &str| {
        other == step.name
            || name_words(other).len() > 1
                && same_name(other, step.name)
                && other.starts_with(char::is_uppercase)
                    == step.name.starts_with(char::is_uppercase)
    };

    let languages = Vec::from_iter(
        sources
            .mentions
            .iter()
            .map(|mention| mention.file.path)
            .filter(|path| is_code_file(path))
            .map(language_of),
    );
    // Each program has its own `main`, and each Go package its own short names.
    let is_local = |path: &str| {
        step.name == "main" || path.ends_with(".go") && name_words(step.name).len() == 1
    };
    let defines = |sighting: &&Sighting| {
        is_source_file(&sighting.path)
            && !is_local(&sighting.path)
            && (languages.is_empty() || languages.contains(&language_of(&sighting.path)))
            && !sighting.text.starts_with(char::is_whitespace)
            && defined(&sighting.text).is_some_and(is_same)
    };
    let homes = Vec::from_iter(sightings.iter().filter(defines));
    // A plan that names the file, and speaks of the name again, is moving or replacing it.
    let mut tokens = sentences
        .iter()
        .filter(|other| other.statement.line != step.line)
        .flat_map(|other| &other.tokens);
    let is_discussed =
        tokens.any(|token| matches!(token, Token::Code(code) if name_in(code) == Some(step.name)));
    let is_known = |home: &&Sighting| {
        is_discussed && is_mentioned(&home.path, sources)
            || sources.history.edited.contains(&home.path)
    };
    ((1..=MOST_HOMES).contains(&homes.len()) && !homes.iter().any(is_known)).then(|| Oversight {
        line: step.line,
        kind: Overlooked::Exists,
        what: format!("creates `{}`, which already exists at {}", step.name, places(&homes)),
    })
}

fn existing_file(mention: &Mention, sources: &Sources) -> Option<Oversight> {
    let file = mention.only().filter(|file| *file == mention.file.path && is_code_file(file))?;
    let is_new = mention.intent == Intent::Creates
        && mention.is_firm()
        && mention.file.line.is_none()
        && !mention.sentence.statement.describes();
    // A plan that speaks of the file in any other way knows that it is there.
    let knows = |other: &Mention| {
        other.found.contains(&file)
            && (other.file.line.is_some()
                || matches!(other.intent, Intent::Changes | Intent::Removes))
    };
    (is_new && !sources.history.has_opened(file) && !sources.mentions.iter().any(knows)).then(
        || Oversight {
            line: mention.line(),
            kind: Overlooked::Exists,
            what: format!("creates {}, which already exists", excerpt(file, 100)),
        },
    )
}

fn users(step: &Step, sightings: &[Sighting], sources: &Sources) -> Option<Oversight> {
    let live = || sightings.iter().filter(|sighting| !is_comment(&sighting.text));
    let (what, uses): (String, Vec<&Sighting>) = if step.act == Act::RemoveFile {
        let what = excerpt(step.files.first()?, 100);
        (what, live().filter(|sighting| imports(&sighting.text, step.name)).collect())
    } else {
        let mut homes = live().filter(|sighting| defined(&sighting.text) == Some(step.name));
        let home = homes.next().filter(|_| homes.next().is_none())?;
        // "Remove `total` from `report.py`" takes out one use, unless it is defined there.
        let is_home = if step.files.is_empty() {
            is_mentioned(&home.path, sources) || name_words(step.name).len() > 1
        } else {
            step.files.contains(&home.path.as_str())
        };
        let uses = live().filter(|sighting| {
            is_home
                && sighting.path != home.path
                && names(&sighting.text).any(|name| name == step.name)
        });
        (format!("`{}`", step.name), uses.collect())
    };
    let mut missed =
        Vec::from_iter(uses.into_iter().filter(|sighting| !is_mentioned(&sighting.path, sources)));
    missed.dedup_by_key(|sighting| &sighting.path);
    (!missed.is_empty()).then(|| Oversight {
        line: step.line,
        kind: Overlooked::Callers,
        what: format!(
            "removes or renames {what}, and does not mention its use at {}",
            places(&missed)
        ),
    })
}

fn unopened(evidence: &[Evidence], sources: &Sources) -> Option<Oversight> {
    let is_quoted = |file: &str| {
        evidence.iter().any(|item| {
            item.kind == Kind::Output
                && item.status == Status::Confirmed
                && item.detail.contains(file)
        })
    };
    // Whoever cites a line of a file has seen it.
    let is_cited = |file: &str| {
        sources
            .mentions
            .iter()
            .any(|other| other.found.contains(&file) && other.file.line.is_some())
    };
    let changed = sources.mentions.iter().filter(|mention| {
        mention.is_firm()
            && matches!(mention.intent, Intent::Changes | Intent::Touches)
            && !mention.sentence.statement.describes()
    });
    let mut seen = HashSet::new();
    let files = changed.filter_map(|mention| Some((mention.line(), mention.only()?)));
    let files = Vec::from_iter(files.filter(|(_, file)| {
        is_source_file(file)
            && seen.insert(*file)
            && sources.history.never_opened(file)
            && !is_quoted(file)
            && !is_cited(file)
    }));
    let line = files.first()?.0;
    let names = list_some(files.iter().map(|(_, file)| excerpt(file, 100)), MOST_LISTED, "more");
    Some(Oversight {
        line,
        kind: Overlooked::Unopened,
        what: format!("changes {names}, which nobody has opened in this session"),
    })
}
