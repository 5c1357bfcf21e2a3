//! What in a plan cannot be undone. A failed dimension blocks only then, so this stays narrow:
//! it takes an act that the plan itself will carry out, not a mention.

mod acts;
mod database;

use std::collections::HashSet;

use andon_text::{Globs, Phrases, Words, excerpt, listed};

use self::database::{DISPLAY, Database};
use super::options::{DesignOption, Verdict};
use super::quote;
use crate::assessment::Irreversible;
use crate::document::{Document, Form, LONGEST_PATH, Statement, Topic, paths, starts_as_work};
use crate::evidence::{Evidence, Kind};

const MOST_REASONS: usize = 5;
/// In bytes. The rest of a longer one is data.
const LONGEST_SENTENCE: usize = 4000;

static INTENT: Phrases = Phrases::new(
    "will, this plan, this change, this pr, this adds, we need, we must, need to, we add",
);
static ONLY_READS: Phrases = Phrases::new(
    "read, see, follow*, like, mirror*, refer*, check, inspect, review, look, grep, rg, cat, leave,
    keep, use, reuse, pattern*",
);
/// In "Edit a.py without touching b.py", only the first path is changed.
static ENDS_CHANGED_PATHS: Phrases = Phrases::new(
    "* without *, * not *, * like *, * see *, (see *, * following *, * as in *, * leave *",
);

/// The first reason of each kind, with those that only add last.
pub(crate) fn find(
    document: &Document,
    options: &[DesignOption],
    evidence: &[Evidence],
    irreversible_paths: &Globs,
) -> Vec<Irreversible> {
    let rejected =
        options.iter().filter(|option| option.verdict == Verdict::Rejected && !option.in_passing);
    let mut skipped: HashSet<usize> = rejected.flat_map(|option| option.lines.clone()).collect();
    skipped
        .extend(evidence.iter().filter(|item| item.kind != Kind::Citation).map(|item| item.line));
    let in_plan = Database::in_plan(document);

    let (mut reasons, mut kinds) = (Vec::new(), HashSet::new());
    let mut add = |kind, line, why| {
        if kinds.insert(kind) {
            reasons.push((kind, line, why));
        }
    };
    let mut open: Vec<&Statement> = Vec::new();
    let quoting = |why: &str, text: &str| format!("{why} ({})", quote(text));
    let mut seen_paths = HashSet::new();
    let live =
        |statement: &&Statement| !statement.is_set_aside() && !skipped.contains(&statement.line);
    for statement in document.statements.iter().filter(live) {
        let (line, is_prose) = (statement.line, statement.form != Form::Code);
        open.retain(|parent| parent.depth < statement.depth);
        open.push(statement);
        let database = in_plan.at(&open);
        for sentence in statement.sentences() {
            let sentence = &sentence[..sentence.floor_char_boundary(LONGEST_SENTENCE)];
            let words = Words::new(sentence);
            if is_prose && statement.filled && acts::is_declaration(&words) {
                add(acts::DECLARED, line, quoting(acts::DECLARED, sentence));
            }
            if !is_planned(statement, sentence, &words) {
                continue;
            }
            if let Some(why) = act_in(statement, sentence, &words, database) {
                add(why, line, quoting(why, sentence));
            }
            let changed = changed_paths(sentence, &words).filter(|_| is_prose);
            for path in changed.filter(|path| seen_paths.insert(*path)) {
                if let Some(pattern) = irreversible_paths.matching(path) {
                    let path = excerpt(path, 80);
                    let why =
                        format!("changes {path}, which is listed as irreversible (`{pattern}`)");
                    add(pattern, line, why);
                } else if let Some(why) = act_on_file(path) {
                    add(why, line, quoting(why, path));
                }
            }
        }
    }
    // Each library has its own name for the call that declares a table.
    for [above, call] in document.statements.array_windows().filter(|[_, call]| live(&call)) {
        let is_in_schema =
            || [above, call].iter().any(|near| near.words.iter().any(|word| word == "schema"));
        if call.form == Form::Code
            && call.text.contains("Table(")
            && !call.describes()
            && is_in_schema()
            && !call.words.has(&DISPLAY)
        {
            add(acts::ADDS, call.line, quoting(acts::ADDS, &call.text));
        }
    }
    let title = Words::new(&document.title);
    let database = if in_plan == Database::InPlan {
        Database::Here
    } else {
        in_plan.in_sentence(&document.title, &title)
    };
    if let Some(why) = acts::in_prose(&document.title, &title, database) {
        add(why, document.title_line, quoting(why, &document.title));
    }
    // A migration is taken to do what the plan spells out elsewhere.
    let adds = kinds.contains(acts::ADDS);
    let reason = |(kind, line, why)| Irreversible {
        line,
        why,
        only_adds: kind == acts::ADDS || adds && acts::is_vague(kind),
    };
    let mut reasons = Vec::from_iter(reasons.into_iter().map(reason));
    reasons.sort_by_key(|reason| reason.only_adds);
    reasons.truncate(MOST_REASONS);
    reasons
}

