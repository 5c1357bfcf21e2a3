//! Whether the tables and columns that a plan speaks of are a database's.

use andon_text::{Phrases, Words};

use crate::document::{Document, Statement, Topic, is_document};

pub(super) static NAMES: Phrases = Phrases::new(
    "database*, db, sql, sqlite, postgres*, mysql, mariadb, prisma, drizzle, alembic, sqlalchemy,
    activerecord, django, supabase, mongo*, dynamodb, orm, ef core, migrations, nullable,
    not null, foreign key, primary key, backfill*, varchar",
);
static TABLES: Phrases = Phrases::new("table, tables, schema, rows");
static CONFIRMS_TABLES: Phrases = Phrases::new("column, columns, migrat*");
pub(super) static DISPLAY: Phrases = Phrases::new(
    "ui, css, page, screen, component*, render*, display*, show*, html, markdown, readme, md, tsx,
    jsx, vue, csv, spreadsheet, layout, terminal, print*, output, json, zod, dataframe, pandas, drag",
);

/// How near to a sentence a database is spoken of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Database {
    /// The plan names none, and changes only documents.
    RuledOut,
    Nowhere,
    InPlan,
    Here,
}

impl Database {
    pub(super) fn in_plan(document: &Document) -> Self {
        let title = Words::new(&document.title);
        let all = document.statements.iter().map(|statement| &statement.words).chain([&title]);
        let has = |phrases| all.clone().any(|words| words.has(phrases));
        let speaks_of_tables = |words: &Words| words.has(&TABLES) && words.has(&CONFIRMS_TABLES);
        let mut files = document.prose().flat_map(Statement::paths).peekable();
        if has(&NAMES) || all.clone().any(speaks_of_tables) && !has(&DISPLAY) {
            Self::InPlan
        } else if files.peek().is_some() && files.all(is_document) {
            Self::RuledOut
        } else {
            Self::Nowhere
        }
    }

    /// For the last of these statements, each of which stands in the one before.
    pub(super) fn at(self, open: &[&Statement]) -> Self {
        let names_one =
            |near: &&Statement| near.topics.has(Topic::Schema) || near.words.has(&NAMES);
        if open.iter().rev().take(2).any(names_one) { Self::Here } else { self }
    }

    /// Some tables and columns are named as only a database's are: `sent_at`, the users table.
    pub(super) fn in_sentence(self, sentence: &str, words: &Words) -> Self {
        let all = Vec::from_iter(words.iter());
        let is_known = self >= Self::InPlan;
        let is_stored = |(at, [name, thing]): (usize, &[&str; 2])| {
            let (is_code, after) = (sentence.contains(&format!("`{name}`")), &all[at + 2..]);
            let is_dropped = at <= 3 && all[..at].contains(&"drop");
            // A column "from the admin list" belongs to that.
            let is_elsewhere = after.get(1) == Some(&"the") && !after.contains(&"table");
            match *thing {
                "table" | "tables" => {
                    name.contains('_')
                        || (is_known || is_dropped) && (is_code || name.ends_with('s'))
                }
                "column" | "columns" => {
                    !is_elsewhere
                        && (name.contains('_')
                            || is_code && (is_known || after.first() == Some(&"from")))
                }
                _ => false,
            }
        };
        let has_both = is_known && words.has(&CONFIRMS_TABLES) && all.contains(&"table");
        let is_part = |(_, [_, thing]): &(usize, &[&str; 2])| {
            thing.starts_with("table") || thing.starts_with("column")
        };
        let is_here = has_both || all.array_windows().enumerate().filter(is_part).any(is_stored);
        if is_here && self != Self::RuledOut { Self::Here } else { self }
    }
}
