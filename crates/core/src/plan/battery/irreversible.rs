//! What in a plan cannot be undone. A failed dimension blocks only then, so this stays narrow:
//! it takes an act that the plan itself will carry out, not a mention.

use std::collections::HashSet;

use super::options::{DesignOption, Verdict};
use super::quote;
use crate::globs::Globs;
use crate::plan::assessment::Irreversible;
use crate::plan::document::{Document, Form, Phrases, Statement, Topic, Words, starts_as_work};
use crate::plan::evidence::Evidence;
use crate::text::excerpt;

const MOST_REASONS: usize = 5;
/// How many words may stand between a verb and its object.
const REACH: usize = 6;
const SCHEMA: &str = "changes a database schema";

/// One of `verbs`, soon followed by one of `objects`, in a sentence with nothing from `unless`.
struct Act {
    why: &'static str,
    verbs: Option<Phrases>,
    objects: Phrases,
    unless: Phrases,
    /// Whether the objects have other meanings, in a plan with no database.
    needs_database: bool,
}

const fn act(
    why: &'static str,
    verbs: &'static str,
    objects: &'static str,
    unless: &'static str,
) -> Act {
    let verbs = if verbs.is_empty() { None } else { Some(Phrases::new(verbs)) };
    Act {
        why,
        verbs,
        objects: Phrases::new(objects),
        unless: Phrases::new(unless),
        needs_database: false,
    }
}

const fn in_database(mut act: Act) -> Act {
    act.needs_database = true;
    act
}

const CHANGES: &str =
    "add, adds, adding, new, create, creates, drop, drops, dropping, remove, removes,
    rename, renames, alter, alters, change, changes, modify, update, updates, extend, extends,
    split, merge, widen, introduce, introduces, bump, delete, replace";

static ACTS: [Act; 11] = [
    act(
        "adds a migration",
        "add, adds, adding, create, creates, write, writes, generate, run, apply, new, ship, needs,
        requires, implement, implemented, update, include, includes",
        "migration, migrations",
        "migration guide*, migration note*, migration doc*, migration path, migration plan,
        migration section, migration instructions, migration checklist, readme, changelog, test,
        tests, after migration, after the migration, during migration, during the migration",
    ),
    act(
        "migrates a schema or its data",
        "",
        "schema migration*, data migration*, database migration*, db migration*, sql migration*,
        one time migration, prisma migrate, alembic revision, alembic upgrade, makemigrations,
        db migrate, migrations add, generate migration, drizzle kit generate, drizzle kit push,
        マイグレーション*, 数据迁移*, 마이그레이션*",
        "test, tests",
    ),
    act(
        "migrates stored data",
        "migrate, migrates, migrating, backfill, backfills, convert, rewrite, re encrypt, rehash",
        "existing data, existing rows, existing records, existing users, existing accounts,
        stored, persisted, saved, user data, customer data, legacy data, production data, database",
        "test, tests, fixture*, mock*",
    ),
    in_database(act(
        "migrates stored data",
        "migrate, migrates, backfill, backfills",
        "data, rows, records, column*, table*, existing",
        "test, tests, fixture*, mock*, component*, hook*",
    )),
    in_database(act(
        SCHEMA,
        CHANGES,
        "column, columns, table, tables, foreign key, primary key, unique constraint, unique index",
        "ui, css, grid, layout, component*, page, view, header*, render*, display*, show*, html,
        markdown, readme, md, doc, docs, tsx, jsx, vue, csv, report, sort*, driven, test, tests,
        lookup table, hash table, routing table, of contents, summary, comparison, row, rows",
    )),
    in_database(act(
        SCHEMA,
        CHANGES,
        "schema",
        "json, zod, openapi, graphql, validation, form, config*, tool, yaml, request, response,
        input, output, test, tests, doc, docs",
    )),
    act(
        "destroys data",
        "delete, deletes, deleting, purge, purges, wipe, wipes, erase, erases, truncate, truncates,
        drop, drops, destroy, destroys, prune, permanently remove",
        "database, bucket, buckets, backups, user data, customer data, production data, all data,
        existing data, old data, stored data, records, accounts, all rows, old rows, existing rows,
        duplicate rows, orphaned rows, rows from, rows older, rows where, production",
        "test, tests, fixture*, mock*, temp, temporary, cache*, in memory, soft, button, dialog,
        dependency, import*, code, ui",
    ),
    act(
        "breaks a public interface or a stored format",
        "remove, removes, removing, drop, drops, delete, rename, renames, break, breaks, change,
        changes, replace, replaces, retire",
        "public api, public apis, public endpoint*, public interface, api endpoint*, v1 endpoint*,
        v1 api, api v1, wire format, wire protocol, file format, on disk format, storage format,
        serialization format, stored format, backward compatibility, backwards compatibility",
        "internal, private, test, tests, additive, compatible, doc, docs",
    ),
    act(
        "breaks a public interface or a stored format",
        "",
        "breaking change, breaking api change, backward incompatible, backwards incompatible",
        "classification, detect*, check*, review, any, risk, upstream, low, 0",
    ),
    act(
        "moves the ownership of state",
        "move, moves, moving, transfer, transfers, shift, shifts, hand, becomes, switch",
        "ownership, source of truth, system of record",
        "borrow*, closure, thread, doc, docs, readme, md, codeowners, constant*",
    ),
    act(
        "says that it cannot be undone",
        "",
        "is irreversible, are irreversible, irreversible yes, irreversible true, reversible no,
        cannot be undone, cant be undone, cannot be rolled back, cannot be reversed, one way door",
        "dialog, modal, warning, confirm*, prompt, message",
    ),
];