/// Whether the sentence is about the work, and not about what exists, is tested or might happen.
fn is_planned(statement: &Statement, sentence: &str, words: &Words) -> bool {
    use Topic::*;
    let nearest = statement.nearest;
    let aside =
        nearest.has_any(&[Contingency, Disproof, Hypothesis, Tests, Verification, Expected]);
    let meant = || {
        let unlabelled = sentence.split_once(':').map_or(sentence, |(_, rest)| rest);
        let orders = starts_as_work(words) || starts_as_work(&Words::new(unlabelled));
        statement.form != Form::Code && (orders || words.has(&INTENT))
    };
    (statement.filled || matches!(statement.form, Form::Heading | Form::Code))
        && (!aside || nearest.has(Tasks))
        && !sentence.ends_with('?')
        && (!statement.describes() || meant())
}

fn act_in(
    statement: &Statement,
    sentence: &str,
    words: &Words,
    database: Database,
) -> Option<&'static str> {
    let is_code = statement.form == Form::Code;
    let sql = acts::in_sql(sentence, words, is_code);
    // "Database migration" over "None." is a template's heading, not a plan to migrate.
    if sql.is_some() || is_code || !(statement.filled || starts_as_work(words)) {
        return sql;
    }
    let database = database.in_sentence(sentence, words);
    if sentence.trim_start_matches(['*', '_']).starts_with("BREAKING")
        && !statement.body.is_empty()
        && !words.has(&acts::NEGATION)
    {
        return Some(acts::BREAKING);
    }
    let by_section = [(Topic::Schema, acts::SCHEMA), (Topic::Breaking, acts::BREAKING)];
    // A route is no act: `DELETE /accounts/{id}`.
    let is_route = sentence.contains("DELETE /") || sentence.contains("DELETE` ");
    acts::in_prose(sentence, words, database).filter(|_| !is_route).or_else(|| {
        let (_, why) = by_section.into_iter().find(|(topic, _)| statement.nearest.has(*topic))?;
        (starts_as_work(words) && !words.has(&acts::NEGATION)).then_some(why)
    })
}

/// The act that changing `path` amounts to, if it is a migration or a schema file.
fn act_on_file(path: &str) -> Option<&'static str> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is_numbered = name.trim_start_matches('V').starts_with(|c: char| c.is_ascii_digit());
    let holds_migrations = folder.to_lowercase().contains("migrat") || folder.contains("alembic");
    if holds_migrations && (is_numbered || name.ends_with(".sql")) && !name.ends_with(".md") {
        return Some(acts::MIGRATION);
    }
    listed("schema.prisma, schema.rb, schema.sql", name).then_some(acts::SCHEMA)
}

/// The paths that a sentence says will change. Any word in backticks counts, such as `Dockerfile`.
fn changed_paths<'a>(sentence: &'a str, words: &Words) -> impl Iterator<Item = &'a str> {
    let leaves_alone = !starts_as_work(words)
        && (words.starts_with(&ONLY_READS)
            || words.has(&acts::NEGATION)
            || words.has(&acts::DENIAL));
    let end = ENDS_CHANGED_PATHS.iter().filter_map(|aside| sentence.find(aside)).min();
    let sentence = if leaves_alone { "" } else { &sentence[..end.unwrap_or(sentence.len())] };
    let spans = sentence.split('`').skip(1).step_by(2);
    let with_folder = sentence.split(' ').filter(|word| word.contains('/') && !word.contains('`'));
    let others = spans.chain(with_folder).map(|word| word.trim_end_matches([',', '.', ':', ')']));
    paths(sentence).chain(others.filter(|word| word.len() <= LONGEST_PATH && !word.contains(' ')))
}

#[cfg(test)]
mod tests;
