//! The acts that cannot be undone, and how to tell one in a sentence.

use andon_text::{Phrases, Words, listed};

use super::database::{self, Database};

/// How many words may stand between a verb and its object.
const REACH: usize = 6;

pub(crate) const MIGRATION: &str = "adds a migration";
pub(crate) const SCHEMA: &str = "changes a database schema";
pub(crate) const ADDS: &str = "adds a table or a column";
const RESHAPES: &str = "drops or alters a table or a column";
pub(crate) const BREAKING: &str = "breaks a public interface or a stored format";
pub(crate) const DECLARED: &str = "says that it cannot be undone";
const MIGRATES: &str = "migrates a schema or its data";
const DATA: &str = "migrates stored data";
const DESTROYS: &str = "destroys data";
const UNREADABLE: &str = "writes a format that older releases cannot read";
const OWNERSHIP: &str = "moves the ownership of state";

/// One of `verbs` soon followed by one of `objects`, in a sentence with nothing from `unless`.
struct Act {
    why: &'static str,
    /// `None` if the object alone names the act.
    verbs: Option<Phrases>,
    objects: Phrases,
    unless: Phrases,
    needs: Needs,
}

/// What else must hold, for an act whose verb and object are too common by themselves.
enum Needs {
    Nothing,
    /// The plan has a database.
    Database,
    /// The sentence, or the section that it stands in, is about a database.
    DatabaseHere,
    /// The sentence also has one of these.
    Mention(Phrases),
}

type List = &'static str;

const fn act(why: &'static str, needs: Needs, verbs: List, objects: List, unless: List) -> Act {
    let verbs = if verbs.is_empty() { None } else { Some(Phrases::new(verbs)) };
    Act { why, verbs, objects: Phrases::new(objects), unless: Phrases::new(unless), needs }
}

const fn mention(subjects: List) -> Needs {
    Needs::Mention(Phrases::new(subjects))
}

const REMOVES: &str = "remove, removes, drop, drops, delete, rename, renames, retire, sunset";
const CHANGES: &str = "add, adds, adding, new, create, creates, drop, drops, dropping, remove,
    removes, rename, renames, alter, alters, change, changes, modify, update, updates, extend,
    extends, split, merge, widen, introduce, introduces, bump, delete, replace, migrate";
const DELETES: &str = "delete, deletes, deleting, purge, purges, wipe, wipes, erase, erases,
    truncate, truncates, drop, drops, destroy, destroys, prune, permanently remove";
const NO_DATA: &str =
    "temp, temporary, cache*, in memory, soft, button, dialog, dependency, import*,
    code, ui, endpoint*, route*, allow*, can, down, css, header, blank, empty, csv, client, helper*,
    dataframe, view, display*, src, py, ts, tsx, js, rs, scratch, local database, local db,
    dev database, fresh database";
const TABLE_PARTS: &str =
    "column, columns, table, tables, foreign key, primary key, unique constraint, unique index";
const NO_DATABASE: &str =
    "ui, css, grid, layout, component*, page, view, header*, render*, display*,
    show*, html, markdown, readme, md, doc, docs, tsx, jsx, vue, csv, report, sortable, driven,
    dashboard, lookup table, hash table, routing table, of contents, summary, comparison, a row,
    query, formatter, widget, prop, props, cli, frontend";
const STORES: &str = "database, db, postgres*, mysql, sqlite, redis, server, backend, service,
    state, store";
const OLDER_READERS: &str = "older release*, older version*, older client*, older build*,
    older binar*, old release*, old version*, old client*, old binar*, previous release*,
    previous version*, earlier release*, earlier version*, prior version*, prior release*,
    and earlier, or earlier, and older, or older";
const ABOUT_MIGRATING: &str = "migration guide*, migration note*, migration doc*, migration path,
    migration plan, migration section, migration instructions, migration checklist, codemod*,
    readme, changelog, after migration, after the migration, during migration,
    during the migration, for the migration, of the migration";

