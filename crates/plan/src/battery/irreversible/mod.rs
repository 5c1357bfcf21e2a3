//! What in a plan cannot be undone. A failed dimension blocks only then, so this stays narrow:
//! it takes an act that the plan itself will carry out, not a mention.

mod acts;

use std::collections::HashSet;

use andon_text::{Globs, Phrases, Words, excerpt, listed};

use self::acts::Database;
use super::options::{DesignOption, Verdict};
use super::quote;
use crate::assessment::Irreversible;
use crate::document::{Document, Form, LONGEST_PATH, Statement, Topic, paths, starts_as_work};
use crate::evidence::{Evidence, Kind};

const MOST_REASONS: usize = 5;

static DATABASE: Phrases = Phrases::new(
    "database*, db, sql, sqlite, postgres*, mysql, mariadb, prisma, drizzle, alembic, sqlalchemy,
    activerecord, django, supabase, mongo*, dynamodb, orm, ef core, migrations, nullable,
    not null, foreign key, primary key, backfill*, varchar",
);
static TABLES: Phrases = Phrases::new("table, tables, column, columns, schema, rows");
static CONFIRMS_TABLES: Phrases = Phrases::new("column, columns, migrat*");
static DISPLAY: Phrases = Phrases::new(
    "ui, css, page, screen, component*, render*, display*, show*, html, markdown, readme, md, tsx,
    jsx, vue, csv, spreadsheet, layout, terminal, print*, output, json, zod, dataframe",
);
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
    let has_database = has_database(document);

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
        let is_here = statement.topics.has(Topic::Schema)
            || open.iter().rev().take(2).any(|near| near.words.has(&DATABASE));
        let database = match has_database {
            _ if is_here => Database::Here,
            true => Database::InPlan,
            false => Database::Nowhere,
        };
        for sentence in statement.sentences() {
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
    let database = if has_database { Database::Here } else { Database::Nowhere };
    if let Some(why) = acts::in_prose(&title, database) {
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

/// Whether the plan names a database, or speaks of tables and never of displaying anything.
fn has_database(document: &Document) -> bool {
    let title = Words::new(&document.title);
    let mut all = document.statements.iter().map(|statement| &statement.words).chain([&title]);
    let speaks_of_tables = |words: &Words| words.has(&TABLES) && words.has(&CONFIRMS_TABLES);
    all.clone().any(|words| words.has(&DATABASE))
        || (all.clone().any(speaks_of_tables) && !all.any(|words| words.has(&DISPLAY)))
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
    let database =
        if names_stored_thing(sentence, words, database) { Database::Here } else { database };
    if sentence.trim_start_matches(['*', '_']).starts_with("BREAKING")
        && !statement.body.is_empty()
        && !words.has(&acts::NEGATION)
    {
        return Some(acts::BREAKING);
    }
    let by_section = [(Topic::Schema, acts::SCHEMA), (Topic::Breaking, acts::BREAKING)];
    // A route is no act: `DELETE /accounts/{id}`.
    let is_route = sentence.contains("DELETE /") || sentence.contains("DELETE` ");
    acts::in_prose(words, database).filter(|_| !is_route).or_else(|| {
        let (_, why) = by_section.into_iter().find(|(topic, _)| statement.nearest.has(*topic))?;
        (starts_as_work(words) && !words.has(&acts::NEGATION)).then_some(why)
    })
}

/// Whether a table or column is named as only a database's are: `sent_at` column, the users table.
fn names_stored_thing(sentence: &str, words: &Words, database: Database) -> bool {
    let all = Vec::from_iter(words.iter());
    let is_stored = |[name, thing]: &[&str; 2]| {
        let is_code = sentence.contains(&format!("`{name}`"));
        match *thing {
            "table" | "tables" => {
                name.contains('_')
                    || database > Database::Nowhere && (is_code || name.ends_with('s'))
            }
            "column" | "columns" => name.contains('_') || database > Database::Nowhere && is_code,
            _ => false,
        }
    };
    let drops = all.iter().take(3).any(|word| *word == "drop");
    let has_both =
        words.has(&CONFIRMS_TABLES) && all.contains(&"table") && database > Database::Nowhere;
    drops || has_both || all.array_windows().any(is_stored)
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