/// Statements that change a database in any language, in prose or in code.
static SQL: Phrases = Phrases::new(
    "alter table, drop table, drop column, drop database, drop schema, create table,
    truncate table, add_column, remove_column, drop_column, rename_column, create_table,
    drop_table, addcolumn, createtable, definetable, pgtable, sqlitetable",
);
static DATABASE: Phrases = Phrases::new(
    "database*, db, sql, sqlite, postgres*, mysql, mariadb, prisma, drizzle, alembic, sqlalchemy,
    activerecord, django, supabase, convex, mongo*, dynamodb, orm, ef core, migration, migrations,
    nullable, not null, foreign key, backfill*, varchar",
);
static NEGATION: Phrases = Phrases::new(
    "no, not, non, never, without, none, nor, neither, nothing, zero, dont, doesnt, wont, isnt,
    avoid*, instead of, rather than, skip*, if, whether, would, might, already, currently,
    previously",
);
static DENIAL: Phrases = Phrases::new(
    "not needed, not required, not necessary, unnecessary, isnt needed, none, n a, unchanged,
    out of scope, deferred, not planned, not part, stays, already exists, 不要*",
);
static INTENT: Phrases =
    Phrases::new("will, this plan, this change, this pr, we need, we must, need to, we add");
static ONLY_READS: Phrases = Phrases::new(
    "read, see, follow*, like, mirror*, refer*, check, inspect, review, look, grep, rg, cat",
);

pub fn find(
    document: &Document,
    options: &[DesignOption],
    evidence: &[Evidence],
    paths: &Globs,
) -> Vec<Irreversible> {
    let rejected = options.iter().filter(|o| o.verdict == Verdict::Rejected && !o.in_passing);
    let mut not_planned: HashSet<usize> = rejected.flat_map(|o| o.lines.clone()).collect();
    not_planned.extend(evidence.iter().map(|item| item.line));
    let has_database = document.statements.iter().any(|s| s.words.has(&DATABASE));

    let title = Words::new(&document.title);
    let by_title = act_in(&title, has_database).map(|why| (why, document.title.as_str()));
    let mut reasons: Vec<(&str, Irreversible)> = Vec::new();
    let mut add = |kind, line, why| {
        if reasons.len() < MOST_REASONS && reasons.iter().all(|(known, _)| *known != kind) {
            reasons.push((kind, Irreversible { line, why }));
        }
    };
    let mut seen_paths = HashSet::new();
    let planned = |s: &&Statement| is_planned(s) && !not_planned.contains(&s.line);
    for statement in document.statements.iter().filter(planned) {
        for sentence in statement.sentences() {
            let words = Words::new(sentence);
            if !is_intended(statement, sentence, &words) {
                continue;
            }
            let in_prose = || act_in(&words, has_database).filter(|_| statement.form != Form::Code);
            if let Some(why) = sql_in(statement, sentence, &words).or_else(in_prose) {
                add(why, statement.line, format!("{why} ({})", quote(sentence)));
            }
            if paths.is_empty() || statement.form == Form::Code {
                continue;
            }
            for path in changed_paths(sentence, &words).filter(|path| seen_paths.insert(*path)) {
                if let Some(pattern) = paths.matching(path) {
                    let path = excerpt(path, 80);
                    let why =
                        format!("changes {path}, which is listed as irreversible (`{pattern}`)");
                    add(pattern, statement.line, why);
                }
            }
        }
    }
    if let Some((why, title)) = by_title {
        add(why, document.title_line, format!("{why} ({})", quote(title)));
    }
    reasons.into_iter().map(|(_, reason)| reason).collect()
}