/// Each row gives the reason and what else it needs, and then the verbs, objects and exceptions.
#[rustfmt::skip]
static ACTS: [Act; 37] = [
    act(DESTROYS, mention("mongo*, firestore"), "drop, drops", "collection, collections", "cache*"),
    act(RESHAPES, Needs::DatabaseHere,
        "drop, drops, dropping, remove, removes, rename, renames, alter, alters, split, merge, widen,
        delete, recreate, rebuild",
        TABLE_PARTS,
        NO_DATABASE),
    act(ADDS, Needs::DatabaseHere,
        "add, adds, adding, new, create, creates, extend, extends, introduce, introduces",
        TABLE_PARTS,
        NO_DATABASE),
    act(UNREADABLE, mention(OLDER_READERS),
        "",
        "cannot read, cannot open, cannot load, cannot parse, cant read, cant open, cant load,
        cant parse, not be able to, wont be able to, unable to, will not read, will not open,
        will not load, wont read, wont open, wont load, fail to read, fail to open, fail to load,
        fail to parse, no longer read, no longer open, no longer be able, unreadable, not readable,
        not be readable, cannot be read, cannot be opened, cannot be loaded, cant be read,
        cant be opened, cant be loaded",
        "bug, fix*, risk, otherwise, unless, avoid*"),
    act(UNREADABLE, mention("file, files, format, data, saves, database, state"),
        "", "no downgrade, cannot downgrade, downgrading will, not forward compatible", "bug, fix*"),
    act(DESTROYS, Needs::Database,
        DELETES, "records, rows, older than, old data, uploads", NO_DATA),
    act(DESTROYS, mention("s3, gcs, storage, production, prod"),
        DELETES, "bucket, buckets, objects, uploads", NO_DATA),
    act(MIGRATION, Needs::Nothing,
        "add, adds, adding, create, creates, write, writes, generate",
        "migration, migrations",
        ABOUT_MIGRATING),
    act(MIGRATION, Needs::Database,
        "run, apply, new, ship, needs, requires, include, includes, implement",
        "migration, migrations",
        ABOUT_MIGRATING),
    act(MIGRATES, Needs::Nothing,
        "",
        "schema migration*, data migration*, database migration*, db migration*,
        sql migration*, one time migration, prisma migrate, alembic revision, alembic upgrade,
        makemigrations, manage py migrate, rails g migration, flyway migrate, db migrate,
        migrations add, drizzle kit generate, drizzle kit push, マイグレーション*, 数据迁移*, 마이그레이션*",
        ABOUT_MIGRATING),
    act(DATA, Needs::Nothing,
        "migrate, migrates, migrating, backfill, backfills, convert, rewrite, re encrypt,
        rehash",
        "existing data, existing rows, existing records, existing users, existing accounts,
        stored, persisted, saved, user data, customer data, legacy data, production data,
        database",
        "client, driver, layer, component*, typescript"),
    act(DATA, Needs::Database,
        "migrate, migrates, backfill, backfills",
        "data, rows, records, column*, table*",
        "component*, hook*"),
    act(SCHEMA, Needs::DatabaseHere, CHANGES, TABLE_PARTS, NO_DATABASE),
    act(SCHEMA, Needs::DatabaseHere,
        CHANGES,
        "schema",
        "json, zod, openapi, graphql, validation, form, config*, tool, yaml, request, response,
        input, output, doc, docs"),
    act(SCHEMA, Needs::Nothing,
        CHANGES, "database schema, db schema, database table*, database column*", "doc, docs"),
    act(DESTROYS, Needs::Nothing,
        DELETES,
        "database, backups, user data, customer data, production data, all data, existing data,
        stored data, all records, all rows, accounts, customer records, user records",
        NO_DATA),
    act(BREAKING, Needs::Nothing,
        "remove, removes, removing, drop, drops, delete, rename, renames, break, breaks,
        change, changes, replace, replaces, retire",
        "public api, public apis, public endpoint*, public interface, v1 api, wire format,
        wire protocol, file format, on disk format, storage format, serialization format,
        stored format, backward compatibility, backwards compatibility",
        "internal, private, additive, compatible, doc, docs, preserv*, keep*, maintain*, same,
        behind, log"),
    act(BREAKING, Needs::Nothing,
        "remove, removes, retire, retires, rename, renames",
        "endpoint, endpoints",
        "internal, private, unused, debug, from, in, doc, docs, call*, alias*, around, on, for"),
    act(BREAKING, Needs::Nothing,
        "",
        "breaking change, breaking api change, backward incompatible, backwards incompatible,
        not backward compatible, not backwards compatible, major version bump",
        "detect*, check*, review, any, risk, upstream, low, 0"),
    act(OWNERSHIP, mention(STORES),
        "move, moves, moving, transfer, transfers, shift, shifts, hand, becomes, switch",
        "ownership, system of record",
        "borrow*, closure, thread, doc, docs, readme, md, codeowners, constant*, struct,
        buffer"),
    act(DATA, Needs::Nothing,
        "", "one off backfill, one time backfill, backfill script, backfill job", ""),
    act(DATA, Needs::Nothing,
        "backfill, backfills", "existing, all, every", "doc*, changelog, type*, comment*"),
    act(DATA, Needs::Nothing,
        "move, moves, migrate, migrates",
        "to postgres*, to mysql, to mongo*, to sqlite, to dynamodb",
        "ci, driver, client, query, queries, logic, code"),
    act(ADDS, mention("table, tables"),
        "add, adds",
        "nullable, not null, index on, index to",
        "prop, props, component*, row index"),
    act(SCHEMA, mention("prisma, django model, sqlalchemy, activerecord"),
        "add, adds, remove, removes, rename, drop",
        "field, fields",
        "form, query, select, client, serializer, admin"),
    act(RESHAPES, Needs::Nothing,
        "make, makes", "not null", "sure, check*, assert*, pointer, is not null"),
    act(DESTROYS, Needs::Nothing,
        "delete, deletes, purge, purges, wipe, wipes",
        "in production, from production",
        "log*, flag*, cache*, temp*, code, build*, bundle, can, allow*"),
    act(DESTROYS, Needs::Database,
        "truncate, truncates, wipe, wipes, empty",
        "table, tables",
        "cell*, text, long, name*, title*, width, ui, display*, state, temp*"),
    act(DESTROYS, Needs::Nothing,
        "run", "terraform destroy, pulumi destroy, flushall, dropdb", "local*, sandbox, scratch"),
    act(BREAKING, mention("method*, function*, export*, field*, endpoint*, parameter*"),
        REMOVES,
        "public, from the public, from the api, in the api response",
        "internal, private, unused, folder, directory, key, modifier, visibility, keep*,
        api client, doc*"),
    act(BREAKING, Needs::Nothing,
        REMOVES,
        "api v1, api v2, v1 api, v2 api",
        "call*, client, import*, reference*, mention*, doc*, unused, from, in, src"),
    act(BREAKING, mention("endpoint, endpoints"),
        REMOVES, "v1, v2", "call*, client, import*, reference*, mention*, doc*, unused, in"),
    act(BREAKING, Needs::Nothing,
        "",
        "breaks existing clients, break existing clients, breaks existing consumers,
        break existing consumers",
        "bug, fix*, risk, could, may"),
    act(BREAKING, mention("clients, consumers, integrations, downstream, scripts that"),
        "", "will break, will stop working", "bug, fix*, risk, otherwise, unless"),
    act(BREAKING, mention("old, older, existing"),
        "",
        "no longer load, no longer be read, no longer be readable",
        "bug, fix*, cache*, script*, module*"),
    act(BREAKING, Needs::Nothing,
        "bump, bumps, release", "major version", "of, dependenc*, upgrade*"),
    act(OWNERSHIP, mention(STORES),
        "make, makes, move, moves, shift, shifts, becomes, switch",
        "source of truth, system of record",
        "doc, docs, schema, types, constant*"),
];

/// Statements that change a database, whatever the language around them.
static SQL_RESHAPES: Phrases = Phrases::new(
    "drop table, drop column, drop database, drop schema, rename column, alter column,
    modify column, remove_column, drop_column, rename_column, change_column, alter_column,
    drop_table, rename_table, dropcolumn, renamecolumn, droptable",
);
static SQL_ADDS: Phrases = Phrases::new(
    "create table, add column, add_column, create_table, addcolumn, createtable, pgtable,
    sqlitetable, mysqltable",
);
static SQL_ALTERS: Phrases = Phrases::new("alter table");
static SQL_SPELLINGS: Phrases = Phrases::new("TABLE, DROP *, COLUMN, _column, _table");
static DECLARATION: Phrases = Phrases::new(
    "is irreversible, are irreversible, irreversible yes, irreversible true, reversible no,
    cannot be undone, cant be undone, cannot be rolled back, cannot be reversed, one way door",
);
static SHOWN_TO_USERS: Phrases = Phrases::new(
    "dialog, modal, show, shows, saying, says, tooltip, warn*, confirm*, prompt, message, text",
);
static FOR_TESTS: Phrases = Phrases::new("test, tests, fixture*, mock*, fake");
pub(crate) static NEGATION: Phrases = Phrases::new(
    "no, not, non, never, without, none, nor, neither, nothing, zero, dont, doesnt, wont, isnt,
    avoid*, instead of, rather than, skip*, if, whether, would, might, already, currently,
    previously",
);
static SUPPOSES: Phrases = Phrases::new("if, whether, would, might, no older, not mean");
static NOT_A_NEGATION: Phrases = Phrases::new("not null, non null*, no longer, zero downtime");
pub(crate) static DENIAL: Phrases = Phrases::new(
    "not needed, not required, not necessary, unnecessary, isnt needed, none, n a, unchanged,
    out of scope, deferred, not planned, not part, stays, already exists, 不要*",
);

/// After an object, one of these shows that the act is done to a piece of the program.
static CODE_NOUNS: Phrases = Phrases::new(
    "connection*, wrapper*, class, classes, module*, variable*, runner, client*, handle*, pool,
    layer, function*, helper*, method*, constant*, logic, code, url, name, names, timestamp*,
    check, command, prefix, loader, settings",
);
static TAKES_AWAY: Phrases =
    Phrases::new("drop, drops, delete, deletes, remove, removes, rename, renames");
static STORED: Phrases =
    Phrases::new("file, files, format, data, save, saves, saved, database, config, state, written");

pub(super) fn in_prose(sentence: &str, words: &Words, database: Database) -> Option<&'static str> {
    // A column's own name, and what is said of it afterwards, do not tell what it is a column of.
    let main = sentence.split(", which ").next().unwrap_or(sentence);
    let is_vetoed = |act: &Act| match act.needs {
        Needs::DatabaseHere
            if act.why != SCHEMA
                && words.has(&database::NAMES)
                && words.positions(&TAKES_AWAY).next() == Some(0) =>
        {
            false
        }
        Needs::DatabaseHere => {
            let mut prose = main
                .split('`')
                .enumerate()
                .filter(|(at, piece)| at % 2 == 0 || piece.contains('.'));
            prose.any(|(_, piece)| Words::new(piece).has(&act.unless))
        }
        _ => words.has(&act.unless) || act.why == UNREADABLE && !words.has(&STORED),
    };
    let is_about_code = |object: usize| {
        let next = words
            .iter()
            .skip(object + 1)
            .take(2)
            .take_while(|word| !listed("to, in, for, of, from, and, with, on, that", word));
        (object + 1..).zip(next).any(|(at, _)| words.has_at(at, &CODE_NOUNS))
    };
    let first_test = words.positions(&FOR_TESTS).next();
    let is_done = |act: &&Act| {
        let done_to = |object: usize| {
            let mut before = object.saturating_sub(REACH)..object;
            let verb = match &act.verbs {
                Some(verbs) => before.find(|&at| words.has_at(at, verbs)),
                None => Some(object),
            };
            let in_a_test = first_test.is_some_and(|test| test <= object + 1);
            // That the format cannot be read is itself a negation.
            verb.is_some_and(|verb| {
                !in_a_test
                    && (act.verbs.is_none() || act.why == ADDS || !is_about_code(object))
                    && (act.why == UNREADABLE && !words.has(&SUPPOSES)
                        || !is_denied(words, verb, object))
            })
        };
        words.positions(&act.objects).any(done_to)
            && !is_vetoed(act)
            && match &act.needs {
                Needs::Nothing => true,
                Needs::Database => database >= Database::InPlan,
                Needs::DatabaseHere => database == Database::Here,
                Needs::Mention(subjects) => words.has(subjects),
            }
    };
    let takes_away = || words.positions(&TAKES_AWAY).any(|at| !is_denied(words, at, at));
    ACTS.iter().find(is_done).map(|act| match act.why {
        // "Add a column, and drop the old one."
        ADDS | MIGRATION if takes_away() => RESHAPES,
        why => why,
    })
}

pub(crate) fn in_sql(text: &str, words: &Words, is_code: bool) -> Option<&'static str> {
    // In lower-case prose, "create table" may be about a page.
    let is_written_as_code = || is_code || SQL_SPELLINGS.occurs_in(text);
    let has = |statements| words.positions(statements).any(|at| !is_denied(words, at, at));
    let is_renamed = has(&SQL_ALTERS) && text.contains(" RENAME ");
    let kinds = [(&SQL_RESHAPES, RESHAPES), (&SQL_ADDS, ADDS), (&SQL_ALTERS, SCHEMA)];
    if let Some((_, why)) =
        kinds.into_iter().find(|(statements, _)| has(statements)).filter(|_| is_written_as_code())
    {
        let adds = why == SCHEMA && text.contains(" ADD ");
        return Some(if is_renamed {
            RESHAPES
        } else if adds {
            ADDS
        } else {
            why
        });
    }
    // With a parameter, it is a query of the application's and not a step of the plan.
    let deletes = text.contains("DELETE FROM ") && !text.contains(['?', '$', '%']);
    ((deletes || text.contains("TRUNCATE ")) && !words.has(&NEGATION) && !words.has(&FOR_TESTS))
        .then_some(DESTROYS)
}

pub(crate) fn is_declaration(words: &Words) -> bool {
    let first = words.positions(&DECLARATION).next();
    first.is_some_and(|at| words.positions(&NEGATION).all(|negation| negation >= at))
        && !words.has(&SHOWN_TO_USERS)
}

/// Whether the act from `verb` to `object` is negated, hypothetical or said not to be needed.
fn is_denied(words: &Words, verb: usize, object: usize) -> bool {
    let negates = |at| words.has_at(at, &NEGATION) && !words.has_at(at, &NOT_A_NEGATION);
    let answered_no = words.len() <= object + 4 && words.as_str().ends_with(" no");
    (verb.saturating_sub(REACH)..object).any(negates)
        || (object + 1..=object + REACH).any(|at| words.has_at(at, &DENIAL))
        || answered_no
}

/// Whether the act, or the listed path, says that a schema changes, and leaves open how.
pub(crate) fn is_vague(why: &str) -> bool {
    [MIGRATION, MIGRATES, SCHEMA].contains(&why) || !why.contains(' ') && why.contains("migrat")
}