fn is_planned(statement: &Statement) -> bool {
    use Topic::*;
    let aside = [Contingency, Disproof, Hypothesis, Tests, Verification, Expected];
    // "Database migration" over "None." is a template's heading, not a plan to migrate.
    let orders = statement.form == Form::Heading && starts_as_work(&statement.words);
    (statement.filled || orders) && !statement.is_set_aside() && !statement.nearest.has_any(&aside)
}

/// Where a plan describes what exists, a sentence has to say that it is about the work.
fn is_intended(statement: &Statement, sentence: &str, words: &Words) -> bool {
    let orders = || starts_as_work(words) || starts_as_work(&Words::new(label_aside(sentence)));
    let meant = || statement.form != Form::Code && (orders() || words.has(&INTENT));
    !sentence.ends_with('?') && (!statement.describes() || meant())
}

fn label_aside(sentence: &str) -> &str {
    sentence.split_once(':').map_or(sentence, |(_, rest)| rest)
}

fn sql_in(statement: &Statement, sentence: &str, words: &Words) -> Option<&'static str> {
    let at = words.positions(&SQL).next();
    // In lower-case prose, "create table" may be about a page.
    let is_code = || {
        statement.form == Form::Code
            || ["TABLE", "DROP ", "_column", "_table"].iter().any(|mark| sentence.contains(mark))
    };
    if at.is_some_and(|at| is_code() && !is_denied(words, at, at)) {
        return Some(SCHEMA);
    }
    let deletes = sentence.contains("DELETE FROM ") && !sentence.contains(['?', '$']);
    ((deletes || sentence.contains("TRUNCATE ")) && !words.has(&NEGATION))
        .then_some("destroys data")
}

fn act_in(words: &Words, has_database: bool) -> Option<&'static str> {
    let is_done = |act: &&Act| {
        let done_to = |object: usize| {
            let verb = match &act.verbs {
                Some(verbs) => {
                    (object.saturating_sub(REACH)..object).find(|&at| words.has_at(at, verbs))
                }
                None => Some(object),
            };
            verb.is_some_and(|verb| !is_denied(words, verb, object))
        };
        words.positions(&act.objects).any(done_to) && !words.has(&act.unless)
    };
    ACTS.iter().filter(|act| has_database || !act.needs_database).find(is_done).map(|act| act.why)
}

/// Whether the act from `verb` to `object` is negated, hypothetical or said not to be needed.
fn is_denied(words: &Words, verb: usize, object: usize) -> bool {
    let negates = |at| words.has_at(at, &NEGATION) && !words.has_at(at, &NOT_A_NEGATION);
    let answered_no = words.len() <= object + 4 && words.iter().last() == Some("no");
    (verb.saturating_sub(REACH)..object).any(negates)
        || (object + 1..=object + REACH).any(|at| words.has_at(at, &DENIAL))
        || answered_no
}

static NOT_A_NEGATION: Phrases = Phrases::new("not null, non null*, no longer, zero downtime");

/// Any word may be a listed path, such as `Dockerfile`, so long as it is set off like one.
fn changed_paths<'a>(sentence: &'a str, words: &Words) -> impl Iterator<Item = &'a str> {
    let leaves_alone = !starts_as_work(words)
        && (words.starts_with(&ONLY_READS) || words.has(&NEGATION) || words.has(&DENIAL));
    let sentence = if leaves_alone { "" } else { sentence };
    let spans = sentence.split('`').skip(1).step_by(2);
    let with_folder = sentence.split(' ').filter(|word| word.contains('/') && !word.contains('`'));
    let others = spans.chain(with_folder).map(|word| word.trim_end_matches([',', '.', ':', ')']));
    let others = others.filter(|word| word.len() <= 260 && !word.contains(' '));
    crate::plan::document::paths(sentence).chain(others)
}
